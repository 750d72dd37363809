"""A value from the context is the application's, so it is taken out of all that a model or a user sees."""

from typing import Any

from toolmend.core.values import ABSENT, value_at, with_values
from toolmend.schema.parameters import context_keys
from toolmend.schema.toolset import Offer


def without_context(arguments: Any, offer: Offer | None) -> Any:
    if offer is None or not offer.policy.context:
        return arguments
    filled = {path: ABSENT for path in context_keys(offer) if value_at(arguments, path) is not ABSENT}
    return with_values(arguments, filled) if filled else arguments
