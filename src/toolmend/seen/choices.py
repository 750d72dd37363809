"""Where a request names the members of an enum, or the business words that the operator declared for a parameter."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from toolmend.core.errors import DefinitionError
from toolmend.core.finding import Fact
from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Json, leaves
from toolmend.languages import patterns, words
from toolmend.schema.parameters import Parameter, context_keys, declared_path, parameter_at, parameters_of
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.text.clauses import clauses
from toolmend.text.negation import has_correction, is_straightforward, is_wanted, negates
from toolmend.text.pointers import LONGEST_REQUEST
from toolmend.text.quoting import as_json
from toolmend.text.words import STOP_WORDS, UNSPACED, lowered, terms_of, words_of

EXCLUDING = words(lambda one: one.choices.EXCLUDING)

_EVERYDAY = words(lambda one: one.choices.EVERYDAY)
_GLOSS = LazyPattern(rf"(?<![\w.-])([\w.-]+){patterns(lambda one: one.choices.GLOSS)}", re.ASCII)
_DONE = LazyPattern(patterns(lambda one: one.choices.DONE))
_STATE_AFTER = LazyPattern(patterns(lambda one: one.choices.STATE_AFTER))
_MODAL_BEFORE = LazyPattern(patterns(lambda one: one.choices.MODAL_BEFORE) + r"\Z")
_LETTER = LazyPattern(rf"[^\W{UNSPACED}]")
_JOINER = LazyPattern(rf"[ ,，]*(?:(?:[/、]|{patterns(lambda one: one.choices.JOINING)}) *)+")


class Named(Struct, frozen=True, gc=False):
    """One place where a request names some values."""

    word: str
    """As the schema or the policy has it."""
    values: tuple[Any, ...]
    start: int
    end: int
    is_wanted: bool | None
    """None if a negation may or may not be about it."""


class Choices:
    """The words for one parameter's values: its members, what its description calls them, and its vocabulary."""

    def __init__(self, parameter: Parameter, more: Mapping[str, Any] = {}) -> None:
        offer, name, item = parameter.offer, ".".join(parameter.path), parameter.item
        self.parameter = parameter
        self.takes_list = "array" in parameter.node.types
        self.excludes = not EXCLUDING.isdisjoint(parameter.words)
        """Whether the parameter lists what the user does not want."""
        self.declared = {word: listed(meant) for word, meant in offer.policy.vocabulary.get(name, {}).items()}
        for word, values in self.declared.items():
            if not word.strip() or not values or not all(map(item.accepts, values)):
                raise DefinitionError(f"tool {offer.name}: vocabulary: {name} cannot be {list(values)} for {word!r}")
        members = {str(one).lower(): one for one in item.enum if one is not None}
        glosses = {gloss: members[name] for name, gloss in _GLOSS.findall(parameter.description) if name in members}
        own = {one: one for one in item.enum if type(one) is str} | glosses | dict(more)
        self.meanings = {word: listed(meant) for word, meant in own.items()} | self.declared
        self._spellings = {
            _spaced(form): word for word in self.meanings for form in _forms(word, offer.description) if form.strip()
        }
        self.named_in = TextMemo(self._named_in, budget=2**17)
        """In the order of the text."""

    def _named_in(self, request: str) -> tuple[Named, ...]:
        text = _spaced(request) if len(request) <= LONGEST_REQUEST else ""
        places = [
            (*span, self._spellings[form]) for form in self._spellings if form in text for span in _find(form, text)
        ]
        found: list[Named] = []
        runs: list[list[tuple[int, int, str]]] = []
        for start, end, word in sorted(places, key=lambda place: (place[0], -place[1])):
            if not runs or start >= (last := runs[-1][-1][1]):
                # "Not open or waiting" rules out both, so they are read as one.
                if not (runs and _JOINER.fullmatch(text, last, start)):
                    runs.append([])
                runs[-1].append((start, end, word))
        for run in runs:
            wish = is_wanted(request, run[0][0], run[-1][1])
            said = (one for one in run if wish is False or _is_a_state(text, *one))
            found += (Named(word, self.meanings[word], start, end, wish) for start, end, word in said)
        return tuple(found)

    def may_name_others(self, request: str, values: tuple[Any, ...]) -> bool:
        """A quick test: if it fails, `request` has no word for anything but `values`."""
        text = _spaced(request)
        for form, word in self._spellings.items():  # noqa: SIM110 (a generator would double the cost)
            if form in text and self.meanings[word] != values:
                return True
        return False

    def is_distinctive(self, named: Named) -> bool:
        """Whether the word would not be in a request anyway, as "all", "on" and "a" are."""
        word = named.word.lower()
        is_everyday = word in STOP_WORDS or word in _EVERYDAY or len(word) < (3 if word.isascii() else 2)
        return named.word in self.declared or not (is_everyday or word[0].isdigit())


def settable(offer: Offer) -> list[Parameter]:
    """The parameters that the model sets and a call has once: not the context's, nor those in a list of objects."""
    pinned = context_keys(offer)
    free = (one for one in parameters_of(offer) if one.path not in pinned)
    return [one for one in free if all(offer.schema.at(one.path[:end]).properties for end in range(len(one.path)))]


def with_vocabulary(offer: Offer) -> list[Choices]:
    """For each parameter that has business words."""
    paths = (declared_path(offer, "vocabulary", name) for name in offer.policy.vocabulary)
    return [parameter_at(offer, path).derived(Choices) for path in paths]


def terms_beside(parameter: Parameter, arguments: Json) -> set[str]:
    """Those that the tool's name and the other arguments account for."""
    others = (str(value) for path, value in leaves(arguments) if path[: len(parameter.path)] != parameter.path)
    return set(terms_of(" ".join([parameter.offer.name, *others])))


def arguments_in_turn(seen: Seen) -> list[Any]:
    """Those of the reply's calls, and of all since the user spoke, among which the model may share a request out."""
    return [*(one.arguments for one in seen.proposals), *(one.arguments for one in seen.calls if one.is_current)]


def has_loose_negation(named: Sequence[Named], request: str) -> bool:
    """Whether a clause that names none of the words negates or corrects something: "closed, but no repeats"."""
    if is_straightforward(request):
        return False
    loose = (
        span
        for span in clauses(request)
        if not any(span[0] <= one.start < span[1] and not one.is_wanted for one in named)
    )
    return any(negates(part := request[start:end]) or has_correction(part) for start, end in loose)


def wish_fact(said: str, wanted: bool, values: Sequence[Any], seen: Seen) -> Fact:
    """That some words, which mean `values`, are asked for or ruled out."""
    wording = seen.language.wording.choices
    return Fact(said, ", ".join([*map(as_json, values), wording.WANTED if wanted else wording.UNWANTED]))


def listed(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, (list, tuple)) else (value,)


def _forms(word: str, subject: str) -> Iterator[str]:
    if word.isascii() and word.isalpha():
        yield " ".join(words_of(word))
    # In a tool about 入住, that word alone is its subject and not the state 已入住.
    if (done := _DONE.match(word)) and len(word) > done.end() + 1 and word[done.end() :] not in subject:
        yield word[done.end() :]
    yield word.strip()


def _is_a_state(text: str, start: int, end: int, word: str) -> bool:
    """Without its first character, 已退款 is also the verb "to refund"."""
    if not _DONE.match(word) or _DONE.match(text, start):
        return True
    return bool(_STATE_AFTER.match(text, end)) and not _MODAL_BEFORE.search(text[:start])


def _spaced(text: str) -> str:
    return lowered(text).replace("_", " ").replace("-", " ")


def _find(form: str, text: str) -> Iterator[tuple[int, int]]:
    """Where `form` or its plural stands. Only an end in a script with spaces needs a boundary."""
    start = text.find(form)
    while start >= 0:
        end = start + len(form)
        end += len(form) > 3 and text.startswith("s", end)
        if not any(at and _LETTER.match(text, at - 1) and _LETTER.match(text, at) for at in (start, end)):
            yield start, end
        start = text.find(form, end)
