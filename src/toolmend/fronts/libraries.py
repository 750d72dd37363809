"""The libraries whose clients and models toolmend takes. Each is imported only by its own adapter, on first use.

An adapter has `wrapped(client, policy, given)`, where `given` are the keywords of `wrap`. One that serves an Agent also
has `agent_client(client, api, prefer_async)`. Both give None for anything else of their library.
"""

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import Any

_ADAPTERS = {
    "openai": "sdks.openai",
    "anthropic": "sdks.anthropic",
    "google": "sdks.gemini",
    "ollama": "sdks.ollama",
    "botocore": "sdks.bedrock",
    "litellm": "sdks.litellm",
    "langchain_core": "frameworks.langchain",
    "pydantic_ai": "frameworks.pydantic_ai",
    "agents": "frameworks.openai_agents",
    "semantic_kernel": "frameworks.semantic_kernel",
}


def adapters_for(client: Any) -> Iterator[ModuleType]:
    """By the packages that it and its classes come from."""
    packages = {str(getattr(one, "__module__", "")).partition(".")[0] for one in (client, *client.__class__.__mro__)}
    return (import_module(f"toolmend.fronts.{name}") for package, name in _ADAPTERS.items() if package in packages)
