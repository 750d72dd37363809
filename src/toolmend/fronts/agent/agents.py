"""`Agent` and `AsyncAgent`. They differ only in the driver that they hand the loop to."""

import secrets
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, Self, Unpack

from toolmend.core.approval import Approval, Owner
from toolmend.core.errors import DefinitionError, InputError
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts.agent.clients import Api, client_of
from toolmend.fronts.agent.conversation import SavedConversation
from toolmend.fronts.agent.drivers import finish, finish_async
from toolmend.fronts.agent.effects import RunSteps
from toolmend.fronts.agent.functions import invoke
from toolmend.fronts.agent.records import Invocation, Options, RunOptions, RunResult
from toolmend.fronts.agent.run import Run
from toolmend.fronts.agent.streams import AsyncRunStream, RunStream
from toolmend.fronts.agent.tools import AgentTools, FunctionMender
from toolmend.fronts.agent.turns import Setup
from toolmend.repair.names import Resolver
from toolmend.store import Store

_MOST_TOOLSETS = 64


class _AgentBase:
    _is_async = False

    def __init__(
        self,
        client: Any,
        *,
        model: str,
        tools: Any = (),
        policy: Policy | None = None,
        api: Api = "chat",
        resolver: Resolver | None = None,
        **options: Unpack[RunOptions],
    ) -> None:
        """
        Args:
            client: An official OpenAI, Azure OpenAI, Anthropic or google-genai client.
            tools: Functions and `Plugin`s. Calls to a definition with no function are handed back.
            api: Which of its APIs an OpenAI client uses.
            resolver: Tried first on each name that is not advertised.
            options: Defaults for every request.
        """
        self._client = client_of(client, api, prefer_async=self._is_async)
        if self._client.is_async is not self._is_async:
            raise DefinitionError(f"{type(self).__name__} cannot use {type(client).__name__}: one is asynchronous")
        if not isinstance(model, str):
            raise DefinitionError(f"model takes the name of a model, not {type(model).__name__}")
        self._model, self._options = model, Options().updated(options)
        mender = FunctionMender(tools, policy, naming=self._options.naming, resolver=resolver)
        self._policy, self._store = mender.policy, Store(mender.policy)
        self._tools_for = lru_cache(_MOST_TOOLSETS)(partial(AgentTools, mender, self._client.wire))
        self._usual = self._set_up(self._options)

    def _setup(self, given: RunOptions) -> Setup:
        return self._set_up(self._options.updated(given)) if given else self._usual

    def _set_up(self, options: Options) -> Setup:
        tools = self._tools_for(options.naming, None if options.only is None else tuple(options.only), options.strict)
        return Setup.of(self._client, self._model, tools, self._store, options)

    def _saved(self, conversation: str, principal: str | None) -> SavedConversation:
        if not (isinstance(conversation, str) and conversation):
            raise InputError("a conversation is named by text that is not empty")
        options = self._options if principal is None else self._options.updated({"principal": principal})
        return SavedConversation(self._store, Owner(options.principal, conversation), self._client.wire, self._policy)

    def _load(self, conversation: str, principal: str | None) -> RunSteps[SavedConversation]:
        saved = self._saved(conversation, principal)
        yield from saved.load()
        return saved

    def _message(
        self, message: str | Json, conversation: str | None, given: RunOptions, stream: bool = False
    ) -> RunSteps[RunResult]:
        setup = self._setup(given)
        name = secrets.token_hex(16) if conversation is None else conversation
        saved = yield from self._load(name, given.get("principal"))
        return (yield from Run(setup, saved, stream).message(message))

    def _resume(
        self, conversation: str, given: RunOptions, way: Callable[..., Any], *values: Any
    ) -> RunSteps[RunResult]:
        saved = yield from self._load(conversation, given.get("principal"))
        result: RunResult = yield from way(Run(self._setup(saved.waiting.options | given), saved, False), *values)
        return result

    def _invoke(self, call: Invocation) -> RunSteps[Invocation]:
        if not isinstance(call, Invocation):
            raise InputError(f"invoke takes one of a result's pending calls, not {type(call).__name__}")
        ended: dict[int, Invocation] = {}
        yield from invoke({0: call}, ended.__setitem__)
        return ended[0]

    def _history(self, conversation: str, principal: str | None) -> RunSteps[list[Json]]:
        return (yield from self._load(conversation, principal)).whole

    def _awaiting(self, conversation: str, principal: str | None) -> RunSteps[Approval | None]:
        return (yield from (yield from self._load(conversation, principal)).awaited())


class Agent(_AgentBase):
    """Runs a model's tool calls until it answers or the user has to. Threads can share one."""

    def __new__(cls, client: Any = None, **arguments: Any) -> Self:
        """Given an asynchronous client, `Agent(...)` is an `AsyncAgent`."""
        if cls is Agent and client_of(client, "chat", prefer_async=False).is_async:
            return AsyncAgent(client, **arguments)  # type: ignore[return-value]
        return super().__new__(cls)

    def run(self, message: str | Json, *, conversation: str | None = None, **options: Unpack[RunOptions]) -> RunResult:
        """Answer a user's message. With no `conversation`, it starts a new one."""
        return finish(self._message(message, conversation, options))

    def stream(
        self, message: str | Json, *, conversation: str | None = None, **options: Unpack[RunOptions]
    ) -> RunStream:
        """As `run`, giving the text as it is written."""
        return RunStream(self._message(message, conversation, options, stream=True))

    def approve(self, approval_id: str, *, conversation: str, **options: Unpack[RunOptions]) -> RunResult:
        """Say yes in the user's place, and go on."""
        return finish(self._resume(conversation, options, Run.answer, approval_id, True))

    def deny(self, approval_id: str, *, conversation: str, **options: Unpack[RunOptions]) -> RunResult:
        return finish(self._resume(conversation, options, Run.answer, approval_id, False))

    def invoke(self, call: Invocation) -> Invocation:
        """Run one pending call. It comes back with its `value` or its `error`."""
        return finish(self._invoke(call))

    def submit(self, results: Sequence[Any], *, conversation: str, **options: Unpack[RunOptions]) -> RunResult:
        """Go on with a result for each pending call, in order: a value, an exception, or what `invoke` returned."""
        return finish(self._resume(conversation, options, Run.results, results))

    def awaiting(self, conversation: str, *, principal: str | None = None) -> Approval | None:
        """The confirmation that the conversation is waiting on."""
        return finish(self._awaiting(conversation, principal))

    def history(self, conversation: str, *, principal: str | None = None) -> list[Json]:
        """The messages so far, in the provider's form."""
        return finish(self._history(conversation, principal))

    def forget(self, conversation: str, *, principal: str | None = None) -> None:
        finish(self._saved(conversation, principal).forget())


class AsyncAgent(_AgentBase):
    """`Agent` for asyncio. Plain functions run in threads, off the event loop."""

    _is_async = True

    async def run(
        self, message: str | Json, *, conversation: str | None = None, **options: Unpack[RunOptions]
    ) -> RunResult:
        return await finish_async(self._message(message, conversation, options))

    def stream(
        self, message: str | Json, *, conversation: str | None = None, **options: Unpack[RunOptions]
    ) -> AsyncRunStream:
        return AsyncRunStream(self._message(message, conversation, options, stream=True))

    async def approve(self, approval_id: str, *, conversation: str, **options: Unpack[RunOptions]) -> RunResult:
        return await finish_async(self._resume(conversation, options, Run.answer, approval_id, True))

    async def deny(self, approval_id: str, *, conversation: str, **options: Unpack[RunOptions]) -> RunResult:
        return await finish_async(self._resume(conversation, options, Run.answer, approval_id, False))

    async def invoke(self, call: Invocation) -> Invocation:
        return await finish_async(self._invoke(call))

    async def submit(self, results: Sequence[Any], *, conversation: str, **options: Unpack[RunOptions]) -> RunResult:
        return await finish_async(self._resume(conversation, options, Run.results, results))

    async def awaiting(self, conversation: str, *, principal: str | None = None) -> Approval | None:
        return await finish_async(self._awaiting(conversation, principal))

    async def history(self, conversation: str, *, principal: str | None = None) -> list[Json]:
        return await finish_async(self._history(conversation, principal))

    async def forget(self, conversation: str, *, principal: str | None = None) -> None:
        await finish_async(self._saved(conversation, principal).forget())
