"""What day it may be for the user.

Without the user's zone, `now` falls on two or three dates, and any may be theirs. The system prompt or the user may
also say what day it is, and the last to do so adds a reading. A tool cannot: its text is not to be trusted with that.
"""

import re
from datetime import UTC, datetime, timedelta

from toolmend.core.conversation import Message
from toolmend.core.memo import TextMemo
from toolmend.meaning.scene import Scene
from toolmend.when.calendar import DAY, YEAR, Calendar
from toolmend.when.phrases import Phrase, find_phrases
from toolmend.when.times import RANGE, RELATIVE

ANY_DAY = datetime(2020, 1, 1, tzinfo=UTC)
"""For resolving words that do not depend on today."""

_ZONES = (timedelta(hours=-12), timedelta(), timedelta(hours=14))
_OPENING = re.compile(
    r"""(?=[tcdni今现現当當系日时時])
    (?: (?: today(?:['’]?s)?(?:[ _]date)? | date[ ](?:today|now)
          | current[ _]?(?:(?:local|system|server|utc)[ _])?(?:date|time|day)(?:[ _/]?(?:and[ ]|&[ ])?time)?
        ) (?:[ ]\([^()]{1,30}\)|[ ]in[ ][\w/ ]{1,30}?(?=[ ]is|:))? (?:[ ]is|[ ]were|[ ]as|[ ]to[ ]be)?
      | (?:今[天日]|[现現]在(?=的?[是日时時])|[当當]前|系[统統])的?(?:日期|[时時][间間]){0,2}[是为為]?
      | (?P<bare> (?<![a-z])(?:now(?:[ ]is)?|(?<=the[ ])date[ ]is|it(?:[ ]is|'s)(?:[ ]currently|[ ]now)?)
                | (?<![^\n<])(?:date|time|日期|[时時][间間])(?=[:：>]) )
    )""",
    re.VERBOSE,
)
_DIGIT = re.compile(r"[\d月]")
_PADDING = " \t\n:：=>\"'*`,，(（["
_REACH = 48


def todays(scene: Scene) -> list[datetime]:
    """One moment on each such day, the surest first."""
    now = scene.now
    found = [] if now is None else [now.instant] if now.local else around_the_world(now.instant)
    stating = [one for one in scene.conversation.messages if one.role in _STATING and _STATEMENTS[one.text]]
    stated = (_stated(message, now is not None) for message in reversed(stating))
    if (phrase := next(filter(None, stated), None)) and phrase.time:
        spans = phrase.readings(Calendar(now.instant if now else ANY_DAY))
        for span in spans[:1] if phrase.time.cycle else spans:
            if all(span.start.date() != one.date() for one in found):
                found.append(span.start if span.timed else span.start.replace(hour=12))
    return found


def around_the_world(instant: datetime) -> list[datetime]:
    """A wall-clock time on each date that it is somewhere."""
    utc = instant.astimezone(UTC)
    return list({(utc + offset).date(): utc + offset for offset in _ZONES}.values())


def statements(text: str, *, is_system: bool = False) -> list[tuple[int, Phrase]]:
    """Each place where the text says what day it is: where the statement begins, and its date.

    "It is" and "Date:" count only in a system message. From a user they may answer a question or head a pasted email.
    """
    return [(start, phrase) for start, phrase in _STATEMENTS[text] if is_system or phrase.is_sure]


def _stated(message: Message, knows_year: bool) -> Phrase | None:
    phrases = [phrase for _, phrase in statements(message.text, is_system=message.role == "system")]
    usable = [one for one in phrases if knows_year or (one.time and not one.time.cycle)]
    return max(reversed(usable), key=lambda one: one.is_sure, default=None)


def _find_statements(text: str) -> list[tuple[int, Phrase]]:
    lower = text.replace("İ", "i").lower()
    found = []
    for opening in _OPENING.finditer(lower) if _DIGIT.search(lower) else ():
        padded = lower[opening.end() : opening.end() + _REACH]
        rest = padded.lstrip(_PADDING)
        start = opening.end() + len(padded) - len(rest)
        phrase = next(iter(find_phrases(rest)), None) if _DIGIT.search(rest[:24]) else None
        time = phrase.time if phrase and not phrase.start else None
        if (
            phrase
            and time
            and time.grain <= DAY
            and time.cycle in (None, YEAR)
            and not time.traits & (RANGE | RELATIVE)
        ):
            found.append((opening.start(), Phrase(start, start + phrase.end, time, is_sure=not opening["bare"])))
    return found


_STATING = ("system", "user")
_STATEMENTS: TextMemo[str, list[tuple[int, Phrase]]] = TextMemo(_find_statements)
