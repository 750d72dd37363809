"""Tools, and the plugins that group them."""

from collections.abc import Callable
from typing import Any, NewType

from msgspec import Struct

from toolmend.core.policy import Naming, ToolPolicy
from toolmend.core.values import Json

IdempotencyKey = NewType("IdempotencyKey", str)
"""A parameter of this type is hidden from the model and gets a key that is the same for every attempt at one call."""

DECLARED = "__toolmend__"
"""The attribute in which `@tool` leaves a `Tool` with what was declared."""


class Tool(Struct, frozen=True):
    name: str
    description: str = ""
    parameters: Json | None = None
    """A JSON Schema. Calls to a tool without one, such as a provider's built-in shell, pass untouched."""
    policy: ToolPolicy = ToolPolicy()
    """What the tool declares about itself. A `Policy` overrides it, setting by setting."""
    function: Callable[..., Any] | None = None
    plugin: str = ""
    bind: Callable[[Json, str], tuple[list[Any], Json]] | None = None
    """Turns arguments and an idempotency key into what `function` takes. Without it, the arguments go in by name."""

    @property
    def full_name(self) -> str:
        """For records, where it must not depend on a naming scheme."""
        return f"{self.plugin}.{self.name}" if self.plugin else self.name


class Plugin(Struct, frozen=True):
    name: str
    tools: Any
    """Functions, `Tool`s or provider definitions; or an object, whose `@tool` methods are taken."""
    description: str = ""
    naming: Naming | None = None
    """Wins over the naming of the Mender and of the request."""
