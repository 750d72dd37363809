"""Reliable LLM tool calls: run them, mend them, correct the model or ask the user."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from toolmend.core.call import Call, Review, Verdict
from toolmend.core.errors import DefinitionError, InputError, ToolmendError
from toolmend.core.finding import Finding
from toolmend.core.policy import Effect, Naming, Policy
from toolmend.core.tool import IdempotencyKey, Plugin, Tool
from toolmend.decorator import tool

if TYPE_CHECKING:
    from toolmend.files import load_policy
    from toolmend.mender import Mender

__all__ = [
    "Call",
    "DefinitionError",
    "Effect",
    "Finding",
    "IdempotencyKey",
    "InputError",
    "Mender",
    "Naming",
    "Plugin",
    "Policy",
    "Review",
    "Tool",
    "ToolmendError",
    "Verdict",
    "load_policy",
    "tool",
]

# Imported on first use, so that a program pays only for the fronts that it has.
_HOMES = {
    "Agent": "fronts.agent",
    "AsyncAgent": "fronts.agent",
    "CorrectionsExhausted": "turn",
    "Mender": "mender",
    "Router": "routing",
    "find_times": "when",
    "load_embedder": "fronts.embeddings",
    "load_policy": "files",
    "understand": "fronts.understand",
    "wrap": "fronts.wrap",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'toolmend' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"toolmend.{_HOMES[name]}"), name)
    return value
