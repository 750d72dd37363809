"""The pipeline for one reply: read its calls, name their tools, and judge each."""

import copy
import logging
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import Any, Self, get_args
from zoneinfo import ZoneInfo

from msgspec import structs

from toolmend.checks import built_in
from toolmend.core.call import Call, Proposal, Review, SentCall, Verdict
from toolmend.core.conversation import Conversation, Message, Now
from toolmend.core.errors import DefinitionError
from toolmend.core.finding import Finding, Kind
from toolmend.core.now import in_zone
from toolmend.core.policy import Naming, Policy, checked_policy
from toolmend.core.values import ABSENT, Json
from toolmend.languages import Language
from toolmend.reading import decoded, read_reply
from toolmend.reading.messages import read_assistant, read_messages
from toolmend.repair.names import Resolver, known_tool, resolve_name
from toolmend.review.pipeline import Plan, judge
from toolmend.review.verdict import decide
from toolmend.schema.definitions import read_tools
from toolmend.schema.toolset import Format, Offer, Toolset
from toolmend.seen import Seen
from toolmend.wording.findings import correction

_CUT_REASONS = frozenset(
    """length content_filter model_length error insufficient_system_resource aborted incomplete max_tokens
    max_output_tokens model_context_window_exceeded refusal MAX_TOKENS""".split()
)
"""Finish reasons, of any provider, which say that a reply stopped before its end."""

_NO_CALL = SentCall("", "", None)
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
                and calls to a tool whose schema cannot be compiled pass untouched.
        """
        self.policy = checked_policy(policy)
        self._tools = list(read_tools(tools))
        self._resolver, self._lenient = resolver, lenient
        self._zone = ZoneInfo(self.policy.timezone) if self.policy.timezone else None
        self._checks: dict[Offer, Plan | None] = {}
        self._renamed: dict[Naming, Self] = {}
        self._advertise(Toolset.named(self._tools, self.policy, naming))

    def definitions(self, form: Format = "openai") -> list[Any]:
        """The tools to put in a request, under names that every provider accepts.

        They are dicts, typed as `Any` so that each SDK's own type for a tool takes them.
        """
        if form not in get_args(Format):
            raise DefinitionError(f"form must be one of {', '.join(get_args(Format))}, not {form!r:.40}")
        return [offer.definition(form) for offer in self.toolset.offers]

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
        """
        if naming is not None:
            options: Json = {"now": now, "finish_reason": finish_reason, "context": context, "text_calls": text_calls}
            return self.select(naming=naming).review(reply, messages, **options)
        message = read_assistant(reply)
        if isinstance(messages, Conversation):
            conversation = messages
        else:
            earlier = read_messages(messages)
            conversation = Conversation(earlier, bool(earlier))
        cut = (finish_reason or message.finish_reason) in _CUT_REASONS
        proposals, text = read_reply(message, self.known, conversation, cut=cut, text_calls=text_calls)
        present = None if now is None else self._present(now)
        seen = Seen(conversation, self.toolset, self.policy, present, context or _NO_CONTEXT, proposals)
        calls = seen.decided
        for proposal in proposals:
            sent = _NO_CALL if proposal.index is None else message.calls[proposal.index]
            if (offer := self.toolset.by_name.get(proposal.name)) is None:
                offer, finding = resolve_name(proposal.name, self.toolset, self._resolver)
                proposal = structs.replace(proposal, findings=(finding, *proposal.findings))
            if offer is None:
                calls.append(self._unnamed(sent, proposal, conversation))
            elif (checks := self._checks.get(offer) or self._plan(offer)) is None:
                calls.append(_untouched(sent, proposal, offer, conversation.language_under(self.policy)))
            else:
                calls.append(judge(sent.id, proposal, checks, seen, cut))
        return _shadowed(message, calls) if self.policy.mode == "shadow" else Review(tuple(calls), text)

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

    def _plan(self, offer: Offer) -> Plan | None:
        """The checks for a tool, or None if its calls pass untouched."""
        if offer not in self._checks:
            self._checks[offer] = Plan(offer) if self._has_schema(offer) else None
        return self._checks[offer]

    def _has_schema(self, offer: Offer) -> bool:
        try:
            return offer.tool.parameters is not None and not offer.is_output and bool(offer.schema)
        except DefinitionError as error:
            # A guard that the operator declared must not lapse because a request's schema is broken.
            if not self._lenient or offer.policy.rules or offer.policy.context:
                raise
            _log.warning("calls pass unchecked: %r", str(error))
            return False

    def _present(self, now: datetime | date | str | Now) -> Now:
        if isinstance(now, Now):
            return Now(now.instant.astimezone(self._zone)) if self._zone else now
        return Now(in_zone(now, self._zone))

    def _unnamed(self, sent: SentCall, proposal: Proposal, conversation: Conversation) -> Call:
        problems = tuple(one for one in proposal.findings if one.kind is Kind.FAULT)
        if not proposal.name:
            # A call that broke off before its name has no wrong name to hear about.
            problems = problems[1:] or problems
        told = correction(proposal.name, problems, conversation.language_under(self.policy), may_insist=False)
        arguments = None if proposal.arguments is ABSENT else proposal.arguments
        return Call(sent.id, proposal.name, arguments, Verdict.RETRY, None, proposal.index, (), problems, told)


def _untouched(sent: SentCall, proposal: Proposal, offer: Offer, language: Language) -> Call:
    """A call to a tool without a schema. Its arguments may be free text, so nothing is read into them."""
    if proposal.index is not None and sent.name in (offer.name, offer.legal_name):
        free_text = offer.tool.parameters is None or proposal.findings or proposal.arguments is ABSENT
        arguments = sent.arguments if free_text else proposal.arguments
        return Call(sent.id, offer.name, arguments, decide((), offer), offer.tool, proposal.index)
    problems = (Finding("name_guess", Kind.FAULT, before=proposal.name, after=offer.legal_name),)
    told = correction(proposal.name, problems, language, may_insist=False)
    return Call(sent.id, offer.name, None, Verdict.RETRY, offer.tool, proposal.index, (), problems, told)


def _shadowed(message: Message, judged: Sequence[Call]) -> Review:
    """The reply as it was sent, carrying what was found."""
    calls = []
    for index, sent in enumerate(message.calls):
        parts = [call for call in judged if call.index == index]
        arguments = value if (value := decoded(sent.arguments)) is not ABSENT else sent.arguments
        repairs = tuple(repair for part in parts for repair in part.repairs)
        problems = tuple(problem for part in parts for problem in part.problems)
        worst = max((part.verdict for part in parts), key=list(Verdict).index, default=Verdict.RUN)
        tool = parts[0].tool if parts else None
        calls.append(Call(sent.id, sent.name, arguments, Verdict.RUN, tool, index, repairs, problems, shadowed=worst))
    withheld = tuple(structs.replace(call, shadowed=call.verdict) for call in judged if call.index is None)
    return Review(tuple(calls), message.text, withheld)
