"""A round's calls, from their release to their results in the conversation.

The conversation is saved before and after calls that can change something. So a run that fails having changed
nothing leaves no trace, and a crash leaves calls without results, which the model is told are unknown.
For approved calls the claim takes the place of the first save.
"""

import hashlib
import secrets
from collections import Counter
from collections.abc import Sequence
from typing import Any

from msgspec import structs

from toolmend.core.approval import Approval
from toolmend.core.call import Call
from toolmend.core.errors import InputError
from toolmend.core.policy import Effect
from toolmend.core.values import Json
from toolmend.fronts.agent.invoking import invoke, told
from toolmend.fronts.agent.memory import Memory, Waiting
from toolmend.fronts.agent.records import Invocation, Options, RunCancelled
from toolmend.schema.toolset import Toolset
from toolmend.store.digest import digest
from toolmend.turn.records import Steps
from toolmend.wire import Result
from toolmend.wording.history import NO_RESULT
from toolmend.wording.turn import SET_ASIDE


class Actor:
    def __init__(self, memory: Memory, toolset: Toolset, options: Options) -> None:
        self._memory, self._toolset, self._options = memory, toolset, options
        self._nonce = secrets.token_hex(16)
        self._repeats: Counter[str] = Counter()
        self.ended: list[Invocation] = []
        self.pending: tuple[Invocation, ...] = ()
        self.is_unsure = False
        """Whether an approved call timed out."""

    def check_cancel(self) -> None:
        if self._options.cancel and self._options.cancel.is_set():
            raise RunCancelled("the run was cancelled")

    def act(self, calls: Sequence[Call], approval: Approval | None) -> Steps[bool]:
        """Whether every call has its result. If not, the rest are `pending`."""
        memory = self._memory
        ours: list[Invocation] = []
        theirs: list[Invocation] = []
        for at, call in enumerate(calls):
            made = self._invocation(call, approval.idempotency_key(at) if approval else self._key(call))
            is_theirs = not self._options.invoke or (made.tool and not made.tool.function)
            (theirs if is_theirs else ours).append(made)
        acts = bool(approval) or any(call.policy.effect is not Effect.READ for call in ours)
        if acts and not approval:
            yield from memory.save()
        results = yield from self._run(ours, acts)
        if theirs:
            self.pending = tuple(theirs)
            memory.waiting = Waiting(
                [(call.id, self._wire_name(call)) for call in theirs], approval.id if approval else ""
            )
        elif approval:
            self.is_unsure = any(isinstance(call.error, TimeoutError) for call in self.ended[-len(ours) :])
            if not self.is_unsure:
                yield from memory.finish(approval.id)
        if acts or theirs:
            yield from memory.save(results if acts else ())
        return not theirs

    def receive(self, values: Sequence[Any]) -> Steps[None]:
        """The application's results for the calls that it was handed."""
        memory, waiting = self._memory, self._memory.waiting
        if not waiting.calls or not isinstance(values, (list, tuple)) or len(values) != len(waiting.calls):
            raise InputError(
                f"submit takes a list with one result for each pending call; there are {len(waiting.calls)}"
            )
        results = []
        for (call_id, name), value in zip(waiting.calls, values, strict=True):
            call = value if isinstance(value, Invocation) else self._ended(call_id, name, value)
            if call.id != call_id:
                raise InputError("submit takes the results in the order of the pending calls")
            results.append(Result(call_id, name, told(call, memory.language), call.error is not None))
        memory.add(items := memory.wire.results(results))
        memory.waiting = Waiting()
        if waiting.approval:
            yield from memory.finish(waiting.approval)
        yield from memory.save(items)

    def _run(self, calls: list[Invocation], acts: bool) -> Steps[list[Json]]:
        ended: dict[int, Invocation] = {}
        started: set[int] = set()

        def starting(places: range) -> None:
            self.check_cancel()
            started.update(places)

        try:
            yield from invoke(calls, ended, self._options.concurrent and self._options.parallel is not False, starting)
        except BaseException:
            if acts:
                # Not as an effect: a task that is being cancelled may get no other chance.
                self._memory.save_now(self._record(calls, ended, started))
            raise
        return self._record(calls, ended, started)

    def _record(self, calls: list[Invocation], ended: dict[int, Invocation], started: set[int]) -> list[Json]:
        memory, results = self._memory, []
        for at, call in enumerate(calls):
            if done := ended.get(at):
                text = told(done, memory.language)
                self.ended.append(done)
                # The model's next attempt at a call that failed gets the same key.
                if done.error is not None:
                    self._repeats[_identity(call)] -= 1
            else:
                text = NO_RESULT if at in started else SET_ASIDE.say(memory.language)
            results.append(Result(call.id, self._wire_name(call), text, done is None or done.error is not None))
        memory.add(items := memory.wire.results(results))
        return items

    def _key(self, call: Call) -> str:
        """A call that is meant twice gets two keys."""
        self._repeats[identity := _identity(call)] += 1
        return hashlib.sha256(f"{self._nonce} {identity} {self._repeats[identity]}".encode()).hexdigest()[:32]

    def _invocation(self, call: Call | Invocation, key: str) -> Invocation:
        if (offer := self._toolset.by_name.get(call.name)) is None:  # Only in shadow mode.
            return Invocation(call.id, call.name, call.arguments, key)
        return Invocation(call.id, offer.name, call.arguments, key, tool=offer.tool, policy=offer.policy)

    def _ended(self, call_id: str, name: str, value: Any) -> Invocation:
        call = self._invocation(Invocation(call_id, name, None, ""), "")
        return structs.replace(call, **{"error" if isinstance(value, BaseException) else "value": value})

    def _wire_name(self, call: Invocation) -> str:
        return offer.legal_name if (offer := self._toolset.by_name.get(call.name)) else call.name


def _identity(call: Call | Invocation) -> str:
    return digest([call.name, call.arguments])
