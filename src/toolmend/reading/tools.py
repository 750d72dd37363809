"""What a reader needs to know about the advertised tools."""

from collections.abc import Callable

from toolmend.schema.toolset import Offer

KnownTools = Callable[[str], Offer | None]
"""The advertised tool that a name stands for, spelling repairs allowed for."""


def is_advertised(name: str, tools: KnownTools) -> bool:
    """Whether `name` is a tool's exact name, which always wins over another reading."""
    offer = tools(name)
    return offer is not None and name in (offer.name, offer.legal_name)
