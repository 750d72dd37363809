"""A `soft` parameter of a read that is out of range, such as `limit: 500` where 100 is the most. It is clamped."""

from collections.abc import Iterator
from typing import Any

from toolmend.checks.base import PendingCall, Stage, check
from toolmend.core.errors import DefinitionError
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect
from toolmend.core.values import Path, value_at
from toolmend.schema.node import Node
from toolmend.schema.parameters import declared_path
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen


def _ranges(offer: Offer) -> dict[Path, tuple[Any, Any]]:
    if offer.policy.soft and offer.effect is not Effect.READ:
        raise DefinitionError(f'tool {offer.name}: soft: only a read is clamped; declare effect = "read"')
    ranges = {}
    for name in offer.policy.soft:
        path = declared_path(offer, "soft", name)
        node = offer.schema.at(path)
        ranges[path] = _bound(node, "minimum", 1), _bound(node, "maximum", -1)
        if ranges[path] == (None, None):
            raise DefinitionError(f"tool {offer.name}: soft: {name!r} has no minimum or maximum")
    return ranges


def _bound(node: Node, keyword: str, inwards: int) -> Any:
    exclusive = node.keywords.get(f"exclusive{keyword.title()}")
    return exclusive + inwards if type(exclusive) is int and "integer" in node.types else node.keywords.get(keyword)


@check(Stage.RESOLVE, applies=_ranges)
def soft_limit(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    for path, (least, most) in call.offer.derived(_ranges).items():
        if type(value := value_at(call.arguments, path)) not in (int, float):
            continue
        if least is not None and value < least:
            yield Finding("value_clamped", Kind.FORM, path, before=value, after=least)
        elif most is not None and value > most:
            yield Finding("value_clamped", Kind.FORM, path, before=value, after=most)
