"""Middleware between an MCP host and one server.

    relay, messages           where each line goes
    catalogue, history        the server's tools, and the calls that it has had
    reviewer                  the verdict on a call
    confirmations             asking the user, through the host
    pipes, remote             the two ends as pipes, and a server on HTTP
    listener, sessions        hosts on HTTP
    lanes                     threads

It relays lines and holds no session of its own, so whatever it does not mend passes byte for byte, in any
revision of the protocol. The MCP SDK is needed only for HTTP, and for `list_tools`.
"""

import os
from collections.abc import Mapping, Sequence
from importlib.util import find_spec

from toolmend.core.errors import DefinitionError, MissingExtra
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts.mcp.pipes import Child, Host, Server
from toolmend.fronts.mcp.relay import McpRelay
from toolmend.languages import ENGLISH

__all__ = ["list_tools", "listen_before", "stand_before"]


def stand_before(
    target: Sequence[str] | str,
    policy: Policy,
    host: Host,
    headers: Mapping[str, str],
    context: Json,
    session: str = "",
) -> int:
    """Relay until either side ends, and return the server's exit status. `target` is a command, or a URL."""
    server: Server
    if isinstance(target, str):
        _require_sdk()
        from toolmend.fronts.mcp.remote import Remote

        server = Remote(target, headers, policy.wording_language or ENGLISH)
    else:
        server = Child(target)
    try:
        return McpRelay(host, server, policy, repr(target) + session, context).run()
    finally:
        server.stop()


def listen_before(
    target: Sequence[str] | str, policy: Policy, port: int, headers: Mapping[str, str], context: Json
) -> None:
    """Serve hosts on streamable HTTP until a signal, with a server of its own behind each session."""
    token = os.environ.get(policy.proxy.token_env or "", "")
    if not token and (headers or context or policy.proxy.token_env):
        raise DefinitionError(
            "hosts need a token, since any program on this machine can reach the port: "
            "set the environment variable that proxy.token_env names in the policy"
        )
    _require_sdk()
    from toolmend.fronts.mcp.listener import listen

    listen(port, token, lambda host, session: stand_before(target, policy, host, headers, context, session))


def list_tools(target: Sequence[str] | str, headers: Mapping[str, str] | None = None) -> list[Json]:
    """Every tool of a server, as MCP definitions. Raises `InputError` if it cannot be reached."""
    _require_sdk()
    from toolmend.fronts.mcp.remote import list_with_sdk

    return list_with_sdk(target, headers or {})


def _require_sdk() -> None:
    if find_spec("mcp") is None:
        raise MissingExtra("This MCP connection", "mcp")
