"""Streamed text, let through as soon as it cannot be part of a call."""

from toolmend.core.patterns import LazyPattern
from toolmend.reading import framing
from toolmend.reading.openings import GATE, LEAD, MARKER, OPENING, THOUGHT, initial, initials, telling_word
from toolmend.schema.toolset import Toolset

_MARKER = LazyPattern(MARKER)
_MARKER_BEGUN = LazyPattern(
    r"(?:<{1,3}[\w:|]{0,32}|< |\[(?:T(?:O(?:OL?)?)?|u[a-z]{0,5}1{0,2})?|\](?:<(?:\][a-z]{0,7}(?:\[>?)?)?)?"
    r"|`{1,2}|```(?:t(?:o(?:ol?)?)?)?|=(?<=to=)[a-z]{0,9})\Z"
)
_GATE = LazyPattern(rf"(?P<thought>{THOUGHT})|{GATE.pattern}")
_OPENING_BEGUN = LazyPattern(
    rf"""{LEAD}(?:\*|{_MARKER_BEGUN.pattern}|<[^<>\n]{{0,258}}+|\[[\w :：-]{{0,64}}+\]?[ ]?"""
    r"""|(?P<brackets>[\[\s("'`{“]*+)(?P<word>[\w.:/\\-]*+)"""
    r"""(?: \((?i:id?:?)(?: [\w-]*+\)?)?)?"""
    r"""["'”\]`*\s,，(]*+(?:(?<=\W)\w{1,12}+(?: \w{0,12}+)?[:：=*`\s]*+(?:js?o?n?\s*+)?|[\[<][\w|｜]{0,24}+)?)\Z"""
)
_MATTERS = LazyPattern(r"[<>=\[\]`▷✿:：.!。！\n]")
_LONGEST_MARKER = 34
_CONTEXT = framing.SENTENCE + _LONGEST_MARKER
_LONGEST_DOUBT = 1024


class Holdback:
    """For one reply. Whatever `read_reply` would take as a call is held, and the text that it leaves starts with
    all that was let through. Once a call has begun, the rest of the reply is held with it.
    """

    def __init__(self, tools: Toolset) -> None:
        self._initials = tools.derived(_beginnings)
        self._before = ""
        self._held: list[str] = []
        self._is_call = False
        self._is_clear = False
        """Whether the text so far ends in the middle of prose."""

    @property
    def held(self) -> str:
        return "".join(self._held)

    def feed(self, delta: str) -> str:
        """The text that may go out now."""
        if self._is_clear and not _MATTERS.search(delta):
            self._before = (self._before + delta)[-_CONTEXT:]
            return delta
        self._held.append(delta)
        if self._is_call:
            return ""
        start = len(self._before)
        text = self._before + "".join(self._held)
        stop, is_call = self._first_doubt(text, start)
        self._is_clear = is_call is None
        self._is_call = bool(is_call) or len(text) - stop > _LONGEST_DOUBT
        self._before, self._held = text[max(0, stop - _CONTEXT) : stop], [text[stop:]]
        return text[start:stop]

    def _first_doubt(self, text: str, start: int) -> tuple[int, bool | None]:
        """Where a call may start, and as for `_opens`, how sure that is."""
        marker = _MARKER.search(text, start)
        begun = marker or _MARKER_BEGUN.search(text, max(start, len(text) - _LONGEST_MARKER))
        stop = begun.start() if begun else len(text)
        if not start and marker and not text[:stop].strip():
            return 0, True
        if not start and (is_call := self._opens(text, 0)) is not None:
            return 0, is_call
        for gate in _GATE.finditer(text, max(0, start - _LONGEST_MARKER), stop):
            at = gate.end()
            is_call = self._opens(text, at) if at >= start else None
            if is_call is not None and (gate["thought"] or self._is_announced(text, at)):
                return at, is_call
        return stop, None if begun is None else marker is not None

    def _opens(self, text: str, at: int) -> bool | None:
        """True if a call opens at this gate, False if one still may, None if none can."""
        if opening := OPENING.match(text, at):
            word = telling_word(opening)
            return True if word is None or initial(word) in self._initials else None
        if begun := _OPENING_BEGUN.match(text, at):
            is_bare = begun["word"] and "[" not in begun["brackets"] and "{" not in begun["brackets"]
            follows_token = "<" in begun[0]
            return None if is_bare and not follows_token and initial(begun["word"]) not in self._initials else False
        return None

    def _is_announced(self, text: str, at: int) -> bool:
        window = max(0, at - framing.SENTENCE)
        starts = [gate.end() for gate in _GATE.finditer(text, window, at) if gate["thought"]]
        return framing.announces(text[starts[-1] if starts else window : at])


def _beginnings(tools: Toolset) -> frozenset[str]:
    whole = {one for offer in tools.offers for one in initials(offer)}
    return frozenset(one[:length] for one in whole for length in range(len(one) + 1))
