"""The tools that come with requests, read once for each distinct list."""

from collections import Counter
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any

from msgspec import Struct, structs

from toolmend.core.errors import DefinitionError
from toolmend.core.memo import TextMemo
from toolmend.core.policy import Effect, Policy, ToolPolicy
from toolmend.core.tool import Tool
from toolmend.core.values import Json
from toolmend.review.mender import Mender
from toolmend.schema.definitions import read_tools
from toolmend.wire import WIRES, Wire
from toolmend.wire.codec import decode, encode

_SMALL = 2**16
_CHOICE_KEYS = ("tool_choice", "toolConfig", "tool_config")


class Kit(Struct, frozen=True):
    mender: Mender
    names: dict[str, str]
    """A stand-in for each name that the provider refuses."""
    is_sendable: bool
    """Whether the provider takes the list as it is."""
    extras: dict[str, Any] = {}
    """What a front has worked out from the list, kept for as long as the list is."""

    def sendable(self, wire: Wire, body: Json) -> Json:
        if self.is_sendable:
            return body
        return body | {key: wire.with_names(body[key], self.names) for key in ("tools", *_CHOICE_KEYS) if key in body}

    def mender_for(self, allowed: list[str] | None, withdrawn: Collection[str]) -> Mender:
        if allowed is None and not withdrawn:
            return self.mender
        toolset = self.mender.toolset
        names = [offer.name for offer in toolset.offers] if allowed is None else allowed
        return self.mender.select(name for name in names if name in toolset.by_name and name not in withdrawn)


class Kits:
    """Bounded both ways: small lists by their number, and large ones by their size."""

    def __init__(self, policy: Policy, build: Callable[[list[Tool], Policy], Mender], *, trusts_hints: bool) -> None:
        self._policy, self._build = policy, build
        self._trusts_hints = trusts_hints or policy.approvals.confirm != "writes"
        self._small = lru_cache(maxsize=256)(self._read)
        self._large = TextMemo(self._read, budget=8 * 2**20)

    def get(self, wire: Wire, tools: Any, timezone: str | None) -> Kit:
        """A user's own `timezone` wins over the policy's, which only matters if the policy has one."""
        key = encode([wire.form, self._policy.timezone and (timezone or self._policy.timezone), tools or []])
        return self._small(key) if len(key) < _SMALL else self._large[key]

    def _read(self, key: bytes) -> Kit:
        form, timezone, listed = decode(key)
        wire, policy = WIRES[form], self._policy
        plain = wire.with_names(listed, {})
        tools = self._distinct([tool for tool, _ in read_tools(listed if self._trusts_hints else plain)])
        zoned = policy if timezone == policy.timezone else structs.replace(policy, timezone=timezone)
        mender = self._build(tools, zoned)
        refused = (offer for offer in mender.toolset.offers if not wire.legal_name.fullmatch(offer.name))
        names = {offer.name: offer.legal_name for offer in refused}
        return Kit(mender, names, policy.mode == "shadow" or (not names and plain == listed))

    def _distinct(self, tools: list[Tool]) -> list[Tool]:
        """Namespaces can hold different tools of one name. We cannot tell their calls apart, so those pass."""
        first = {tool.name: tool for tool in reversed(tools)}
        unclear = Counter(tool.name for tool in tools if tool != first[tool.name])
        if guarded := unclear.keys() & self._policy.tools.keys():
            raise DefinitionError(f"the request has two different tools named {min(guarded)!r}")
        strictest = {tool.name: tool.policy for tool in tools if tool.policy.effect is Effect.IRREVERSIBLE}
        return [
            Tool(tool.name, policy=strictest.get(tool.name, ToolPolicy())) if tool.name in unclear else tool
            for tool in tools
        ]
