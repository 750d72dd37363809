"""Which HTTP requests ask a model for a reply, and in which format."""

import re
from functools import lru_cache
from urllib.parse import unquote

from msgspec import Struct

from toolmend.wire import WIRES, Wire

_ENDPOINTS = {"/chat/completions": "openai", "/responses": "responses", "/messages": "anthropic"}
_MODEL_PATH = re.compile(
    r"/([^/:]+)(?::|%3[Aa])((?:streamG|g)enerateContent|(?:streamR|r)awPredict)/*\Z", re.IGNORECASE
)
_DEPLOYMENT = re.compile(r"/deployments/[^/]+/")


class Endpoint(Struct, frozen=True):
    wire: Wire
    model: str = ""
    """Where the path names it."""
    streamed: bool = False
    listed: bool = False
    is_unreadable: bool = False
    """Whether its replies are in a format of their own, and only its errors in that of `wire`."""


def plain_path(path: str) -> str:
    """A decoded path as the most forgiving server reads it, so that no spelling of it escapes the checks."""
    segments = (one.partition(";")[0].strip() for one in re.split(r"[/\\]", unquote(path)))
    return "".join(f"/{one}" for one in segments if one not in ("", "."))


@lru_cache(maxsize=256)
def endpoint_of(method: str, path: str, alt: str | None) -> Endpoint | None:
    """None for a request that asks no model for a reply. `alt` is the query parameter of that name."""
    if method != "POST":
        return None
    path = plain_path(path)
    for ending, form in _ENDPOINTS.items():
        if path.lower().endswith(ending):
            return Endpoint(WIRES[form])
    if path.lower().endswith("/interactions"):
        return Endpoint(WIRES["gemini"], is_unreadable=True)
    if not (found := _MODEL_PATH.search(path)):
        return None
    if (action := found[2].lower()).endswith("predict"):
        return Endpoint(WIRES["anthropic"], found[1]) if "/anthropic/" in path else None
    chunked = action.startswith("stream")
    return Endpoint(WIRES["gemini"], found[1], chunked and alt == "sse", chunked and alt != "sse")


def path_for(path: str, model: str) -> str:
    """Gemini, Vertex and Azure name the model in the path."""
    path = _DEPLOYMENT.sub(lambda _: f"/deployments/{model}/", path)
    return _MODEL_PATH.sub(lambda found: f"/{model.removeprefix('models/')}:{found[2]}", path)
