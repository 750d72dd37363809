"""What lint reports."""

from typing import Literal, NamedTuple

from msgspec import Struct

from toolmend.core.values import Json

Level = Literal["error", "warning"]


class Trouble(Struct, frozen=True):
    code: str
    level: Level
    """An error makes requests or calls fail. A warning invites wrong calls."""
    tool: str
    """Empty for the catalogue or the policy as a whole."""
    place: str
    """The parameter, as in `items[].sku`, or empty."""
    message: str
    fix: str


class Spotted(NamedTuple):
    """A trouble before it has been put into words."""

    code: str
    tool: str = ""
    place: str = ""
    facts: Json | None = None
    """The fields of its sentences."""
