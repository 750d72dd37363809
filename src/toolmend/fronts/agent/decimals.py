"""A `Decimal` with more digits than a float holds goes on as text, which its schema also takes."""

from decimal import Decimal
from typing import Any

from toolmend.core.call import Call
from toolmend.core.conversation import Message
from toolmend.core.values import ABSENT, leaves, value_at, with_values
from toolmend.schema.node import Node
from toolmend.schema.toolset import Offer
from toolmend.turn.digits import source_of, with_written_digits


def exact_arguments(call: Call, reply: Message, offer: Offer) -> Any:
    """`ABSENT` if there is no telling which digits stood where."""
    if offer.tool.bind is None or not offer.derived(_may_take_decimals):
        return call.arguments
    places = [
        path for path, value in leaves(call.arguments) if type(value) is float and _is_decimal(offer.schema.at(path))
    ]
    exact = with_written_digits(call.arguments, source_of(reply, call.index), str) if places else call.arguments
    if exact is call.arguments or exact is ABSENT:
        return exact
    return with_values(call.arguments, {path: _in_full(value_at(exact, path)) for path in places})


def _in_full(number: str | float) -> str | float:
    """The schema's pattern has no exponent."""
    return format(Decimal(number), "f") if isinstance(number, str) else number


def _may_take_decimals(offer: Offer) -> bool:
    return any(path[-1:] == ("pattern",) and "anyOf" in path for path, _ in leaves(offer.tool.parameters))


def _is_decimal(node: Node) -> bool:
    """As pydantic describes one: a number, or text that spells a number."""
    return "number" in node.types and any("pattern" in one.keywords and one.accepts("0") for one in node.branches)
