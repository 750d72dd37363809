"""One request to a model whose client `wrap` does not know."""

import copy
from collections.abc import AsyncGenerator
from dataclasses import replace
from itertools import chain, groupby, repeat
from typing import Any, NamedTuple

from pydantic_ai import RunContext, messages as pai
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import RequestUsage

from toolmend.core.conversation import Message
from toolmend.core.values import Json
from toolmend.fronts import private
from toolmend.fronts.frameworks.driver import Driver
from toolmend.fronts.frameworks.guard import Guard
from toolmend.fronts.frameworks.transcript import CHAT, FrameworkMessages, advertised, opinion, sent_call
from toolmend.turn import Send
from toolmend.wire import Reply


def setting(model: Model, settings: ModelSettings | None, key: str) -> Any:
    return {**(model.settings or {}), **(settings or {})}.get(key)


def is_json(parameters: ModelRequestParameters) -> bool:
    return parameters.output_object is not None and parameters.output_mode != "tool"


class _RequestPart(NamedTuple):
    """One part of a request, which is one message on the wire. The agent's instructions are text."""

    part: Any
    of: pai.ModelRequest | None = None


class AgentRequest(FrameworkMessages[Any]):
    def __init__(
        self,
        model: Model,
        guard: Guard,
        messages: list[pai.ModelMessage],
        settings: ModelSettings | None,
        parameters: ModelRequestParameters,
    ) -> None:
        self.model, self._settings, self.parameters = model, settings, parameters
        units: list[Any] = [_RequestPart("\n\n".join(part.content for part in parameters.instruction_parts or ()))]
        for message in messages:
            is_request = isinstance(message, pai.ModelRequest)
            units += [_RequestPart(part, message) for part in message.parts] if is_request else [message]  # type: ignore[arg-type]
        super().__init__(units)
        tools = [
            {"name": tool.name, "description": tool.description, "parameters": tool.parameters_json_schema}
            for tool in (*parameters.function_tools, *parameters.output_tools)
        ]
        choice = setting(model, settings, "tool_choice")
        named = [] if choice == "none" else getattr(choice, "function_tools", choice)
        allowed = [*named, *guard.outputs] if isinstance(named, list) else None
        body = self.body(
            model.model_name, [{"type": "function", "function": one} for one in tools], allowed, is_json(parameters)
        )
        self.driver = Driver(guard, CHAT, body)

    def read(self, message: Any) -> Message:
        if isinstance(message, pai.ModelResponse):
            text = "".join(part.content for part in message.parts if isinstance(part, pai.TextPart))
            calls = [sent_call(call.tool_call_id, call.tool_name, call.args) for call in message.tool_calls]
            return Message("assistant", text, tuple(calls))
        part = message.part
        if isinstance(part, pai.UserPromptPart):
            content = [part.content] if isinstance(part.content, str) else part.content
            texts = [str(getattr(one, "content", one)) for one in content if isinstance(one, (str, pai.TextContent))]
            return Message("user", "\n".join(texts), opaque=len(texts) < len(content))
        if isinstance(part, pai.ToolReturnPart):
            return Message("tool", part.model_response_str(), answers=part.tool_call_id, opaque=bool(part.files))
        if getattr(part, "part_kind", "") == "retry-prompt" and part.tool_name:
            return Message("tool", part.model_response(), answers=part.tool_call_id)
        is_system = isinstance(part, pai.SystemPromptPart)
        return Message("system", part if isinstance(part, str) else part.content if is_system else "")

    def write(self, said: Message, like: Any, tool: str = "") -> Any:
        if said.role == "assistant":
            return _revised(like or pai.ModelResponse([], model_name=self.model.model_name), said)
        if said.role == "user":
            return _RequestPart(pai.UserPromptPart(said.text))
        if said.role == "system":
            # The instructions are sent anyway, so only what was added to them is new.
            return _RequestPart(pai.SystemPromptPart(said.text.removeprefix(like.part if like else "").strip()))
        if like is None:
            return _RequestPart(pai.ToolReturnPart(tool, said.text, said.answers))
        if (like.part.tool_name, like.part.tool_call_id) == (tool, said.answers):
            return like
        return _RequestPart(replace(like.part, tool_name=tool, tool_call_id=said.answers), like.of)

    async def ask(self, send: Send) -> AsyncGenerator[Any]:
        yield self._received(await self._model_for(send).request(*self._arguments(send)))

    async def ask_streamed(self, send: Send, context: RunContext[Any] | None) -> AsyncGenerator[Any]:
        async with self._model_for(send).request_stream(*self._arguments(send), context) as stream:
            async for event in stream:
                match event:
                    case pai.PartStartEvent(part=pai.TextPart(content=text)):
                        yield text
                    case pai.PartDeltaEvent(delta=pai.TextPartDelta(content_delta=text)):
                        yield text
                    case pai.PartStartEvent(part=pai.ThinkingPart(content=thought)):
                        yield event.index, thought
                    case pai.PartDeltaEvent(delta=pai.ThinkingPartDelta(content_delta=str(thought))):
                        yield event.index, thought
        yield self._received(stream.get())

    async def consult(self, send: Send) -> Reply:
        response = await self._model_for(send).request(self._messages(send), None, ModelRequestParameters())
        usage = {"input_tokens": response.usage.input_tokens, "output_tokens": response.usage.output_tokens}
        return opinion(response.text or "", usage)

    def response(self) -> pai.ModelResponse:
        response: pai.ModelResponse = self.delivered(self.driver.outcome)
        if len(self.replies) > 1:
            response = replace(response, usage=sum((reply.usage for reply in self.replies), RequestUsage()))
        return replace(response, metadata=(response.metadata or {}) | self.driver.metadata)

    def _received(self, response: pai.ModelResponse) -> Reply:
        # Pydantic AI gives a reason that it does not know as none.
        raw = (response.provider_details or {}).get("finish_reason")
        return self.received(response, response.finish_reason or raw, raw)

    def _model_for(self, send: Send) -> Model:
        if not send.is_optional:
            return self.model
        other = copy.copy(self.model)
        private.PYDANTIC_AI_MODEL_NAME.put(other, send.model)
        return other

    def _arguments(self, send: Send) -> tuple[list[pai.ModelMessage], ModelSettings | None, ModelRequestParameters]:
        own = self.parameters.function_tools
        tools = [
            replace(own[at], name=function["name"], parameters_json_schema=function["parameters"])
            for at, function in advertised(send)
            if at < len(own)
        ]
        return self._messages(send), self._settings, replace(self.parameters, function_tools=tools)

    def _messages(self, send: Send) -> list[pai.ModelMessage]:
        messages: list[pai.ModelMessage] = []
        for is_request, group in groupby(self.messages(send), lambda unit: isinstance(unit, _RequestPart)):
            if not is_request:
                messages += group
            elif units := [unit for unit in group if not isinstance(unit.part, str)]:
                like = next((unit.of for unit in reversed(units) if unit.of), pai.ModelRequest([]))
                messages.append(replace(like, parts=[unit.part for unit in units]))
        return messages


def _revised(like: pai.ModelResponse, said: Message) -> pai.ModelResponse:
    parts: list[Any] = [part for part in like.parts if not isinstance(part, (pai.TextPart, pai.ToolCallPart))]
    parts += [pai.TextPart(said.text)] if said.text else []
    # A signature belongs to a place in the reply.
    places = chain(like.tool_calls, repeat(pai.ToolCallPart("")))
    for call, old in zip(said.calls, places, strict=False):
        signed: Json = {"id": old.id, "provider_name": old.provider_name, "provider_details": old.provider_details}
        parts.append(pai.ToolCallPart(call.name, call.arguments, call.id, **signed))
    # With its id, the provider would go on from the reply as the model wrote it.
    finish: pai.FinishReason = "tool_call" if said.calls else "stop"
    return replace(like, parts=parts, finish_reason=finish, provider_response_id=None)
