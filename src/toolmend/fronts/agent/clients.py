"""The official clients, called through their public methods, so that tracing sees every request.

Most of a body goes in `extra_body`. As typed arguments, the SDKs would walk every tool's schema on each request, which
is most of an agent's CPU, and refuse the fields that are newer than they are.
"""

from abc import ABC, abstractmethod
from typing import Any, Literal

from toolmend.core.errors import DefinitionError
from toolmend.core.values import Json
from toolmend.fronts.libraries import adapters_for
from toolmend.fronts.wrap.http_client import MendingClient
from toolmend.wire import WIRES

Api = Literal["chat", "responses"]


class Client(ABC):
    """For an asynchronous client, `post`, `next` and `close` return awaitables."""

    def __init__(self, client: Any, form: str, is_async: bool, host: str = "") -> None:
        self._client, self.wire, self.is_async, self.host = client, WIRES[form], is_async, host

    @abstractmethod
    def post(self, body: Json, model: str, stream: bool) -> Any:
        """A response for `payload`, or a stream for `next`."""

    @abstractmethod
    def payload(self, response: Any) -> Any:
        """Of a whole response, or of one item of a stream."""

    def http_holder(self) -> Any:
        """The object in which `wrap` would have replaced the HTTP client."""
        return self._client

    def next(self, stream: Any) -> Any:
        """None at the end."""
        return anext(stream, None) if self.is_async else next(stream, None)

    def close(self, stream: Any) -> Any:
        return stream.close()


def client_of(client: Any, api: Api, *, prefer_async: bool) -> Client:
    if api not in ("chat", "responses"):
        raise DefinitionError(f"api is 'chat' or 'responses', not {api!r}")
    adapters = (adapter for adapter in adapters_for(client) if hasattr(adapter, "agent_client"))
    found: Client | None = next(filter(None, (one.agent_client(client, api, prefer_async) for one in adapters)), None)
    if found is None:
        kind = type(client).__name__
        raise DefinitionError(f"an Agent takes an OpenAI, Anthropic or google-genai client, not {kind}")
    if any(isinstance(one, MendingClient) for one in vars(found.http_holder()).values()):
        # Unwrapping it here would drop its policy, and leaving it would ask for every confirmation twice.
        raise DefinitionError("an Agent mends calls itself: give it the client that was wrapped, and the policy")
    return found


def error_body(error: Exception) -> Any:
    """What the provider said, in the shape that it had on the wire."""
    body = getattr(error, "body", None)
    return {"error": body} if isinstance(body, dict) and "error" not in body else body
