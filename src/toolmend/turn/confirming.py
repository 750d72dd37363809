"""Calls that wait for the user: the question, and the reply that a yes releases."""

from functools import partial

from msgspec import structs

from toolmend.core.approval import Approval, Claim, Owner, Standing
from toolmend.core.call import Call, SentCall, Verdict
from toolmend.core.values import text_of
from toolmend.turn.digits import shown_exactly
from toolmend.turn.records import Block, Outcome, TurnSteps
from toolmend.turn.rounds import Round
from toolmend.turn.setting import Setting
from toolmend.wire.codec import decode_exactly, encode
from toolmend.wire.reply import Sort
from toolmend.wording.answers import does
from toolmend.wording.approvals import anchor_of_question, for_user, response_in


def ask(setting: Setting, last: Round) -> TurnSteps[Outcome]:
    toolset, owner = setting.mender.toolset, Owner(setting.caller.principal, setting.anchor)
    calls = [call for call in last.calls if call.tool]
    # What the provider put beside each call, such as a signature, goes out with it after the yes.
    parts = [part for part in last.released().parts if part.sort is Sort.CALL]
    listed = [part for part, call in zip(parts, last.calls, strict=True) if call.tool]
    carry = encode([part.raw for part in listed]).decode()
    spelled = () if setting.owns_loop else list(map(_with_digits, calls, (part.call for part in listed)))
    approval = yield Block(
        lambda: setting.approvals.ask(calls, toolset, owner, setting.language, last.send.model, carry, spelled)
    )
    if approval is None:
        return Outcome(last.asking(for_user(Standing.UNAVAILABLE, setting.language)), claim=Claim(Standing.UNAVAILABLE))
    return Outcome(last.asking(approval.question), question=approval.question, approval=approval)


def hear(setting: Setting, asked: str) -> TurnSteps[Outcome | None]:
    """Take the user's message as the answer to the question before it. None if the conversation goes to the model."""
    if not (asked or setting.mender.toolset.whole.offers) or not (response := response_in(setting.conversation)):
        return None
    if sum(response.approval in one.text for one in setting.conversation.messages if one.role == "assistant") > 1:
        return None  # The model has copied an earlier question, and may mean another action by it.
    approvals = setting.approvals
    owner = Owner(setting.caller.principal, setting.caller.conversation or response.anchor)
    pending: Approval | None = yield Block(lambda: approvals.pending(response.approval, owner))
    is_usable = _is_usable(pending, setting)
    if response.answer == "yes" and (not pending or does([call.name for call in pending.calls], response.verbs)):
        if not is_usable:
            return None
        shown = None if response.approval == asked else response.shown
        claim = yield Block(partial(_claim, setting, response.approval, owner, shown))
        # A question that is refused was not ours: a model can imitate one.
        return None if claim.standing is Standing.REFUSED else _outcome(setting, response.approval, claim)
    if is_usable or response.answer == "no":
        yield Block(lambda: approvals.withdraw(response.approval, owner))
    return None


def decide(setting: Setting, approval_id: str, approved: bool) -> TurnSteps[Outcome | None]:
    """The application answers in the user's place. None if the conversation goes to the model."""
    approvals, caller = setting.approvals, setting.caller
    owner = Owner(caller.principal, caller.conversation or anchor_of_question(setting.conversation, approval_id))
    if not approved:
        standing = yield Block(lambda: approvals.withdraw(approval_id, owner))
        # With no message after the question, the model would have nothing to answer.
        return _outcome(setting, approval_id, Claim(standing)) if setting.last_role == "assistant" else None
    pending: Approval | None = yield Block(lambda: approvals.pending(approval_id, owner))
    if not _is_usable(pending, setting):
        return None
    return _outcome(setting, approval_id, (yield Block(partial(_claim, setting, approval_id, owner, None))))


def _is_usable(pending: Approval | None, setting: Setting) -> bool:
    """Whether this request may make the calls. One for a title, or by another agent, leaves the approval open."""
    allowed = setting.mender.toolset.by_name
    return all(call.name in allowed for call in pending.calls) if pending else bool(allowed)


def _claim(setting: Setting, approval_id: str, owner: Owner, shown: str | None) -> Claim:
    approvals, mender, caller = setting.approvals, setting.mender, setting.caller

    def is_allowed(approval: Approval) -> bool:
        return mender.still_allows(approval.calls, setting.conversation, caller.now, caller.context)

    return approvals.claim(
        approval_id, mender.toolset, owner, shown, not setting.owns_loop, caller.has_left, is_allowed
    )


def _outcome(setting: Setting, approval_id: str, claim: Claim) -> Outcome:
    wire, now, offers = setting.wire, setting.caller.now, setting.mender.toolset.by_name
    approval, created = claim.approval, int(now.instant.timestamp()) if now else 0
    carried = (decode_exactly(approval.carry) if approval else None) or ()
    reply = wire.invented(setting.body, setting.model, f"{approval_id} {claim.standing} {created}", created, carried)
    if approval is None:
        told = wire.rewritten(reply, for_user(claim.standing, setting.language), ())
        return Outcome(told, claim=claim, model=setting.model)
    # The carried calls are as they would have gone out. A driver that owns the loop runs the held ones.
    shown = reply.message.calls if carried else approval.calls
    placed = [
        (at if carried else None, SentCall(held.id, setting.shown_name(held.name), shown[at].arguments))
        for at, held in enumerate(approval.calls)
    ]
    calls = [Call(one.id, one.name, one.arguments, Verdict.RUN, offers[one.name].tool) for one in approval.calls]
    return Outcome(wire.rewritten(reply, "", placed), tuple(calls), None, approval, claim, model=setting.model)


def _with_digits(call: Call, released: SentCall) -> Call:
    return structs.replace(call, arguments=shown_exactly(call.arguments, text_of(released.arguments)))
