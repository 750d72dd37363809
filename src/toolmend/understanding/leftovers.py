"""The words of a message that its call does not account for, and the names among them.

A condition, a report or a sum fills the parameters as well as a plain request would. So besides its values, a message
may have only the tool's own words and those that are known to change nothing.
"""

import re
from collections.abc import Iterable, Iterator

from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT
from toolmend.languages import words
from toolmend.routing.actions import ACTIONS, POLITE, UNSPACED_RUN, Action, ToolPurpose
from toolmend.routing.slots import Slot
from toolmend.routing.values import Value
from toolmend.schema.parameters import Parameter, ValueKind
from toolmend.schema.toolset import Offer
from toolmend.seen.times.named import PLACE
from toolmend.text.clauses import Span, sentences
from toolmend.text.identifiers import THINGS
from toolmend.text.negation import DENYING, LACKING, LEAVING_OUT, REJECTING
from toolmend.text.words import NOT_IN_WORD, STOP_WORDS, UNSPACED, is_unspaced, stems, words_of
from toolmend.understanding.draft import Draft, said
from toolmend.understanding.placing import is_whole_name

COURTESY = LazyPattern(f"{NOT_IN_WORD}(?:{POLITE.pattern}|{said('COURTESY')})")
QUESTION_MARK = LazyPattern(said("QUESTION_MARK"))

_LINKS = words(lambda one: one.requests.LINKS)
_ASKING = _LINKS | words(lambda one: one.requests.ASKING) | {one for one in ACTIONS if ACTIONS[one] is Action.LOOK}
_NEGATION = LazyPattern(
    rf"(?:\b[a-z]+(?=n['’]t))?(?:{said('WITH_NEGATION')}|{LEAVING_OUT}|{REJECTING}|{DENYING}|{LACKING})"
)
_MINE, _PERSON, _LOGIN = LazyPattern(said("MINE")), LazyPattern(said("PERSON")), LazyPattern(said("LOGIN"))
_TOKEN = LazyPattern(rf"[{UNSPACED}]+|[^\W_{UNSPACED}]+|[$€£¥￥%+*<>]")


class Leftovers:
    """The words of an optional parameter count as the tool's own only once it is filled, or is among `supposed`."""

    def __init__(self, draft: Draft, supposed: Iterable[Slot] = ()) -> None:
        self._draft, purpose, vacant = draft, draft.purpose, set(draft.vacant).difference(supposed)
        self._idle = _ASKING if purpose.is_read else _LINKS | purpose.verbs
        self._verb_parts = {part for verb in purpose.verbs if is_unspaced(verb) for part in verb}
        slots = [one.parameter for one in draft.slots if one.parameter.required or one not in vacant]
        self._own = draft.offer.derived(_of_tool).union(*[one.derived(_of_parameter) for one in slots])
        self.has_short_verb = False
        """Whether one character of the tool's verb stands for it, as 退 does for 退款."""
        self.spans = sorted(self._find())

    def _find(self) -> Iterator[Span]:
        draft, text = self._draft, self._draft.lower
        unused = [(one.start, one.end) for one in draft.values if one not in draft.uses and self._counts(one)]
        yield from unused
        spans = [*draft.accounted, *unused, *((one.start, one.end) for one in draft.values if one.is_article)]
        spans += [found.span() for pattern in (COURTESY, QUESTION_MARK) for found in pattern.finditer(text)]
        spans += [found.span() for clause in draft.negated for found in _NEGATION.finditer(text, *clause)]
        rest = list(text)
        for start, end in spans:
            rest[start:end] = " " * (end - start)
        for token in _TOKEN.finditer("".join(rest)):
            if is_unspaced(word := token[0]):
                yield from ((token.start() + start, token.start() + end) for start, end in self._unknown_in(word))
            elif word not in self._idle and _forms([word], draft.offer)[0] not in self._own:
                yield token.span()

    def _counts(self, value: Value) -> bool:
        """Otherwise it is read as plain words: a name may be the tool's own, and "that" points at nothing at first."""
        is_idle_reference = value.kind == "reference" and len(self._draft.conversation.messages) == 1
        return not (value.kind == "name" or value.is_article or is_idle_reference)

    def _unknown_in(self, run: str) -> Iterator[Span]:
        """Known words are taken out first. Of what remains, known characters are taken off the ends."""
        rest = list(run)
        for word, at in ((run[at : at + size], at) for size in (2, 3) for at in range(len(run) - size + 1)):
            if word in self._idle or word in self._own:
                rest[at : at + len(word)] = " " * len(word)
        for part in re.finditer(r"\S+", "".join(rest)):
            small = "".join(one for one in part[0] if one in self._idle or one in self._verb_parts)
            self.has_short_verb |= not self._verb_parts.isdisjoint(part[0][0] + part[0][-1])
            if not self._own.issuperset(set(part[0]).difference(small)):
                start = part.end() - len(part[0].lstrip(small))
                yield start, start + len(part[0].strip(small))


def _forms(some: Iterable[str], offer: Offer) -> list[str]:
    """For a write only plurals are joined, since "cancelled" and "cancellation" order nothing."""
    return stems(list(some)) if offer.derived(ToolPurpose).is_read else [word.removesuffix("s") for word in some]


def _pieces(text: str, offer: Offer) -> set[str]:
    """What a request may repeat of a tool's text: its words, or pairs of characters and single ones."""
    text = _NEGATION.sub(" ", " ".join(words_of(text)))
    found = set(UNSPACED_RUN.sub(" ", text).split()) - STOP_WORDS
    found.update(run[at : at + size] for run in UNSPACED_RUN.findall(text) for size in (1, 2) for at in range(len(run)))
    found |= {noun for noun, english in THINGS.items() if english in found or f"{english}s" in found}
    return set(_forms(found, offer))


def _of_tool(offer: Offer) -> set[str]:
    """From the first sentence in each script. Later ones speak of fees and exceptions, which conditions are about."""
    parts = [offer.description[start:end] for start, end in sentences(offer.description[:400])]
    openings = {is_unspaced(part): part for part in reversed(parts)}
    return _pieces(" ".join([offer.tool.name, *openings.values(), *offer.policy.examples]), offer)


def _of_parameter(parameter: Parameter) -> set[str]:
    return _pieces(" ".join([*parameter.path, parameter.derived(Slot).about]), parameter.offer)


def fill_names(draft: Draft) -> None:
    """A leftover that has the form of a name, though no capital marks it, fills the one parameter for such names."""
    vacant = draft.vacant
    people = [one for one in vacant if one.is_person]
    places, logins = [one for one in vacant if one.is_place], [one for one in vacant if one.is_login]
    for pattern, slots in ((_PERSON, people), (PLACE, places), (_LOGIN, logins)):
        if len(slots) != 1 or slots[0] not in draft.vacant:
            continue
        spans = Leftovers(draft, slots).spans
        names = [
            Value("name", name, start, name) for start, end in spans if pattern.fullmatch(name := draft.text[start:end])
        ]
        if len(names) == 1 and not any(one.start <= names[0].start < one.end for one in draft.values):
            draft.fill(slots[0], [names[0].value] if slots[0].takes_list else names[0].value, names[0])
    free, names = [one for one in draft.vacant if one.takes_name], draft.unused("name")
    if len(free) == len(names) == 1 and free[0].parameter.required and free[0].converted(names[0]) is not ABSENT:
        # If it is all that is left over, it is what is still needed.
        is_all = all(names[0].start <= start < names[0].end for start, _ in Leftovers(draft).spans)
        if (
            is_all
            and is_whole_name(draft, names[0])
            and not free[0].takes_list
            and free[0].parameter.kind is ValueKind.FACT
        ):
            draft.fill(free[0], names[0].value, names[0])
    if len(people) == 1 and people[0] in draft.vacant and _MINE.search(draft.lower):
        draft.leave_open(people[0], ())
