"""The rule engine. Rules run once each, in order, and replace runs of tokens with one, so the work is linear.

A token has several senses, by kind: "second" is an ordinal and a unit. A kind comes from the words in
`languages/*/times.py`, from `digits.py`, or from an earlier rule. A pattern is a row of steps:

    month          a token with that sense, whose value goes to the action's parameter `month`, if it has one
    first=day      the same, as the parameter `first`
    clock|hour     either sense
    of?            an optional step
    <of, ^of       the token before the match has that sense, or has not
    &unit, !unit   the token that comes next has that sense, or has not
    >unit          as a plain step, but the token stays outside the match

An action returns what the tokens come to, or None to leave them alone.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from itertools import cycle, islice
from operator import and_, or_
from typing import Any, TypeVar

from msgspec import Struct

from toolmend.when.calendar import DAY, MONTH, WEEK, YEAR, Length
from toolmend.when.clocks import Clock
from toolmend.when.times import Time

Senses = dict[str, Any]
Result = Senses | Time | Clock | Length | None
Action = TypeVar("Action", bound=Callable[..., Result])

_GRAINS = {DAY: "date", WEEK: "a_week", MONTH: "a_month", YEAR: "a_year"}
_CYCLES = {DAY: "daily", WEEK: "weekly", MONTH: "monthly", YEAR: "yearly"}


class Token(Struct):
    senses: Senses
    start: int
    end: int


def senses_of(result: Senses | Time | Clock | Length) -> Senses:
    """A time is also known by its grain (`date`, `period`, `a_month`) and by its cycle (`weekly`)."""
    if isinstance(result, Time):
        senses = {"time": result, _GRAINS.get(result.grain, "time"): result}
        if result.grain > DAY:
            senses["period"] = result
        if result.cycle:
            senses[_CYCLES[result.cycle]] = result
        return senses
    if isinstance(result, dict):
        return result
    return {"clock": result} if isinstance(result, Clock) else {"length": result}


class Rule:
    def __init__(self, pattern: str, action: Callable[..., Result]) -> None:
        self._action = action
        wanted = action.__code__.co_varnames[: action.__code__.co_argcount]
        self._behind: list[tuple[list[str], bool]] = []
        self._steps: list[tuple[list[str], str, str]] = []
        for step in pattern.split():
            mode = step[0] if step[0] in "<^>!&" else "?" if step[-1] == "?" else ""
            name, _, listed = step.strip("<^>!&?").rpartition("=")
            kinds = listed.split("|")
            if mode in ("<", "^"):
                self._behind.append((kinds, mode == "<"))
            else:
                name = name or kinds[0]
                self._steps.append((kinds, name if name in wanted else "", mode))
        first = next(at for at, (_, _, mode) in enumerate(self._steps) if not mode)
        self._opening = frozenset(kind for kinds, _, mode in self._steps[: first + 1] if mode in "?" for kind in kinds)
        self.needs = [frozenset(kinds) for kinds, _, mode in self._steps if mode in ("", ">", "&")]
        """A match has a token of one kind from each of these."""
        self.needs += [frozenset(kinds) for kinds, has in self._behind if has]

    def apply(self, tokens: list[Token]) -> list[Token]:
        """The tokens with each match replaced; the same list if there was none."""
        done: list[Token] = []
        copied = 0
        apart = self._opening.isdisjoint
        for at, token in enumerate(tokens):
            if at >= copied and not apart(token.senses) and (found := self._match(tokens, at)):
                done += tokens[copied:at]
                senses, copied = found
                if "definite" in token.senses:
                    senses = senses | {"definite": True}
                done.append(Token(senses, token.start, tokens[copied - 1].end))
        return done + tokens[copied:] if copied else tokens

    def _match(self, tokens: list[Token], at: int) -> tuple[Senses, int] | None:
        for kinds, has in self._behind:
            if has == (at == 0 or tokens[at - 1].senses.keys().isdisjoint(kinds)):
                return None
        values = {}
        count, end = len(tokens), at
        for kinds, name, mode in self._steps:
            senses = tokens[at].senses if at < count else {}
            for kind in kinds:
                if kind in senses:
                    if mode == "!":
                        return None
                    if mode == "&":
                        break
                    if name:
                        values[name] = senses[kind]
                    at += 1
                    end += mode != ">"
                    break
            else:
                if mode in ("", ">", "&"):
                    return None
        result = self._action(**values)
        return None if result is None else (senses_of(result), end)


class Rules(list[Rule]):
    """A stage of the grammar. As a decorator, it adds a rule for each pattern."""

    def __call__(self, *patterns: str) -> Callable[[Action], Action]:
        def add(action: Action) -> Action:
            self.extend(Rule(pattern, action) for pattern in patterns)
            return action

        return add


class Grammar:
    """Rules in order. Only those that have all their kinds among the tokens are tried."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.rules = list(rules)
        self._meeting: dict[str, list[int]] = {}
        """For a kind, the rules whose first need it meets, those whose second it meets, and so on, as bits."""
        most = max(len(rule.needs) for rule in self.rules)
        for index, rule in enumerate(self.rules):
            for at, need in enumerate(islice(cycle(rule.needs), most)):
                for kind in need:
                    self._meeting.setdefault(kind, [0] * most)[at] |= 1 << index
        self._possible = lru_cache(maxsize=4096)(self._find_possible)

    def reduce(self, tokens: list[Token]) -> list[Token]:
        start = 0
        while True:
            for index in self._possible(frozenset().union(*[token.senses for token in tokens])):
                if index >= start and (reduced := self.rules[index].apply(tokens)) is not tokens:
                    tokens, start = reduced, index + 1
                    break
            else:
                return tokens

    def _find_possible(self, kinds: frozenset[str]) -> list[int]:
        by_need = zip(*filter(None, map(self._meeting.get, kinds)), strict=True)
        met = reduce(and_, [reduce(or_, rules) for rules in by_need] or [0])
        return [index for index in range(met.bit_length()) if met >> index & 1]
