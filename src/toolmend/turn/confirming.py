"""Calls that wait for the user: the question, and the reply that a yes releases."""

from msgspec import structs

from toolmend.core.approval import Claim, Owner, Standing
from toolmend.core.call import Call, SentCall, Verdict
from toolmend.core.values import text_of
from toolmend.turn.digits import shown_exactly
from toolmend.turn.records import Block, Outcome, TurnSteps
from toolmend.turn.rounds import Round
from toolmend.turn.setting import Setting
from toolmend.wire.codec import decode_exactly, encode
from toolmend.wire.reply import Sort
from toolmend.wording.approvals import for_user


def ask(setting: Setting, last: Round) -> TurnSteps[Outcome]:
    toolset, owner = setting.mender.toolset, Owner(setting.caller.principal, setting.anchor)
    calls = [call for call in last.calls if call.tool]
    # What the provider put beside each call, such as a signature, goes out with it after the yes.
    parts = [part for part in last.released().parts if part.sort is Sort.CALL]
    listed = [part for part, call in zip(parts, last.calls, strict=True) if call.tool]
    carry = encode([part.raw for part in listed]).decode()
    spelled = () if setting.owns_loop else list(map(_with_digits, calls, (part.call for part in listed)))
    approval = yield Block(
        lambda: setting.store.approvals.ask(calls, toolset, owner, setting.language, last.send.model, carry, spelled)
    )
    if approval is None:
        return Outcome(last.asking(for_user(Standing.UNAVAILABLE, setting.language)), claim=Claim(Standing.UNAVAILABLE))
    return Outcome(last.asking(approval.question), question=approval.question, approval=approval)


def _with_digits(call: Call, released: SentCall) -> Call:
    return structs.replace(call, arguments=shown_exactly(call.arguments, text_of(released.arguments)))


def answer(
    setting: Setting, approval_id: str, approved: bool, anchor: str, shown: str | None = None
) -> TurnSteps[Outcome | None]:
    """None if the conversation goes on to the model.

    If the user typed the answer, `shown` is the question. It is empty if it is known to have gone out unchanged.
    """
    wire, caller, toolset = setting.wire, setting.caller, setting.mender.toolset.whole
    owner = Owner(caller.principal, caller.conversation or anchor)
    if not approved:
        yield Block(lambda: setting.store.approvals.withdraw(approval_id, owner))
        return None
    claim: Claim = yield Block(
        lambda: setting.store.approvals.claim(approval_id, toolset, owner, shown or None, not setting.owns_loop)
    )
    if claim.standing is Standing.REFUSED and shown is not None:
        return None  # The question was not ours: a model can imitate one.
    approval, created = claim.approval, int(caller.now.instant.timestamp()) if caller.now else 0
    carried = (decode_exactly(approval.carry) if approval else None) or ()
    reply = wire.invented(setting.body, setting.model, f"{approval_id} {claim.standing} {created}", created, carried)
    if approval is None:
        told = wire.rewritten(reply, for_user(claim.standing, setting.language), ())
        return Outcome(told, claim=claim, model=setting.model)
    # Only the carried calls have every digit. A driver that owns the loop runs the held ones.
    sources = reply.message.calls if carried and not setting.owns_loop else approval.calls
    placed = [
        (at if carried else None, SentCall(held.id, setting.shown_name(held.name), sources[at].arguments))
        for at, held in enumerate(approval.calls)
    ]
    calls = [
        Call(one.id, one.name, one.arguments, Verdict.RUN, toolset.by_name[one.name].tool) for one in approval.calls
    ]
    return Outcome(wire.rewritten(reply, "", placed), tuple(calls), None, approval, claim, model=setting.model)
