"""A file about to be overwritten with something that only stands for its content.

That is a comment such as "rest unchanged", the line numbers or the masked secret with which a tool showed the file,
or one long line with `\\n` for each break.
"""

import re
from collections.abc import Iterator

from toolmend.checks.base import PendingCall, check
from toolmend.checks.values.placeholder import FILES
from toolmend.core.finding import Finding, Kind
from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Effect
from toolmend.languages import patterns
from toolmend.schema.parameters import parameters_of
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.text.identifiers import Vocabulary

_CONTENTS = Vocabulary(lambda one: one.parameters.CONTENTS)
_SKETCH = LazyPattern(patterns(lambda one: one.parameters.SKETCH))
_ELISION = LazyPattern(patterns(lambda one: one.placeholders.ELISION), re.IGNORECASE)
_ASIDE = LazyPattern(r"^[ \t]*+((?:#|//|\{?/\*|<!--|--|;|[(\[（]|\.\.\.|…).{0,100})$", re.MULTILINE)
_GAP = LazyPattern(r"\.\.\.|…")
_MASK = LazyPattern(
    rf"[=:] ?\\?[\"']?([\w-]{{0,12}}(?:\*{{4}}|•{{4}}|[*<\[]{{1,3}}{patterns(lambda one: one.placeholders.MASK)}))",
    re.IGNORECASE,
)
_NUMBERED_LINE = LazyPattern(r"^ *+(\d{1,6})(?:[|\t→:]| \|)", re.MULTILINE)
_QUOTED = LazyPattern(r""""[^"]*"|'[^']*'""")
_MASKS = TextMemo(lambda result: list(dict.fromkeys(_MASK.findall(result)))[:20])
_FEWEST_LINES, _READ = 3, 100_000


def _contents(offer: Offer) -> list[str]:
    """The parameters that take a file's whole content."""
    texts = [one for one in parameters_of(offer) if len(one.path) == 1 and "string" in one.node.types]
    writes_a_file = offer.effect is not Effect.READ and any(FILES.meets(one.stems[-1:]) for one in texts)
    if not writes_a_file or _SKETCH.search(offer.tool.name.lower().replace("editor", "")):
        return []
    return [one.key for one in texts if _CONTENTS.meets(one.stems[-1:]) and not _SKETCH.search(one.key.lower())]


@check(applies=lambda offer: offer.derived(_contents))
def spoiled_file(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    for key in call.offer.derived(_contents):
        if type(text := call.arguments.get(key)) is not str:
            continue
        if line := _elision(text, seen):
            yield Finding("content_elided", Kind.DOUBT, (key,), line)
        elif _has_readers_numbers(text, seen):
            yield Finding("content_numbered", Kind.DOUBT, (key,))
        elif mask := _copied_mask(text, seen):
            yield Finding("content_masked", Kind.DOUBT, (key,), mask)
        elif "\n" not in text and _QUOTED.sub("", text).count("\\n") >= 2 and not seen.sources.contain(text):
            yield Finding("content_one_line", Kind.DOUBT, (key,))


def _elision(text: str, seen: Seen) -> str:
    """A line that the file did not have, and that says by an ellipsis or twice in words that something is left out."""
    for line in _ASIDE.findall(text):
        words = len(_ELISION.findall(line))
        if words and words + bool(_GAP.search(line)) > 1 and not seen.sources.contain(line.strip()):
            return str(line.strip())
    return ""


def _has_readers_numbers(text: str, seen: Seen) -> bool:
    """Every line counts on from the last, and a tool showed some of them so. A table with ids was never shown."""
    if not _NUMBERED_LINE.match(text):
        return False
    numbers, lines = [*map(int, _NUMBERED_LINE.findall(text))], text.splitlines()
    if len(lines) < _FEWEST_LINES or numbers != [*range(numbers[0], numbers[0] + len(lines))]:
        return False
    # Rows of data have the same mark again further on, or start at the margin.
    is_padded = (
        text[0] == " "
        or "→" in lines[0]
        or not all(line.partition(str(at))[2][1:].strip() for at, line in zip(numbers, lines, strict=True))
    )
    return is_padded and any(
        seen.sources.origin(line.strip().split("\t")[-1], whole=False) == "tool" for line in lines[:5]
    )


def _copied_mask(text: str, seen: Seen) -> str:
    """One that a tool put in place of a secret, as opposed to one that the user asks for."""
    shown = (mask for result in seen.sources.latest("tool", room=_READ) for mask in _MASKS[result])
    return next((mask for mask in shown if mask in text and mask not in seen.request), "")
