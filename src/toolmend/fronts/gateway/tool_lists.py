"""The tools that come with requests, read once for each distinct list."""

import logging
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import structs

from toolmend.core.memo import TextMemo, lazy
from toolmend.core.policy import Effect, Policy
from toolmend.core.tool import Plugin, Tool
from toolmend.core.values import Json
from toolmend.fronts.guards import guarding_mender
from toolmend.review.mender import Mender
from toolmend.schema.definitions import read_tools
from toolmend.wire import WIRES, Wire
from toolmend.wire.codec import decode, encode

if TYPE_CHECKING:
    from toolmend.fronts.shortlist import Shortlist

_SMALL = 2**16
_log = logging.getLogger("toolmend")


class RequestTools:
    def __init__(self, wire: Wire, listed: Any, policy: Policy, *, trusts_hints: bool) -> None:
        plain = wire.with_names(listed, {})
        sources, clashing = _distinct(read_tools(wire.tool_sources(listed if trusts_hints else plain)))
        self.mender = guarding_mender(sources, policy)
        offers = self.mender.toolset.offers
        self._held = [offer.name for offer in offers if (offer.tool.plugin, offer.tool.name) in clashing]
        for name in self._held:
            _log.warning("a request has two different tools named %r, so no call to that name can run", name)
        self.has_schemas = any(offer.tool.parameters is not None for offer in offers)
        """The provider's own tools have none."""
        self.names = {offer.name: offer.legal_name for offer in offers if not wire.legal_name.fullmatch(offer.name)}
        """A stand-in for each name that the provider refuses."""
        self.is_sendable = not self.names and plain == listed
        """Whether the provider takes the list as it is."""

    def mender_for(self, allowed: list[str] | None, withdrawn: Collection[str]) -> Mender:
        if allowed is None and not withdrawn and not self._held:
            return self.mender
        toolset, barred = self.mender.toolset, {*withdrawn, *self._held}
        names = [offer.name for offer in toolset.offers] if allowed is None else allowed
        return self.mender.select(name for name in names if name in toolset.by_name and name not in barred)

    def shortlisted(self, wire: Wire, body: Json) -> Json:
        if wire.tools(body) != wire.tools(body | {wire.history_key: []}):
            return body  # A history that changes the tools refers to the list as it is.
        # The list is worked out from the history, so with part of it hidden, earlier tools would drop off.
        if self._shortlist is None or not (conversation := wire.conversation(body)).complete:
            return body
        offers = self._shortlist.offers(conversation.messages, forced=wire.allowed(body) or ())
        return wire.shortlisted(body, [offer.name for offer in offers])

    @lazy
    def _shortlist(self) -> "Shortlist | None":
        from toolmend.fronts.shortlist import Shortlist

        return Shortlist.of(self.mender.toolset, self.mender.policy)


class _Decoded(list[Any]):
    """A list of tools that many requests share, with the JSON that it came as."""

    def __init__(self, content: bytes) -> None:
        super().__init__(decode(content))
        self.content = msgspec.Raw(content)


_decoded = TextMemo(_Decoded, budget=2**21)
_fields_of = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


def decode_request(content: bytes) -> Any:
    """As `decode`. A long list of tools costs more to decode than all the rest, and comes with every request."""
    try:
        fields = _fields_of(content) if len(content) > _SMALL // 4 else {}
        if (tools := bytes(fields.get("tools", b""))).startswith(b"["):
            return {key: _decoded[tools] if key == "tools" else msgspec.json.decode(raw) for key, raw in fields.items()}
    except (ValueError, TypeError, RecursionError):
        pass
    return decode(content)


class ToolLists:
    """Bounded both ways: small lists by their number, and large ones by their size."""

    def __init__(self, policy: Policy, *, trusts_hints: bool) -> None:
        self._policy = policy
        self._trusts_hints = trusts_hints or policy.approvals.confirm != "writes"
        self._small = lru_cache(maxsize=256)(self._read)
        self._large = TextMemo(self._read, budget=8 * 2**20)

    def get(self, wire: Wire, tools: Any, timezone: str | None) -> RequestTools:
        """A user's own `timezone` wins over the policy's, which only matters if the policy has one."""
        listed = tools.content if isinstance(tools, _Decoded) else tools or []
        key = encode([wire.form, self._policy.timezone and (timezone or self._policy.timezone), listed])
        return self._small(key) if len(key) < _SMALL else self._large[key]

    def _read(self, key: bytes) -> RequestTools:
        form, timezone, listed = decode(key)
        policy = self._policy if timezone == self._policy.timezone else structs.replace(self._policy, timezone=timezone)
        return RequestTools(WIRES[form], listed, policy, trusts_hints=self._trusts_hints)


def _distinct(read: Iterable[tuple[Tool, Plugin | None]]) -> tuple[list[Tool | Plugin], set[tuple[str, str]]]:
    """One tool for each plugin and name, and those of them that stand for several schemas."""
    kept: dict[tuple[str, str], Tool] = {}
    clashing = set()
    for tool, plugin in read:
        first = kept.setdefault(key := (plugin.name if plugin else "", tool.name), tool)
        if tool.parameters != first.parameters:
            clashing.add(key)
        kept[key] = max(first, tool, key=lambda one: list(Effect).index(one.policy.effect or Effect.WRITE))
    return [Plugin(plugin, [tool]) if plugin else tool for (plugin, _), tool in kept.items()], clashing
