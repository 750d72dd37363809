"""What kind of thing a request asks for, and what kind a tool does.

"Which orders were cancelled?" has every word of `cancel_order`, and must never be routed to it.
"""

import re
from collections.abc import Callable
from enum import StrEnum, auto
from itertools import takewhile

from toolmend.core.memo import lazy
from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Effect
from toolmend.languages import LANGUAGES, Language, patterns, words
from toolmend.routing.calibration import MOST_COUNTED, NO_FIT, Fit
from toolmend.routing.profile import written
from toolmend.routing.values import may_have_values
from toolmend.schema.toolset import Offer
from toolmend.text.clauses import clauses
from toolmend.text.hints import Hints
from toolmend.text.identifiers import THINGS, is_identifier
from toolmend.text.pointers import pointers_in
from toolmend.text.words import NOT_IN_WORD, STOP_WORDS, UNSPACED, any_of, is_unspaced, lowered, words_of


class Action(StrEnum):
    LOOK = auto()
    """Also for a request that only asks a question, or only forbids something."""
    MAKE = auto()
    CHANGE = auto()
    UNDO = auto()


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
_READING = words(lambda one: one.actions.HARMLESS).union(*_ROWS[Action.LOOK])
_REPORTS = tuple(words(lambda one: one.actions.REPORTS))

_ALTERING = {Action.CHANGE, Action.UNDO}
_ANY_WRITE, _ANY_ACTION = {Action.MAKE, *_ALTERING}, set(Action)
# What a tool does, then what it may be asked for: booking starts with a search, and "remove a tag" may be an update.
_SERVES: dict[Action | None, set[Action]] = {
    Action.LOOK: {Action.LOOK, Action.MAKE},
    Action.MAKE: {Action.MAKE, Action.CHANGE},
    Action.UNDO: {Action.UNDO},
}

_VERB = LazyPattern(NOT_IN_WORD + any_of({*ACTIONS, *_WRITING, *_READING}))
_NOUN_BEFORE = LazyPattern(patterns(lambda one: one.actions.NOUN_BEFORE) + r"\Z")
_NOUN_AFTER = LazyPattern(patterns(lambda one: one.actions.NOUN_AFTER))
_NOT_LOOKING = LazyPattern(patterns(lambda one: one.actions.NOT_LOOKING))
_REVERSING = LazyPattern(patterns(lambda one: one.actions.REVERSING))
_REFUSING = patterns(lambda one: one.actions.REFUSING)
_NOT_ASKED = LazyPattern(f"(?i){_REFUSING}{any_of(ACTIONS)}|{patterns(lambda one: one.actions.IDIOMS)}")
_HINTS = Hints(words(lambda one: one.actions.HINTS))
_REFUSAL = LazyPattern(rf"(?:{patterns(lambda one: one.requests.COURTESY)}|i |\s)*{_REFUSING}")
POLITE = LazyPattern(patterns(lambda one: one.actions.POLITE))
_START = patterns(lambda one: one.actions.QUESTION_START)
_WORD = patterns(lambda one: one.actions.QUESTION_WORD)
_END = patterns(lambda one: one.actions.QUESTION_END)
_QUESTION, _MAY_ASK = (
    LazyPattern(f"^{_START}|{_WORD}|{_END}$"),
    LazyPattern(f"{NOT_IN_WORD}(?:{_START}|{_WORD}|{_END})"),
)
_AND_THEN = LazyPattern(patterns(lambda one: one.actions.AND_THEN))
_COVERB = LazyPattern(patterns(lambda one: one.actions.COVERB))
_ALTERING_VERB = any_of(verb for verb, action in ACTIONS.items() if action in _ALTERING)
_TARGET = LazyPattern(patterns(lambda one: one.actions.TARGET.format(verb=_ALTERING_VERB)))
UNSPACED_RUN = LazyPattern(f"[{UNSPACED}]+")
_OPENING, _NEAR = 200, 8


def without_idle_verbs(text: str) -> str:
    """`text` less the verbs that it does not ask for, as in "don't cancel it" and "get a refund"."""
    return _NOT_ASKED.sub(" ", text) if _HINTS.occur_in(text) else text


def asked_for(text: str) -> set[Action]:
    """The actions that a request orders. Its questions and refusals count only if it orders no write."""
    text, only_asks = lowered(text), False
    has_idioms = _HINTS.occur_in(text)
    if not (has_idioms or _MAY_ASK.search(text)) and len(verbs := _verbs(text)) < 2:
        # Most requests are one plain order, and need not be split into clauses.
        return {ACTIONS[verb] for verb in verbs if verb in ACTIONS}
    ordered: set[Action] = set()
    for start, end in clauses(text):
        clause = text[start:end]
        if ((has_idioms and _REFUSAL.match(clause)) or _QUESTION.search(clause)) and not POLITE.search(clause):
            only_asks = True
            continue
        plain = _NOT_LOOKING.sub(" ", _NOT_ASKED.sub(" ", clause)) if has_idioms else clause
        for part in _AND_THEN.split(plain):
            if verbs := _verbs(part):
                found = [ACTIONS[verb] for verb in verbs if verb in ACTIONS]
                # After a verb of looking, the others name what is looked at: "show refund requests".
                ordered.update(found[:1] if found[:1] == [Action.LOOK] else found)
                only_asks = only_asks and _WRITING.isdisjoint(verbs)
        if has_idioms and _REVERSING.search(clause):
            ordered = {Action.UNDO}
    return {Action.LOOK} if only_asks and ordered.isdisjoint(_ANY_WRITE) else ordered


def target_of(text: str, asked: set[Action]) -> str:
    """The thing in "cancel my gym membership" or 把健身卡取消. "The second one" and 那笔 name none."""
    if not (asked and asked <= _ALTERING and (found := _TARGET.search(lowered(text)))):
        return ""
    pointers = pointers_in(text) if may_have_values(text) else ()
    if any(not one.noun and found.start() <= one.start < found.end() for one in pointers):
        return ""
    return " ".join(takewhile(lambda word: word not in STOP_WORDS, "".join(found.groups("")).split()))


def _verbs(text: str, pattern: LazyPattern = _VERB) -> list[str]:
    """Where they are used as verbs: not in "my refund" or 已取消."""
    return [
        one[0]
        for one in pattern.finditer(text)
        if not (_NOUN_BEFORE.search(text, one.start() - _NEAR, one.start()) or _NOUN_AFTER.match(text, one.end()))
    ]


class ToolPurpose:
    """What a tool does, by its declared effect or else by the verb of its name or its description."""

    def __init__(self, offer: Offer) -> None:
        effect, self._schema = offer.policy.effect, offer.tool.parameters
        self._name = words_of(offer.tool.name.rpartition(".")[2])
        self._opening = opening = lowered(offer.description[:_OPENING])
        self._gist = found[0] if not opening.isascii() and (found := UNSPACED_RUN.search(opening)) else ""
        self.required_ids = [key for key in written(self._schema, "required", list) if is_identifier(str(key))]
        named = _VERB.findall(_NOT_LOOKING.sub(" ", " ".join(words_of(offer.tool.name))))
        first, second, *_ = *opening.split(maxsplit=2), "", ""
        # In `mark_as_read`, "Mark a message as read", the verb is the word with which both open.
        if self._name[:1] == [first] and _NOUN_BEFORE.match(f"{second} "):
            named = [first, *named]
        verbs = named or _VERB.findall(f"{'' if _NOT_LOOKING.match(opening) else first} {self._gist}")[:1]
        is_report = not named and "".join(self._name).endswith(_REPORTS)
        self.is_read = effect is Effect.READ if effect else is_report or (bool(verbs) and _READING.issuperset(verbs))
        """If neither this nor `is_write`, nothing says."""
        self.is_write = not self.is_read and bool(effect or verbs or self.required_ids)
        action = next((ACTIONS[verb] for verb in verbs if verb in ACTIONS), None)
        if effect is Effect.READ:
            action = Action.LOOK
        self.action = None if self.is_write and action is Action.LOOK else action
        self.serves = _SERVES.get(self.action, _ANY_WRITE if self.is_write or self.action else _ANY_ACTION)
        """The actions that a request may ask for when this tool is the right one."""
        self.bare_fit = Fit(missing=min(len(self.required_ids), MOST_COUNTED)) if self.required_ids else NO_FIT
        """That of a request without values."""

    def is_ordered_in(self, text: str) -> bool:
        """For lower-case text."""
        return bool(_verbs(text, self._own_verb))

    def has_verb_in(self, word: str) -> bool:
        """Without spaces, one character may stand for the verb, as 退 does for 退款."""
        return any(set(verb).intersection(word) if is_unspaced(verb) else verb == word for verb in self.verbs)

    @lazy
    def _own_verb(self) -> LazyPattern:
        return LazyPattern(any_of(self.verbs))

    @lazy
    def verbs(self) -> frozenset[str]:
        """The words with which a request would order it."""
        ids = {key: one for key, one in written(self._schema, "properties", dict).items() if is_identifier(key)}
        things = {word for key in ids for word in words_of(key)}
        named = [word for word in self._name if word not in things and word.isascii()]
        verbs = {*named[:1], *re.findall(r"\A[a-z]+", self._opening)} - STOP_WORDS
        gist = self._gist or "".join(UNSPACED_RUN.findall("".join(self._name)))
        if known := [verb for verb in _VERB.findall(gist) if verb in ACTIONS]:
            verbs.update(known[:1] if gist.startswith(known[0]) else known)
        elif gist:
            # In 会议改期 or 冻结会员, the verb is the end that is not a thing.
            about = " ".join([*THINGS, *(written(one, "description", str) for one in ids.values())])
            ends = [gist[-2:]] if _COVERB.match(gist) else [gist[:2], gist[-2:]]
            verbs.update(end for end in ends if end not in about)
        return frozenset(synonym for verb in verbs for synonym in _SYNONYMS.get(verb, [verb]))
