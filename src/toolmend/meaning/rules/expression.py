"""A rule written as a string. It is parsed and checked once; simpleeval bounds what a model's values can cost."""

import ast
import copy
import threading
from collections.abc import Callable
from datetime import date, datetime, timedelta
from fractions import Fraction
from typing import Any

import simpleeval

from toolmend.core.errors import DefinitionError
from toolmend.core.values import ABSENT, Json, Path, show_path, value_at
from toolmend.meaning.rules.operands import on_moments, reader_for
from toolmend.schema.toolset import Offer

_FUNCTIONS: Json = {one.__name__: one for one in (abs, all, any, date, float, int, len, max, min, round, set, str, sum)}
_FUNCTIONS["timedelta"] = timedelta
_CONSTANTS = {"true": True, "false": False, "null": None}
_ON_MOMENTS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq, ast.Sub)
_OPERATORS = {
    kind: on_moments(operation) if kind in _ON_MOMENTS else operation
    for kind, operation in simpleeval.DEFAULT_OPERATORS.items()
}
_ATTRIBUTES = frozenset(name for kind in (str, datetime, timedelta) for name in dir(kind))


class _Evaluators(threading.local):
    """An evaluator holds the names of the call at hand, so each thread has its own."""

    def __init__(self) -> None:
        self.evaluator = simpleeval.EvalWithCompoundTypes(_OPERATORS, dict(_FUNCTIONS))


_threads = _Evaluators()


class Expression:
    def __init__(self, text: str) -> None:
        self.label = text.strip()
        self._tree = ast.parse(self.label, mode="eval").body
        nodes = list(ast.walk(self._tree))
        for node in nodes:
            _check_supported(node)
        functions = [node.func for node in nodes if isinstance(node, ast.Call)]
        variables = [node for node in nodes if isinstance(node, ast.Name) and node not in functions]
        local = {node.id for node in variables if isinstance(node.ctx, ast.Store)} | _CONSTANTS.keys()
        self.names = list(dict.fromkeys(node.id for node in variables if node.id not in local))
        # In binary fractions 0.1 + 0.2 exceeds 0.3, which would break rules on money.
        self.adds_up = any(isinstance(node, ast.BinOp) or getattr(node, "id", "") == "sum" for node in nodes)

    def test_for(self, offer: Offer) -> Callable[[Json], Any]:
        places = _Places(offer, self)
        tree = places.visit(copy.deepcopy(self._tree))
        evaluate = self._evaluator_for(tree)
        tested = {one for node in ast.walk(tree) if (one := _tested_for_null(node))}
        operands = [
            (name, path, name in tested, reader_for(offer.schema.at(path)) or (_exact if self.adds_up else None))
            for name, path in places.found.items()
        ]

        def holds(arguments: Json) -> Any:
            names = {}
            for name, path, may_be_absent, read in operands:
                value = arguments.get(name) if len(path) == 1 else value_at(arguments, path)
                if value is not None and value is not ABSENT:
                    names[name] = read(value) if read else value
                elif may_be_absent:
                    names[name] = None
                else:
                    return True
            return evaluate(names)

        return holds

    def _evaluator_for(self, tree: ast.expr) -> Callable[[Json], Any]:
        match tree:
            # Most rules compare two parameters, and walking a tree would take longer than that.
            case ast.Compare(left=ast.Name(id=left), ops=[operator], comparators=[ast.Name(id=right)]):
                compare = _OPERATORS[type(operator)]
                return lambda names: compare(names[left], names[right])

        def evaluate(names: Json) -> Any:
            evaluator = _threads.evaluator
            evaluator.names = names
            return evaluator.eval(self.label, tree)

        return evaluate


class _Places(ast.NodeTransformer):
    """Makes one name of each `filter.start`, so that a nested value is typed and skipped like any other."""

    def __init__(self, offer: Offer, rule: Expression) -> None:
        self._offer, self._rule = offer, rule
        self.found: dict[str, Path] = {}

    def visit(self, node: Any) -> Any:
        if path := self._path(node):
            self.found[show_path(path)] = path
            return ast.Name(show_path(path), ast.Load())
        if isinstance(node, ast.Name) and node.id in _CONSTANTS:
            return ast.Constant(_CONSTANTS[node.id])
        if isinstance(node, ast.Constant) and self._rule.adds_up:
            return ast.Constant(_exact(node.value))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            node.args, node.keywords = [*map(self.visit, node.args)], [*map(self.visit, node.keywords)]
            return node
        return self.generic_visit(node)

    def _path(self, node: ast.AST) -> Path:
        if isinstance(node, ast.Name):
            return (node.id,) if node.id in self._rule.names else ()
        if not isinstance(node, (ast.Attribute, ast.Subscript)) or not (parent := self._path(node.value)):
            return ()
        key = node.attr if isinstance(node, ast.Attribute) else getattr(node.slice, "value", None)
        schema = self._offer.schema.at(parent)
        if not isinstance(key, str) or not schema.types:
            return ()
        if key in schema.properties or ("object" in schema.types and not schema.properties and not hasattr({}, key)):
            return (*parent, key)
        if not (hasattr({}, key) if "object" in schema.types else key in _ATTRIBUTES):
            where = f"tool {self._offer.name}: rule {self._rule.label!r}"
            raise DefinitionError(f"{where}: {show_path(parent)} has no {key!r}")
        return ()


def _check_supported(node: ast.AST) -> None:
    evaluator = _threads.evaluator
    is_operator = isinstance(node, (ast.operator, ast.unaryop, ast.cmpop))
    if (is_operator or isinstance(node, ast.expr)) and type(node) not in evaluator.nodes | _OPERATORS:
        raise ValueError(f"{type(node).__name__} is not supported; use a predicate")
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id not in evaluator.functions:
        raise ValueError(f"{node.func.id!r} is not a function (there are: {', '.join(sorted(evaluator.functions))})")
    if isinstance(node, ast.Attribute) and (node.attr.startswith("_") or node.attr in simpleeval.DISALLOW_METHODS):
        raise ValueError(f"{node.attr!r} is not available")


def _tested_for_null(node: ast.AST) -> str:
    """The name in `name is None` and its like. Such a rule is about absence, so absence does not skip it."""
    match node:
        case ast.Compare(left=ast.Name(id=name), comparators=[ast.Constant(value=None)]):
            return name
    return ""


def _exact(value: Any) -> Any:
    if type(value) is list:
        return [*map(_exact, value)]
    if type(value) is dict:
        return {key: _exact(item) for key, item in value.items()}
    return Fraction(repr(value)) if type(value) is float else value
