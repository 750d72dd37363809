"""BM25F over the tools' own words and pairs of words, with kindred words and word beginnings as weaker matches."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from toolmend.core.memo import TextMemo
from toolmend.languages import LANGUAGES, words
from toolmend.routing.corpus import Corpus
from toolmend.routing.profile import Profile
from toolmend.text.words import is_unspaced, terms_of

_FIELD_WEIGHTS = (1.8, 1.5, 1.5, 0.7, 1.2, 0.6)
"""In the order of `Profile`."""
_FIELDS = len(_FIELD_WEIGHTS)
_SATURATION, _LENGTH_PENALTY = 1.0, 0.7
_UNSEEN_TOOLS = 100
"""Added to the catalogue's size, so that a word which all of three tools share is still evidence for them."""
_VAGUE, _KINDRED, _BEGINNING, _PAIR = 0.45, 0.5, 0.3, 0.25
_BEGINNING_LENGTH = 5
_NO_FOLLOWERS: frozenset[int] = frozenset()


class _Postings(Struct, frozen=True, eq=False, gc=False):
    """The tools that have a term, a family or a pair. Bytes join several times faster than small arrays do."""

    count: int
    tools: bytes
    scores: bytes


class _Term(Struct, frozen=True, gc=False):
    importance: float
    is_familiar: bool
    """Whether the tools use its script."""
    postings: list[tuple[_Postings, float]]
    """Its own and its families', each with the share that it counts for."""
    number: int | None
    followers: frozenset[int]


class LexicalIndex:
    """Building only notes where each term occurs. A term's scores are worked out when a request first has it."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.size = len(profiles)
        self._corpus = Corpus(chain.from_iterable(map(structs.astuple, profiles)))
        """Field f of tool t is its text `t * _FIELDS + f`."""
        lengths = self._corpus.lengths.reshape(-1, _FIELDS)
        usual = np.maximum(lengths.sum(axis=0), 1) / np.maximum((lengths > 0).sum(axis=0), 1)
        self._worth = (_FIELD_WEIGHTS / (1 + _LENGTH_PENALTY * (lengths / usual - 1))).ravel()
        """Of a word in each text: less in a field that is longer than usual."""
        self._scripts = set(map(_script, self._corpus.initials()))
        self._terms = TextMemo(self._read, budget=16 * 2**20)
        # The catalogue bounds what these two hold.
        self._family, self._pair = cache(self._weigh_family), cache(self._weigh_pair)

    def match(self, weights: dict[str, float]) -> tuple[NDArray[Any], float, bool]:
        """Each tool's score, how much the request says in the same unit, and whether half of it is in their script."""
        shares: dict[_Postings, float] = {}
        information, familiar = 0.0, 0
        last, followers, terms = "", _NO_FOLLOWERS, self._terms
        for text, weight in weights.items():
            term = terms[text]
            information += weight * term.importance
            familiar += term.is_familiar
            for postings, share in term.postings:
                # Two words of one family are one piece of evidence.
                if postings not in shares:
                    shares[postings] = weight * share
            if term.number in followers:
                shares[self._pair(last, text)] = weight * _PAIR
            last, followers = text, term.followers
        tools = np.frombuffer(b"".join([one.tools for one in shares]), np.intp)
        scores = np.fromiter(shares.values(), float, len(shares)).repeat([one.count for one in shares])
        scores *= np.frombuffer(b"".join([one.scores for one in shares]))
        return np.bincount(tools, scores, self.size), information, 2 * familiar >= len(weights)

    def lacking(self, terms: Iterable[str], tools: NDArray[Any]) -> list[int]:
        """Those of `tools` that have none of the telling words in `terms`, nor any of their kindred."""
        telling = [term for term in terms if not _is_vague(term)]
        if not telling:
            return []
        found = [one.tools for term in telling for one, share in self._terms[term].postings if share > _BEGINNING]
        lacks = np.ones(self.size, bool)
        lacks[np.frombuffer(b"".join(found), np.intp)] = False
        return tools[lacks[tools]].tolist()  # type: ignore[no-any-return]

    def _read(self, text: str) -> _Term:
        corpus, specificity = self._corpus, _VAGUE if _is_vague(text) else 1.0
        rows = _kindred(text.isascii() and corpus.is_ascii).get(text, ())
        families = [([word for word in row if word in corpus.numbers], _KINDRED) for row in rows]
        families += [(corpus.terms_with(part), _BEGINNING) for part in _parts(text)]
        postings = [(self._family(*family), specificity * share) for family, share in families if family]
        tools, followers = 0, _NO_FOLLOWERS
        if number := corpus.numbers.get(text):
            # A copy, since the word itself is further evidence even where it is all of its family.
            own = structs.replace(self._family(text))
            postings.append((own, specificity))
            tools, followers = own.count, corpus.followers(text)
        is_familiar = _script(text[0]) in self._scripts
        return _Term(specificity * self._rarity(tools), is_familiar, postings, number, followers)

    def _weigh_family(self, *terms: str) -> _Postings:
        return self._weigh(self._corpus.texts_with(terms))

    def _weigh_pair(self, first: str, second: str) -> _Postings:
        return self._weigh(self._corpus.texts_with_pair(first, second))

    def _weigh(self, texts: NDArray[Any]) -> _Postings:
        counts = np.bincount(texts // _FIELDS, self._worth[texts])
        tools = (counts > 0).nonzero()[0]
        counts = counts[tools]
        scores = self._rarity(len(tools)) * counts / (counts + _SATURATION)
        return _Postings(len(tools), tools.tobytes(), scores.tobytes())

    def _rarity(self, tools: int) -> float:
        return math.log((self.size + _UNSEEN_TOOLS + 1) / (tools + 0.5))


def _parts(term: str) -> Sequence[str]:
    """The beginning of a long word, or each Chinese character."""
    if len(term) >= _BEGINNING_LENGTH:
        return (f" {term[:_BEGINNING_LENGTH]}",)
    return term if is_unspaced(term) else ()


def _is_vague(term: str) -> bool:
    return term in _vague(term.isascii())


def _terms(text: str, only_ascii: bool) -> list[str]:
    """Reading other scripts takes a tenth of the start-up, which tools and requests in ASCII are spared."""
    return terms_of(" ".join(filter(str.isascii, text.split())) if only_ascii else text)


@cache
def _vague(only_ascii: bool) -> frozenset[str]:
    return frozenset(_terms(" ".join(words(lambda one: one.thesaurus.VAGUE)), only_ascii))


@cache
def _kindred(only_ascii: bool) -> dict[str, list[tuple[str, ...]]]:
    rows = defaultdict(list)
    tables = [language.thesaurus.KINDRED for language in LANGUAGES.values()]
    for subject in dict.fromkeys(chain.from_iterable(tables)):
        listed = " ".join([subject, *(table.get(subject, "") for table in tables)])
        row = tuple(dict.fromkeys(_terms(listed, only_ascii)))
        for term in row:
            rows[term].append(row)
    return dict(rows)


def _script(letter: str) -> str:
    return "LATIN" if letter < "\u0250" else unicodedata.name(letter, "").partition(" ")[0]
