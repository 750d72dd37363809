"""Anthropic's clients, for Vertex AI too."""

from typing import Any

from anthropic import AnthropicError
from anthropic.resources import AsyncMessages, Messages

from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts import private
from toolmend.fronts.agent.clients import Api, Client
from toolmend.fronts.sdks.generated import GeneratedClient, mending_copy
from toolmend.wire.codec import decode, decode_exactly, encode


def wrapped(client: Any, policy: Policy | None, given: Json) -> Any:
    return mending_copy(client, policy, given, private.ANTHROPIC_HTTP, AnthropicError)


def agent_client(client: Any, api: Api, prefer_async: bool) -> Client | None:
    if not isinstance(messages := getattr(client, "messages", None), (Messages, AsyncMessages)):
        return None
    return _AnthropicClient(client, "anthropic", isinstance(messages, AsyncMessages), client.base_url.host)


class _AnthropicClient(GeneratedClient):
    """A call's arguments come as an object, and only the response's bytes have every digit of a long decimal."""

    def post(self, body: Json, model: str, stream: bool) -> Any:
        messages = self._client.messages
        # `with_raw_response` itself keeps the `create` of its first use, and would miss tracing that began later.
        resource = messages if stream else type(messages.with_raw_response)(messages)
        arguments = self._arguments(decode(encode(body)), "model", "stream", "messages", "system", "max_tokens")
        # With no timeout, the SDK refuses a large `max_tokens` unless it is streamed.
        return resource.create(**arguments, timeout=self._client.timeout)

    def payload(self, response: Any) -> Any:
        raw = getattr(response, "http_response", None)
        return decode_exactly(raw.content) if raw else super().payload(response)
