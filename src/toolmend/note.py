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
from toolmend.meaning.dates.said import said_in
from toolmend.meaning.references.ahead import facts_of, referents
from toolmend.reading.messages import read_messages
from toolmend.schema.toolset import Toolset
from toolmend.seen import Seen
from toolmend.seen.mentions import amount_facts
from toolmend.text.quoting import visible
from toolmend.when.mentions import Reading, mentions_of

_LONGEST_MESSAGE, _MOST_TIMES, _MOST_READINGS = 4000, 8, 3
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
    message, language, facts = seen.request, seen.language, []
    pointed = referents(seen.conversation)
    pointing = [range(one.phrase.start, one.phrase.start + len(one.phrase.words)) for one in pointed]
    if seen.now and seen.now.local:
        phrases = said_in(message).phrases if len(message) <= _LONGEST_MESSAGE else []
        times = mentions_of(phrases, message, seen.now.instant, seen.policy.week_start)
        # "The 2nd" is a row here, and so not also a day.
        times = [one for one in times if one.relative and not any(one.offset in span for span in pointing)]
        for mention in times[:_MOST_TIMES]:
            readings = (_spelled(reading, language) for reading in mention.readings[:_MOST_READINGS])
            facts.append(Fact(mention.text, language.wording.note.OR.join(readings)))
    facts += [fact for one in pointed for fact in facts_of(one.phrase.words, one.key, one.value)]
    return list(dict.fromkeys([*facts, *amount_facts(message)]))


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


def _spelled(reading: Reading, language: Language) -> str:
    start, end = (one.isoformat() if one else None for one in (reading.start, reading.end))
    if start and start == end:
        return start
    wording = language.wording.note
    phrase = wording.RANGE if start and end else wording.SINCE if start else wording.UNTIL
    return phrase.format(start=start, end=end)
