"""Middleware between an MCP host, on standard input and output, and one server.

It relays lines and holds no session of its own, so whatever it does not mend passes byte for byte, in any
revision of the protocol. The MCP SDK is needed only to reach a server over HTTP, and for `list_tools`.
"""

import threading
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import IO

from toolmend.core.errors import MissingExtra
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts.mcp.pipes import Child, Host, Server
from toolmend.fronts.mcp.relay import Relay

__all__ = ["list_tools", "stand_before"]


def stand_before(
    target: Sequence[str] | str, policy: Policy, source: IO[bytes], sink: IO[bytes], headers: Mapping[str, str]
) -> int:
    """Relay until either side ends, and return the server's exit status. `target` is a command, or a URL."""
    host = Host(source, sink)
    server: Server
    if isinstance(target, str):
        _require_sdk()
        from toolmend.fronts.mcp.remote import Remote

        server = Remote(target, headers)
    else:
        server = Child(target)
    try:
        relay = Relay(host, server, policy, identity=repr(target))
        threading.Thread(target=relay.serve_host, name="toolmend-host", daemon=True).start()
        try:
            status = server.run(relay.from_server)
            if relay.failure:
                raise relay.failure
            return status
        finally:
            relay.close()
    finally:
        server.stop()


def list_tools(target: Sequence[str] | str, headers: Mapping[str, str] | None = None) -> list[Json]:
    """Every tool of a server, as MCP definitions. Raises `InputError` if it cannot be reached."""
    _require_sdk()
    from toolmend.fronts.mcp.remote import list_with_sdk

    return list_with_sdk(target, headers or {})


def _require_sdk() -> None:
    if find_spec("mcp") is None:
        raise MissingExtra("Connecting to this MCP server", "mcp")
