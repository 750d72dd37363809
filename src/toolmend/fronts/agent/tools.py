"""An Agent's tools under one naming scheme and subset: how they are advertised, and how calls to them are judged."""

import copy
from collections.abc import Callable, Container, Sequence
from typing import Any, Self

from msgspec import structs
from pydantic import ValidationError

from toolmend.core.call import Call, Review, Verdict
from toolmend.core.conversation import Conversation, Message
from toolmend.core.errors import DefinitionError
from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_FINDINGS
from toolmend.core.policy import Naming
from toolmend.core.values import ABSENT, Json, value_at, with_values
from toolmend.fronts.agent.decimals import exact_arguments
from toolmend.fronts.guards import misspelt_guards
from toolmend.fronts.shortlist import Shortlist
from toolmend.review.mender import Mender
from toolmend.review.verdict import held_back
from toolmend.schema.parameters import context_keys
from toolmend.schema.toolset import Offer, Toolset
from toolmend.wire import Wire


class FunctionMender(Mender):
    """Also holds each call against the function's own types, whose validators a schema cannot express.

    That happens in the review, so that no sibling runs and no person is asked before the model has been corrected.
    """

    nullable: Container[str] = ()
    """The tools whose strict schema has the model send null for what it leaves out."""

    def review(self, reply: Any, messages: Any = (), **options: Any) -> Review:
        review = super().review(reply, messages, **options)
        if self.nullable:
            review = structs.replace(review, calls=tuple(map(self._without_nulls, review.calls)))
        if not review.calls or self.policy.mode == "shadow":
            return review
        return structs.replace(review, calls=tuple(self._bound(call, reply, messages) for call in review.calls))

    def including(self, offer: Offer) -> Self:
        wider, whole = copy.copy(self), Toolset([offer, *self.toolset.whole.offers])
        is_whole = self.toolset is self.toolset.whole
        wider.toolset = whole if is_whole else Toolset([offer, *self.toolset.offers], whole)
        return wider

    def _without_nulls(self, call: Call) -> Call:
        """We asked for them, so leaving them out is no repair, and is done in shadow mode too."""
        nulls = {one.path for one in call.repairs if one.code == "null_omitted"}
        if not nulls or call.name not in self.nullable:
            return call
        left = {path: ABSENT for path in nulls if value_at(call.arguments, path) is None}
        repairs = tuple(one for one in call.repairs if one.code != "null_omitted")
        return structs.replace(call, arguments=with_values(call.arguments, left), repairs=repairs)

    def _bound(self, call: Call, reply: Message, conversation: Conversation) -> Call:
        if call.problems and call.verdict not in (Verdict.RUN, Verdict.CONFIRM):
            return call
        if not (call.tool and (bind := call.tool.bind)):
            return call
        offer, language = self.toolset.by_name[call.name], conversation.language_under(self.policy)
        if (arguments := exact_arguments(call, reply, offer)) is ABSENT:
            return held_back(call, [Finding("number_inexact", Kind.FAULT)], language, offer.legal_name)
        call = call if arguments is call.arguments else structs.replace(call, arguments=arguments)
        try:
            bind(arguments, "")
        except ValidationError as invalid:
            errors = invalid.errors(include_url=False, include_input=False)[:MAX_FINDINGS]
            faults = (Finding("schema_mismatch", Kind.FAULT, _place(one["loc"], call), one["msg"]) for one in errors)
            return held_back(call, faults, language, offer.legal_name)
        except Exception:
            return call  # A validator's own bug. It is raised again, and reported, as the tool's failure.
        return call


def _place(location: tuple[str | int, ...], call: Call) -> tuple[str | int, ...]:
    """pydantic's locations also name the members of unions, which are no places in the arguments."""
    while value_at(call.arguments, location) is ABSENT:
        location = location[:-1]
    return location


class AgentTools:
    def __init__(
        self, mender: FunctionMender, wire: Wire, naming: Naming | None, only: Sequence[Any] | None, strict: bool
    ) -> None:
        mender = mender.select(naming=naming)
        for name, key in misspelt_guards(mender.policy, mender.toolset).items():
            raise DefinitionError(
                f"the policy guards {key!r}, but the tool is {name!r}: correct the name, "
                f"or if they are two tools, give {name!r} an entry of its own, which may be empty"
            )
        self.only = None if only is None else [name for one in only for name in _names_of(one, mender.toolset)]
        mender = mender.select(self.only)
        self._wire, self._strict = wire, strict
        self._shortlist = Shortlist.of(mender.toolset, mender.policy, searchable=True)
        self.mender = mender.including(self._shortlist.offers(())[0]) if self._shortlist else mender
        if strict:
            self.mender = copy.copy(self.mender)
            restated = [one for one in self.mender.toolset.offers if wire.sends_null(one)]
            self.mender.nullable = {name for one in restated for name in (one.name, one.legal_name)}
        offers = mender.toolset.whole.offers if mender.policy.mode != "shadow" else ()
        self.hidden = {one.legal_name: list(context_keys(one)) for one in offers if one.policy.context}
        """What the context fills. A history that was given to us, or stored earlier, may hold it."""
        self.closed = self.mender.select([])
        """For a request that allows no call."""
        self._latest: tuple[Sequence[Offer], list[Json]] = ((), [])

    def definitions(self, messages: Sequence[Message]) -> list[Json]:
        offers = self._shortlist.offers(messages) if self._shortlist else self.mender.toolset.offers
        listed, definitions = self._latest
        if offers != listed:
            definitions = self._wire.definitions(offers, strict=self._strict)
            self._latest = offers, definitions
        return definitions


def _names_of(tool: str | Callable[..., Any], toolset: Toolset) -> list[str]:
    if isinstance(tool, str):
        return [tool]
    if names := [offer.name for offer in toolset.offers if offer.tool.function == tool]:
        return names
    raise DefinitionError(f"only: {getattr(tool, '__name__', tool)} is not one of the Agent's tools")
