"""Semantic Kernel: any chat completion service, mended between its loop and its connector."""

from collections.abc import AsyncGenerator, Callable, Iterator, Mapping
from contextlib import aclosing, contextmanager
from typing import Any

from semantic_kernel import contents as sk
from semantic_kernel.connectors.ai.chat_completion_client_base import ChatCompletionClientBase
from semantic_kernel.connectors.ai.function_choice_type import FunctionChoiceType
from semantic_kernel.exceptions import ServiceResponseException

from toolmend.core.errors import DefinitionError
from toolmend.core.policy import Policy
from toolmend.fronts import private
from toolmend.fronts.frameworks.guard import Guard
from toolmend.fronts.frameworks.semantic_kernel.history import KernelMessages
from toolmend.fronts.frameworks.semantic_kernel.request import FUNCTIONS, ServiceRequest
from toolmend.fronts.frameworks.subclassing import guard_of, guarded, unguarded
from toolmend.fronts.frameworks.transcript import CHAT
from toolmend.turn import CorrectionsExhausted, Send
from toolmend.wire.history import heal

_CLIENTS = {
    "OpenAIChatCompletionBase": "client",
    "AnthropicChatCompletion": "async_client",
    "GoogleAIChatCompletion": "client",
}


def wrapped(service: Any, policy: Policy | None, given: Mapping[str, Any]) -> Any:
    if not isinstance(service, ChatCompletionClientBase):
        raise DefinitionError(f"wrap takes a chat completion service, not {type(service).__name__}")
    private.require(ChatCompletionClientBase, *private.SEMANTIC_KERNEL_HOOKS)
    plain, guard = unguarded(service)
    return _mended(plain, guard.updated(policy, given))


def _mended(plain: Any, guard: Guard) -> Any:
    field = next(filter(None, (_CLIENTS.get(kind.__name__) for kind in type(plain).__mro__)), None)
    if field and (client := guard.client(getattr(plain, field) or _gemini_client(plain.service_settings))):
        return guarded(plain, guard, _ServiceOnWrappedClient, **{field: client})
    return guarded(plain, guard, _MendingService)


def _gemini_client(settings: Any) -> Any:
    """Without one, the connector makes a client for each request."""
    from google.genai import Client

    if settings.use_vertexai:
        return Client(vertexai=True, project=settings.cloud_project_id, location=settings.cloud_region)
    return Client(api_key=settings.api_key.get_secret_value())


class _Declaring:
    """Only the loop is given the kernel, whose functions may carry declarations."""

    def get_chat_message_contents(self, *args: Any, **options: Any) -> Any:
        return super(_Declaring, _declaring(self, options)).get_chat_message_contents(*args, **options)  # type: ignore[misc]

    def get_streaming_chat_message_contents(self, *args: Any, **options: Any) -> Any:
        return super(_Declaring, _declaring(self, options)).get_streaming_chat_message_contents(*args, **options)  # type: ignore[misc]


def _declaring(service: Any, options: Mapping[str, Any]) -> Any:
    plugins = kernel.plugins.values() if (kernel := options.get("kernel")) else ()
    functions = (function for plugin in plugins for function in plugin.functions.values())
    guard = guard_of(service).declaring((one.fully_qualified_name, getattr(one, "method", None)) for one in functions)
    return service if guard is guard_of(service) else _mended(unguarded(service)[0], guard)


class _ServiceOnWrappedClient(_Declaring):
    """What the client cannot do: some connectors refuse a broken history themselves, and all hide an error's type."""

    async def _inner_get_chat_message_contents(self, chat_history: sk.ChatHistory, settings: Any) -> Any:
        with _plain_failure():
            return await super()._inner_get_chat_message_contents(_healed(self, chat_history), settings)  # type: ignore[misc]

    async def _inner_get_streaming_chat_message_contents(
        self, chat_history: sk.ChatHistory, *args: Any, **options: Any
    ) -> AsyncGenerator[Any]:
        stream = super()._inner_get_streaming_chat_message_contents(_healed(self, chat_history), *args, **options)  # type: ignore[misc]
        with _plain_failure():
            async with aclosing(stream):
                async for chunks in stream:
                    yield chunks


def _healed(service: Any, own: sk.ChatHistory) -> sk.ChatHistory:
    if guard_of(service).gateway().policy.mode == "shadow":
        return own
    history = KernelMessages(own)
    body = history.body("", (), None, False)
    healed = heal(body, CHAT.form)
    # Gemini's connector would send a plugin's result under another name than its call, and with no id.
    is_gemini = any(kind.__name__ == "GoogleAIChatCompletion" for kind in type(service).__mro__)
    return own if healed is body and not is_gemini else history.sendable(Send(healed, ""))


@contextmanager
def _plain_failure() -> Iterator[None]:
    try:
        yield
    except ServiceResponseException as error:
        if isinstance(error.__cause__, CorrectionsExhausted):
            raise error.__cause__ from None
        raise


class _MendingService(_Declaring):
    def _update_function_choice_settings_callback(self) -> Callable[..., None]:
        update = unguarded(self)[0]._update_function_choice_settings_callback()

        def noting(configuration: Any, settings: Any, choice: FunctionChoiceType) -> None:
            # Each connector has a form of its own for tools, and even its own names.
            update(configuration, settings, choice)
            settings.extension_data[FUNCTIONS] = configuration.available_functions, choice

        return noting

    def _reset_function_choice_settings(self, settings: Any) -> None:
        settings.extension_data.pop(FUNCTIONS, None)
        unguarded(self)[0]._reset_function_choice_settings(settings)

    async def _inner_get_chat_message_contents(self, chat_history: sk.ChatHistory, settings: Any) -> Any:
        plain, guard = unguarded(self)
        if FUNCTIONS not in settings.extension_data:
            return await plain._inner_get_chat_message_contents(chat_history, settings)
        request = ServiceRequest(plain, guard, chat_history, settings)
        replies = []
        for _ in request.choices():
            await request.driver.settled(request.ask, request.consult)
            replies.append(request.reply())
        return replies

    async def _inner_get_streaming_chat_message_contents(
        self, chat_history: sk.ChatHistory, settings: Any, function_invoke_attempt: int = 0
    ) -> AsyncGenerator[Any]:
        (plain, guard), attempt = unguarded(self), function_invoke_attempt
        if FUNCTIONS not in settings.extension_data:
            async for chunks in plain._inner_get_streaming_chat_message_contents(chat_history, settings, attempt):
                yield chunks
            return
        request = ServiceRequest(plain, guard, chat_history, settings)
        for index in request.choices():
            async with aclosing(request.driver.apieces(request.ask_streamed, request.consult)) as pieces:
                async for piece in pieces:
                    yield [request.chunk(attempt, index, piece)]
            yield [request.chunk(attempt, index)]
