"""What kind of thing a request asks for, and what kind a tool does.

"Which orders were cancelled?" has every word of `cancel_order`, and must never be routed to it.
"""

import re
from collections.abc import Callable, Iterator
from enum import Flag, auto
from itertools import takewhile
from typing import Any

from toolmend.core.memo import TextMemo, lazy
from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Effect
from toolmend.languages import LANGUAGES, Language, patterns, words
from toolmend.routing.calibration import MOST_COUNTED, NO_FIT, Fit
from toolmend.schema.toolset import Offer
from toolmend.text.clauses import clauses
from toolmend.text.hints import Hints
from toolmend.text.identifiers import THINGS, is_identifier
from toolmend.text.pointers import pointers_in
from toolmend.text.words import NOT_IN_WORD, STOP_WORDS, UNSPACED, any_of, is_unspaced, lowered, words_of


class Action(Flag):
    NONE = 0
    LOOK = auto()
    MAKE = auto()
    CHANGE = auto()
    UNDO = auto()
    NO_WRITE = auto()
    """The request only asks a question, or only forbids something."""


def _rows(pick: Callable[[Language], list[str]]) -> list[list[str]]:
    return [row.split() for language in LANGUAGES.values() for row in pick(language)]


_ROWS = {
    Action.LOOK: _rows(lambda one: one.actions.LOOKING),
    Action.MAKE: _rows(lambda one: one.actions.MAKING),
    Action.CHANGE: _rows(lambda one: one.actions.CHANGING),
    Action.UNDO: _rows(lambda one: one.actions.UNDOING),
}
ACTIONS = {verb: action for action, rows in _ROWS.items() for row in rows for verb in row}
_SYNONYMS = {verb: row for rows in _ROWS.values() for row in rows for verb in row}
_WRITING = words(lambda one: one.actions.WRITING)
_HARMLESS = words(lambda one: one.actions.HARMLESS)
_REPORTS = tuple(words(lambda one: one.actions.REPORTS))

_ANY_WRITE = Action.MAKE | Action.CHANGE | Action.UNDO
# What a tool does, then what it may be asked for: booking starts with a search, and "remove a tag" may be an update.
_SERVES = {
    Action.LOOK: Action.LOOK | Action.MAKE | Action.NO_WRITE,
    Action.MAKE: Action.MAKE | Action.CHANGE,
    Action.CHANGE: _ANY_WRITE,
    Action.UNDO: Action.UNDO,
}

_VERB = LazyPattern(NOT_IN_WORD + any_of(ACTIONS))
_TOOL_VERB = LazyPattern(any_of({*ACTIONS, *_WRITING, *_HARMLESS}))
_NOUN_BEFORE = LazyPattern(patterns(lambda one: one.actions.NOUN_BEFORE) + r"\Z")
_NOUN_AFTER = LazyPattern(patterns(lambda one: one.actions.NOUN_AFTER))
_NOT_LOOKING = LazyPattern(patterns(lambda one: one.actions.NOT_LOOKING))
_REVERSING = LazyPattern(patterns(lambda one: one.actions.REVERSING))
_REFUSING = patterns(lambda one: one.actions.REFUSING)
_NOT_ASKED = LazyPattern(f"(?i){_REFUSING}{any_of(ACTIONS)}|{patterns(lambda one: one.actions.IDIOMS)}")
_IDLE_HINTS = Hints(words(lambda one: one.actions.HINTS))
_REFUSAL = LazyPattern(rf"(?:{patterns(lambda one: one.requests.COURTESY)}|i |\s)*{_REFUSING}")
POLITE = LazyPattern(patterns(lambda one: one.actions.POLITE))
_QUESTION = LazyPattern(patterns(lambda one: one.actions.QUESTION))
_AND_THEN = LazyPattern(patterns(lambda one: one.actions.AND_THEN))
_COVERB = LazyPattern(patterns(lambda one: one.actions.COVERB))
_ALTERING = any_of(verb for verb, action in ACTIONS.items() if action in Action.CHANGE | Action.UNDO)
_TARGET = LazyPattern(patterns(lambda one: one.actions.TARGET.format(verb=_ALTERING)))
_UNSPACED_RUN = LazyPattern(f"[{UNSPACED}]+")
_OPENING, _NEAR = 200, 8


def without_idle_verbs(text: str) -> str:
    """`text` less the verbs that it does not ask for, as in "don't cancel it" and "get a refund"."""
    return _NOT_ASKED.sub(" ", text) if _IDLE_HINTS.occur_in(text) else text


def asked_for(text: str) -> Action:
    """The actions that a request orders. Its questions and refusals count only if it orders no write."""
    return _ASKED[lowered(text)]


def _asked_for(text: str) -> Action:
    ordered, only_asks = Action.NONE, False
    has_idle_verbs = _IDLE_HINTS.occur_in(text)
    for start, end in clauses(text):
        clause = text[start:end]
        is_refusal = has_idle_verbs and _REFUSAL.match(clause)
        if (is_refusal or _QUESTION.search(clause)) and not POLITE.search(clause):
            only_asks = True
            continue
        for part in _AND_THEN.split(without_idle_verbs(clause) if has_idle_verbs else clause):
            found = [ACTIONS[verb] for verb in _verbs(_VERB, _NOT_LOOKING.sub(" ", part))]
            # After a verb of looking, the others name what is looked at: "show refund requests".
            for action in found[:1] if found[:1] == [Action.LOOK] else found:
                ordered |= action
            only_asks = only_asks and not any(verb in _WRITING for verb in _verbs(_TOOL_VERB, part))
        if _REVERSING.search(clause):
            ordered = Action.UNDO
    return Action.NO_WRITE if only_asks and not ordered & _ANY_WRITE else ordered


_ASKED = TextMemo(_asked_for, budget=2**18)


def target_of(text: str) -> str:
    """The thing in "cancel my gym membership" or 把健身卡取消. "The second one" and 那笔 name none."""
    found = _TARGET.search(lowered(text))
    if not found or any(not one.noun and found.start() <= one.start < found.end() for one in pointers_in(text)):
        return ""
    return " ".join(takewhile(lambda word: word not in STOP_WORDS, "".join(found.groups("")).split()))


def _verbs(pattern: LazyPattern, text: str) -> Iterator[str]:
    """Where they are used as verbs: not in "my refund" or 已取消."""
    for found in pattern.finditer(text):
        start, end = found.span()
        if not (_NOUN_BEFORE.search(text, max(0, start - _NEAR), start) or _NOUN_AFTER.match(text, end)):
            yield found[0]


class ToolPurpose:
    """What a tool does, by its declared effect or else by the verb of its name or its description."""

    def __init__(self, offer: Offer) -> None:
        effect, schema = offer.policy.effect, offer.tool.parameters
        self._name = words_of(offer.tool.name.rpartition(".")[2])
        self._opening = opening = lowered(offer.description[:_OPENING])
        self._properties = _part(schema, "properties", dict)
        self.required_ids = [key for key in _part(schema, "required", list) if is_identifier(str(key))]
        named = _TOOL_VERB.findall(_NOT_LOOKING.sub(" ", " ".join(words_of(offer.tool.name))))
        # In `mark_as_read`, "Mark a message as read", the verb is the word with which both open.
        if (
            self._name[:1] == opening.split()[:1]
            and self._name[:1] != named[:1]
            and _NOUN_BEFORE.match(" ".join(opening.split()[1:2]) + " ")
        ):
            named = [*self._name[:1], *named]
        gist = found[0] if not opening.isascii() and (found := _UNSPACED_RUN.search(opening)) else ""
        verbs = named or _TOOL_VERB.findall(" ".join([*_NOT_LOOKING.sub("-", opening).split()[:1], gist]))[:1]
        is_report = not named and "".join(self._name).endswith(_REPORTS)
        looks = [verb in _HARMLESS or ACTIONS.get(verb) is Action.LOOK for verb in verbs]
        self.action = next((ACTIONS[verb] for verb in verbs if verb in ACTIONS), Action.NONE)
        self.is_read = effect is Effect.READ if effect else is_report or (bool(looks) and all(looks))
        """If neither this nor `is_write`, nothing says."""
        self.is_write = not self.is_read and bool(effect or verbs or self.required_ids)
        if effect is Effect.READ:
            self.action = Action.LOOK
        elif self.is_write and self.action is Action.LOOK:
            self.action = Action.NONE
        self.serves = _SERVES.get(self.action, _ANY_WRITE if self.is_write else ~Action.NONE).value
        """The actions that a request may ask for when this tool is the right one. A number, since flags are slow."""
        self.bare_fit = Fit(missing=min(len(self.required_ids), MOST_COUNTED)) if self.required_ids else NO_FIT
        """That of a request without values."""
        self._gist = gist

    def is_ordered_in(self, text: str) -> bool:
        """For lower-case text."""
        return any(verb in text for verb in self.verbs) and any(_verbs(LazyPattern(any_of(self.verbs)), text))

    def has_verb_in(self, word: str) -> bool:
        """Without spaces, one character may stand for the verb, as 退 does for 退款."""
        return any(set(verb).intersection(word) if is_unspaced(verb) else verb == word for verb in self.verbs)

    @lazy
    def verbs(self) -> frozenset[str]:
        """The words with which a request would order it."""
        ids = {key: one for key, one in self._properties.items() if is_identifier(key)}
        things = {word for key in ids for word in words_of(key)}
        named = [word for word in self._name if word not in things and word.isascii()]
        verbs = {*named[:1], *re.findall(r"\A[a-z]+", self._opening)} - STOP_WORDS
        gist = self._gist or "".join(_UNSPACED_RUN.findall("".join(self._name)))
        if known := [verb for verb in _TOOL_VERB.findall(gist) if verb in ACTIONS]:
            verbs.update(known[:1] if gist.startswith(known[0]) else known)
        elif gist:
            # In 会议改期 or 冻结会员, the verb is the end that is not a thing.
            about = " ".join([*THINGS, *(_part(one, "description", str) for one in ids.values())])
            ends = [gist[-2:]] if _COVERB.match(gist) else [gist[:2], gist[-2:]]
            verbs.update(end for end in ends if end not in about)
        return frozenset(synonym for verb in verbs for synonym in _SYNONYMS.get(verb, [verb]))


def _part(schema: Any, keyword: str, kind: type[Any]) -> Any:
    """From a schema as it was written, since compiling a thousand of them would cost more than the whole index."""
    found = schema.get(keyword) if isinstance(schema, dict) else None
    return found if isinstance(found, kind) else kind()
