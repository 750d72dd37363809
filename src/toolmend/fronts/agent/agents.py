"""`Agent` and `AsyncAgent`. They differ only in the driver that they hand the loop to."""

import secrets
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any, Self, Unpack

from toolmend.core.approval import Approval, Owner
from toolmend.core.errors import DefinitionError, InputError
from toolmend.core.policy import Policy
from toolmend.core.values import Json
from toolmend.fronts.agent.clients import Api, client_of
from toolmend.fronts.agent.drivers import finish, finish_async
from toolmend.fronts.agent.invoking import invoke
from toolmend.fronts.agent.kit import FunctionMender, Kit
from toolmend.fronts.agent.memory import Memory
from toolmend.fronts.agent.records import Invocation, Options, RunOptions, RunResult
from toolmend.fronts.agent.run import Run, Setup
from toolmend.fronts.agent.streams import AsyncRunStream, RunStream
from toolmend.repair.names import Resolver
from toolmend.store import Store
from toolmend.turn import Block
from toolmend.turn.records import Steps

_KITS = 64


class _Base:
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
        self._model, self._options = model, Options().updated(options)
        mender = FunctionMender(tools, policy, naming=self._options.naming, resolver=resolver)
        self._policy, self._store = mender.policy, Store(mender.policy)
        self._kit = lru_cache(_KITS)(partial(Kit, mender, self._client.wire.form))
        self._setup({})  # So that a mistake in the defaults shows now.

    def _setup(self, given: RunOptions) -> Setup:
        options = self._options.updated(given)
        kit = self._kit(options.naming, None if options.only is None else tuple(options.only), options.strict)
        return Setup(self._client, self._model, kit, self._store, options)

    def _run(self, conversation: str | None, given: RunOptions, stream: bool = False) -> Run:
        if conversation is not None and not (isinstance(conversation, str) and conversation):
            raise InputError("a conversation is named by text that is not empty")
        return Run(self._setup(given), conversation or secrets.token_hex(16), stream)

    def _owner(self, conversation: str, principal: str | None) -> Owner:
        return Owner(self._options.principal if principal is None else principal, conversation)

    def _invoke(self, call: Invocation) -> Steps[Invocation]:
        ended: dict[int, Invocation] = {}
        yield from invoke([call], ended, concurrent=False)
        return ended[0]

    def _history(self, conversation: str, principal: str | None) -> Steps[list[Json]]:
        memory = Memory(self._store, self._owner(conversation, principal), self._client.wire, self._policy)
        yield from memory.load()
        return memory.history

    def _awaiting(self, conversation: str, principal: str | None) -> Steps[Approval | None]:
        found: Approval | None = yield Block(
            lambda: self._store.approvals.pending(self._owner(conversation, principal))
        )
        return found

    def _forget(self, conversation: str, principal: str | None) -> Steps[None]:
        owner = self._owner(conversation, principal)
        if approval := (yield from self._awaiting(conversation, principal)):
            yield Block(lambda: self._store.approvals.withdraw(approval.id, owner))
        yield Block(lambda: self._store.conversations.forget(owner))


class Agent(_Base):
    """Runs a model's tool calls until it answers or the user has to. Threads can share one."""

    def __new__(cls, client: Any = None, **arguments: Any) -> Self:
        """Given an asynchronous client, `Agent(...)` is an `AsyncAgent`."""
        if cls is Agent and client_of(client, "chat", prefer_async=False).is_async:
            return AsyncAgent(client, **arguments)  # type: ignore[return-value]
        return super().__new__(cls)

    def run(self, message: str | Json, *, conversation: str | None = None, **options: Unpack[RunOptions]) -> RunResult:
        """Answer a user's message. With no `conversation`, it starts a new one."""
        return finish(self._run(conversation, options).message(message))

    def stream(
        self, message: str | Json, *, conversation: str | None = None, **options: Unpack[RunOptions]
    ) -> RunStream:
        """As `run`, giving the text as it is written."""
        return RunStream(self._run(conversation, options, stream=True).message(message))

    def approve(self, approval_id: str, *, conversation: str, **options: Unpack[RunOptions]) -> RunResult:
        """Say yes in the user's place, and go on."""
        return finish(self._run(conversation, options).answer(approval_id, True))

    def deny(self, approval_id: str, *, conversation: str, **options: Unpack[RunOptions]) -> RunResult:
        return finish(self._run(conversation, options).answer(approval_id, False))

    def invoke(self, call: Invocation) -> Invocation:
        """Run one pending call. It comes back with its `value` or its `error`."""
        return finish(self._invoke(call))

    def submit(self, results: Sequence[Any], *, conversation: str, **options: Unpack[RunOptions]) -> RunResult:
        """Go on with a result for each pending call, in order: a value, an exception, or what `invoke` returned."""
        return finish(self._run(conversation, options).results(results))

    def awaiting(self, conversation: str, *, principal: str | None = None) -> Approval | None:
        """The confirmation that the conversation is waiting on."""
        return finish(self._awaiting(conversation, principal))

    def history(self, conversation: str, *, principal: str | None = None) -> list[Json]:
        """The messages so far, in the provider's form."""
        return finish(self._history(conversation, principal))

    def forget(self, conversation: str, *, principal: str | None = None) -> None:
        finish(self._forget(conversation, principal))


class AsyncAgent(_Base):
    """`Agent` for asyncio. Plain functions run in threads, off the event loop."""

    _is_async = True

    async def run(
        self, message: str | Json, *, conversation: str | None = None, **options: Unpack[RunOptions]
    ) -> RunResult:
        return await finish_async(self._run(conversation, options).message(message))

    def stream(
        self, message: str | Json, *, conversation: str | None = None, **options: Unpack[RunOptions]
    ) -> AsyncRunStream:
        return AsyncRunStream(self._run(conversation, options, stream=True).message(message))

    async def approve(self, approval_id: str, *, conversation: str, **options: Unpack[RunOptions]) -> RunResult:
        return await finish_async(self._run(conversation, options).answer(approval_id, True))

    async def deny(self, approval_id: str, *, conversation: str, **options: Unpack[RunOptions]) -> RunResult:
        return await finish_async(self._run(conversation, options).answer(approval_id, False))

    async def invoke(self, call: Invocation) -> Invocation:
        return await finish_async(self._invoke(call))

    async def submit(self, results: Sequence[Any], *, conversation: str, **options: Unpack[RunOptions]) -> RunResult:
        return await finish_async(self._run(conversation, options).results(results))

    async def awaiting(self, conversation: str, *, principal: str | None = None) -> Approval | None:
        return await finish_async(self._awaiting(conversation, principal))

    async def history(self, conversation: str, *, principal: str | None = None) -> list[Json]:
        return await finish_async(self._history(conversation, principal))

    async def forget(self, conversation: str, *, principal: str | None = None) -> None:
        await finish_async(self._forget(conversation, principal))
