"""LangChain: any chat model. One that has a client which `wrap` knows is mended there, and any other at `_generate`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from langchain_core.exceptions import ModelError
from langchain_core.language_models import BaseChatModel
from langchain_core.runnables.configurable import RunnableConfigurableFields
from langchain_core.tools import BaseTool, StructuredTool
from langchain_core.utils.function_calling import convert_to_openai_tool

from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts import private
from toolmend.fronts.declared import declaration_of
from toolmend.fronts.frameworks.guard import Guard
from toolmend.fronts.frameworks.langchain.generating import generating
from toolmend.fronts.frameworks.langchain.request import bound_tools
from toolmend.fronts.frameworks.subclassing import guard_of, guarded, unguarded
from toolmend.fronts.frameworks.transcript import name_of
from toolmend.turn import CorrectionsExhausted


def wrapped(model: Any, policy: Policy | None, given: Mapping[str, Any]) -> Any:
    if not isinstance(model, BaseChatModel):
        raise DefinitionError(f"wrap takes a chat model before tools are bound to it, not {type(model).__name__}")
    private.require(BaseChatModel, *private.LANGCHAIN_HOOKS)
    plain, guard = unguarded(model)
    return _mended(plain, guard.updated(policy, given))


class _Exhausted(CorrectionsExhausted, ModelError):
    """LangChain's retries leave a `ModelError` alone unless it asks for them."""


class _Configurable(RunnableConfigurableFields):  # type: ignore[type-arg]
    """LangChain builds a new model from the fields for each configuration."""

    def _prepare(self, config: Any = None) -> Any:
        plain, guard = unguarded(self.default)
        model, config = RunnableConfigurableFields(default=plain, fields=self.fields)._prepare(config)
        return self.default if model is plain else _mended(model, guard), config  # type: ignore[arg-type]


class _Mending:
    def configurable_fields(self, **fields: Any) -> Any:
        private.require(RunnableConfigurableFields, private.LANGCHAIN_CONFIGURING)
        return _Configurable(default=self, fields=super().configurable_fields(**fields).fields)  # type: ignore[misc, arg-type]

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> Any:
        plain, guard = unguarded(self)
        # An agent binds its response format as a tool with nothing to run, and demands a call.
        idle = (tool.name for tool in tools if type(tool) is StructuredTool and not (tool.func or tool.coroutine))
        outputs = list(idle) if options.get("tool_choice") == "any" else []
        model = _mended(plain, guard.sparing(outputs).declaring(_functions(tools)), (tools, options))
        binding = type(plain).bind_tools(model, tools, **options)
        vars(model)["_toolmend_sent"] = getattr(binding, "kwargs", {}).get("tools")
        return binding

    def with_structured_output(self, schema: Any = None, **options: Any) -> Any:
        plain, guard = unguarded(self)
        with suppress(ValueError):  # JSON mode needs no schema, and no name for one.
            guard = guard.sparing([convert_to_openai_tool(schema)["function"]["name"]])
        return type(plain).with_structured_output(_mended(plain, guard), schema, **options)

    def generate(self, *args: Any, **options: Any) -> Any:
        with _not_retried():
            return super(_Mending, _uncached(self, options)).generate(*args, **options)  # type: ignore[misc]

    async def agenerate(self, *args: Any, **options: Any) -> Any:
        with _not_retried():
            return await super(_Mending, _uncached(self, options)).agenerate(*args, **options)  # type: ignore[misc]


def _functions(tools: Sequence[Any]) -> Iterator[tuple[str, Any]]:
    for tool in tools:
        if isinstance(tool, BaseTool):
            yield tool.name, tool
        elif declaration_of(tool):
            yield name_of(convert_to_openai_tool(tool)), tool


def _uncached(model: Any, options: Json) -> Any:
    """`model`, without its cache if the reply may be a call.

    LangChain's cache stands outside the review, and its key knows nothing of the policy, the user or the day. A hit
    would run an unchecked call, one with another user's context, or a confirmed one for a second time.
    """
    outputs = guard_of(model).outputs
    if bound := bound_tools(model, options):
        tools = bound[0]
        may_call = not (outputs and all(name_of(convert_to_openai_tool(tool)) in outputs for tool in tools))
    else:
        may_call = not {"tools", "functions"}.isdisjoint([*options, *(getattr(model, "model_kwargs", None) or ())])
    return model.model_copy(update={"cache": False}) if may_call else model


def _mended(plain: BaseChatModel, guard: Guard, bound: tuple[Sequence[Any], Any] | None = None) -> Any:
    """`bound` are the arguments of `bind_tools`."""
    clients = {name: guard.client(client) for name, client in _clients(plain).items()}
    if not (clients and all(clients.values())):
        return guarded(plain, guard, generating(type(plain), _Mending), _toolmend_tools=bound)
    for root, completions in (("root_client", "client"), ("root_async_client", "async_client")):
        if root in clients:
            clients[completions] = clients[root].chat.completions
    return guarded(plain, guard, _Mending, _toolmend_tools=bound, **clients)


def _clients(model: Any) -> dict[str, Any]:
    """The official clients through which all of the model's requests go, by the attributes that hold them."""
    classes = {kind.__name__ for kind in type(model).__mro__}
    if "BaseChatOpenAI" in classes:
        synchronous = {"root_client": model.root_client} if model.client else {}
        return {"root_async_client": model.root_async_client} | synchronous
    if "ChatAnthropic" in classes:
        return {place.name: place.of(model) for place in private.CHAT_ANTHROPIC_CLIENTS}
    if "ChatGoogleGenerativeAI" in classes and not private.CHAT_GEMINI_USES_INTERACTIONS.of(model)({}):
        return {"client": model.client}
    return {}


@contextmanager
def _not_retried() -> Iterator[None]:
    try:
        yield
    except CorrectionsExhausted as error:
        raise _Exhausted(str(error), error.calls, error.findings, error.usage, error.requests) from None
