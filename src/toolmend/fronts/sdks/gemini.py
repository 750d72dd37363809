"""google-genai's client, and the asynchronous one in its `aio`."""

import copy
from typing import Any, NoReturn

from toolmend.core.errors import DefinitionError, InputError
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts import private
from toolmend.fronts.agent.clients import Api, Client
from toolmend.fronts.wrap.http_client import NO_SOCKETS, mending


def wrapped(client: Any, policy: Policy | None, given: Json) -> Any:
    """This SDK cannot copy a client, so one is built around a copy of its inner API client."""
    if not _is_client(client):
        return None
    api = copy.copy(private.GENAI_API.of(client))
    options = private.GENAI_OPTIONS.of(api)
    places = {"httpx_client": private.GENAI_HTTP, "httpx_async_client": private.GENAI_ASYNC_HTTP}
    if getattr(options, "aiohttp_client", None) or any(place.of(api) is None for place in places.values()):
        raise DefinitionError(
            "wrap needs a google-genai client that uses httpx: pass httpx_client and httpx_async_client"
        )
    for place in places.values():
        place.put(api, mending(place.of(api), policy, given))
    # Naming them turns the SDK's aiohttp path off, and leaves closing them to the original.
    private.GENAI_OPTIONS.put(api, options.model_copy(update={name: place.of(api) for name, place in places.items()}))
    vars(api)[private.GENAI_SESSIONS.name] = {}
    api.toolmend_original = client  # It closes the connections when it is collected.
    new: Any = object.__new__(type(client))
    if hasattr(client, "aio"):
        private.GENAI_API_FACTORY.put(new, lambda **_: api)
        new.__init__()
    else:
        new.__init__(api)
    if private.GENAI_HTTP.of(api).binding.gateway.guards:
        getattr(new, "aio", new).live.connect = _refuse_socket
    return new


def _refuse_socket(**_: Any) -> NoReturn:
    raise InputError(NO_SOCKETS)


def agent_client(client: Any, api: Api, prefer_async: bool) -> Client | None:
    is_async = prefer_async or not hasattr(client, "aio")
    return _GeminiClient(client, "gemini", is_async) if _is_client(client) else None


def _is_client(client: Any) -> bool:
    """Google's other libraries share the package, and google-genai may not be among those installed."""
    return hasattr(client, "models") and hasattr(client, "chats")


class _GeminiClient(Client):
    def http_holder(self) -> Any:
        return getattr(self._client, private.GENAI_API.name, self._client)

    def post(self, body: Json, model: str, stream: bool) -> Any:
        models = (getattr(self._client, "aio", self._client) if self.is_async else self._client).models
        config = {"http_options": {"extra_body": body}, "automatic_function_calling": {"disable": True}}
        generate = models.generate_content_stream if stream else models.generate_content
        return generate(model=model, contents="See extra_body.", config=config)

    def payload(self, response: Any) -> Any:
        return response.model_dump(mode="json", by_alias=True, exclude_none=True, exclude={"sdk_http_response"})

    def close(self, stream: Any) -> Any:
        return stream.aclose() if self.is_async else stream.close()
