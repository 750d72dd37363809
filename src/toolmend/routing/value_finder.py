"""Finding the values in a request: its mentions, its times and its references."""

from collections.abc import Iterator

from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.reading import decoded
from toolmend.routing.values import Value, may_point
from toolmend.seen.mentions import mentions_in
from toolmend.seen.times.named import times_in
from toolmend.text.negation import is_ruled_out, is_straightforward
from toolmend.text.pointers import pointers_in
from toolmend.text.search import first_claims

_LIST = LazyPattern(r"\[[^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*\]")
_PATH = LazyPattern(
    r"(?a)(?<![\w#/~.\\-])(?:(?:[A-Z]:|~|\.\.?|/[\w.-]+)[/\\]|[A-Za-z][\w/-]*(?:_|\.(?=[a-z]{2})))[\w./\\-]*\w"
    r"(?P<more>[/\\]?[*+~@%]|[/\\][^\s,.;，。；])?"
)
"""Also a name with a dot or an underscore in it. With `more`, it is only the start of a pattern."""
_IN_PATH = LazyPattern(r"[/\\_]|\.[a-z]")
_REGION = LazyPattern(r", [A-Z]{2}\b(?!,? (?:\d{5}|US))")


def _candidates(text: str) -> Iterator[Value]:
    """Where two could claim the same words, the more specific one comes first."""
    mentions, times = mentions_in(text), times_in(text)
    for found in _LIST.finditer(text):
        if type(items := decoded(found[0])) is list:
            yield Value("list", found[0], found.start(), items)
    places = {one.place for one in times.sure}
    for one in mentions:
        if one.kind in ("quoted", "url", "email") and (one.start + 1, one.end - 1) not in places:
            yield Value(one.kind, one.text, one.start, one.value, stands=one.stands)
    for named in times.sure:
        stands = is_straightforward(text) or not (named in times.retracted or is_ruled_out(text, *named.place))
        yield Value("time", named.text, named.phrase.start, named, stands=stands)
    for found in _PATH.finditer(text) if _IN_PATH.search(text) else ():
        yield Value("fragment" if found["more"] else "code", found[0], found.start(), found[0])
    # The "last" of "last week" is taken already.
    for pointer in pointers_in(text) if may_point(times.without_times) else ():
        if not pointer.bare or pointer.kind == "place":
            yield Value("reference", pointer.words, pointer.start, pointer)
    for one in mentions:
        if one.kind == "name" and (region := _REGION.match(text, one.end)):
            yield Value("place", one.text + region[0], one.start, one.text + region[0], stands=one.stands)
        elif one.kind in ("code", "number", "name"):
            yield Value(one.kind, one.text, one.start, one.value, one.unit, one.stands)


VALUES: TextMemo[str, tuple[Value, ...]] = TextMemo(
    lambda text: tuple(first_claims(_candidates(text), text)), budget=2**18
)
"""Those of each text, in order."""
