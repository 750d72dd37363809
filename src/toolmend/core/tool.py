"""Tools, and the plugins that group them."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from toolmend.core.policy import Naming, ToolPolicy
from toolmend.core.values import Json


class Tool(Struct, frozen=True):
    name: str
    description: str = ""
    parameters: Json | None = None
    """A JSON Schema. Calls to a tool without one, such as a provider's built-in shell, pass untouched."""
    policy: ToolPolicy = ToolPolicy()
    """What the tool declares about itself. A `Policy` overrides it, setting by setting."""
    function: Callable[..., Any] | None = None
    plugin: str = ""


class Plugin(Struct, frozen=True):
    name: str
    tools: Any
    """Functions, `Tool`s or provider definitions; or an object, whose `@tool` methods are taken."""
    description: str = ""
    naming: Naming | None = None
    """Wins over the naming of the Mender and of the request."""
