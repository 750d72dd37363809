"""A value from the context is the application's, so it is taken out of all that a model, a user or a log sees."""

from collections.abc import Iterable
from typing import Any

from msgspec import structs

from toolmend.core.finding import Finding
from toolmend.core.values import ABSENT, Path, value_at, with_values
from toolmend.schema.parameters import context_keys
from toolmend.schema.toolset import Offer


def filled_from_context(repairs: Iterable[Finding]) -> list[Path]:
    return [repair.path for repair in repairs if repair.code == "context_filled"]


def without_values(repair: Finding) -> Finding:
    return structs.replace(repair, before=ABSENT, after=ABSENT) if repair.code == "context_filled" else repair


def without_context(arguments: Any, offer: Offer | None, repairs: Iterable[Finding] = ()) -> Any:
    """Less what the context is declared to fill, and what `repairs` say that it has filled."""
    paths = [*(context_keys(offer) if offer and offer.policy.context else ()), *filled_from_context(repairs)]
    filled = {path: ABSENT for path in paths if value_at(arguments, path) is not ABSENT}
    return with_values(arguments, filled) if filled else arguments
