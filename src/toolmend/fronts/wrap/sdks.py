"""Copies of the clients that send with httpx, each over a `MendingClient`."""

import copy
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from toolmend.core.errors import DefinitionError, InputError
from toolmend.fronts import private
from toolmend.fronts.private import Private
from toolmend.fronts.wrap.binding import Bind
from toolmend.fronts.wrap.http_client import MendingClient, mending

_NO_SOCKETS = "the policy guards tools, and calls over a WebSocket cannot be checked: connect with the unwrapped client"


class _NoSocketUrl:
    """Every WebSocket of OpenAI's SDK starts from `websocket_base_url`. It raises for this one, and quotes it."""

    def __init__(self, own: object) -> None:
        self.own = own

    def __repr__(self) -> str:
        return f"toolmend: {_NO_SOCKETS}"


def wrap_openai(client: Any, bind: Bind) -> Any:
    return _generated(client, bind, private.OPENAI_HTTP, import_module("openai").OpenAIError)


def wrap_anthropic(client: Any, bind: Bind) -> Any:
    return _generated(client, bind, private.ANTHROPIC_HTTP, import_module("anthropic").AnthropicError)


def wrap_ollama(client: Any, bind: Bind) -> Any:
    if not hasattr(client, "chat"):
        return None
    wrapped = copy.copy(client)
    private.OLLAMA_HTTP.put(wrapped, _bound(private.OLLAMA_HTTP.of(client), bind))
    return wrapped


def wrap_gemini(client: Any, bind: Bind) -> Any:
    """This SDK cannot copy a client, so one is built around a copy of its inner API client."""
    if not (hasattr(client, "models") and hasattr(client, "chats")):
        return None
    api = copy.copy(private.GENAI_API.of(client))
    options = private.GENAI_OPTIONS.of(api)
    places = {"httpx_client": private.GENAI_HTTP, "httpx_async_client": private.GENAI_ASYNC_HTTP}
    if getattr(options, "aiohttp_client", None) or any(place.of(api) is None for place in places.values()):
        raise DefinitionError(
            "wrap needs a google-genai client that uses httpx: pass httpx_client and httpx_async_client"
        )
    for place in places.values():
        place.put(api, _bound(place.of(api), bind))
    # Naming them turns the SDK's aiohttp path off, and leaves closing them to the original.
    private.GENAI_OPTIONS.put(api, options.model_copy(update={name: place.of(api) for name, place in places.items()}))
    vars(api)[private.GENAI_SESSIONS.name] = {}
    api.toolmend_original = client  # It closes the connections when it is collected.
    wrapped: Any = object.__new__(type(client))
    if hasattr(client, "aio"):
        private.GENAI_API_FACTORY.put(wrapped, lambda **_: api)
        wrapped.__init__()
    else:
        wrapped.__init__(api)
    if private.GENAI_HTTP.of(api).binding.gateway.guards:
        getattr(wrapped, "aio", wrapped).live.connect = _refuse_socket
    return wrapped


def _refuse_socket(**_: Any) -> NoReturn:
    raise InputError(_NO_SOCKETS)


def is_wrapped(client: Any) -> bool:
    """Whether it is one of these copies."""
    holder = getattr(client, private.GENAI_API.name, client)
    return any(isinstance(one, MendingClient) for one in getattr(holder, "__dict__", {}).values())


def _bound(http: Any, bind: Bind, sdk_error: type[Exception] | None = None) -> MendingClient:
    return mending(http, bind(http.binding if isinstance(http, MendingClient) else None), sdk_error)


def _generated(client: Any, bind: Bind, http: Private, sdk_error: type[Exception]) -> Any:
    """OpenAI's and Anthropic's SDKs come from one generator."""
    if not hasattr(client, "with_options"):
        return None
    if "Bedrock" in type(client).__name__:
        raise DefinitionError("this client signs its requests before wrap sees them: wrap boto3's, and use Converse")

    def copied(source: Any, /, **options: Any) -> Any:
        """The SDK's `copy` and `with_options`, where another HTTP client does not end the mending."""
        if (other := options.get("http_client")) is not None and not isinstance(other, MendingClient):
            options["http_client"] = mending(other, http.of(source).binding, sdk_error)
        new = type(source).copy(source, **options)
        if hasattr(new, "websocket_base_url"):
            own = url.own if isinstance(url := new.websocket_base_url, _NoSocketUrl) else url
            new.websocket_base_url = _NoSocketUrl(own) if http.of(new).binding.gateway.guards else own
        new.copy = new.with_options = partial(copied, new)
        return new

    return copied(client, http_client=_bound(http.of(client), bind, sdk_error))
