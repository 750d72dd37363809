"""OpenAI Agents: a model around any other. All of them speak in the items of the Responses API."""

import copy
import uuid
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import aclosing
from dataclasses import replace
from functools import cache
from typing import Any

from agents import (
    FunctionTool,
    Model,
    ModelResponse,
    ModelSettings,
    OpenAIChatCompletionsModel,
    OpenAIResponsesModel,
    Usage,
)
from msgspec import structs
from openai import BaseModel
from openai.types.responses import Response, ResponseStreamEvent

from toolmend.core.endings import ended_normally
from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts import private
from toolmend.fronts.finish_reasons import FinishWatch
from toolmend.fronts.frameworks.driver import Driver
from toolmend.fronts.frameworks.guard import Guard
from toolmend.fronts.frameworks.transcript import advertised, listed
from toolmend.turn import Send
from toolmend.turn.http import UpstreamError
from toolmend.wire import WIRES, Reply

_WIRE = WIRES["responses"]
_ORDER = ("system_instructions", "input", "model_settings", "tools", "output_schema", "handoffs", "tracing")


def wrapped(model: Model, policy: Policy | None, given: Mapping[str, Any]) -> Model:
    if not isinstance(model, Model):
        raise DefinitionError(f"wrap takes an agent's Model, not {type(model).__name__}")
    plain, guard = (model.wrapped, model.guard) if isinstance(model, MendingModel) else (model, Guard())
    guard = guard.updated(policy, given)
    # A subclass may go around the client, as the one for WebSockets does.
    is_direct = isinstance(plain, _OnWrappedClient) or type(plain) in (OpenAIChatCompletionsModel, OpenAIResponsesModel)
    return (is_direct and _on_wrapped_client(plain, guard)) or MendingModel(plain, guard)


def _on_wrapped_client(model: Any, guard: Guard) -> Any:
    """None if its client is not one that `wrap` takes."""
    if not (client := guard.client(private.AGENTS_CLIENT.of(model))):
        return None
    kind: Any = type(model)
    direct = object.__new__(kind if isinstance(model, _OnWrappedClient) else _subclass(kind))
    vars(direct).update(vars(model))
    private.AGENTS_CLIENT.put(direct, client)
    return direct


@cache
def _subclass(kind: type) -> type:
    return type(kind.__name__, (_OnWrappedClient, kind), {})


class _OnWrappedClient:
    """Hands the client what the functions of each request declare."""

    def get_response(self, *args: Any, **options: Any) -> Any:
        return super(_OnWrappedClient, self._declaring(args, options)).get_response(*args, **options)  # type: ignore[misc]

    def stream_response(self, *args: Any, **options: Any) -> Any:
        return super(_OnWrappedClient, self._declaring(args, options)).stream_response(*args, **options)  # type: ignore[misc]

    def _declaring(self, args: tuple[Any, ...], options: Json) -> Any:
        guard = Guard().declaring(_functions(_named(args, options)))
        return _on_wrapped_client(self, guard) if guard.tools else self


def _named(args: tuple[Any, ...], options: Json) -> Json:
    return dict(zip(_ORDER, args, strict=False)) | options


def _functions(options: Json) -> list[tuple[str, Any]]:
    return [(tool.name, tool) for tool in options["tools"] if isinstance(tool, FunctionTool)]


class MendingModel(Model):
    def __init__(self, wrapped: Model, guard: Guard) -> None:
        self.wrapped, self.guard = wrapped, guard
        self.model = getattr(wrapped, "model", None)

    async def get_response(self, *args: Any, **options: Any) -> ModelResponse:
        request = _RunnerRequest(self, _named(args, options))
        outcome = await request.driver.settled(request.ask, request.consult)
        if request.is_untouched:
            return request.answers[0]  # type: ignore[no-any-return]
        usage = Usage()
        for answer in request.answers:
            usage.add(answer.usage)
        return ModelResponse(Response.construct(**outcome.reply.payload).output, usage, None)

    async def stream_response(self, *args: Any, **options: Any) -> AsyncIterator[Any]:
        request = _RunnerRequest(self, _named(args, options))
        writer, head = _WIRE.stream({}), request.blank()
        async with aclosing(request.driver.apieces(request.ask_streamed, request.consult)) as pieces:
            async for text in pieces:
                for event in writer.say(text, head):
                    yield _typed(event)
        reply = request.driver.outcome.reply
        *events, end = writer.finish(reply)
        for event in events:
            yield _typed(event)
        # The runner acts on the last event alone, which has the reasoning in its place before the text.
        yield request.answers[0] if request.is_untouched else _typed(end | {"response": reply.payload})

    def get_default_model_settings(self) -> Any:
        return self.wrapped.get_default_model_settings()

    def get_retry_advice(self, request: Any) -> Any:
        return self.wrapped.get_retry_advice(request)

    async def close(self) -> None:
        await self.wrapped.close()


class _RunnerRequest:
    def __init__(self, model: MendingModel, options: Json) -> None:
        if options.get("previous_response_id") or options.get("conversation_id"):
            raise DefinitionError("a history on the server needs OpenAIResponsesModel itself, over HTTP")
        self._model, self._options = model.wrapped, options
        self._name = str(model.model or "")
        self.answers: list[Any] = []
        """For each round, the model's response or the last event of its stream."""
        self._latest: Reply | None = None
        schema, choice = options["output_schema"], options["model_settings"].tool_choice
        is_json = schema is not None and not schema.is_plain_text()
        body = {
            "model": self._name,
            "instructions": options["system_instructions"],
            "input": options["input"],
            "prompt": options.get("prompt"),
            "tools": listed([*map(_described, options["tools"]), *map(_handoff, options["handoffs"])]),
            "tool_choice": choice if choice in (None, "auto", "required", "none") else {"name": str(choice)},
            "text": {"format": {"type": "json_schema" if is_json else "text"}},
        }
        self.driver = Driver(model.guard.declaring(_functions(options)), _WIRE, body)

    @property
    def is_untouched(self) -> bool:
        return len(self.answers) == 1 and self.driver.outcome.reply is self._latest

    def blank(self) -> Json:
        return _WIRE.invented({}, self._name, uuid.uuid4().hex, 0).payload

    async def ask(self, send: Send) -> AsyncGenerator[Any]:
        watch = _WatchedModel(self._model_for(send))
        response = await watch.model.get_response(**self._arguments(send))
        yield self._received(response, self.blank() | {"output": [_plain(item) for item in response.output]}, watch)

    async def ask_streamed(self, send: Send) -> AsyncGenerator[Any]:
        end, items, watch = None, [], _WatchedModel(self._model_for(send))
        stream: Any = watch.model.stream_response(**self._arguments(send))
        async with aclosing(stream):
            async for event in stream:
                if event.type == "response.output_text.delta":
                    yield event.delta
                elif event.type == "response.output_item.done":
                    items.append(_plain(event.item))
                elif event.type in ("response.completed", "response.incomplete"):
                    end = event
        if end is None:
            raise UpstreamError("the model's stream ended in the middle of a reply, so no call was passed on")
        payload = _plain(end.response) | {"status": end.response.status or end.type.removeprefix("response.")}
        payload |= {"id": self.blank()["id"], "output": payload.get("output") or items}
        yield self._received(end, payload, watch)

    async def consult(self, send: Send) -> Reply:
        said = {"system_instructions": send.body["instructions"], "input": send.body["input"], "prompt": None}
        plain: Json = {"model_settings": ModelSettings(), "tools": [], "handoffs": [], "output_schema": None}
        response = await self._model_for(send).get_response(**self._options | said | plain)
        return _WIRE.read(self.blank() | {"output": [_plain(item) for item in response.output]}, {})

    def _received(self, answer: Any, payload: Json, watch: "_WatchedModel") -> Reply:
        self.answers.append(answer)
        reply = _WIRE.read(payload, {})
        self._latest = reply if ended_normally(watch.reason) else structs.replace(reply, finish=watch.reason)
        return self._latest

    def _model_for(self, send: Send) -> Model:
        if not send.is_optional:
            return self._model
        spare = copy.copy(self._model)
        vars(spare)["model"] = send.model
        return spare

    def _arguments(self, send: Send) -> Json:
        own = self._options["tools"]
        tools = [_as_advertised(own[at], function) for at, function in advertised(send) if at < len(own)]
        said = {"system_instructions": send.body["instructions"], "input": send.body["input"]}
        return self._options | said | {"tools": tools}


class _WatchedModel:
    """A model for one request, and the finish reason that it would drop."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.reason: str | None = "stop"
        self._watch, classes = FinishWatch(), {kind.__name__ for kind in type(model).__mro__}
        self._is_litellm = "LitellmModel" in classes
        if self._is_litellm or "OpenAIChatCompletionsModel" in classes:
            self.model, self._fetch = copy.copy(model), private.AGENTS_FETCH.of(model)
            private.AGENTS_FETCH.put(self.model, self._fetched)

    async def _fetched(self, instructions: Any, items: Any, settings: ModelSettings, *args: Any, **options: Any) -> Any:
        if self._is_litellm:
            extra = settings.extra_args or {}
            settings = replace(settings, extra_args=extra | {"logger_fn": self._watch.logger(extra.get("logger_fn"))})
        answer, self.reason = await self._fetch(instructions, items, settings, *args, **options), None
        if isinstance(answer, tuple):
            self._watch.follow(answer[1])
            return answer[0], self._chunks(answer[1])
        self.reason = self._watch.of_choice(answer.choices[0]) if answer.choices else None
        return answer

    async def _chunks(self, stream: Any) -> AsyncGenerator[Any]:
        async with aclosing(stream) if hasattr(stream, "aclose") else stream:
            async for chunk in stream:
                if chunk.choices and (self.reason is None or ended_normally(self.reason)):
                    self.reason = self._watch.of_chunk(chunk.choices[0].finish_reason) or self.reason
                yield chunk


class _Holder(BaseModel):
    event: ResponseStreamEvent


def _typed(event: Json) -> Any:
    return _Holder.construct(event=event).event


def _plain(item: Any) -> Json:
    return item.model_dump(mode="json", exclude_unset=True, warnings=False)  # type: ignore[no-any-return]


def _described(tool: Any) -> Json:
    if not isinstance(tool, FunctionTool):
        return {"type": "custom", "name": tool.name}  # It has no schema, so its calls pass untouched.
    return {
        "type": "function",
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.params_json_schema,
    }


def _as_advertised(tool: Any, function: Json) -> Any:
    if isinstance(tool, FunctionTool) and (tool.name, tool.params_json_schema) != (
        function["name"],
        function["parameters"],
    ):
        return replace(tool, name=function["name"], params_json_schema=function["parameters"])
    return tool


def _handoff(handoff: Any) -> Json:
    described = {"name": handoff.tool_name, "description": handoff.tool_description}
    # Handing over changes nothing that the user would have to approve.
    return described | {"parameters": handoff.input_json_schema, "annotations": {"readOnlyHint": True}}
