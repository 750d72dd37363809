"""The official clients, below their typed methods.

Those walk every tool's schema on each request, which is most of an agent's CPU. Below them the client still brings
its credentials, address, headers, retries, timeouts and errors.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from importlib import import_module
from typing import Any, Literal
from urllib.parse import urlsplit

from toolmend.core.errors import DefinitionError
from toolmend.core.values import Json
from toolmend.wire import WIRES
from toolmend.wire.codec import decode, decode_exactly, encode

Api = Literal["chat", "responses"]


class Client(ABC):
    """For an asynchronous client, `post`, `next` and `close` return awaitables."""

    def __init__(self, form: str, url: object, is_async: bool) -> None:
        self.wire, self.is_async = WIRES[form], is_async
        self.host = urlsplit(str(url)).hostname or ""

    @abstractmethod
    def post(self, body: Json, model: str, stream: bool) -> Any:
        """A response for `payload`, or a stream for `next`."""

    @abstractmethod
    def payload(self, response: Any) -> Any:
        """Of a whole response, or of one item of a stream."""

    @abstractmethod
    def close(self, stream: Any) -> Any: ...

    def next(self, stream: Any) -> Any:
        """None at the end."""
        return anext(stream, None) if self.is_async else next(stream, None)


class _Generated(Client):
    """OpenAI's and Anthropic's clients, which share a design."""

    def __init__(self, client: Any, sdk: Any, form: str, path: str, options: Json) -> None:
        super().__init__(form, client.base_url, isinstance(client, sdk._base_client.AsyncAPIClient))
        self._client = client
        if not client._idempotency_header:
            options = options | {"idempotency_key": ""}  # Or else each request makes one that is never sent.
        # What `post` would build anew for each request, at a tenth of a round trip's CPU.
        self._request = sdk._models.FinalRequestOptions.construct(method="post", url=path, **options)
        # The clients for Azure, Bedrock and Vertex read the body, and take fields out of it.
        self._takes_bytes = type(client).__name__.removeprefix("Async") in ("OpenAI", "Anthropic")
        # Anthropic's client shows the path to middleware, so it keeps the relative one.
        self._takes_url = self._takes_bytes and form != "anthropic"
        # Anthropic's arguments come as objects, whose long decimals only our own codec keeps and can write.
        self._decode = decode_exactly if form == "anthropic" else decode
        self._plain: Callable[[Json], Any] = (lambda body: decode(encode(body))) if form == "anthropic" else dict
        self._joined: tuple[object, Json] = None, {}
        self._stream_type = (sdk.AsyncStream if self.is_async else sdk.Stream)[object]

    def post(self, body: Json, model: str, stream: bool) -> Any:
        sent: Json = {"content": encode(body)} if self._takes_bytes else {"json_data": self._plain(body)}
        request = self._request.model_copy(update=sent | self._address())
        if stream:
            return self._client.request(object, request, stream=True, stream_cls=self._stream_type)
        return self._client.request(bytes, request)

    def _address(self) -> Json:
        """The whole URL, which OpenAI's client would otherwise join anew for each request."""
        base, address = self._joined
        if self._takes_url and base is not self._client.base_url:
            base, address = self._client.base_url, {"url": str(self._client._prepare_url(self._request.url))}
            self._joined = base, address
        return address

    def payload(self, response: Any) -> Any:
        return self._decode(response) if isinstance(response, bytes) else response

    def close(self, stream: Any) -> Any:
        return stream.close()


class _Gemini(Client):
    def __init__(self, client: Any, is_async: bool) -> None:
        # The outer client closes the connections when it is collected.
        self._client, self._api = client, client._api_client
        super().__init__("gemini", self._api._http_options.base_url, is_async)

    def post(self, body: Json, model: str, stream: bool) -> Any:
        resource = import_module("google.genai._transformers").t_model(self._api, model)
        path = f"{resource}:streamGenerateContent?alt=sse" if stream else f"{resource}:generateContent"
        method = f"{'async_' * self.is_async}request{'_streamed' * stream}"
        return getattr(self._api, method)("post", path, dict(body))

    def payload(self, response: Any) -> Any:
        return decode(response.body)

    def close(self, stream: Any) -> Any:
        return stream.aclose() if self.is_async else stream.close()


def client_of(client: Any, api: Api, *, prefer_async: bool) -> Client:
    """An SDK that has not been imported cannot have made `client`, so none is imported here."""
    if api not in ("chat", "responses"):
        raise DefinitionError(f"api is 'chat' or 'responses', not {api!r}")
    http = getattr(client, "_client", None) or getattr(getattr(client, "_api_client", None), "_httpx_client", None)
    if (wrapping := sys.modules.get("toolmend.fronts.wrap.http")) and isinstance(http, wrapping.MendingClient):
        # Unwrapping it here would drop its policy, and leaving it would ask for every confirmation twice.
        raise DefinitionError("an Agent mends calls itself: give it the client that was wrapped, and the policy")
    openai, anthropic, genai = map(sys.modules.get, ("openai", "anthropic", "google.genai"))
    if openai and isinstance(client, (openai.OpenAI, openai.AsyncOpenAI)):
        form, path = ("openai", "/chat/completions") if api == "chat" else ("responses", "/responses")
        # As the typed methods do, so that an admin key is never sent in place of the API key.
        return _Generated(client, openai, form, path, {"security": {"bearer_auth": True}})
    if anthropic and isinstance(client, anthropic._base_client.BaseClient):
        return _Generated(client, anthropic, "anthropic", "/v1/messages", {})
    if genai and isinstance(client, (genai.Client, genai.client.AsyncClient)):
        return _Gemini(client, prefer_async or not isinstance(client, genai.Client))
    raise DefinitionError(f"an Agent takes an OpenAI, Anthropic or google-genai client, not {type(client).__name__}")


def error_body(error: Exception) -> Any:
    """What the provider said, in the shape that it had on the wire."""
    body = getattr(error, "body", None)
    return {"error": body} if isinstance(body, dict) and "error" not in body else body
