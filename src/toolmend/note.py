"""A short note for the model on what a message's words stand for. It goes beside them and never in their place."""

from collections.abc import Iterable
from datetime import UTC, date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from toolmend.core.conversation import Conversation, Message, Now
from toolmend.core.errors import InputError
from toolmend.core.finding import Fact
from toolmend.core.now import in_zone
from toolmend.core.policy import Policy, checked_policy
from toolmend.languages import Language
from toolmend.languages.marks import NOTE
from toolmend.reading.messages import read_messages
from toolmend.schema.toolset import Toolset
from toolmend.seen import Seen
from toolmend.seen.mentions import amount_facts
from toolmend.seen.references import reference_facts
from toolmend.seen.times import Times
from toolmend.text.quoting import visible

_MOST_FACTS = 16


def note(
    message: str,
    messages: Iterable[Any] | Conversation = (),
    *,
    now: datetime | date | str | Now | None = None,
    policy: Policy | None = None,
) -> str:
    """Today's date, and the times and references in `message`, in the user's language. Empty if there is nothing.

    Args:
        message: What the user has just written.
        messages: The conversation before it, in any provider's form.
        now: The present for the user. With none, the note has no dates.
        policy: Its time zone, week start and language.
    """
    policy = checked_policy(policy)
    instant = local_time(now, policy)
    present = Now(instant) if instant else now if isinstance(now, Now) else None
    return note_on(Seen(continued(messages, message), Toolset(()), policy, present))


def note_on(seen: Seen, facts: Iterable[Fact] = ()) -> str:
    """Today's date and the facts of the request. `facts` are a check's, and win where they are about the same words."""
    own = list(dict.fromkeys(facts))
    known = {fact.words for fact in own}
    every = [*(fact for fact in facts_in(seen) if fact.words not in known), *own][-_MOST_FACTS:]
    lines = [*filter(None, [today_line(seen)]), *(fact_line(fact, seen.language) for fact in every)]
    return NOTE + "\n".join(lines) if lines else ""


def fact_line(fact: Fact, language: Language) -> str:
    return visible(language.wording.note.MEANS.format(words=fact.words, meaning=fact.meaning))


def today_line(seen: Seen) -> str:
    wording = seen.language.wording.note
    if seen.now is None:
        return ""
    instant = seen.now.instant
    if not seen.now.local:
        return wording.CLOCK.format(instant=f"{instant.astimezone(UTC):%Y-%m-%d %H:%M} UTC")
    zone = getattr(instant.tzinfo, "key", None) or f"UTC{instant.isoformat()[-6:]}"
    return wording.TODAY.format(day=instant.date(), weekday=wording.WEEKDAYS.split()[instant.weekday()], zone=zone)


def facts_in(seen: Seen) -> list[Fact]:
    """What the times, references and amounts of the request mean."""
    pointed = reference_facts(seen)
    # "The 2nd" is a row here, and so not also a day.
    pointing = {at for start, end in pointed for at in range(start, end)}
    times = seen.derived(Times).facts_of_request(pointing) if seen.now and seen.now.local else []
    return list(dict.fromkeys([*times, *pointed.values(), *amount_facts(seen.request)]))


def continued(messages: Iterable[Any] | Conversation, message: str) -> Conversation:
    """The conversation once the user has added `message`."""
    if not isinstance(message, str):
        raise InputError(f"a message must be text, not {type(message).__name__}")
    earlier = messages if isinstance(messages, Conversation) else Conversation(read_messages(messages))
    return Conversation([*earlier.messages, Message("user", message)], earlier.complete)


def local_time(now: datetime | date | str | Now | None, policy: Policy) -> datetime | None:
    """The present in the user's zone, or None if either is not known."""
    zone = ZoneInfo(policy.timezone) if policy.timezone else None
    if isinstance(now, Now):
        return in_zone(now.instant, zone) if zone or now.local else None
    return None if now is None else in_zone(now, zone)
