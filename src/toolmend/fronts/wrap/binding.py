"""What `wrap` was given for one client."""

import threading
from collections.abc import Iterable, Mapping
from typing import Any

from toolmend.core.policy import Policy, checked_policy
from toolmend.core.tool import Tool
from toolmend.fronts.gateway import Gateway

BINDING = "__toolmend_binding__"
"""Where a wrapped client or function with no HTTP client to hold them keeps its original and its `Binding`."""

_MOST_GATEWAYS = 16
_gateways: list[Gateway] = []
_lock = threading.Lock()


class Binding:
    def __init__(self, policy: Policy | None, given: Mapping[str, Any], earlier: "Binding | None") -> None:
        """`earlier` is the client's own, if it was wrapped already. It holds for all that is not given."""
        self._plain: Gateway = earlier._plain if earlier and policy is None else gateway_for(policy)
        before = earlier.given if earlier else {}
        tools = {tool.name: tool for one in (before, given) for tool in one.get("tools", ())}
        self.given: dict[str, Any] = {**before, **given, "tools": tuple(tools.values())}
        """The keywords of `wrap`."""
        self.gateway = self._plain.declaring(tools.values())


def gateway_for(policy: Policy | None, tools: Iterable[Tool] = ()) -> Gateway:
    """Clients that are wrapped for each request still share compiled tools and connections to the store."""
    policy = checked_policy(policy)
    with _lock:
        if (gateway := next((one for one in _gateways if one.policy is policy or one.policy == policy), None)) is None:
            gateway = Gateway(policy)
            _gateways[:] = [gateway, *_gateways[: _MOST_GATEWAYS - 1]]
    return gateway.declaring(tools)
