"""Rules across parameters. They come from the operator, and one that cannot be evaluated blocks the call."""

import inspect
import logging
from collections.abc import Callable, Collection, Iterable
from typing import Any

from toolmend.core.errors import DefinitionError
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.meaning.declared import declared_path
from toolmend.meaning.rules.operands import reader_for
from toolmend.meaning.scene import Check, Scene
from toolmend.schema.toolset import Offer

_log = logging.getLogger("toolmend")

Test = Callable[[Json], Any]


def plan(offer: Offer, policy: Policy) -> Check | None:
    rules = [_read(rule, f"tool {offer.name}: ") for rule in offer.policy.rules]
    for rule in rules:
        for name in rule.names:
            declared_path(offer, f"rule {rule.label!r}", name)
    tests = [(rule.label, rule.test_for(offer)) for rule in rules]

    def check(scene: Scene, arguments: Json) -> list[Finding]:
        findings = []
        for label, holds in tests:
            try:
                if not holds(arguments):
                    findings.append(Finding("rule_broken", Kind.FAULT, evidence=label))
            except Exception:
                # An exception's text can hold secrets, so only the operator's log gets it.
                _log.warning("rule %r of tool %r raised", label, offer.name, exc_info=True)
                findings.append(Finding("rule_failed", Kind.FAULT, evidence=label))
        return findings

    return check if tests else None


def check_rules(rules: Iterable[Any], parameters: Collection[str] | None) -> None:
    """Raise `DefinitionError` for a rule that is malformed or names no parameter. None stands for any names."""
    for rule in map(_read, rules):
        if parameters is not None and (unknown := [name for name in rule.names if name not in parameters]):
            raise DefinitionError(f"rule {rule.label!r}: {unknown[0]!r} is not a parameter")


def _read(rule: Any, where: str = "") -> Any:
    from toolmend.meaning.rules.expression import Expression

    try:
        return Expression(rule) if isinstance(rule, str) else _Predicate(rule)
    except (SyntaxError, TypeError, ValueError) as error:
        raise DefinitionError(f"{where}rule {getattr(rule, '__name__', rule)!r}: {error}") from None


class _Predicate:
    """A function that takes some of the parameters by name. One with a default gets it when the value is absent."""

    def __init__(self, function: Callable[..., Any]) -> None:
        parameters = inspect.signature(function).parameters.values()
        lazy = (inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction)
        if any(test(function) for test in lazy):
            raise TypeError("a predicate must return its answer, so it cannot be async or a generator")
        if any(one.kind in (one.POSITIONAL_ONLY, one.VAR_POSITIONAL) for one in parameters):
            raise TypeError("a predicate takes its parameters by name")
        self._function = function
        self._takes_all = any(one.kind is one.VAR_KEYWORD for one in parameters)
        self._taken = {one.name for one in parameters if one.kind is not one.VAR_KEYWORD}
        self.names = [one.name for one in parameters if one.name in self._taken and one.default is one.empty]
        name = getattr(function, "__name__", "")
        summary = (function.__doc__ or "").strip().partition("\n")[0] if name else ""
        self.label = summary or (name if name.isidentifier() else f"f({', '.join(self.names)})")

    def test_for(self, offer: Offer) -> Test:
        root, bind = offer.schema.root, offer.tool.bind
        readers = {name: reader_for(node) for name, node in root.properties.items()}

        def holds(arguments: Json) -> Any:
            given = {name: value for name, value in arguments.items() if value is not None}
            if not all(name in given for name in self.names):
                return True
            # A function's rule sees what the function will: a member of an Enum is not equal to its value.
            real = bind(arguments, "")[1] if bind else {}
            values = {
                name: real[name] if name in real else read(value) if (read := readers.get(name)) else value
                for name, value in given.items()
                if self._takes_all or name in self._taken
            }
            answer = self._function(**values)
            if inspect.isawaitable(answer):
                raise TypeError("the predicate returned an awaitable")
            return answer

        return holds
