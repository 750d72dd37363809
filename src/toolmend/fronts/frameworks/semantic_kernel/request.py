"""One request to a service whose client `wrap` does not know."""

from collections.abc import AsyncGenerator, Iterator, Mapping
from functools import reduce
from operator import add
from typing import Any

from semantic_kernel import contents as sk
from semantic_kernel.connectors.ai.function_call_choice_configuration import FunctionCallChoiceConfiguration
from semantic_kernel.connectors.ai.function_calling_utils import kernel_function_metadata_to_function_call_format
from semantic_kernel.connectors.ai.function_choice_type import FunctionChoiceType

from toolmend.core.values import Json
from toolmend.fronts.frameworks.driver import Driver
from toolmend.fronts.frameworks.guard import Guard
from toolmend.fronts.frameworks.semantic_kernel.history import KernelMessages, calls_in
from toolmend.fronts.frameworks.transcript import CHAT, advertised, opinion
from toolmend.turn import Purpose, Send
from toolmend.wire import Reply
from toolmend.wire.usage import added

FUNCTIONS = "toolmend_functions"
"""Where the settings of a request keep its functions and its tool choice."""


class ServiceRequest(KernelMessages):
    def __init__(self, service: Any, guard: Guard, history: sk.ChatHistory, settings: Any) -> None:
        super().__init__(history)
        self.service, self._settings = service, settings
        self._functions, self._choice = settings.extension_data[FUNCTIONS]
        self._functions = self._functions or []
        tools = map(kernel_function_metadata_to_function_call_format, self._functions)
        is_json = any(getattr(settings, key, None) for key in ("response_format", "response_schema", "format"))
        model = getattr(settings, "ai_model_id", None) or service.ai_model_id
        body = self.body(model, tools, [] if self._choice is FunctionChoiceType.NONE else None, is_json)
        self.driver = Driver(guard, CHAT, body)
        self._others: list[sk.ChatMessageContent] = []

    def choices(self) -> Iterator[int]:
        """Pauses for the driver to settle each choice of the response."""
        yield 0
        for index, message in enumerate(self._others, 1):
            self.replies = []
            self.driver.turn_to(self._received(message))
            yield index

    async def ask(self, send: Send) -> AsyncGenerator[Any]:
        service, *arguments = self._arguments(send)
        yield self._first(await service._inner_get_chat_message_contents(*arguments), send)

    async def ask_streamed(self, send: Send) -> AsyncGenerator[Any]:
        service, *arguments = self._arguments(send)
        chunks: dict[int, list[Any]] = {}
        async for choices in service._inner_get_streaming_chat_message_contents(*arguments):
            for chunk in choices:
                chunks.setdefault(chunk.choice_index, []).append(chunk)
                for item in () if chunk.choice_index else chunk.items:
                    if not isinstance(item, sk.FunctionCallContent):
                        yield item.text if isinstance(item, sk.TextContent) else item
        yield self._first([_joined(chunks[index]) for index in sorted(chunks)], send)

    async def consult(self, send: Send) -> Reply:
        service = self._service_for(send)
        reply = await service.get_chat_message_content(
            self.sendable(send), service.instantiate_prompt_execution_settings()
        )
        usage = reply.metadata.get("usage") or {}
        return opinion(self.read(reply).text, usage if isinstance(usage, dict) else usage.model_dump(exclude_none=True))

    def chunk(self, attempt: int, index: int, piece: Any = None) -> sk.StreamingChatMessageContent:
        """With no `piece` of text or reasoning, the last."""
        fields: Json = {
            "items": [sk.StreamingTextContent(choice_index=index, text=piece) if isinstance(piece, str) else piece]
        }
        if piece is None:
            reply = self.reply()
            # The kernel merges calls that have the same index.
            calls = [call.model_copy(update={"index": at}) for at, call in enumerate(calls_in(reply))]
            fields = {"items": calls, "metadata": reply.metadata, "finish_reason": reply.finish_reason}
        fields |= {"ai_model_id": self.service.ai_model_id, "function_invoke_attempt": attempt}
        return sk.StreamingChatMessageContent(role=sk.AuthorRole.ASSISTANT, choice_index=index, **fields)

    def reply(self) -> sk.ChatMessageContent:
        reply = self.delivered(self.driver.outcome)
        usages = [usage for one in self.replies if (usage := one.metadata.get("usage"))]
        if len(usages) > 1:
            reply.metadata = reply.metadata | {"usage": reduce(_summed, usages)}
        reply.metadata = reply.metadata | self.driver.metadata
        return reply

    def _first(self, choices: list[sk.ChatMessageContent], send: Send) -> Any:
        if send.purpose is Purpose.FIRST:
            self._others = choices[1:]
        return self._received(choices[0])

    def _received(self, message: sk.ChatMessageContent) -> Any:
        finish = message.finish_reason and message.finish_reason.value
        return self.received(message, finish, message.metadata.get("finish_reason"))

    def _service_for(self, send: Send) -> Any:
        return self.service.model_copy(update={"ai_model_id": send.model}) if send.is_optional else self.service

    def _arguments(self, send: Send) -> tuple[Any, sk.ChatHistory, Any]:
        service, settings = self._service_for(send), self._settings.model_copy()
        functions = [_as_advertised(self._functions[at], function) for at, function in advertised(send)]
        configuration = FunctionCallChoiceConfiguration(available_functions=functions)
        service._update_function_choice_settings_callback()(configuration, settings, self._choice)
        for count in ("number_of_responses", "candidate_count") if send.purpose is not Purpose.FIRST else ():
            if getattr(settings, count, None):
                setattr(settings, count, 1)
        if send.fallback and hasattr(settings, "ai_model_id"):
            settings.ai_model_id = send.model
        return service, self.sendable(send), settings


def _as_advertised(own: Any, function: Json) -> Any:
    name, shown = function["name"], function["parameters"]["properties"]
    parameters = [
        one.model_copy(update={"schema_data": shown[one.name]}) for one in own.parameters if one.name in shown
    ]
    renamed = {} if own.fully_qualified_name == name else {"plugin_name": None, "name": name}
    return own.model_copy(update={"parameters": parameters} | renamed)


def _joined(chunks: list[Any]) -> Any:
    # Adding chunks would merge two calls that each came whole into one.
    whole = [call for chunk in chunks for call in calls_in(chunk) if isinstance(call.arguments, Mapping)]
    for chunk in chunks:
        chunk.items = [item for item in chunk.items if not isinstance(getattr(item, "arguments", ""), Mapping)]
    message = reduce(add, chunks)
    message.items += whole
    return message


def _summed(first: Any, second: Any) -> Any:
    """Connectors give a dict or a model of the provider's."""
    if isinstance(first, dict):
        return added(first, second)
    return type(first).model_validate(added(first.model_dump(), second.model_dump()))
