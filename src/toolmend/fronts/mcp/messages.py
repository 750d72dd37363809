"""The few JSON-RPC messages that the middleware reads or writes."""

import json
import secrets
from contextlib import suppress
from typing import Any

import msgspec

from toolmend.core.values import Json

VERSION = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
CLIENT = "io.modelcontextprotocol/clientInfo"
REQUEST_ID = "toolmend/requestId"

PARSE_ERROR, INVALID_REQUEST, INVALID_PARAMS, INTERNAL_ERROR = -32700, -32600, -32602, -32603

OWN = f"toolmend-{secrets.token_hex(4)}-"
"""Opens the id of each request of ours, which neither side nor another middleware can then clash with."""

Id = str | int

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def read(line: bytes) -> Any:
    """None if it is not JSON."""
    with suppress(ValueError, RecursionError):
        return msgspec.json.decode(line)
    # JavaScript writes half a surrogate pair where it cuts a string, and msgspec refuses that.
    with suppress(ValueError, RecursionError):
        return json.loads(line.decode())
    return None


def write(message: Json) -> bytes:
    return _encode({"jsonrpc": "2.0"} | message).encode() + b"\n"


def part(message: Any, *keys: str) -> Json:
    """The object under `keys`, or an empty one, whatever shape the message has."""
    for key in keys:
        message = message.get(key) if isinstance(message, dict) else None
    return message if isinstance(message, dict) else {}


def is_id(value: Any) -> bool:
    return type(value) in (str, int)


def is_own(request_id: Any) -> bool:
    return isinstance(request_id, str) and request_id.startswith(OWN)


def own_id() -> str:
    return OWN + secrets.token_hex(8)


def envelope(request: Json) -> Json:
    """What a request says about its client. Empty before revision 2026-07-28, where `initialize` says it."""
    meta = part(request, "params", "_meta")
    return {key: meta[key] for key in (VERSION, CAPABILITIES, CLIENT) if key in meta and VERSION in meta}


def with_call(request: Json, name: str, arguments: Any, *without: str) -> Json:
    params = {key: value for key, value in request["params"].items() if key not in without}
    return request | {"params": params | {"name": name, "arguments": arguments}}


def error(request_id: Id | None, code: int, text: str) -> bytes:
    return write({"id": request_id, "error": {"code": code, "message": text}})


def tool_error(request: Json, text: str) -> Json:
    """An answer that the host shows to its model."""
    if request["params"].get("task") is not None:  # This host expects a task, and would reject a result.
        return {"id": request["id"], "error": {"code": INVALID_PARAMS, "message": text}}
    result = {"content": [{"type": "text", "text": text}], "isError": True}
    return {"id": request["id"], "result": result | ({"resultType": "complete"} if envelope(request) else {})}


def traced(response: Json, trace: str) -> Json:
    """A response of ours, with the id that its events carry in the audit."""
    holder, key = ("result", "_meta") if "result" in response else ("error", "data")
    return response | {holder: response[holder] | {key: {REQUEST_ID: trace}}}
