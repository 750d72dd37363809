"""`wrap` for a framework's model. Each framework is imported only by its own module, on first use."""

from collections.abc import Callable, Collection, Mapping
from importlib import import_module
from typing import Any

from toolmend.core.policy import Policy

Adapter = Callable[[Any, Policy | None, Mapping[str, Any]], Any]
"""Takes the model, the policy and the keywords that `wrap` was given."""

_MODULES = {
    "langchain_core": "langchain",
    "pydantic_ai": "pydantic_ai",
    "agents": "openai_agents",
    "semantic_kernel": "semantic_kernel",
}


def adapter_for(packages: Collection[str]) -> Adapter | None:
    """`packages` are those that an object's classes come from."""
    module = next((_MODULES[package] for package in _MODULES if package in packages), None)
    return import_module(f"{__name__}.{module}").wrap_model if module else None
