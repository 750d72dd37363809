"""A round's calls, from their release to their results in the conversation.

The conversation is saved before and after calls that can change something. So a run that fails having changed
nothing leaves no trace, and a crash leaves calls without results, which the model is told are unknown.
For approved calls the claim takes the place of the first save.
"""

import hashlib
import secrets
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec import structs

from toolmend.core.approval import Approval
from toolmend.core.call import Call
from toolmend.core.errors import InputError
from toolmend.core.policy import Effect
from toolmend.core.values import Json
from toolmend.fronts.agent.conversation import SavedConversation, Waiting
from toolmend.fronts.agent.effects import RunSteps
from toolmend.fronts.agent.functions import invoke, takes_key
from toolmend.fronts.agent.records import Invocation, Options
from toolmend.fronts.agent.results import result_text
from toolmend.fronts.agent.tools import AgentTools
from toolmend.schema.toolset import Toolset
from toolmend.store import ConversationConflict
from toolmend.store.digest import digest
from toolmend.wire import Result
from toolmend.wording.history import NO_RESULT

_AT_ONCE = 32


class CallRunner:
    def __init__(self, saved: SavedConversation, tools: AgentTools, options: Options) -> None:
        self._saved, self._toolset, self._only, self._options = saved, tools.mender.toolset, tools.only, options
        self._nonce = secrets.token_hex(16)
        self._repeats: Counter[str] = Counter()
        self._overdue: set[str] = set()
        """Writes that timed out, and that nothing would keep from taking effect twice."""
        self.ended: list[Invocation] = []
        self.pending: tuple[Invocation, ...] = ()
        self.is_unsure = False
        """Whether an approved call timed out."""

    def waiting(self, approval: str, calls: Sequence[Invocation] = ()) -> Waiting:
        options, ids = self._options, [(call.id, self._wire_name(call)) for call in calls]
        return Waiting(ids, approval, options.invoke, self._only, options.naming)

    def act(self, calls: Sequence[Call], approval: Approval | None) -> RunSteps[None]:
        """Calls that the application is to run are left `pending`."""
        saved, before = self._saved, len(self.ended)
        ours: list[Invocation] = []
        theirs: list[Invocation] = []
        for at, call in enumerate(calls):
            key = approval.idempotency_key(at) if approval else self._key(call)
            made = _invocation(call, key, self._toolset.whole if approval else self._toolset)
            is_theirs = made.tool and not (self._options.invoke and made.tool.function)
            (theirs if is_theirs else ours).append(made)
        acts = bool(approval) or any(call.policy.effect is not Effect.READ for call in ours)
        if acts and not approval:
            yield from saved.save()
        results = yield from self._run(ours, acts, is_approved=bool(approval))
        finished = approval.id if approval else ""
        if approval and any(isinstance(call.error, TimeoutError) for call in self.ended[before:]):
            self.is_unsure, finished = True, ""
        if theirs:
            self.pending, saved.waiting, finished = tuple(theirs), self.waiting(finished, theirs), ""
        if acts or theirs:
            yield from saved.save(results if acts else (), finished)

    def receive(self, values: Sequence[Any]) -> RunSteps[None]:
        """The application's results for the calls that it was handed."""
        saved, waiting = self._saved, self._saved.waiting
        if not waiting.calls or not isinstance(values, (list, tuple)) or len(values) != len(waiting.calls):
            raise InputError(
                f"submit takes a list with one result for each pending call; there are {len(waiting.calls)}"
            )
        results = []
        for (call_id, name), value in zip(waiting.calls, values, strict=True):
            call = value if isinstance(value, Invocation) else self._ended(call_id, name, value)
            if (call.id, self._wire_name(call)) != (call_id, name):
                raise InputError("submit takes the results in the order of the pending calls")
            results.append(self._result(call))
        saved.add(items := saved.wire.results(results))
        saved.waiting = Waiting()
        yield from saved.save(items, waiting.approval)

    def _run(self, calls: list[Invocation], acts: bool, is_approved: bool) -> RunSteps[list[Json]]:
        """At every moment `results` has what is true of each call, so that an interruption loses nothing."""
        saved, language = self._saved, self._saved.language
        results = [self._result(call, language.wording.turn.SET_ASIDE) for call in calls]
        ended: dict[int, Invocation] = {}

        def end(at: int, call: Invocation) -> None:
            # Written down now, since the next call may change the object that this one returned.
            ended[at], results[at] = call, self._result(call)
            if call.error is not None:
                self._failed(call)

        def record() -> list[Json]:
            self.ended += (ended[at] for at in sorted(ended))
            saved.add(items := saved.wire.results(results))
            return items

        size = _AT_ONCE if self._options.concurrent and self._options.parallel is not False else 1
        try:
            for first in range(0, len(calls), size):
                self._options.check_cancel()
                batch = {}
                for at, call in enumerate(calls[first : first + size], first):
                    if self._overdue and not is_approved and _identity(call) in self._overdue:
                        results[at] = self._result(call, language.wording.agent.NOT_REPEATED)
                    else:
                        batch[at], results[at] = call, self._result(call, NO_RESULT)
                yield from invoke(batch, end)
        except BaseException:
            # Not as an effect: a task that is being cancelled may get no other chance.
            with suppress(ConversationConflict):
                if acts:
                    saved.save_now(record())
            raise
        return record()

    def _failed(self, call: Invocation) -> None:
        """The model's next attempt gets the same key."""
        self._repeats[identity := _identity(call)] -= 1
        if isinstance(call.error, TimeoutError) and call.policy.effect is not Effect.READ and not takes_key(call):
            self._overdue.add(identity)

    def _key(self, call: Call) -> str:
        """A call that is meant twice gets two keys."""
        self._repeats[identity := _identity(call)] += 1
        return hashlib.sha256(f"{self._nonce} {identity} {self._repeats[identity]}".encode()).hexdigest()[:32]

    def _ended(self, call_id: str, name: str, value: Any) -> Invocation:
        call = _invocation(Invocation(call_id, name, None, ""), "", self._toolset.whole)
        return structs.replace(call, **{"error" if isinstance(value, BaseException) else "value": value})

    def _result(self, call: Invocation, instead: str = "") -> Result:
        text = instead or result_text(call, self._saved.language, self._options.max_result)
        return Result(call.id, self._wire_name(call), text, bool(instead) or call.error is not None)

    def _wire_name(self, call: Invocation) -> str:
        return offer.legal_name if (offer := self._toolset.whole.by_name.get(call.name)) else call.name


def _invocation(call: Call | Invocation, key: str, toolset: Toolset) -> Invocation:
    if (offer := toolset.by_name.get(call.name)) is None:  # Only in shadow mode.
        return Invocation(call.id, call.name, call.arguments, key)
    return Invocation(call.id, offer.name, call.arguments, key, tool=offer.tool, policy=offer.policy)


def _identity(call: Call | Invocation) -> str:
    return digest([call.name, call.arguments])
