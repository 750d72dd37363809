"""A tool's rules, condition and preview, compiled. A mistake is an error as soon as it can be known."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from toolmend.core.errors import DefinitionError
from toolmend.core.memo import lazy
from toolmend.core.policy import Policy, ToolPolicy
from toolmend.rules.expression import RESERVED, Expression, free_names, looks_back, parsed
from toolmend.rules.function import OwnFunction
from toolmend.rules.rule import BoundRule, table_of
from toolmend.rules.template import Template, pieces_of, texts_of
from toolmend.schema.toolset import Offer, Toolset
from toolmend.seen.records import is_called, record_path


class Declared:
    """Use it as `offer.derived(Declared)`."""

    def __init__(self, offer: Offer) -> None:
        self._offer = offer
        self.rules: list[BoundRule] = []
        verify_records(offer.settings.records)
        with _at(f"tool {offer.name}"):
            if clashes := offer.policy.let.keys() & offer.schema.root.properties.keys():
                raise DefinitionError(f"let: {min(clashes)!r} is already a parameter")
            for rule in offer.policy.rules:
                with _at(_label(rule)):
                    self.rules.append(BoundRule(rule, offer))
            confirm = offer.policy.confirm
            with _at(f"confirm {confirm!r}"):
                self.condition = Expression(confirm, offer) if isinstance(confirm, str) else None

    @lazy
    def preview(self) -> Template | OwnFunction | None:
        if not (preview := self._offer.policy.preview):
            return None
        with _at(f"tool {self._offer.name}: preview"):
            return OwnFunction(preview) if callable(preview) else Template(preview, self._offer)

    @property
    def expressions(self) -> list[Expression]:
        parts = [self.condition, self.preview, *(part for rule in self.rules for part in (rule.test, rule.say))]
        inner = [one for part in parts if isinstance(part, Template) for one in part.expressions]
        return [part for part in parts if isinstance(part, Expression)] + inner


def verify_policy(policy: Policy) -> None:
    """Raises `DefinitionError` for what is wrong whatever the tools are."""
    verify_records(policy.records)
    for name, entry in policy.tools.items():
        with _at(f"[tools.{name}]"):
            verify_entry(entry, policy.records)


def verify_records(records: Mapping[str, Sequence[str]]) -> None:
    for kind, paths in records.items():
        with _at(f"[records] {kind}"):
            if not kind.isidentifier() or kind in RESERVED:
                raise DefinitionError("a rule could not call a record by this name")
            if len({len(record_path(path).fields) for path in paths}) != 1:
                raise DefinitionError("it needs a path, and all of its paths must end in as many fields")


def verify_entry(
    entry: ToolPolicy, records: Mapping[str, Sequence[str]] | None = None, parameters: Collection[str] | None = None
) -> None:
    """None stands for records or parameters that are not known yet."""

    def verify(test: Any) -> None:
        names = free_names(parsed(test, records)) if isinstance(test, str) else OwnFunction(test).needs
        unknown = [name for name in names if parameters is not None and name not in (*parameters, *entry.let)]
        if unknown and not entry.sources:
            raise DefinitionError(f"{unknown[0]!r} is not a parameter")

    def verify_template(template: Any) -> None:
        for text in texts_of(template).values():
            for _, field, _ in pieces_of(text):
                if field and field.startswith("context."):
                    raise DefinitionError("a value of the context is never shown")
                if field is not None and not field.isidentifier():
                    parsed(field, records)

    for name, text in entry.let.items():
        with _at(f"let {name}"):
            if not name.isidentifier() or name in RESERVED:
                raise DefinitionError("a rule could not use this name")
            verify(text)
    for rule in entry.rules:
        with _at(_label(rule)):
            verify((table := table_of(rule)).must)
            if table.say is not None:
                with _at("say"):
                    verify_template(table.say)
    if isinstance(entry.confirm, str):
        with _at(f"confirm {entry.confirm!r}"):
            verify(entry.confirm)
    if entry.preview and not callable(entry.preview):
        with _at("preview"):
            verify_template(entry.preview)


def verify_tools(toolset: Toolset) -> None:
    """Raises `DefinitionError` where a rule names a tool that is not there, since it would never see a result."""
    for offer in toolset.offers:
        if offer.policy.rules or offer.policy.preview or isinstance(offer.policy.confirm, str):
            for expression in offer.derived(Declared).expressions:
                with _at(f"tool {offer.name}: {expression.label!r}"):
                    _verify_names(expression, toolset.whole.offers)


def _verify_names(expression: Expression, offers: Sequence[Offer]) -> None:
    for name in expression.uses.tools:
        if not any(is_called(other, name) for other in offers):
            raise DefinitionError(f"there is no tool {name!r}")
    for path in expression.uses.records:
        if all(record_path(path).within(other) is None for other in offers):
            raise DefinitionError(f"{path!r} does not begin with the name of a tool")


def reads_history(entry: ToolPolicy) -> bool:
    """Whether a tool's rules, condition or preview may look at a record or an earlier call."""
    tables = [*map(table_of, entry.rules)]
    tests = [*entry.let.values(), *(table.must for table in tables), entry.confirm]
    templates = [one for one in (entry.preview, *(table.say for table in tables)) if one and not callable(one)]
    tests += [field for one in templates for text in texts_of(one).values() for _, field, _ in pieces_of(text)]
    expressions = [one for one in tests if isinstance(one, str)]
    return (
        any(OwnFunction(one).takes_seen for one in (*tests, entry.preview) if callable(one))
        or any(not one.isidentifier() and looks_back(parsed(one, None)) for one in expressions)
        or bool(entry.sources and expressions)
    )


def _label(rule: Any) -> str:
    test = rule.get("must", rule) if isinstance(rule, Mapping) else rule
    return f"rule {getattr(test, '__name__', test)!r}"


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except DefinitionError as error:
        raise DefinitionError(f"{place}: {error}") from None
