"""Text with expressions in braces, as in `At most {order(order_id).paid:.2f}`. Values stay text in it."""

import re
from collections.abc import Collection, Iterator, Mapping
from datetime import date
from fractions import Fraction
from string import Formatter
from typing import Any

from toolmend.core.errors import DefinitionError
from toolmend.core.values import Path
from toolmend.languages import ENGLISH, LANGUAGES
from toolmend.rules.context import HIDDEN
from toolmend.rules.expression import Absent, Expression
from toolmend.rules.operands import number
from toolmend.rules.scope import Fields, Scope
from toolmend.schema.toolset import Offer
from toolmend.text.quoting import inline

_NOTHING = "—"


def texts_of(template: Any) -> Mapping[str, str]:
    """By language. One that is missing gets the English text, or else the first."""
    texts = {ENGLISH.code: template} if isinstance(template, str) else template
    if not isinstance(texts, Mapping) or not texts or not all(isinstance(text, str) for text in texts.values()):
        raise DefinitionError("expected text, or a table of texts by language")
    if unknown := [code for code in texts if code not in LANGUAGES]:
        raise DefinitionError(f"there is no language {unknown[0]!r} (there are: {', '.join(LANGUAGES)})")
    return texts


def pieces_of(text: str) -> Iterator[tuple[str, str | None, str]]:
    """Each stretch of plain text, with the expression after it and its format."""
    try:
        pieces = list(Formatter().parse(text))
    except ValueError as error:
        raise DefinitionError(f"{text!r}: {error}") from None
    return ((plain, field, layout or "") for plain, field, layout, _ in pieces)


class Template:
    def __init__(self, template: Any, offer: Offer) -> None:
        self._pieces = {
            code: [(plain, field and _expression(field, offer), layout) for plain, field, layout in pieces_of(text)]
            for code, text in texts_of(template).items()
        }
        self.expressions = [one for pieces in self._pieces.values() for _, one, _ in pieces if one]
        if any(one.uses.shows_context for one in self.expressions):
            raise DefinitionError("a value of the context is never shown")

    def fill(self, scope: Scope) -> tuple[str, list[Path]]:
        """The text, and the arguments that stand in it in full."""
        own = self._pieces.get(scope.seen.language.code) or self._pieces.get(ENGLISH.code)
        parts, shown = [], []
        for plain, expression, layout in own or next(iter(self._pieces.values())):
            parts.append(plain)
            if not expression:
                continue
            if any(_overlaps(path, scope.hidden) for path in expression.uses.plain):
                parts.append(HIDDEN)
                continue
            try:
                value = _plain(expression.value(scope))
            except Absent:
                value = None
            parts.append(text := _written(value, layout, scope.seen.language.wording.findings.COMMA))
            # A format may round or cut.
            if expression.argument and (not layout or number(text.replace(",", "")) == number(value)):
                shown.append(expression.argument)
        return "".join(parts), shown


def _expression(field: str, offer: Offer) -> Expression:
    """Also reads what `str.format` does: any name of a parameter, and a key with no quotes, as in `filter[status]`."""
    if field in offer.schema.root.properties and field != "arguments":
        return Expression(f"arguments[{field!r}]", offer)
    if (found := re.fullmatch(r"(\w+)\[(\w+)\]", field)) and found[2] in offer.schema.at((found[1],)).properties:
        field = f"{found[1]}[{found[2]!r}]"
    return Expression(field, offer)


def _overlaps(path: Path, others: Collection[Path]) -> bool:
    return any(path[: len(other)] == other[: len(path)] for other in others)


def _plain(value: Any) -> Any:
    if isinstance(value, (list, tuple, set)):
        return [*map(_plain, value)]
    if type(value) is Fraction:
        return value.numerator if value.denominator == 1 else float(value)
    return value.data if isinstance(value, Fields) else value


def _written(value: Any, layout: str, comma: str) -> str:
    if value is None or value == []:
        return _NOTHING
    if type(value) is list:
        return comma.join(_written(item, layout, comma) for item in value)
    if layout:
        return inline(format(_plain(number(value)) if layout[-1] in "df%," else value, layout))
    return inline(value.isoformat() if isinstance(value, date) else value)
