"""An expression: parsed and checked once, then rewritten so that simpleeval reads every value through a `Scope`."""

import ast
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime, timedelta
from difflib import get_close_matches
from typing import Any

import simpleeval

from toolmend.core.errors import DefinitionError
from toolmend.core.values import ABSENT, Path, show_path, value_at
from toolmend.rules.operands import FUNCTIONS, OPERATORS, moment, reader_for
from toolmend.rules.scope import Scope
from toolmend.schema.parameters import declared_path
from toolmend.schema.toolset import Offer
from toolmend.seen.records import record_path

HISTORY = ("calls", "results", "succeeded")
"""The functions that take a tool's name."""
_CONSTANTS = {"true": True, "false": False, "null": None}
_GIVEN = ("arguments", "context", "now", "today", *_CONSTANTS)
RESERVED = frozenset({*FUNCTIONS, *HISTORY, *_GIVEN})

_OF_DATES = frozenset({*dir(datetime), *dir(timedelta)}) - {*dir(str)} - {"max", "min"}
# The rest could build a text of any size from a number in a result.
_OF_TEXT = frozenset(dir(str)) - {"center", "expandtabs", "format", "format_map", "ljust", "rjust", "zfill"}
_METHODS = frozenset(name for name in (*_OF_DATES, *_OF_TEXT, "get", "items", "keys", "values") if name[0] != "_")
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_MISSPELT = 0.75
_SCOPE = "$"
_STEPS: dict[str, Callable[..., Any]] = {
    f"${name}": getattr(Scope, name) for name in ("read", "field", "context", "now", "record", *HISTORY)
}


class _Argument(ast.expr):
    """The commonest step has a node of its own, since a call costs simpleeval four."""

    def __init__(self, path: Path, reader: Callable[[Any], Any] | None) -> None:
        self.path, self.reader = path, reader


class _Evaluators(threading.local):
    """An evaluator holds the names of the call at hand, so each thread has its own."""

    def __init__(self) -> None:
        self.evaluator = simpleeval.EvalWithCompoundTypes(OPERATORS, FUNCTIONS | _STEPS | {"$moment": moment})
        names = self.evaluator.names = dict[str, Scope]()
        self.evaluator.nodes[_Argument] = lambda node: names[_SCOPE].argument(node.path, node.reader)


_threads = _Evaluators()


class Absent(Exception):
    """The expression uses an argument that the call does not have."""


def parsed(text: str, records: Mapping[str, Sequence[str]] | None) -> ast.expr:
    """Raises `DefinitionError` for what is wrong whatever the tool. With no `records`, any function might be one."""
    try:
        # The brackets let an expression run over several lines.
        tree = ast.parse(f"({text}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError) as error:
        raise DefinitionError(f"not an expression: {getattr(error, 'msg', error)}") from None
    if isinstance(tree, ast.Tuple):
        raise DefinitionError("not one expression")
    for node in ast.walk(tree):
        is_part = isinstance(node, (ast.expr, ast.operator, ast.unaryop, ast.cmpop))
        if is_part and type(node) not in _threads.evaluator.nodes and type(node) not in OPERATORS:
            raise DefinitionError(f"{type(node).__name__} is not supported; use a predicate")
        if isinstance(node, ast.Attribute) and node.attr.startswith("__"):
            raise DefinitionError(f"{node.attr!r} is not available")
        if isinstance(node, ast.FormattedValue) and node.format_spec:
            raise DefinitionError("a format in an f-string is not supported")
        if isinstance(node, ast.Call):
            _check_call(node, records)
    return tree


def _check_call(call: ast.Call, records: Mapping[str, Sequence[str]] | None) -> None:
    match call:
        case (
            ast.Call(func=ast.Attribute(attr="join" as name, value=put))
            | ast.Call(func=ast.Attribute(attr="replace" as name), args=[_, put, *_])
        ) if not isinstance(put, ast.Constant):
            # One result's text, put in for each letter of another's, could be of any size.
            raise DefinitionError(f"{name} puts in only text that is written in the rule; use a predicate")
        case ast.Call(func=ast.Attribute(attr=name)):
            if name not in _METHODS:
                raise DefinitionError(f"there is no method {name!r}")
        case ast.Call(func=ast.Name(id=name), args=[ast.Constant(value=str())]) if name in HISTORY:
            pass
        case ast.Call(func=ast.Name(id=name)) if name in HISTORY:
            raise DefinitionError(f"{name} takes a tool's name in quotes, as in {name}('refund', order_id=order_id)")
        case ast.Call(func=ast.Name(id=name)) if records is None or name in FUNCTIONS:
            pass
        case ast.Call(func=ast.Name(id=name)) if records is not None and name in records:
            if len(call.args) != len(fields := record_path(records[name][0]).fields) or call.keywords:
                raise DefinitionError(f"this record is looked up as {name}({', '.join(fields)})")
        case _:
            known = ", ".join(sorted([*FUNCTIONS, *HISTORY, *(records or ())]))
            raise DefinitionError(f"{ast.unparse(call.func)!r} is no function or record (there are: {known})")


def free_names(tree: ast.expr) -> list[str]:
    """The names that only a tool can give a meaning."""
    functions = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    names = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in functions]
    return [name for name in names if name not in _GIVEN and name not in _loop_names(tree)]


def looks_back(tree: ast.expr) -> bool:
    """Whether it looks up a record or earlier calls."""
    functions = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    return any(isinstance(one, ast.Name) and one.id not in FUNCTIONS for one in functions)


def _loop_names(tree: ast.expr) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


class Uses:
    """What an expression depends on."""

    def __init__(self) -> None:
        self.arguments: list[Path] = []
        self.keys: list[Path] = []
        """The arguments by which it looks records up."""
        self.plain: list[Path] = []
        """Those that it uses otherwise, and whose values can therefore show in its own."""
        self.capped: list[Path] = []
        """Those that it measures against a figure of a record."""
        self.shows_context = False
        self.records: list[str] = []
        """The paths of the records that it looks up."""
        self.tools: list[str] = []
        """The names that it gives to `calls` and its like."""


class Expression:
    """An expression for one tool."""

    def __init__(self, text: str, offer: Offer) -> None:
        self.label = " ".join(text.split())
        compiler = _Compiler(offer)
        self._tree, self.uses = compiler.compile(text), compiler.uses
        self.argument = compiler.path_of(parsed(text, None))
        """The argument that the whole expression is, if it is one."""
        self._needed = [path for path in dict.fromkeys(self.uses.arguments) if path not in compiler.optional]

    def value(self, scope: Scope) -> Any:
        for path in self._needed:
            if (sent := value_at(scope.arguments, path)) is None or sent is ABSENT:
                raise Absent(show_path(path))
        evaluator = _threads.evaluator
        evaluator.names[_SCOPE] = scope
        try:
            return evaluator.eval(self.label, self._tree)
        finally:
            evaluator.names.clear()


class _Compiler(ast.NodeTransformer):
    def __init__(self, offer: Offer) -> None:
        self._offer, self._records = offer, offer.settings.records
        self._parameters = offer.schema.root.properties
        self._loop_names: Collection[str] = ()
        self._expanding: list[str] = []
        self._in_key = False
        self._tested: list[ast.expr] = []
        self.uses = Uses()
        self.optional: set[Path] = set()
        """The arguments that are compared with None, and whose absence therefore skips nothing."""

    def compile(self, text: str) -> ast.expr:
        tree, outer = parsed(text, self._records), self._loop_names
        self._loop_names = _loop_names(tree)
        compiled: ast.expr = self.visit(tree)
        self._loop_names = outer
        return compiled

    def visit(self, node: Any) -> Any:
        if not (path := self.path_of(node)):
            return super().visit(node)
        self.uses.arguments.append(path)
        (self.uses.keys if self._in_key else self.uses.plain).append(path)
        if node in self._tested:
            self.optional.add(path)
        return _Argument(path, reader_for(self._offer.schema.at(path)))

    def visit_Name(self, node: ast.Name) -> ast.expr:
        name = node.id
        if name in self._loop_names:
            return _step("read", node) if isinstance(node.ctx, ast.Load) else node
        if name in _CONSTANTS:
            return ast.Constant(_CONSTANTS[name])
        if name in self._offer.policy.let:
            return self._expand(name)
        if name in ("now", "today"):
            return _step("now") if name == "now" else ast.Call(ast.Name("date"), [_step("now")], [])
        if name in _GIVEN:
            raise DefinitionError(f"write context.KEY or arguments['NAME'], not {name!r} alone")
        return _step("field", self._source_row(name), name, node in self._tested)

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        if isinstance(node.value, ast.Name) and node.value.id == "context":
            self.uses.shows_context |= not self._in_key
            return _step("context", node.attr, node in self._tested)
        return _step("field", self.visit(node.value), node.attr, node in self._tested)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        if any(_is_null(one) for one in node.comparators):
            self._tested.append(node.left)
        uses, known, looked_up = self.uses, len(self.uses.plain), len(self.uses.records)
        left, *others = map(self.visit, (node.left, *node.comparators))
        if len(uses.records) > looked_up and any(isinstance(one, _ORDERINGS) for one in node.ops):
            uses.capped += uses.plain[known:]
        return ast.Compare(left, node.ops, others)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = getattr(node.func, "id", "")
        if name in self._records:
            return self._record(name, self._records[name], node.args)
        values, keywords = [*map(self.visit, node.args)], [*map(self.visit, node.keywords)]
        if name in HISTORY:
            self.uses.tools.append(values[0].value)
            return ast.Call(ast.Name(_SCOPE + name), [ast.Name(_SCOPE), *values], keywords)
        if isinstance(method := node.func, ast.Attribute):
            owner = self.visit(method.value)
            method.value = ast.Call(ast.Name("$moment"), [owner], []) if method.attr in _OF_DATES else owner
        return ast.Call(node.func, values, keywords)

    def _record(self, kind: str, paths: Sequence[str], key: Sequence[ast.expr]) -> ast.expr:
        was_in_key, self._in_key = self._in_key, True
        parts = [*map(self.visit, key)]
        self._in_key = was_in_key
        self.uses.records += paths
        return _step("record", kind, tuple(paths), *parts)

    def _source_row(self, name: str) -> ast.expr:
        """With one entry in `sources`, a name that is no parameter is a field of the row that the call points at."""
        sources = self._offer.policy.sources
        if len(sources) != 1 or get_close_matches(name, self._parameters, cutoff=_MISSPELT):
            has = ", ".join([*self._parameters, *self._offer.policy.let]) or "none"
            raise DefinitionError(f"{name!r} is not a parameter (there are: {has})")
        ((parameter, source),) = sources.items()
        record_path(source)
        return self._record(parameter, [source], [parsed(parameter, None)])

    def _expand(self, name: str) -> ast.expr:
        if name in self._expanding:
            raise DefinitionError(f"let: {name!r} is defined by itself")
        self._expanding.append(name)
        compiled = self.compile(self._offer.policy.let[name])
        self._expanding.pop()
        return compiled

    def path_of(self, node: ast.AST) -> Path:
        """The argument that `amount`, `filter.start` or `arguments['from']` stands for, or nothing."""
        match node:
            case ast.Name(id=name):
                is_open = not self._parameters and self._offer.schema.root.invites_keys and name not in _GIVEN
                is_taken = name in self._loop_names or name in self._offer.policy.let or name in _CONSTANTS
                return (name,) if (name in self._parameters or is_open) and not is_taken else ()
            case ast.Subscript(value=ast.Name(id="arguments"), slice=ast.Constant(value=str(key))) if (
                "arguments" not in self._parameters
            ):
                return declared_path(self._offer, "arguments", key)
            case ast.Attribute(value=ast.Name(id="context")):
                # Never a parameter of that name, or the model could speak for the application.
                return ()
            case ast.Attribute(value=owner, attr=key) | ast.Subscript(value=owner, slice=ast.Constant(value=str(key))):
                return self._below(parent, key) if (parent := self.path_of(owner)) else ()
        return ()

    def _below(self, parent: Path, key: str) -> Path:
        node = self._offer.schema.at(parent)
        if key in node.properties or ("object" in node.types and not node.properties):
            return (*parent, key)
        if node.types and ("object" in node.types or key not in _OF_DATES):
            raise DefinitionError(f"{show_path(parent)} has no {key!r}")
        return ()


def _is_null(node: ast.expr) -> bool:
    return getattr(node, "id", "") == "null" or (isinstance(node, ast.Constant) and node.value is None)


def _step(method: str, *values: Any) -> ast.expr:
    """A call of one of `Scope`'s methods."""
    nodes = [value if isinstance(value, ast.expr) else ast.Constant(value) for value in values]
    return ast.Call(ast.Name(_SCOPE + method), [ast.Name(_SCOPE), *nodes], [])
