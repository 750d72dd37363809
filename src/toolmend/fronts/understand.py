"""`understand`: one message as an intent, its arguments and open questions. No tool is run."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from msgspec import structs

from toolmend.core.call import Call
from toolmend.core.errors import DefinitionError
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Policy, checked_policy
from toolmend.fronts.clock import machine_now
from toolmend.fronts.embeddings import embedder_for
from toolmend.note import note
from toolmend.reading.messages import plain
from toolmend.routing import Decision
from toolmend.understanding import Question, Understander, Understanding
from toolmend.understanding.understander import Heard

if TYPE_CHECKING:
    from toolmend.fronts.agent.effects import RunSteps


_FOR_THE_USER = ("missing_value", "context_", "rule_", "out_of_range", "vocabulary_several", "call_cut")


class UnderstandOptions(TypedDict, total=False):
    policy: Policy | None
    now: datetime | date | str | None
    """The present for the user. By default the clock's, which counts only if the policy has a time zone."""
    context: Mapping[str, Any] | None
    intent: str | None
    """The tool, if that is already settled."""
    client: Any
    """An OpenAI, Anthropic or google-genai client, whose model then fills the parameters."""
    model: str
    api: Literal["chat", "responses"]
    settings: Mapping[str, Any]
    """More fields for the request's body, as the provider's HTTP API spells them."""


def understand(
    message: str, tools: Any, messages: Iterable[Any] = (), **options: Unpack[UnderstandOptions]
) -> Understanding:
    """What a message asks for.

    Args:
        message: What the user has just written.
        tools: Whatever a `Mender` takes, or an `Understander`, which keeps its index from one message to the next.
        messages: The conversation before it. With a client, in that provider's form.
    """
    job = _Job(message, tools, messages, options)
    if options.get("client") is None:
        return job.understander.conclude(job.heard)
    from toolmend.fronts.agent.drivers import finish

    return finish(job.with_model(is_async=False))


async def understand_async(
    message: str, tools: Any, messages: Iterable[Any] = (), **options: Unpack[UnderstandOptions]
) -> Understanding:
    """As `understand`, for an asynchronous client."""
    job = _Job(message, tools, messages, options)
    if options.get("client") is None:
        return job.understander.conclude(job.heard)
    from toolmend.fronts.agent.drivers import finish_async

    return await finish_async(job.with_model(is_async=True))


def _is_a_slip(problem: Finding) -> bool:
    """A broken rule or bound may be the user's own wish, which the model must not bend until it passes."""
    return problem.kind is Kind.FAULT and not problem.code.startswith(_FOR_THE_USER)


class _Job:
    def __init__(self, message: str, tools: Any, messages: Iterable[Any], options: UnderstandOptions) -> None:
        if unknown := options.keys() - UnderstandOptions.__optional_keys__:
            raise DefinitionError(f"{min(unknown)!r} is no option of understand")
        if (options.get("client") is None) == bool(options.get("model")):
            raise DefinitionError("give both a client and a model, or neither")
        policy = options.get("policy")
        if not isinstance(tools, Understander):
            tools = Understander(tools, policy, embedder=embedder_for(checked_policy(policy)))
        elif policy is not None:
            raise DefinitionError("an Understander has its own policy")
        self.understander: Understander = tools
        self._options, self._messages = options, list(messages)
        now = options.get("now") or machine_now()
        self.heard: Heard = tools.hear(message, self._messages, now, options.get("context"), options.get("intent"))

    def with_model(self, *, is_async: bool) -> "RunSteps[Understanding]":
        """The model may correct its own slips once. What is missing or has no source only the user can give."""
        from toolmend.fronts.agent.asking import ask, request_body
        from toolmend.fronts.agent.clients import client_of
        from toolmend.fronts.agent.records import Options
        from toolmend.turn import Send

        understander, heard, options = self.understander, self.heard, self._options
        client = client_of(options["client"], options.get("api", "chat"), prefer_async=is_async)
        if client.is_async != is_async:
            raise DefinitionError("understand takes a synchronous client, and understand_async an asynchronous one")
        if not (names := self._candidates()):
            return understander.conclude(heard)
        wire, mender, message = client.wire, understander.mender.select(names), heard.conversation.request
        language = heard.conversation.language_under(understander.policy)
        said = wire.said("user", message)
        if noted := note(message, self._messages, now=heard.now, policy=understander.policy):
            said = wire.with_note(said, noted)
        history = [*(wire.said("user", one) if isinstance(one, str) else plain(one) for one in self._messages), said]
        settings = Options(system=language.wording.understanding.FILL, settings=options.get("settings", {}))
        body = request_body(client, options["model"], history, mender.definitions(wire.form), "auto", settings, False)
        readable: list[Call] = []
        has_more = False
        for _ in range(1 + bool(understander.policy.loop.corrections)):
            reply = yield from ask(client, Send(body, options["model"]), None)
            assert reply is not None, "only a request with a time limit has no reply"
            how: dict[str, Any] = {"now": heard.now, "finish_reason": reply.finish, "context": heard.context}
            calls = mender.review(reply.message, heard.conversation, **how).calls
            readable = [call for call in calls if call.tool and type(call.arguments) is dict] or readable
            has_more = has_more or len(calls) > 1
            if len(calls) != 1 or not any(map(_is_a_slip, calls[0].problems)):
                break
            # As a note on the request, since a broken call cannot be put back into every provider's history.
            body = wire.extended(body, [wire.said("user", calls[0].correction or "")])
        found = understander.conclude(heard, readable[0] if readable else None)
        if readable and has_more:
            return structs.replace(
                found, questions=(*found.questions, Question(language.wording.understanding.ONE_AT_A_TIME))
            )
        return found

    def _candidates(self) -> list[str]:
        """The tools to show the model. Close intents are the user's to settle; where words found none, it may."""
        heard, understander = self.heard, self.understander
        if heard.intent:
            return [heard.intent]
        if heard.route.decision is Decision.ASK:
            return []
        route = understander.router.route(heard.conversation.request, limit=understander.policy.routing.max_tools)
        return [one.name for one in route.ranked]
