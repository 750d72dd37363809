"""OpenAI's clients, for Azure too."""

from typing import Any

import openai

from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts import private
from toolmend.fronts.agent.clients import Api, Client
from toolmend.fronts.sdks.generated import GeneratedClient, mending_copy


def wrapped(client: Any, policy: Policy | None, given: Json) -> Any:
    return mending_copy(client, policy, given, private.OPENAI_HTTP, openai.OpenAIError)


def agent_client(client: Any, api: Api, prefer_async: bool) -> Client | None:
    if not isinstance(client, (openai.OpenAI, openai.AsyncOpenAI)):
        return None
    form = "openai" if api == "chat" else "responses"
    return _OpenAIClient(client, form, isinstance(client, openai.AsyncOpenAI), client.base_url.host)


class _OpenAIClient(GeneratedClient):
    def post(self, body: Json, model: str, stream: bool) -> Any:
        resource = self._client.responses if self.wire.form == "responses" else self._client.chat.completions
        return resource.create(**self._arguments(body, "model", "stream", self.wire.history_key))
