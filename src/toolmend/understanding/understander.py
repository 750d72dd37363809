"""The whole chain for one message: times and references, intent, entities, arguments, review, open questions."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Any

from msgspec import Struct, structs

from toolmend.core.call import Call, SentCall
from toolmend.core.conversation import Conversation, Message, Now
from toolmend.core.errors import DefinitionError, InputError
from toolmend.core.finding import Kind
from toolmend.core.policy import Policy, checked_policy
from toolmend.core.values import ABSENT, Json, value_at, with_values
from toolmend.note import continued, local_time
from toolmend.review.mender import Mender
from toolmend.routing import Decision, Embedder, Route, Router
from toolmend.routing.actions import Action, ToolPurpose, asked_for
from toolmend.routing.slots import Slot
from toolmend.routing.values import Value, ValueReader
from toolmend.schema.toolset import Offer
from toolmend.seen.times.today import stated_todays, statements
from toolmend.understanding.choices import fill_choices, fill_flags
from toolmend.understanding.draft import Draft
from toolmend.understanding.leftovers import Leftovers, fill_names
from toolmend.understanding.placing import fill_references, place_values
from toolmend.understanding.questions import each_once, on_loose_ends, on_problems, without
from toolmend.understanding.records import Entity, Question, Understanding
from toolmend.understanding.times import Present, fill_times
from toolmend.when.calendar import Calendar

LONGEST_MESSAGE = 12_000
_MOST_VALUES = 500
_ANY_DAY = datetime(2020, 6, 15, tzinfo=UTC)

When = datetime | date | str | Now | None


class Heard(Struct, frozen=True):
    """What a message says, whichever tool it is for."""

    conversation: Conversation
    now: When
    present: Present
    context: Mapping[str, Any] | None
    route: Route
    intent: str | None
    values: Sequence[Value]
    is_settled: bool
    """Whether the caller gave the intent."""


class Understander:
    """Turns a message into a call with no model, and runs nothing. Threads can share one."""

    def __init__(self, tools: Any, policy: Policy | None = None, *, embedder: Embedder | None = None) -> None:
        """
        Args:
            tools: Whatever a `Mender` takes.
            policy: What the operator declares.
            embedder: For routing by meaning as well as by words.
        """
        # Nothing runs here, and a review in shadow mode would leave an invalid call looking complete.
        self.policy = structs.replace(checked_policy(policy), mode="enforce")
        self.mender = Mender(tools, self.policy)
        self.router = Router(self.mender.toolset, self.policy, embedder=embedder)

    def understand(
        self,
        message: str,
        messages: Iterable[Any] | Conversation = (),
        *,
        now: When = None,
        context: Mapping[str, Any] | None = None,
        intent: str | None = None,
    ) -> Understanding:
        """
        Args:
            message: What the user has just written.
            messages: The conversation before it, for references.
            now: The present for the user. With none, relative dates are asked for.
            context: Values that the application vouches for.
            intent: The tool, if that is already settled.
        """
        return self.conclude(self.hear(message, messages, now, context, intent))

    def hear(
        self,
        message: str,
        messages: Iterable[Any] | Conversation,
        now: When,
        context: Mapping[str, Any] | None,
        intent: str | None,
    ) -> Heard:
        conversation = continued(messages, message)
        if len(message) > LONGEST_MESSAGE:
            raise InputError(f"a message can have {LONGEST_MESSAGE:,} characters, and this has {len(message):,}")
        if intent is not None and intent not in self.mender.toolset.by_name:
            raise DefinitionError(f"no tool is advertised as {intent!r}")
        local = local_time(now, self.policy)
        instant = local or _stated_today(conversation)
        calendar = Calendar((instant or _ANY_DAY).replace(microsecond=0), self.policy.week_start)
        present = Present(calendar, knows_day=instant is not None, knows_zone=local is not None)
        values = self.mender.toolset.derived(ValueReader).values_in(message)
        if len(values) > _MOST_VALUES:
            raise InputError(f"a message can have {_MOST_VALUES} values, and this has {len(values):,}")
        for start, phrase in statements(message):
            values = [one for one in values if not start <= one.start < phrase.end]
        route = self.router.route(message)
        heard = Heard(conversation, now, present, context, route, intent or route.name, values, intent is not None)
        if intent or route.decision is Decision.NONE:
            return heard
        return self._doubted_by_filling(heard, route.name) if route.name else self._decided_by_filling(heard)

    def _doubted_by_filling(self, heard: Heard, name: str) -> Heard:
        """A read may lead only because a write lacks a value. Then the write's verb is left over."""
        offers, text = self.mender.toolset.by_name, heard.conversation.request
        purposes = {one.name: offers[one.name].derived(ToolPurpose) for one in heard.route.ranked}
        writes = [one for one, purpose in purposes.items() if not purpose.is_read]
        if name in writes or not writes or asked_for(text) == {Action.LOOK}:
            return heard
        left = [text[start:end].lower() for start, end in Leftovers(_drafted(offers[name], heard)).spans]
        if not (named := [one for one in writes if any(map(purposes[one].has_verb_in, left))]):
            return heard
        options = (*named[:3], name)
        route = Route(Decision.ASK, heard.route.ranked, heard.route.basis, self.router.question(options, text), options)
        return structs.replace(heard, route=route, intent=None)

    def _decided_by_filling(self, heard: Heard) -> Heard:
        """A tool that leads by the margin needs no question, if its call alone accounts for the whole message."""
        first, *others = heard.route.ranked
        if others and first.confidence - others[0].confidence < self.policy.routing.margin:
            return heard
        tried = [structs.replace(heard, intent=name) for name in heard.route.options]
        complete = [one for one in tried if self.conclude(one).complete]
        return complete[0] if [one.intent for one in complete] == [first.name] else heard

    def conclude(self, heard: Heard, proposed: Call | None = None) -> Understanding:
        """`proposed` is a model's call, which takes the place of what can be proved."""
        route, language = heard.route, heard.conversation.language_under(self.policy)
        name = proposed.name if proposed else heard.intent
        if name is None:
            asked = Question(route.question or language.wording.understanding.NO_TOOL, options=route.options)
            best = route.ranked[0].confidence if route.ranked else 0.0
            return Understanding(None, best, {}, _entities(heard.values, {}, heard.present), (asked,), route.ranked)
        offer = self.mender.toolset.by_name[name]
        draft = _drafted(offer, heard)
        call = self._completed(proposed, draft, heard) if proposed else self._review(offer, draft.arguments, heard)
        # A doubt asks where a value came from, and of a proved one that is known.
        settled = (Kind.INFERRED,) if proposed else (Kind.INFERRED, Kind.DOUBT)
        problems = [one for one in call.problems if one.kind not in settled]
        arguments = without(call.arguments, problems)
        questions = [*on_problems(problems, draft, language)]
        if not proposed:
            questions += on_loose_ends(draft, arguments, self.mender.toolset, language, is_settled=heard.is_settled)
        return Understanding(
            offer.name,
            next((one.confidence for one in route.ranked if one.name == offer.name), 0.0),
            arguments,
            _entities(draft.values, draft.uses, heard.present),
            each_once(questions),
            route.ranked,
            call.repairs + call.problems,
        )

    def _completed(self, call: Call, draft: Draft, heard: Heard) -> Call:
        """The user is not asked again for what the model left out and the message proves."""
        missing = (one.path for one in call.problems if one.code.startswith("missing_value"))
        proved = {path: value for path in missing if (value := value_at(draft.arguments, path)) is not ABSENT}
        if not proved:
            return call
        again = self._review(self.mender.toolset.by_name[call.name], with_values(call.arguments, proved), heard)
        return structs.replace(again, repairs=call.repairs + again.repairs)

    def _review(self, offer: Offer, arguments: Json, heard: Heard) -> Call:
        reply = Message("assistant", calls=(SentCall("", offer.name, arguments),))
        return self.mender.review(reply, heard.conversation, now=heard.now, context=heard.context).calls[0]


def _drafted(offer: Offer, heard: Heard) -> Draft:
    draft = Draft(offer, heard.conversation, heard.values)
    draft.accounted += [(start, phrase.end) for start, phrase in statements(draft.text)]
    fill_times(draft, heard.present)
    for fill in (fill_flags, fill_choices, place_values, fill_references, fill_names):
        fill(draft)
    return draft


def _entities(values: Sequence[Value], uses: Mapping[Value, Sequence[Slot]], present: Present) -> tuple[Entity, ...]:
    def entity(one: Value) -> Entity:
        value = present.as_json(one.value) if one.kind == "time" else None if one.kind == "reference" else one.value
        names = tuple(slot.name for slot in uses.get(one, ()))
        return Entity(one.kind, one.text, one.start, value, one.unit.name if one.unit else "", names)

    return tuple(sorted(map(entity, values), key=lambda one: one.start))


def _stated_today(conversation: Conversation) -> datetime | None:
    stated = stated_todays(conversation.messages, None)
    # It has no zone, so it can place a day but not an instant.
    return stated[0] if len(stated) == 1 else None
