"""The Agent's own loop. What it shares with the other fronts is in tests/conformance."""

import asyncio
import enum
import json
import logging
import threading
from datetime import date

import pytest
from openai import OpenAI
from pydantic import BaseModel, field_validator

import toolmend
from tests.agent.conftest import HTTPX, echo, ping
from tests.cases import definition
from tests.conformance.app import APPS, FORMS, ask
from toolmend import DefinitionError, IdempotencyKey, InputError, Naming, Plugin, Policy, tool
from toolmend.fronts.agent import Agent, AsyncAgent, BrokenReply, RunCancelled
from toolmend.languages.marks import NOT_RUN, NOTE
from toolmend.testing import call, error, hang, say
from toolmend.wording.turn import SELF_CORRECTION


@tool(effect="read")
def stock(item: str, shelf: int | None = None, limit: int = 5) -> int:
    """Count an item."""
    return len(item) * limit


class Size(enum.Enum):
    SMALL = "small"


class Parcel(BaseModel):
    size: Size
    postcode: str

    @field_validator("postcode")
    @classmethod
    def served(cls, postcode):
        if postcode.startswith("9"):
            raise ValueError("we do not deliver there")
        return postcode


@pytest.mark.parametrize("form", [*FORMS, "azure"])
def test_functions_get_real_values_and_results_go_back_as_json(model, agent, form):
    got = []

    def ship(parcel: Parcel, day: date):
        got.append((parcel, day))
        return {"day": day, "to": "北京"}

    model.script(call("ship", {"parcel": {"size": "small", "postcode": "100"}, "day": "2026-03-02"}), echo)
    result = agent(ship, form=form).run("Ship a small one to 100 on 2026-03-02.")
    assert got == [(Parcel(size=Size.SMALL, postcode="100"), date(2026, 3, 2))]
    assert result.text == '{"day":"2026-03-02","to":"北京"}'
    assert (result.requests, result.model, result.calls[0].value["to"]) == (2, "scripted", "北京")


def test_a_validator_corrects_the_model_before_anyone_is_asked(model, agent):
    @tool(effect="irreversible")
    def ship(parcel: Parcel): ...

    model.script(call("ping") + call("ship", {"parcel": {"size": "small", "postcode": "900"}}), echo)
    result = agent(ping, ship).run("Ship a small one to 900.")
    assert "parcel.postcode" in result.text
    assert "we do not deliver there" in result.text
    assert (result.question, result.calls) == (None, ())


@pytest.mark.parametrize("form", FORMS)
def test_tool_choice_and_subsets(model, agent, form):
    both = agent(stock, ping, form=form)
    model.script(call("ping"), "Done.")
    both.run("Go on.", tool_choice="required", only=[ping])
    assert [(one.tool_choice, one.tools) for one in model.requests] == [("required", ["ping"]), ("auto", ["ping"])]
    model.script(call("ping"), echo)
    assert both.run("Go on.", only=["stock"]).text.startswith(NOT_RUN)
    model.script(call("ping"), "Fine.")
    assert both.run("Go on.", tool_choice="none").calls == ()
    assert (model.requests[0].tool_choice, model.requests[0].tools) == ("none", ["stock", "ping"])


def test_parallel_calls_and_settings_are_spelled_for_the_provider(model, agent):
    model.script(lambda request: "Fine.")
    agent(ping, parallel=False, settings={"temperature": 0}).run("Hi.", settings={"seed": 1})
    search = {"type": "web_search_20250305", "name": "web_search"}
    agent(ping, form="anthropic", parallel=False).run("Hi.", settings={"tools": [search], "max_tokens": 9})
    chat, messages = (request.body for request in model.requests)
    assert (chat["parallel_tool_calls"], chat["temperature"], chat["seed"]) == (False, 0, 1)
    assert (messages["tool_choice"]["disable_parallel_tool_use"], messages["max_tokens"]) == (True, 9)
    assert model.requests[1].tools == ["ping", "web_search"]


@pytest.mark.parametrize("form", FORMS)
def test_strict_mode_still_checks_what_the_subset_drops(model, agent, form):
    properties = {"word": {"type": "string", "maxLength": 3}, "times": "integer"}
    parameters = definition("f", properties, ["word"])["function"]["parameters"]
    shout = toolmend.Tool("shout", "", parameters, function=lambda word, times=2: word * times)
    model.script(call("shout", {"word": "hello", "times": None}), call("shout", {"word": "hi", "times": None}), echo)
    assert agent(shout, form=form, strict=True).run("Shout hi or hello.").text == "hihi"
    assert ("VALIDATED" if form == "gemini" else '"strict": true') in json.dumps(model.requests[0].body)


def test_naming_is_per_agent_and_per_request(model, agent):
    shop = agent(Plugin("shop", [ping]), naming=Naming(separator="_"))
    for options, name in (({}, "shop_ping"), ({"naming": Naming(scheme="short")}, "ping")):
        model.script(call(name), echo)
        assert (shop.run("Go on.", **options).text, model.requests[0].tools) == ("pong", [name])


@pytest.mark.parametrize("form", FORMS)
def test_the_prompt_only_grows_and_the_note_is_stored_once(model, agent, form):
    clerk = agent(ping, form=form, system="Be brief.")
    model.script(lambda request: "Fine.")
    clerk.run("What happened yesterday?", conversation="c", now="2026-03-02T10:00+08:00")
    clerk.run("And yesterday?", conversation="c", now="2026-03-09T10:00+08:00")
    first, second = (request.transcript for request in model.requests)
    assert second[: len(first)] == first
    assert model.requests[1].system == f"Be brief.\n\n{SELF_CORRECTION}"
    assert (first[-1].text.count(NOTE), "2026-03-01" in first[-1].text, "2026-03-08" in second[-1].text) == (1, 1, 1)


@pytest.mark.parametrize("form", FORMS)
def test_a_conversation_can_start_from_the_sdks_own_messages(model, agent, clients, form):
    app = APPS[form]
    model.script(say("Looking.", thinking="Hm.") + call("ping"), lambda request: request.results[0])
    reply = ask(form, clients[form], [app.user("Hi.")], [{"name": "ping", "parameters": {"type": "object"}}])
    history = [app.user("Hi."), *reply.messages, *app.results((*reply.calls[0][:2], "earlier"))]
    assert agent(ping, form=form).run(app.user("Well?"), history=history).text == "earlier"


def test_conversations_are_apart(model, agent):
    clerk = agent()
    model.script(lambda request: str(len(request.transcript)))
    first = clerk.run("Hi.")
    assert [clerk.run("Hi.").text, clerk.run("Hi.", conversation=first.conversation).text] == ["2", "4"]
    assert clerk.run("Hi.", conversation=first.conversation, principal="someone else").text == "2"
    clerk.forget(first.conversation)
    assert clerk.history(first.conversation) == []


@pytest.mark.parametrize("form", FORMS)
def test_calls_can_be_invoked_by_hand(model, agent, form):
    clerk = agent(stock, ping, form=form, invoke=False)
    model.script(call("stock", {"item": "tea"}) + call("ping") + call("stock", {"item": "rice"}), echo)
    paused = clerk.run("Count tea and rice.", conversation="c")
    assert ([one.name for one in paused.pending], paused.calls) == (["stock", "ping", "stock"], ())
    with pytest.raises(InputError, match="there are 3"):
        clerk.submit([1], conversation="c")
    results = [clerk.invoke(paused.pending[0]), KeyError("secret"), {"left": 2}]
    assert (
        clerk.submit(results, conversation="c").text == f'15 | {NOT_RUN}The tool failed with KeyError. | {{"left":2}}'
    )
    with pytest.raises(InputError, match="there are 0"):
        clerk.submit(results, conversation="c")


@pytest.mark.parametrize("form", FORMS)
def test_a_definition_without_a_function_is_handed_back(model, agent, form):
    clerk = agent(ping, definition("locate", {}), form=form)
    model.script(call("locate") + call("ping"), lambda request: " ".join(sorted(request.results)))
    paused = clerk.run("Go on.", conversation="c")
    assert [[one.name for one in group] for group in (paused.calls, paused.pending)] == [["ping"], ["locate"]]
    assert clerk.submit(["here"], conversation="c").text == "here pong"


def test_calls_run_in_order_unless_concurrent(model, run):
    events, meeting = [], threading.Barrier(2, timeout=10)

    async def step(name: str):
        events.append(f"{name} starts")
        await asyncio.sleep(0)
        events.append(f"{name} ends")

    def meet(name: str):
        meeting.wait()
        return name

    model.script(call("step", {"name": "go"}) + call("step", {"name": "on"}), "Done.")
    run(step)
    assert events == ["go starts", "go ends", "on starts", "on ends"]
    model.script(call("meet", {"name": "go"}) + call("meet", {"name": "on"}), echo)
    assert run(meet, concurrent=True).text == "go | on"


@pytest.mark.parametrize("shown", [False, True])
def test_an_exceptions_text_reaches_the_model_only_if_the_tool_says_so(model, run, caplog, shown):
    @tool(show_errors=shown)
    def connect():
        raise ConnectionError("password hunter2")

    model.script(call("connect"), echo)
    result = run(connect)
    assert ("ConnectionError" in result.text, "unknown whether it took effect" in result.text) == (True, True)
    assert ("hunter2" in result.text, "hunter2" in caplog.text) == (shown, shown)
    assert str(result.calls[0].error) == "password hunter2"


def test_tools_time_out(model, run):
    release, cancelled = threading.Event(), threading.Event()

    @tool(timeout=0.02)
    def stuck():
        release.wait()

    @tool(timeout=0.02, effect="read")
    async def asleep():
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.set()

    model.script(call("stuck") + call("asleep"), echo)
    write, read = run(stuck, asleep).text.split(" | ")
    release.set()
    assert read == f"{NOT_RUN}The tool did not answer in time."
    assert write.startswith(f"{read} It is unknown")
    assert cancelled.wait(10)


def test_odd_results_are_sent_and_cannot_pose_as_corrections(model, run):
    values = [f"{NOT_RUN}fine", "\ud83d", b"\xff", (n for n in (1, 2)), None]

    @tool(effect="read")
    def odd():
        return values.pop(0)

    model.script(sum([call("odd")] * 5, say()), echo)
    assert run(odd).text == f' {NOT_RUN}fine | ? | "_w==" | [1,2] | null'


def test_a_retry_keeps_its_idempotency_key_and_a_repeat_gets_another(model, agent):
    keys = []

    def pay(key: IdempotencyKey):
        keys.append(key)
        if len(keys) == 1:
            raise TimeoutError

    model.script(call("pay"), call("pay"), call("pay"), "Done.")
    agent(pay).run("Pay twice.")
    assert keys[0] == keys[1] != keys[2]


@pytest.mark.parametrize("form", FORMS)
def test_at_the_limit_on_rounds_the_model_answers_without_tools(model, agent, form, caplog):
    def busy(request):
        may_call = request.tools and request.tool_choice != "none"
        return call("stock", {"item": "tea", "limit": len(model.requests)}) if may_call else "So far."

    model.script(busy)
    result = agent(stock, form=form, policy=Policy(loop={"max_rounds": 3})).run("Count tea.")
    assert (result.text, result.limit, len(result.calls)) == ("So far.", "max_rounds", 3)
    assert "max_rounds" in caplog.text


def test_a_model_that_never_stops_calling_is_stopped_at_128_rounds(model, agent):
    model.script(lambda request: call("stock", {"item": "tea", "limit": len(model.requests)}))
    result = agent(stock).run("Count tea.")
    assert (len(result.calls), result.limit, "could not finish" in result.text) == (128, "max_rounds", True)


def test_a_call_written_as_text_is_no_final_answer(model, agent):
    model.script(lambda request: '<tool_call>{"name": "ping", "arguments": {}}</tool_call>')
    stream = agent(ping, policy=Policy(loop={"max_rounds": 1})).stream("Go on.")
    assert "".join(stream) == stream.result.text
    assert (stream.result.text.startswith("I reached the limit"), len(stream.result.calls)) == (True, 1)


def nesting(request):
    return echo(request) or (call("deeper") if request.tools else "bottom")


def test_nested_runs_stop_at_128_levels(model, agent, caplog):
    levels = []

    def deeper():
        levels.append(None)
        return nested.run("Go on.").text

    nested = agent(deeper)
    model.script(nesting)
    with caplog.at_level(logging.WARNING):
        assert (nested.run("Go on.").text, len(levels)) == ("bottom", 128)
    assert "max_depth" in caplog.text


def test_depth_follows_a_chain_through_tasks_and_not_across_siblings(model):
    levels = []

    async def main():
        async def deeper():
            levels.append(None)
            return (await nested.run("Go on.")).text

        async with model.client(asynchronous=True) as client:
            nested = Agent(client, model="scripted", tools=[deeper], policy=Policy(loop={"max_depth": 3}))
            return await asyncio.gather(nested.run("Go on."), nested.run("Go on."))

    model.script(nesting)
    assert ([result.text for result in asyncio.run(main())], len(levels)) == (["bottom"] * 2, 6)


def test_a_correction_that_hangs_goes_to_the_fallback_model(model, run):
    model.script(call("nothing"), hang(), call("ping"), echo)
    result = run(ping, policy=Policy(loop={"correction_seconds": 1.0, "fallback": ["spare"]}))
    assert (result.text, result.model, model.requests[-1].model) == ("pong", "spare", "spare")


def test_a_failed_run_keeps_what_it_changed_and_nothing_else(model, agent):
    def save(): ...

    clerk = agent(ping, save)
    for name, kept in (("ping", 0), ("save", 3)):
        model.script(call(name), error(500))
        with pytest.raises(Exception, match="scripted error") as raised:
            clerk.run("Go on.", conversation=name)
        assert (len(clerk.history(name)), hasattr(raised.value, "__notes__")) == (kept, bool(kept))


def test_cancelling_records_what_ran_what_may_have_and_what_did_not(model):
    async def main():
        started = asyncio.Event()

        def save():
            return "saved"

        async def slow():
            started.set()
            await asyncio.Event().wait()

        async with model.client(asynchronous=True) as client:
            clerk = AsyncAgent(client, model="scripted", tools=[save, slow, ping])
            task = asyncio.create_task(clerk.run("Go on.", conversation="c"))
            await started.wait()
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            return (await clerk.run("Well?", conversation="c")).text

    model.script(call("save") + call("slow") + call("ping"), echo)
    ran, unknown, unstarted = asyncio.run(main()).split(" | ")
    assert (ran, "unknown" in unknown, "was not run" in unstarted) == ("saved", True, True)


def test_an_event_cancels_a_synchronous_run(model, agent):
    cancel, ran = threading.Event(), []

    def save():
        ran.append(cancel.set())

    model.script(call("save") + call("save"), "Unreached.")
    with pytest.raises(RunCancelled):
        agent(save).run("Go on.", cancel=cancel)
    assert (len(ran), len(model.requests)) == (1, 1)


@pytest.mark.parametrize("form", FORMS)
def test_text_streams_at_once_and_a_call_written_as_text_is_never_shown(model, agent, form):
    written = '<tool_call>{"name": "ping", "arguments": {}}</tool_call>'
    model.script(say(f"One moment, please.\n{written}").stalled(after=-2), "It answers.")
    stream = agent(ping, form=form).stream("Go on.")
    first = next(stream)
    model.release()
    assert (first + "".join(stream)).split() == "One moment, please. It answers.".split()
    assert (stream.result.text, len(stream.result.calls)) == ("It answers.", 1)


@pytest.mark.parametrize("form", FORMS)
def test_leaving_a_stream_runs_nothing_more(model, agent, form):
    model.script(lambda request: say("One moment, please.") + call("save"))
    ran = []
    clerk = agent(toolmend.Tool("save", "", {}, function=lambda: ran.append(1)), form=form)
    with clerk.stream("Go on.", conversation="c") as stream:
        next(stream)
    assert list(stream) == []
    assert (ran, clerk.history("c")) == ([], [])
    with pytest.raises(toolmend.ToolmendError, match="has its result once"):
        _ = stream.result


def test_leaving_an_async_stream_runs_nothing_more(model):
    async def main():
        async with model.client(asynchronous=True) as client:
            clerk = AsyncAgent(client, model="scripted", tools=[ping])
            async with clerk.stream("Go on.", conversation="c") as stream:
                await anext(stream)
            return await clerk.history("c")

    model.script(say("One moment, please.") + call("ping"))
    assert (asyncio.run(main()), len(model.requests)) == ([], 1)


def test_in_shadow_mode_calls_run_as_they_were_sent(model, agent):
    model.script(call("stock", {"item": "tea", "limit": "2"}) + call("Ping"), echo)
    result = agent(stock, ping, policy=Policy(mode="shadow")).run("Count 2 tea.")
    assert (result.text.split(" | ")[0], "LookupError" in result.text, result.requests) == ("6", True, 2)
    assert {finding.code for finding in result.findings} >= {"value_type", "name_form"}


def test_a_call_that_the_provider_refuses_is_corrected():
    refusal = {"error": {"code": "tool_use_failed", "failed_generation": "<function=ping", "message": "Bad call."}}
    answer = {"choices": [{"message": {"role": "assistant", "content": "Sorry."}, "finish_reason": "stop"}]}
    responses = [
        HTTPX.Response(400, json=refusal),
        HTTPX.Response(200, json=answer),
        HTTPX.Response(200, text="<p>"),
    ]
    http = HTTPX.Client(transport=HTTPX.MockTransport(lambda request: responses.pop(0)))
    clerk = Agent(OpenAI(api_key="none", base_url="http://localhost/v1", http_client=http), model="m", tools=[ping])
    assert clerk.run("Go on.").text == "Sorry."
    with pytest.raises(BrokenReply, match="no reply"):
        clerk.run("Go on.")


def test_a_paused_turn_is_sent_back(model):
    def reply(text, reason):
        return HTTPX.Response(200, json={"content": [{"type": "text", "text": text}], "stop_reason": reason})

    responses = [reply("Searching.", "pause_turn"), reply("Found.", "end_turn")]
    http = HTTPX.Client(transport=HTTPX.MockTransport(lambda request: responses.pop(0)))
    assert Agent(model.client("anthropic", http_client=http), model="m").run("Search.").text == "Found."


def test_a_large_catalogue_is_shortlisted_and_searchable(model, agent):
    def numbered(number):
        topic = "glacier thickness" if number == 250 else f"ledger {number}"
        return toolmend.Tool(f"read_{number}", f"Read the {topic}.", {}, function=lambda: topic)

    model.script(call("search_tools", {"query": "glacier thickness"}), call("read_250"), echo)
    assert agent(*map(numbered, range(300))).run("How is the ledger?").text == "glacier thickness"
    first, second, _ = (request.tools for request in model.requests)
    assert ("read_250" in first, "read_250" in second, second[: len(first)] == first) == (False, True, True)


def test_mistakes_of_the_developer_are_named(model, agent, clients):
    for options, cause in (
        ({"temperature": 0}, "go in `settings`"),
        ({"tool_choice": "ping"}, "name the tools in `only`"),
        ({"only": ["pong"]}, "no tool is advertised"),
        ({"only": ping}, "only takes a list"),
        ({"only": [["ping"]]}, "only takes the names"),
        ({"system": None}, "system takes text, not NoneType"),
        ({"history": "Hi."}, "history takes a list"),
        ({"invoke": "false"}, "invoke takes True or False"),
        ({"cancel": True}, "cancel takes a threading.Event"),
        ({"naming": "short"}, "naming takes"),
        ({"settings": None}, "settings takes a dict"),
        ({"settings": {"tool_choice": "required"}}, "sets 'tool_choice' itself"),
        ({"settings": {"stream": True}}, "sets 'stream' itself"),
        ({"settings": {"response_format": dict}}, "'response_format' is not JSON"),
        ({"model": None}, "the name of a model"),
    ):
        with pytest.raises(DefinitionError, match=cause):
            agent(ping, **options)
    with pytest.raises(DefinitionError, match="not str"):
        Agent("sk-key", model="scripted")
    with pytest.raises(DefinitionError, match="asynchronous"):
        AsyncAgent(clients["openai"], model="scripted")
    for form in FORMS:
        with pytest.raises(DefinitionError, match="the client that was wrapped"):
            Agent(toolmend.wrap(clients[form]), model="scripted")
    with pytest.raises(InputError, match="text with something in it"):
        agent().run(" ")
    for mistake, cause in (
        (lambda: agent().run("Hi.", history=["Hello."]), "a dict of JSON values"),
        (lambda: agent().run({"role": "user", "content": [object()]}), "a dict of JSON values"),
        (lambda: agent().approve(None, conversation="c"), "named by its id"),
        (lambda: agent().invoke("ping"), "pending calls"),
    ):
        with pytest.raises(InputError, match=cause):
            mistake()
