"""One rule of one tool, and what is found when a call breaks it."""

import ast
import logging
from collections.abc import Mapping
from typing import Any

from toolmend.core.errors import DefinitionError
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy.tools import Effect, RuleTable
from toolmend.core.values import Path, show_path, value_at, with_values
from toolmend.rules.context import log_failure, scrubbed
from toolmend.rules.expression import Absent, Expression, parsed
from toolmend.rules.function import OwnFunction
from toolmend.rules.operands import equal, is_number, number, reader_for
from toolmend.rules.scope import Scope, Unseen
from toolmend.rules.template import Template
from toolmend.schema.parameters import declared_path
from toolmend.schema.toolset import Offer
from toolmend.seen.records import is_called, record_path

_log = logging.getLogger("toolmend")
_MOST_TOOLS = 3


def table_of(rule: Any) -> RuleTable:
    table = RuleTable.from_table(rule) if isinstance(rule, Mapping) else RuleTable(rule)
    if table.must is None:
        raise DefinitionError("a table needs `must`")
    if isinstance(table.must, str) and _ends_in_text(parsed(table.must, None)):
        raise DefinitionError("text counts as true, so this would always hold; give the reason in `say`")
    return table


def _ends_in_text(tree: ast.expr) -> bool:
    match tree:
        case ast.BoolOp(values=[*_, last]) | ast.IfExp(orelse=last):
            return _ends_in_text(last)
    return isinstance(tree, ast.JoinedStr) or (isinstance(tree, ast.Constant) and type(tree.value) is str)


def _clauses(tree: ast.expr) -> list[ast.expr]:
    """The parts that `and` joins."""
    is_joined = isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And)
    return [one for part in getattr(tree, "values", ()) for one in _clauses(part)] if is_joined else [tree]


class BoundRule:
    def __init__(self, rule: Any, offer: Offer) -> None:
        table = table_of(rule)
        self.test = Expression(table.must, offer) if isinstance(table.must, str) else OwnFunction(table.must)
        self.say = None if table.say is None else Template(table.say, offer)
        self._passes_unseen, self._adds_up = table.unseen == "pass", table.adds_up
        self._rule, self._label = rule, self.test.label
        if isinstance(self.test, Expression):
            clauses = _clauses(parsed(table.must, None))
            self._clauses = [Expression(ast.unparse(one), offer) for one in clauses] if clauses[1:] else [self.test]
        else:
            for name in self.test.needs:
                declared_path(offer, "rules", name)
            self._readers = {name: reader_for(node) for name, node in offer.schema.root.properties.items()}

    def finding(self, scope: Scope) -> Finding | None:
        try:
            return self.judge(scope)
        except Absent:
            return None
        except Unseen as unseen:
            if self._excuses(unseen):
                return None
            return Finding("record_unseen", Kind.FAULT, evidence=unseen.what, options=_tools_for(unseen, scope))
        except Exception:
            log_failure(f"the rule {self._label!r}", scope.offer, scope.arguments, scope.seen.context)
            return Finding("rule_failed", Kind.FAULT, evidence=self._label)

    def judge(self, scope: Scope) -> Finding | None:
        """The same, but it raises `Absent`, `Unseen` and whatever the rule itself does."""
        if isinstance(self.test, OwnFunction):
            return self._of_predicate(self.test, scope)
        # A part that cannot be judged must not excuse the others.
        excuse: Exception | None = None
        for clause in self._clauses:
            try:
                if finding := self._of_expression(clause, scope):
                    return finding
            except (Absent, Unseen) as error:
                if not self._excuses(error):
                    raise
                excuse = error
        if excuse:
            raise excuse
        return None

    def _excuses(self, error: Absent | Unseen) -> bool:
        return isinstance(error, Absent) or (self._passes_unseen and not error.is_field)

    def _of_predicate(self, predicate: OwnFunction, scope: Scope) -> Finding | None:
        given = {
            name: read(value) if (read := self._readers.get(name)) else value
            for name, value in scope.arguments.items()
            if value is not None
        }
        if any(name not in given for name in predicate.needs) or (answer := predicate.call(scope, given)) is True:
            return None
        texts = [one for one in (answer if type(answer) in (tuple, list) else [answer]) if isinstance(one, str)]
        reason = scrubbed(" ".join(texts).strip(), scope.offer, scope.arguments, scope.seen.context)
        return self._broken(reason or self._said(scope))

    def _of_expression(self, expression: Expression, scope: Scope) -> Finding | None:
        scope.figures_seen_at = -1
        if not expression.value(scope):
            return self._broken(self._said(scope))
        if not (self._adds_up and expression.uses.capped and (taken := _already_taken(self._rule, expression, scope))):
            return None
        totals = {path: amount + number(value_at(scope.arguments, path)) for path, amount in taken.items()}
        if expression.value(Scope(scope.offer, with_values(scope.arguments, totals), scope.seen)):
            return None
        wording = scope.seen.language.wording
        figures = ", ".join(f"{show_path(path)} {float(amount):.15g}" for path, amount in taken.items())
        reason = self._said(scope) or wording.reasons.REASONS["rule_broken"].format(evidence=self._label + ".")
        return self._broken(reason + wording.findings.SPACE + wording.rules.ALREADY_TAKEN.format(taken=figures))

    def _said(self, scope: Scope) -> str:
        """Nothing if it cannot be filled in, since the rule itself then serves as the reason."""
        try:
            return self.say.fill(scope)[0] if self.say else ""
        except Exception as error:
            _log.warning("`say` of rule %r failed with %s", self._label, type(error).__name__)
            return ""

    def _broken(self, reason: str) -> Finding:
        return Finding("rule_broken", Kind.FAULT, evidence=self._label, message=reason)


def _already_taken(rule: Any, expression: Expression, scope: Scope) -> dict[Path, Any]:
    """For `amount <= order(order_id).paid`, the amounts on that order since `paid` last changed, which it does not
    show yet. All writes under the rule count. A rule that looks at its own tool's calls does its own counting.
    """
    uses, offer, arguments = expression.uses, scope.offer, scope.arguments
    if offer.effect is Effect.READ or any(is_called(offer, name) for name in uses.tools):
        return {}
    scope.spend(len(scope.earlier))
    earlier = [
        one.arguments
        for one in scope.earlier
        if one.offer.effect is not Effect.READ
        and (one.offer is offer or rule in one.offer.policy.rules)
        and (one.past is None or one.past.answered_at > scope.figures_seen_at)
        and all(equal(value_at(one.arguments, key), value_at(arguments, key)) for key in uses.keys)
    ]
    amounts = {
        path: sum(max(one, 0) for other in earlier if is_number(one := number(value_at(other, path))))
        for path in uses.capped
        if is_number(number(value_at(arguments, path))) and path not in scope.hidden
    }
    return {path: amount for path, amount in amounts.items() if amount}


def _tools_for(unseen: Unseen, scope: Scope) -> tuple[str, ...]:
    """A write's result may show a record too, but a model must not be sent to make one for a look."""
    paths = [*map(record_path, unseen.paths)]
    offers = [offer for path in paths for offer in scope.seen.toolset.offers if path.within(offer) is not None]
    reads = [offer for offer in offers if offer.effect is Effect.READ] or offers[:1]
    return tuple(dict.fromkeys(offer.legal_name for offer in reads))[:_MOST_TOOLS]
