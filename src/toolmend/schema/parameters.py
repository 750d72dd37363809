"""The parameters of a tool."""

from toolmend.core.errors import DefinitionError
from toolmend.core.values import Path
from toolmend.schema.toolset import Offer


def declared_path(offer: Offer, setting: str, name: str) -> Path:
    """The place of `name`, which may be dotted as in `filter.status`. A misspelt name would guard nothing."""
    node = offer.schema.root
    path = (name,) if name in node.properties else tuple(name.split("."))
    for step in path:
        known = [*node.properties, *(key for branch in node.branches for key in branch.properties)]
        if step not in known and (known or not node.invites_keys):
            has = ", ".join(known) or "none"
            raise DefinitionError(f"tool {offer.name}: {setting}: {name!r} is not a parameter (there are: {has})")
        node = node.child(step)
    return path


def context_keys(offer: Offer) -> dict[Path, str]:
    """The places that the application's context fills, each with its key there."""
    return {declared_path(offer, "context", name): key for name, key in offer.policy.context.items()}
