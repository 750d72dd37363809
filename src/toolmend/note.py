"""A short note for the model on what a message's words stand for. It goes beside them and never in their place."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from toolmend.core.conversation import Conversation, Message, Now
from toolmend.core.errors import InputError
from toolmend.core.now import in_zone
from toolmend.core.policy import Policy, checked_policy
from toolmend.languages import Language
from toolmend.languages.marks import NOTE
from toolmend.meaning.dates.said import said_in
from toolmend.meaning.references.ahead import referents
from toolmend.reading.messages import read_messages
from toolmend.text.quoting import as_json
from toolmend.when.mentions import Reading, mentions_of

_LONGEST_MESSAGE, _MOST_TIMES, _MOST_READINGS = 4000, 8, 3
# The note has more authority than a result, so only what is too short and plain to be an instruction goes in.
_PLAIN_VALUE = re.compile(r"(?=.{1,40}\Z)[\w#@&'./:+-]+(?:,? [\w#&'.-]+){0,3}")
_PLAIN_KEY = re.compile(r"\w{1,30}")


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
    conversation = continued(messages, message)
    language = conversation.language_under(policy)
    lines, meanings, pointed = [], [], referents(conversation)
    pointing = [range(one.phrase.start, one.phrase.start + len(one.phrase.words)) for one in pointed]
    if (instant := local_time(now, policy)) is not None:
        weekday = language.wording.note.WEEKDAYS.split()[instant.weekday()]
        zone = getattr(instant.tzinfo, "key", None) or f"UTC{instant.isoformat()[-6:]}"
        lines.append(language.wording.note.TODAY.format(day=instant.date(), weekday=weekday, zone=zone))
        # The review of the reply needs the same phrases.
        phrases = said_in(message).phrases if len(message) <= _LONGEST_MESSAGE else []
        times = mentions_of(phrases, message, instant, policy.week_start)
        # "The 2nd" is a row here, and so not also a day.
        times = [one for one in times if one.relative and not any(one.offset in span for span in pointing)]
        for mention in times[:_MOST_TIMES]:
            readings = (_spelled(reading, language) for reading in mention.readings[:_MOST_READINGS])
            meanings.append((mention.text, language.wording.note.OR.join(readings)))
    elif isinstance(now, Now):
        lines.append(language.wording.note.CLOCK.format(instant=f"{now.instant.astimezone(UTC):%Y-%m-%d %H:%M} UTC"))
    for one in pointed:
        if _PLAIN_VALUE.fullmatch(str(one.value)):
            value = as_json(one.value)
            meanings.append((one.phrase.words, f"{one.key} {value}" if _PLAIN_KEY.fullmatch(one.key) else value))
    lines += (
        language.wording.note.MEANS.format(words=words, meaning=meaning) for words, meaning in dict.fromkeys(meanings)
    )
    return NOTE + "\n".join(lines) if lines else ""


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
