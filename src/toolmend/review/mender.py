"""The pipeline for one reply: read its calls, name their tools, and judge each."""

import copy
import logging
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import Any, Self
from zoneinfo import ZoneInfo

from msgspec import structs

from toolmend.checks import built_in
from toolmend.checks.custom import custom_checks
from toolmend.core.approval import HeldCall
from toolmend.core.call import Call, Review, SentCall, Verdict
from toolmend.core.conversation import Conversation, Message, Now
from toolmend.core.endings import ended_normally
from toolmend.core.errors import DefinitionError
from toolmend.core.finding import Kind
from toolmend.core.now import in_zone
from toolmend.core.policy import Handling, Naming, Policy, ToolPolicy, checked_policy
from toolmend.core.values import ABSENT
from toolmend.reading import decoded, read_reply
from toolmend.reading.messages import read_assistant, read_messages
from toolmend.repair.names import Resolver, known_tool, resolve_name
from toolmend.review.context import filled_from_context
from toolmend.review.pipeline import Plan, judge
from toolmend.review.unchecked import schemaless_call, unlisted_call, unnamed_call
from toolmend.review.verdict import handling_of, verdict_on_reply
from toolmend.rules.context import supplied
from toolmend.schema.definitions import read_tools
from toolmend.schema.toolset import Offer, Toolset
from toolmend.seen import Seen

_NO_CALL = SentCall("", "", None)
_FINDINGS = ("repairs", "problems", "observed")
_NO_CONTEXT: Mapping[str, Any] = {}
_log = logging.getLogger("toolmend")


class Mender:
    """Reviews a model's replies against a set of tools. It keeps no conversation, so threads can share one."""

    def __init__(
        self,
        tools: Any,
        policy: Policy | None = None,
        *,
        naming: Naming | None = None,
        resolver: Resolver | None = None,
        lenient: bool = False,
    ) -> None:
        """
        Args:
            tools: Functions, `Plugin`s, or OpenAI, Anthropic, Gemini or MCP definitions.
            policy: What the operator declares.
            naming: How plugins' functions are advertised, if not as the policy says.
            resolver: Tried first on each name that is not advertised.
            lenient: For tools that come with a request. Each schema is compiled when it is first called,
                and calls to a tool whose schema cannot be compiled pass unchecked, unless the tool is guarded.
        """
        self.policy = checked_policy(policy)
        custom_checks(self.policy)
        self._tools = list(read_tools(tools))
        entries = (*self.policy.tools.values(), *(tool.policy for tool, _ in self._tools))
        self.runs_foreign_code = bool(self.policy.checks) or any(map(_has_functions, entries))
        """Whether a review calls the application's own functions, which may block."""
        self._sets_findings = bool(self.policy.findings) or any(entry.findings for entry in entries)
        self._resolver, self._lenient = resolver, lenient
        self._zone = ZoneInfo(self.policy.timezone) if self.policy.timezone else None
        self._plans: dict[Offer, Plan | None] = {}
        self._renamed: dict[Naming, Self] = {}
        self._advertise(Toolset.named(self._tools, self.policy, naming))

    def definitions(self, form: str = "openai") -> list[Any]:
        """The tools to put in a request, under names that every provider accepts.

        They are dicts, typed as `Any` so that each SDK's own type for a tool takes them.
        """
        from toolmend.wire import definitions  # Most reviews need no format, and importing all of them takes time.

        return definitions(self.toolset.offers, form)

    def select(self, only: Iterable[str] | None = None, *, naming: Naming | None = None) -> Self:
        """A Mender for one request: with another naming scheme, or with only the tools that `only` names."""
        mender = self
        if naming is not None:
            if naming not in self._renamed:
                renamed = copy.copy(self)
                renamed._advertise(Toolset.named(self._tools, self.policy, naming))
                if self.toolset is not self.toolset.whole:
                    chosen = {(offer.tool.plugin, offer.tool.name) for offer in self.toolset.offers}
                    kept = [offer for offer in renamed.toolset.offers if (offer.tool.plugin, offer.tool.name) in chosen]
                    renamed.toolset = Toolset(kept, renamed.toolset)
                self._renamed[naming] = renamed
            mender = self._renamed[naming]
        if only is None:
            return mender
        try:
            offers = dict.fromkeys(mender.toolset.by_name[name] for name in only)
        except KeyError as error:
            raise DefinitionError(f"no tool is advertised as {error}") from None
        subset = copy.copy(mender)
        subset.toolset, subset._renamed = Toolset(offers, mender.toolset.whole), {}
        return subset

    def review(
        self,
        reply: Any,
        messages: Iterable[Any] | Conversation = (),
        *,
        now: datetime | date | str | Now | None = None,
        finish_reason: str | None = None,
        context: Mapping[str, Any] | None = None,
        naming: Naming | None = None,
        text_calls: bool = True,
        unlisted: bool = False,
    ) -> Review:
        """
        Args:
            reply: The assistant's message or the whole response, in any provider's form, or its text.
            messages: The conversation before it. With none, checks that need it abstain.
            now: The present for the user. Without it, "tomorrow" is checked only if a message says what day it is.
            finish_reason: The provider's reason for the end of the reply.
            context: Values that the application vouches for, such as the signed-in customer.
            naming: The scheme that this request advertised the tools under.
            text_calls: False when the request asked for structured output, which is never a call.
            unlisted: Whether the model has tools that we were not shown. Calls to those pass, unless guarded.
        """
        mender, message = self.select(naming=naming) if naming else self, read_assistant(reply)
        if isinstance(messages, Conversation):
            conversation = messages
        else:
            conversation = Conversation(earlier := read_messages(messages), bool(earlier))
        cut = _is_cut(finish_reason, message.finish_reason) if finish_reason or message.finish_reason else False
        seen = mender.seen(conversation, now, context)
        review = mender._review(message, seen, cut, text_calls, unlisted)
        handling = _handling_of_text_calls(review, mender.toolset) if text_calls and self._sets_findings else "enforce"
        if handling != "enforce":
            withheld = [structs.replace(one, shadowed=one.verdict) for one in review.calls if one.index is None]
            review = mender._review(message, mender.seen(conversation, now, context), cut, False, unlisted)
            review = structs.replace(review, withheld=tuple(withheld) if handling == "shadow" else ())
        return _shadowed(message, review) if self.policy.mode == "shadow" else review

    def still_allows(
        self,
        calls: Sequence[HeldCall],
        conversation: Conversation,
        now: Now | None = None,
        context: Mapping[str, Any] | None = None,
    ) -> bool:
        """Whether calls that the user has approved may run now, unchanged. The yes has settled every doubt."""
        message = Message("assistant", calls=tuple(SentCall(one.id, one.name, one.arguments) for one in calls))
        seen = self.seen(conversation, now, context)
        seen.is_approved = True
        again = self._review(message, seen, False, False, False).calls
        has_fault = any(one.kind in (Kind.FAULT, Kind.QUESTION) for call in again for one in call.problems)
        is_refilled = any(filled_from_context(call.repairs) for call in again)
        is_outdated = any(
            supplied(offer, (key,), key, seen.context, call.arguments)
            for call in calls
            for key in call.from_context
            if (offer := self.toolset.by_name.get(call.name))
        )
        return not (has_fault or is_refilled or is_outdated)

    def seen(
        self,
        conversation: Conversation,
        now: datetime | date | str | Now | None = None,
        context: Mapping[str, Any] | None = None,
    ) -> Seen:
        """What the checks see of a conversation."""
        if isinstance(now, Now):
            now = Now(now.instant.astimezone(self._zone)) if self._zone else now
        elif now is not None:
            now = Now(in_zone(now, self._zone))
        return Seen(conversation, self.toolset, self.policy, now, context or _NO_CONTEXT)

    def known(self, name: str) -> Offer | None:
        """The advertised tool that a name stands for, spelling repairs allowed for."""
        if self._resolver and name not in self.toolset.by_name:
            return resolve_name(name, self.toolset, self._resolver)[0]
        return known_tool(name, self.toolset)

    def _advertise(self, toolset: Toolset) -> None:
        self.toolset = toolset
        if not self._lenient:
            for offer in toolset.offers:
                self._plan(offer)
            for check in built_in():
                if check.verify:
                    check.verify(toolset)

    def _review(self, message: Message, seen: Seen, cut: bool, text_calls: bool, unlisted: bool) -> Review:
        seen.proposals, text = read_reply(message, self.known, seen.conversation, cut=cut, text_calls=text_calls)
        for proposal in seen.proposals:
            sent = _NO_CALL if proposal.index is None else message.calls[proposal.index]
            is_cut = cut and proposal.index == len(message.calls) - 1
            if unlisted and self._is_unlisted(sent):
                if all(call.index != proposal.index for call in seen.decided[-1:]):
                    seen.decided.append(unlisted_call(sent, proposal, seen, is_cut))
                continue
            if (offer := self.toolset.by_name.get(proposal.name)) is None:
                offer, finding = resolve_name(proposal.name, self.toolset, self._resolver)
                proposal = structs.replace(proposal, findings=(finding, *proposal.findings))
            if offer is None:
                seen.decided.append(unnamed_call(sent, proposal, seen))
            elif plan := self._plans.get(offer) or self._plan(offer):
                seen.decided.append(judge(sent.id, proposal, plan, seen, cut))
            else:
                seen.decided.append(schemaless_call(sent, proposal, offer, seen, is_cut))
        return Review(tuple(seen.decided), text)

    def _is_unlisted(self, sent: SentCall) -> bool:
        return (
            sent is not _NO_CALL and sent.name not in self.toolset.whole.by_name and not self.policy.guards(sent.name)
        )

    def _plan(self, offer: Offer) -> Plan | None:
        """The checks for a tool, or None if it has no schema to hold its calls against."""
        if offer not in self._plans:
            self._plans[offer] = Plan(offer) if self._has_schema(offer) else None
        return self._plans[offer]

    def _has_schema(self, offer: Offer) -> bool:
        try:
            return offer.tool.parameters is not None and not offer.is_output and bool(offer.schema)
        except DefinitionError as error:
            # A guard that the operator declared must not lapse because a request's schema is broken.
            if not self._lenient or offer.policy.rules or offer.policy.context or offer.needs_confirmation:
                raise
            _log.warning("calls pass unchecked: %r", str(error))
            return False


def _has_functions(entry: ToolPolicy) -> bool:
    tests = (rule.get("must") if isinstance(rule, Mapping) else getattr(rule, "must", rule) for rule in entry.rules)
    return callable(entry.preview) or any(map(callable, tests))


def _is_cut(*finish_reasons: str | None) -> bool:
    return not all(map(ended_normally, filter(None, finish_reasons)))


def _handling_of_text_calls(review: Review, toolset: Toolset) -> Handling:
    """Reading a call out of text is a repair too. Where the policy does not enforce it, the text stays text."""
    for call in review.calls:
        if call.index is None and (offer := toolset.by_name.get(call.name)):
            for finding in call.findings:
                if finding.code == "call_in_text":
                    return handling_of(finding, offer)
    return "enforce"


def _shadowed(message: Message, review: Review) -> Review:
    """The reply as it was sent, carrying what was found."""
    calls = []
    for index, sent in enumerate(message.calls):
        parts = [call for call in review.calls if call.index == index]
        arguments = value if (value := decoded(sent.arguments)) is not ABSENT else sent.arguments
        found = {name: tuple(one for part in parts for one in getattr(part, name)) for name in _FINDINGS}
        call = Call(sent.id, sent.name, arguments, Verdict.RUN, parts[0].tool if parts else None, index)
        calls.append(structs.replace(call, shadowed=verdict_on_reply(parts), **found))
    withheld = (structs.replace(call, shadowed=call.verdict) for call in review.calls if call.index is None)
    return Review(tuple(calls), message.text, (*review.withheld, *withheld))
