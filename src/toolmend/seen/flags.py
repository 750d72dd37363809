"""What a request says of a boolean, which is known by the words of its name and the opening of its description."""

from collections.abc import Iterator
from typing import NamedTuple

from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns, words
from toolmend.schema.parameters import Parameter, parameters_of
from toolmend.seen.choices import EXCLUDING
from toolmend.text.clauses import Span, clause_at, clauses
from toolmend.text.negation import is_wanted, negates
from toolmend.text.pointers import LONGEST_REQUEST
from toolmend.text.search import find_whole
from toolmend.text.words import any_of, is_unspaced, lowered, stems, terms_of, words_in, words_of

_FLAG_WORDS = LazyPattern(any_of(words(lambda one: one.choices.FLAG_WORDS) | EXCLUDING))
_UNSETTLING = LazyPattern(patterns(lambda one: f"{one.choices.SWITCHING_OFF}|{one.choices.OPEN}"))
_REMARK_AFTER = LazyPattern(patterns(lambda one: one.choices.REMARK_AFTER))
_ON_BY_DEFAULT = LazyPattern(patterns(lambda one: one.choices.ON_BY_DEFAULT))
_MOST_TERMS = 6
"""A longer description is a sentence, whose words are not the flag's name."""
_OPENING = 3
"""So many letters of a stem are also in the word that it came from."""


class Wish(NamedTuple):
    value: bool
    """What the flag should be."""
    is_wanted: bool
    start: int
    end: int


class Flag:
    def __init__(self, parameter: Parameter) -> None:
        self.path, about = parameter.path, parameter.stated
        self.default = bool(_ON_BY_DEFAULT.search(parameter.usual))
        self._tool = words_of(parameter.offer.name)
        self.inverting = EXCLUDING.intersection(parameter.words)
        """The word by which true turns its subject off, as in `skip_tests`."""
        opening = "".join(about[start:end] for start, end in clauses(about)[:1])
        is_plain = not (self.inverting or negates(opening) or EXCLUDING.intersection(words_of(opening)))
        others = [parameter.offer.name, *(one.key for one in parameters_of(parameter.offer) if one is not parameter)]
        taken = set(terms_of(" ".join(others)))
        names = (_FLAG_WORDS.sub(" ", name) for name in (" ".join(parameter.words), opening if is_plain else ""))
        termed = ([term for term in terms_of(name) if term not in taken] for name in names)
        self._names = [terms for terms in termed if 0 < len(terms) <= _MOST_TERMS]
        self._terms = {term for terms in self._names for term in terms}

    def wish_in(self, request: str) -> Wish | None:
        """Ruling a flag out takes any one of its words, and asking for it most of them."""
        text = lowered(request) if len(request) <= LONGEST_REQUEST else ""
        if not any(term[:_OPENING] in text for term in self._terms) or not (places := [*_places(self._terms, text)]):
            return None
        opens, closes = clause_at(request, *places[0])
        start, end = places[0][0], max(end for _, end in places if end <= closes)
        for word in self.inverting:
            if (at := find_whole(word, text[opens:start])) >= 0:
                wanted = is_wanted(request, opens + at, end)
                return None if wanted is None else Wish(wanted, wanted, opens + at, end)
        wishes = [is_wanted(request, *place) for place in places]
        if wishes[0] is False and not any(wishes):
            return Wish(bool(self.inverting), False, start, end)
        said = terms_of(request)
        is_whole = any(one[0] in said and 2 * sum(term in said for term in one) > len(one) for one in self._names)
        unsettling = set(_UNSETTLING.findall(f"{text[opens:start]} {text[end:closes]}")).difference(self._tool)
        is_asked_for = all(wishes) and is_whole and not (unsettling or _REMARK_AFTER.match(text, end))
        return Wish(True, True, start, end) if is_asked_for and not self.inverting else None


def _places(terms: set[str], request: str) -> Iterator[Span]:
    found = words_in(request)
    for word, stem in zip(found, stems([word.text for word in found]), strict=True):
        if is_unspaced(word.text) and request[word.start : word.start + 2] in terms:
            yield word.start, word.start + 2
        elif stem in terms:
            yield word.start, word.end
