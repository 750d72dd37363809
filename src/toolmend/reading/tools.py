"""What a reader needs to know about the advertised tools."""

from collections.abc import Callable

from toolmend.schema.toolset import Offer

KnownTools = Callable[[str], Offer | None]
"""The advertised tool that a name stands for, spelling repairs allowed for."""
