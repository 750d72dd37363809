"""Calls that cannot be held against a schema. None counts as checked, and none gets past a rule."""

from toolmend.checks.base import PendingCall
from toolmend.checks.custom import custom_checks
from toolmend.core.call import Call, Proposal, SentCall, Verdict
from toolmend.core.finding import Finding, Kind
from toolmend.core.values import ABSENT
from toolmend.review.verdict import Ruling, held_back
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen

_CUT = Finding("call_cut", Kind.FAULT)
_UNCHECKED = Finding("unchecked", Kind.FAULT)


def unnamed_call(sent: SentCall, proposal: Proposal, seen: Seen) -> Call:
    """One whose name is that of no tool."""
    faults = [one for one in proposal.findings if one.kind is Kind.FAULT]
    if not proposal.name:
        # A call that broke off before its name has no wrong name to hear about.
        faults = faults[1:] or faults
    arguments = None if proposal.arguments is ABSENT else proposal.arguments
    return held_back(
        Call(sent.id, proposal.name, arguments, Verdict.RETRY, None, proposal.index), faults, seen.language
    )


def unlisted_call(sent: SentCall, proposal: Proposal, seen: Seen, is_cut: bool) -> Call:
    """One to a tool that the model has, but that the request does not show."""
    call = Call(sent.id, sent.name, sent.arguments, Verdict.RUN, None, proposal.index, observed=(_UNCHECKED,))
    return held_back(call, [_CUT], seen.language) if is_cut else call


def schemaless_call(sent: SentCall, proposal: Proposal, offer: Offer, seen: Seen, is_cut: bool) -> Call:
    """Its arguments may be free text, so nothing is read into them."""
    call = Call(sent.id, offer.name, None, Verdict.RUN, offer.tool, proposal.index)
    if proposal.index is None or sent.name not in (offer.name, offer.legal_name):
        guess = Finding("name_guess", Kind.FAULT, before=proposal.name, after=offer.legal_name)
        return held_back(call, [guess], seen.language, proposal.name)
    is_free_text = offer.tool.parameters is None or proposal.findings or proposal.arguments is ABSENT
    arguments = sent.arguments if is_free_text else proposal.arguments
    ruling = Ruling(offer, seen, arguments)
    if is_cut:
        ruling.file(_CUT)
    elif offer.policy.rules or offer.policy.context:
        ruling.file(_UNCHECKED)
    elif not offer.is_output:
        ruling.observed.append(_UNCHECKED)
        pending = PendingCall(offer, proposal.arguments if type(proposal.arguments) is dict else {"input": arguments})
        for check in custom_checks(seen.policy):
            for finding in check.run(pending, seen) or ():
                ruling.file(finding)
    call = Call(sent.id, offer.name, arguments, Verdict.RUN, offer.tool, proposal.index)
    return ruling.call(call, offer.legal_name)
