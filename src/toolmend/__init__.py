"""Reliable LLM tool calls: run them, mend them, correct the model or ask the user."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# Each name is imported on first use, so that a program pays only for the fronts that it has.
_HOMES = {
    "checks.base": ("PendingCall",),
    "core.call": ("Call", "Review", "Verdict"),
    "core.errors": ("DefinitionError", "InputError", "MissingExtra", "ToolmendError"),
    "core.event": ("Event",),
    "core.finding": ("Fact", "Finding", "Kind"),
    "core.policy": ("Effect", "Naming", "Policy", "ToolPolicy"),
    "core.tool": ("IdempotencyKey", "Plugin", "Tool"),
    "decorator": ("tool",),
    "files": ("load_policy",),
    "fronts.agent": ("Agent", "AsyncAgent", "BrokenReply", "RunCancelled", "RunResult"),
    "fronts.embeddings": ("load_embedder",),
    "fronts.understand": ("understand", "understand_async"),
    "fronts.wrap": ("wrap",),
    "review.mender": ("Mender",),
    "routing": ("Router",),
    "seen": ("Seen",),
    "store": ("ConversationConflict", "StoreError"),
    "turn": ("CorrectionsExhausted", "InternalError", "UpstreamError"),
    "when": ("find_times",),
    "wording.approvals": ("approval_id",),
}

if TYPE_CHECKING:
    from toolmend.checks.base import PendingCall as PendingCall
    from toolmend.core.call import Call as Call, Review as Review, Verdict as Verdict
    from toolmend.core.errors import (
        DefinitionError as DefinitionError,
        InputError as InputError,
        MissingExtra as MissingExtra,
        ToolmendError as ToolmendError,
    )
    from toolmend.core.event import Event as Event
    from toolmend.core.finding import Fact as Fact, Finding as Finding, Kind as Kind
    from toolmend.core.policy import Effect as Effect, Naming as Naming, Policy as Policy, ToolPolicy as ToolPolicy
    from toolmend.core.tool import IdempotencyKey as IdempotencyKey, Plugin as Plugin, Tool as Tool
    from toolmend.decorator import tool as tool
    from toolmend.files import load_policy as load_policy
    from toolmend.fronts.agent import (
        Agent as Agent,
        AsyncAgent as AsyncAgent,
        BrokenReply as BrokenReply,
        RunCancelled as RunCancelled,
        RunResult as RunResult,
    )
    from toolmend.fronts.embeddings import load_embedder as load_embedder
    from toolmend.fronts.understand import understand as understand, understand_async as understand_async
    from toolmend.fronts.wrap import wrap as wrap
    from toolmend.review.mender import Mender as Mender
    from toolmend.routing import Router as Router
    from toolmend.seen import Seen as Seen
    from toolmend.store import ConversationConflict as ConversationConflict, StoreError as StoreError
    from toolmend.turn import (
        CorrectionsExhausted as CorrectionsExhausted,
        InternalError as InternalError,
        UpstreamError as UpstreamError,
    )
    from toolmend.when import find_times as find_times
    from toolmend.wording.approvals import approval_id as approval_id
else:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                value = globals()[name] = getattr(import_module(f"toolmend.{home}"), name)
                return value
        raise AttributeError(f"module 'toolmend' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
