"""Pydantic AI: a model around any other."""

import copy
from collections.abc import AsyncGenerator, Iterator, Mapping
from contextlib import aclosing, asynccontextmanager
from typing import Any

from pydantic_ai import RunContext, messages as pai
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings
from pydantic_ai.toolsets.function import FunctionToolsetTool

from toolmend.core.conversation import Conversation, Message
from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Policy
from toolmend.fronts import private
from toolmend.fronts.frameworks.guard import Guard
from toolmend.fronts.frameworks.pydantic_ai.request import AgentRequest, is_json, setting
from toolmend.fronts.frameworks.pydantic_ai.stream import MendedStream
from toolmend.wording.approvals import response_in

_ON_OFFICIAL_CLIENTS = {"OpenAIChatModel", "OpenAIResponsesModel", "AnthropicModel", "GoogleModel"}


def wrapped(model: Any, policy: Policy | None, given: Mapping[str, Any]) -> Model:
    if not isinstance(model, Model):
        raise DefinitionError(f"wrap takes an agent's Model, not {type(model).__name__}")
    if isinstance(model, FallbackModel):
        raise DefinitionError("wrap each of a FallbackModel's models, so that a correction goes to the one that erred")
    private.require(StreamedResponse, *private.PYDANTIC_AI_STREAM_HOOKS)
    plain, guard = (model.wrapped, model.guard) if isinstance(model, MendingWrapperModel) else (model, Guard())
    return MendingWrapperModel(plain, guard.updated(policy, given))


class MendingWrapperModel(WrapperModel):
    def __init__(self, wrapped: Model, guard: Guard) -> None:
        super().__init__(wrapped)
        self.guard = guard

    async def request(
        self,
        messages: list[pai.ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> pai.ModelResponse:
        guard = self._guard_for(model_request_parameters)
        if direct := _on_wrapped_client(self.wrapped, guard, model_settings):
            response = await direct.request(messages, model_settings, model_request_parameters)
        else:
            request = AgentRequest(self.wrapped, guard, messages, model_settings, model_request_parameters)
            await request.driver.settled(request.ask, request.consult)
            response = request.response()
        _require_audience(response, model_request_parameters)
        return response

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[pai.ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        guard = self._guard_for(model_request_parameters)
        if direct := _on_wrapped_client(self.wrapped, guard, model_settings):
            async with direct.request_stream(messages, model_settings, model_request_parameters, run_context) as stream:
                yield stream
        else:
            request = AgentRequest(self.wrapped, guard, messages, model_settings, model_request_parameters)
            async with aclosing(MendedStream(request, run_context)) as own:
                yield (stream := await own.begun())
        _require_audience(stream.get(), model_request_parameters)

    def _guard_for(self, parameters: ModelRequestParameters) -> Guard:
        return self.guard.sparing([tool.name for tool in parameters.output_tools]).declaring(_functions())


def _functions() -> Iterator[tuple[str, Any]]:
    """Those of the agent that is running, under the names that its toolsets give them."""
    context = private.PYDANTIC_AI_RUN_CONTEXT.imported()()
    manager = context and context.tool_manager
    for name, tool in (manager.tools or {}).items() if manager else ():
        while hasattr(tool, "source_tool"):
            tool = tool.source_tool
        if isinstance(tool, FunctionToolsetTool):
            yield name, getattr(getattr(tool.call_func, "__self__", None), "function", tool.call_func)
        elif processor := getattr(tool.toolset, "processors", {}).get(name):
            yield name, private.PYDANTIC_AI_OUTPUT_FUNCTION.of(processor)


def _on_wrapped_client(model: Any, guard: Guard, settings: ModelSettings | None) -> Model | None:
    """For each request anew, because a provider replaces its connections between runs."""
    is_known = not _ON_OFFICIAL_CLIENTS.isdisjoint(kind.__name__ for kind in type(model).__mro__)
    if not is_known or setting(model, settings, "openai_transport") == "websocket":
        return None
    direct, client = copy.copy(model), guard.client(model.client)
    provider = copy.copy(private.PYDANTIC_AI_PROVIDER.of(model))
    private.PYDANTIC_AI_PROVIDER.put(direct, provider)
    private.PYDANTIC_AI_CLIENT.put(provider, client)
    return direct if client and direct.client is client else None


def _require_audience(response: pai.ModelResponse, parameters: ModelRequestParameters) -> None:
    """An agent that takes no text would answer a confirmation itself, by asking the model for its output again."""
    if parameters.allow_text_output and not is_json(parameters):
        return
    if response_in(Conversation([Message("assistant", response.text or ""), Message("user", opaque=True)])):
        raise DefinitionError("a call needs the user's approval, but the agent's output_type has no str to ask with")
