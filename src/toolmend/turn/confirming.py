"""Calls that wait for the user: the question, and the reply that a yes releases."""

from functools import partial

from msgspec import structs

from toolmend.core.approval import Approval, Claim, Owner, Standing
from toolmend.core.call import Call, SentCall, Verdict
from toolmend.core.conversation import Conversation
from toolmend.core.values import text_of
from toolmend.turn.digits import shown_exactly
from toolmend.turn.effects import Block, TurnSteps
from toolmend.turn.inputs import TurnInputs
from toolmend.turn.outcome import Outcome
from toolmend.turn.rounds import Round
from toolmend.wire.codec import decode_exactly, encode
from toolmend.wire.reply import Sort
from toolmend.wording.answers import all_do
from toolmend.wording.approvals import anchor_of_question, for_user, response_in


def ask(inputs: TurnInputs, last: Round) -> TurnSteps[Outcome]:
    toolset, owner = inputs.mender.toolset, Owner(inputs.caller.principal, inputs.anchor)
    calls = [call for call in last.calls if call.tool]
    # What the provider put beside each call, such as a signature, goes out with it after the yes.
    parts = [part for part in last.released().parts if part.sort is Sort.CALL]
    listed = [part for part, call in zip(parts, last.calls, strict=True) if call.tool]
    carry = encode([part.raw for part in listed]).decode()
    spelled = () if inputs.owns_loop else list(map(_with_digits, calls, (part.call for part in listed)))
    approval = yield Block(
        lambda: inputs.approvals.ask(calls, toolset, owner, inputs.language, last.send.model, carry, spelled)
    )
    if approval is None:
        return Outcome(last.asking(for_user(Standing.UNAVAILABLE, inputs.language)), claim=Claim(Standing.UNAVAILABLE))
    return Outcome(last.asking(approval.question), question=approval.question, approval=approval)


def take_answer(inputs: TurnInputs, asked: str) -> TurnSteps[Outcome | None]:
    """Take the user's message as the answer to the question before it. None if the conversation goes to the model.

    Calls may have followed it, as when a triage agent hands over. It then counts only while the approval is open.
    """
    conversation, is_late = inputs.conversation, inputs.last_role == "tool"
    said = Conversation(conversation.messages[: conversation.turn_start + 1]) if is_late else conversation
    if not (asked or inputs.mender.toolset.whole.offers) or not (response := response_in(said)):
        return None
    if sum(response.approval in one.text for one in inputs.conversation.messages if one.role == "assistant") > 1:
        return None  # The model has copied an earlier question, and may mean another action by it.
    approvals = inputs.approvals
    owner = Owner(inputs.caller.principal, inputs.caller.conversation or response.anchor)
    pending: Approval | None = yield Block(lambda: approvals.pending(response.approval, owner))
    is_usable = _is_usable(pending, inputs)
    if response.answer == "yes" and (not pending or all_do([call.name for call in pending.calls], response.verbs)):
        if not is_usable:
            return None
        shown = None if response.approval == asked else response.shown
        claim = yield Block(partial(_claim, inputs, response.approval, owner, shown))
        # A question that is refused was not ours: a model can imitate one.
        return None if claim.standing is Standing.REFUSED else _outcome(inputs, response.approval, claim)
    if is_usable or (response.answer == "no" and not is_late):
        yield Block(lambda: approvals.withdraw(response.approval, owner))
    return None


def decide(inputs: TurnInputs, approval_id: str, approved: bool) -> TurnSteps[Outcome | None]:
    """The application answers in the user's place. None if the conversation goes to the model."""
    approvals, caller = inputs.approvals, inputs.caller
    owner = Owner(caller.principal, caller.conversation or anchor_of_question(inputs.conversation, approval_id))
    if not approved:
        standing = yield Block(lambda: approvals.withdraw(approval_id, owner))
        # With no message after the question, the model would have nothing to answer.
        return _outcome(inputs, approval_id, Claim(standing)) if inputs.last_role == "assistant" else None
    pending: Approval | None = yield Block(lambda: approvals.pending(approval_id, owner))
    if not _is_usable(pending, inputs):
        return None
    return _outcome(inputs, approval_id, (yield Block(partial(_claim, inputs, approval_id, owner, None))))


def _is_usable(pending: Approval | None, inputs: TurnInputs) -> bool:
    """Whether this request may make the calls. One for a title, or by another agent, leaves the approval open."""
    allowed = inputs.mender.toolset.by_name
    if pending:
        return all(call.name in allowed for call in pending.calls)
    # In the tool loop that follows an answer, there is no need to say what became of it.
    return bool(allowed) and inputs.last_role != "tool"


def _claim(inputs: TurnInputs, approval_id: str, owner: Owner, shown: str | None) -> Claim:
    approvals, mender, caller = inputs.approvals, inputs.mender, inputs.caller

    def is_allowed(approval: Approval) -> bool:
        return mender.still_allows(approval.calls, inputs.conversation, caller.now, caller.context)

    return approvals.claim(approval_id, mender.toolset, owner, shown, not inputs.owns_loop, caller.has_left, is_allowed)


def _outcome(inputs: TurnInputs, approval_id: str, claim: Claim) -> Outcome:
    wire, now, offers = inputs.wire, inputs.caller.now, inputs.mender.toolset.by_name
    approval, created = claim.approval, int(now.instant.timestamp()) if now else 0
    carried = (decode_exactly(approval.carry) if approval else None) or ()
    reply = wire.invented(inputs.body, inputs.model, f"{approval_id} {claim.standing} {created}", created, carried)
    if approval is None:
        told = wire.rewritten(reply, for_user(claim.standing, inputs.language), ())
        return Outcome(told, claim=claim, model=inputs.model)
    # The carried calls are as they would have gone out. A driver that owns the loop runs the held ones.
    shown = reply.message.calls if carried else approval.calls
    placed = [
        (at if carried else None, SentCall(held.id, inputs.shown_name(held.name), shown[at].arguments))
        for at, held in enumerate(approval.calls)
    ]
    calls = [Call(one.id, one.name, one.arguments, Verdict.RUN, offers[one.name].tool) for one in approval.calls]
    return Outcome(wire.rewritten(reply, "", placed), tuple(calls), None, approval, claim, model=inputs.model)


def _with_digits(call: Call, released: SentCall) -> Call:
    return structs.replace(call, arguments=shown_exactly(call.arguments, text_of(released.arguments)))
