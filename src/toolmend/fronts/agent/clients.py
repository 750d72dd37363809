"""The official clients, called through their public methods, so that tracing sees every request.

Most of a body goes in `extra_body`. As typed arguments, the SDKs would walk every tool's schema on each request, which
is most of an agent's CPU, and refuse the fields that are newer than they are.
"""

import sys
from abc import ABC, abstractmethod
from typing import Any, Literal

from msgspec import to_builtins

from toolmend.core.errors import DefinitionError
from toolmend.core.values import Json
from toolmend.fronts.wrap import is_wrapped
from toolmend.wire import WIRES
from toolmend.wire.codec import decode, decode_exactly, encode

Api = Literal["chat", "responses"]


class Client(ABC):
    """For an asynchronous client, `post`, `next` and `close` return awaitables."""

    def __init__(self, client: Any, form: str, is_async: bool, host: str = "") -> None:
        self._client, self.wire, self.is_async, self.host = client, WIRES[form], is_async, host

    @abstractmethod
    def post(self, body: Json, model: str, stream: bool) -> Any:
        """A response for `payload`, or a stream for `next`."""

    def payload(self, response: Any) -> Any:
        """Of a whole response, or of one item of a stream."""
        return to_builtins(response, enc_hook=_fields)

    def next(self, stream: Any) -> Any:
        """None at the end."""
        return anext(stream, None) if self.is_async else next(stream, None)

    def close(self, stream: Any) -> Any:
        return stream.close()


def _fields(model: Any) -> Json:
    """Those that the provider sent. `model_dump` can fail on the SDKs' unions, whose serializers are built late."""
    known, sent = type(model).model_fields, model.model_fields_set
    fields = {known[name].alias or name: getattr(model, name) for name in known if name in sent}
    return fields | (model.model_extra or {})


def _arguments(body: Json, *named: str) -> Json:
    """The fields that a method requires, or that tracing reads, go by name."""
    extra = {key: value for key, value in body.items() if key not in named}
    return {key: body[key] for key in named if key in body} | {"extra_body": extra}


class _OpenAI(Client):
    def post(self, body: Json, model: str, stream: bool) -> Any:
        resource = self._client.responses if self.wire.form == "responses" else self._client.chat.completions
        return resource.create(**_arguments(body, "model", "stream", self.wire.history_key))


class _Anthropic(Client):
    """A call's arguments come as an object, and only the response's bytes have every digit of a long decimal."""

    def post(self, body: Json, model: str, stream: bool) -> Any:
        messages = self._client.messages
        # `with_raw_response` itself keeps the `create` of its first use, and would miss tracing that began later.
        resource = messages if stream else type(messages.with_raw_response)(messages)
        arguments = _arguments(decode(encode(body)), "model", "stream", "messages", "system", "max_tokens")
        # With no timeout, the SDK refuses a large `max_tokens` unless it is streamed.
        return resource.create(**arguments, timeout=self._client.timeout)

    def payload(self, response: Any) -> Any:
        raw = getattr(response, "http_response", None)
        return decode_exactly(raw.content) if raw else super().payload(response)


class _Gemini(Client):
    def post(self, body: Json, model: str, stream: bool) -> Any:
        models = (getattr(self._client, "aio", self._client) if self.is_async else self._client).models
        config = {"http_options": {"extra_body": body}, "automatic_function_calling": {"disable": True}}
        generate = models.generate_content_stream if stream else models.generate_content
        return generate(model=model, contents="See extra_body.", config=config)

    def payload(self, response: Any) -> Any:
        return response.model_dump(mode="json", by_alias=True, exclude_none=True, exclude={"sdk_http_response"})

    def close(self, stream: Any) -> Any:
        return stream.aclose() if self.is_async else stream.close()


def client_of(client: Any, api: Api, *, prefer_async: bool) -> Client:
    """An SDK that has not been imported cannot have made `client`, so none is imported here."""
    if api not in ("chat", "responses"):
        raise DefinitionError(f"api is 'chat' or 'responses', not {api!r}")
    if is_wrapped(client):
        # Unwrapping it here would drop its policy, and leaving it would ask for every confirmation twice.
        raise DefinitionError("an Agent mends calls itself: give it the client that was wrapped, and the policy")
    openai, anthropic, genai = map(sys.modules.get, ("openai", "anthropic", "google.genai"))
    if openai and isinstance(client, (openai.OpenAI, openai.AsyncOpenAI)):
        form = "openai" if api == "chat" else "responses"
        return _OpenAI(client, form, isinstance(client, openai.AsyncOpenAI), client.base_url.host)
    messages = getattr(client, "messages", None)
    if anthropic and isinstance(messages, (anthropic.resources.Messages, anthropic.resources.AsyncMessages)):
        is_async = isinstance(messages, anthropic.resources.AsyncMessages)
        return _Anthropic(client, "anthropic", is_async, client.base_url.host)
    if genai and isinstance(client, (genai.Client, genai.client.AsyncClient)):
        return _Gemini(client, "gemini", prefer_async or not isinstance(client, genai.Client))
    raise DefinitionError(f"an Agent takes an OpenAI, Anthropic or google-genai client, not {type(client).__name__}")


def error_body(error: Exception) -> Any:
    """What the provider said, in the shape that it had on the wire."""
    body = getattr(error, "body", None)
    return {"error": body} if isinstance(body, dict) and "error" not in body else body
