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
from toolmend.routing import Embedder, Route, Router
from toolmend.schema.toolset import Offer
from toolmend.seen.times.today import stated_todays, statements
from toolmend.understanding.days import Present, time_entities
from toolmend.understanding.draft import Draft
from toolmend.understanding.entities import entities_in
from toolmend.understanding.form import Form
from toolmend.understanding.questions import each_once, go_ahead, on_loose_ends, on_problems, without
from toolmend.understanding.records import Entity, Question, Understanding
from toolmend.when.calendar import Calendar

LONGEST_MESSAGE = 12_000
_MOST_ENTITIES = 500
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
    entities: Sequence[Entity]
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
        entities = entities_in(message, time_entities(message, present))
        if len(entities) > _MOST_ENTITIES:
            raise InputError(f"a message can have {_MOST_ENTITIES} values, and this has {len(entities):,}")
        stated = [range(start, phrase.end) for start, phrase in statements(message)]
        entities = [one for one in entities if not any(one.start in span for span in stated)]
        route = self.router.route(message)
        return Heard(conversation, now, present, context, route, intent or route.name, entities, intent is not None)

    def conclude(self, heard: Heard, proposed: Call | None = None) -> Understanding:
        """`proposed` is a model's call, which takes the place of what can be proved."""
        route, language = heard.route, heard.conversation.language_under(self.policy)
        name = proposed.name if proposed else heard.intent
        if name is None:
            asked = Question(route.question or language.wording.understanding.NO_TOOL, options=route.options)
            best = route.ranked[0].confidence if route.ranked else 0.0
            return Understanding(None, best, {}, tuple(heard.entities), (asked,), route.ranked)
        offer = self.mender.toolset.by_name[name]
        form = offer.derived(Form)
        draft = form.fill(heard.conversation, heard.entities, heard.present)
        call = self._completed(proposed, draft, heard) if proposed else self._review(offer, draft.arguments, heard)
        # A doubt asks where a value came from, and of a proved one that is known.
        settled = (Kind.INFERRED,) if proposed else (Kind.INFERRED, Kind.DOUBT)
        problems = [one for one in call.problems if one.kind not in settled]
        arguments = without(call.arguments, problems)
        questions = [*on_problems(problems, offer, draft, language)]
        if not proposed:
            questions += on_loose_ends(form, draft, arguments, language)
            if form.command and not form.command.is_plain(draft, is_settled=heard.is_settled):
                questions.append(go_ahead(offer, arguments, language))
        return Understanding(
            offer.name,
            next((one.confidence for one in route.ranked if one.name == offer.name), 0.0),
            arguments,
            tuple(draft.in_order),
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


def _stated_today(conversation: Conversation) -> datetime | None:
    stated = stated_todays(conversation.messages, None)
    # It has no zone, so it can place a day but not an instant.
    return stated[0] if len(stated) == 1 else None
