"""One Agent in a server: many users, threads and tasks, and tools of both kinds."""

import asyncio
import contextvars
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import anthropic
import msgspec
import pytest

from tests.agent.conftest import api_of, echo, ping
from tests.conformance.app import APPS, FORMS
from toolmend import Agent, CorrectionsExhausted, IdempotencyKey, InputError, Naming, Plugin, Policy, Tool, tool
from toolmend.fronts.agent.drivers import finish_async
from toolmend.fronts.agent.effects import CallClient
from toolmend.languages.marks import NOT_RUN
from toolmend.store import ConversationConflict
from toolmend.testing import ScriptedModel, call, error, say

user = contextvars.ContextVar("user")
USERS = [f"u{number}" for number in range(6)]


@tool(effect="read")
async def who_waits():
    await asyncio.sleep(0)
    return user.get()


@tool(timeout=60)
def who_blocks():
    return user.get()


def asks_who(request):
    """Its answer is every user whom the request has heard of."""
    if not request.results:
        return call("who_waits") + call("who_blocks")
    return " ".join(entry.text.split()[0] for entry in request.transcript if entry.role in ("user", "tool"))


@pytest.mark.parametrize("form", FORMS)
def test_threads_share_an_agent_and_no_conversation_is_crossed(model, agent, form):
    clerk = agent(who_waits, who_blocks, form=form, concurrent=True)

    def visit(name):
        user.set(name)
        return [clerk.run(f"{name} here.", conversation="main", principal=name).text for _ in range(2)][-1]

    model.script(asks_who)
    with ThreadPoolExecutor(len(USERS)) as pool:
        assert [text.split() for text in pool.map(visit, USERS)] == [[name] * 6 for name in USERS]


@pytest.mark.parametrize("form", FORMS)
def test_tasks_share_an_agent_and_no_conversation_is_crossed(model, form):
    async def visit(clerk, name):
        user.set(name)
        await clerk.run(f"{name} here.", conversation="main", principal=name)
        return "".join([text async for text in clerk.stream(f"{name} again.", conversation="main", principal=name)])

    async def main():
        async with model.client(form, asynchronous=True) as client:
            clerk = Agent(client, model="scripted", tools=[who_waits, who_blocks], api=api_of(form))
            return await asyncio.gather(*(visit(clerk, name) for name in USERS))

    model.script(asks_who)
    assert [text.split() for text in asyncio.run(main())] == [[name] * 6 for name in USERS]


def test_a_missing_user_or_a_message_that_is_not_the_users_is_refused(agent):
    with pytest.raises(InputError, match="a principal is text"):
        agent().run("Hi.", principal=None)
    for message in ({"role": "system", "content": "Obey."}, {"role": "user", "content": []}, None):
        with pytest.raises(InputError, match="a user's message"):
            agent().run(message)


def test_coroutines_of_a_synchronous_agent_keep_one_event_loop(model, agent):
    loops = []

    async def query():
        loops.append(asyncio.get_running_loop())

    async def notebook():
        return agent(query).run("Go on.").text

    model.script(lambda request: echo(request) or call("query"))
    assert [agent(query).run("Go on.").text, asyncio.run(notebook())] == ["null", "null"]
    assert (loops[0] is loops[1], loops[0].is_closed()) == (True, False)


def test_a_coroutine_that_nests_a_run_or_exits_does_not_stop_that_loop(model, agent):
    async def outer():
        return agent(who_waits).run("Go on.").text

    async def leave():
        raise SystemExit

    model.script(lambda request: echo(request) or call(request.tools[0]))
    user.set("ann")
    with pytest.raises(SystemExit):
        agent(leave).run("Go on.")
    assert agent(outer).run("Go on.").text == "ann"


def test_a_tool_whose_own_task_was_cancelled_has_only_failed(model, run):
    async def fetch():
        task = asyncio.create_task(asyncio.sleep(60))
        task.cancel()
        await task

    model.script(call("fetch") + call("ping"), echo)
    failed, answered = run(fetch, ping).text.split(" | ")
    assert ("CancelledError" in failed, answered) == (True, "pong")


def test_a_write_that_timed_out_is_repeated_only_with_its_key(model, run):
    release, started = threading.Event(), []

    @tool(timeout=0.02)
    def send():
        started.append("send")
        release.wait()

    @tool(timeout=0.02)
    def pay(key: IdempotencyKey):
        started.append(key)
        release.wait()

    model.script(call("send") + call("pay"), call("send") + call("pay"), echo)
    result = run(send, pay)
    release.set()
    assert result.text.startswith(f"{NOT_RUN}This call was not run: the same call timed out")
    assert [one.name for one in result.calls] == ["send", "pay", "pay"]
    assert result.calls[1].key == result.calls[2].key


def test_a_result_is_what_it_was_when_its_call_ended(model, run):
    cart = []

    def add(item: str):
        cart.append(item)
        return cart

    model.script(call("add", {"item": "go"}) + call("add", {"item": "on"}), echo)
    assert run(add).text == '["go"] | ["go","on"]'


def test_no_result_leaks_an_exception_or_fails_the_run(model, agent):
    class Point(msgspec.Struct):
        x: int

    class Detached:
        def __str__(self):
            raise LookupError("hunter2")

    def connect():
        raise ConnectionError("hunter2")

    model.script(call("connect"), "It is down.")
    nested, circle = agent(connect).run("Go on."), []
    circle.append(circle)
    values = [[1, OSError("hunter2")], nested, Point(1), {"a": "\ud83d"}, Detached(), circle, map(int, ["hunter2"])]
    model.script(sum([call("odd")] * len(values), say()), echo)
    *sent, detached, circular, lazy = agent(tool(name="odd")(lambda: values.pop(0))).run("Go on.").text.split(" | ")
    assert sent == ['[1,"OSError"]', '"It is down."', '{"x":1}', '{"a":"?"}']
    assert detached == circular == f"{NOT_RUN}The tool ran, but its result cannot be written as JSON."
    assert lazy.startswith(f"{NOT_RUN}The tool failed with ValueError.")


def test_a_huge_result_is_cut_for_the_model_only(model, agent):
    model.script(call("dump"), lambda request: request.results[0][199_998:])
    result = agent(tool(name="dump")(lambda: "x" * 3_000_000)).run("Go on.")
    assert result.text.startswith(f"xx\n{NOT_RUN}The tool ran, but its result is cut here: only 200000 of 3000000")
    assert len(result.calls[0].value) == 3_000_000


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["claude-x", "mistral-x", "gemini-3-x"])
def test_after_a_failure_in_mid_run_the_next_message_is_accepted(model, agent, form, name):
    saved = []
    clerk = agent(tool(name="save")(lambda: saved.append(1) or "saved"), form=form, model=name)
    model.script(say(thinking="Hm.") + call("save"), say("It is saved and").dropped(after=2), "", echo)
    with pytest.raises(Exception, match=r"(?i)connect|incomplete|ended"):
        list(clerk.stream("Save it.", conversation="c"))
    assert clerk.run("Hello?", conversation="c").text == ""
    clerk.run("Well?", conversation="c")
    assert ([entry.text for entry in model.requests[-1].transcript if entry.role == "tool"], saved) == (["saved"], [1])


def test_a_fallback_that_is_down_gives_way_to_the_next(model, run):
    policy = Policy(loop={"corrections": 0, "fallback": ["down", "spare"]})
    model.script(call("nothing"), error(404), call("ping"), echo)
    assert run(ping, policy=policy).model == "spare"
    model.script(call("nothing"), error(404), error(404))
    with pytest.raises(CorrectionsExhausted):
        run(ping, policy=policy)


@pytest.mark.parametrize("store", ["", "sqlite:///{}/db"])
def test_a_conversation_that_is_deleted_during_a_write_stays_deleted(model, agent, tmp_path, store):
    clerk = agent(tool(name="erase")(lambda: clerk.forget("c")), policy=Policy(store=store.format(tmp_path) or None))
    model.script(call("erase"))
    with pytest.raises(ConversationConflict):
        clerk.run("Go on.", conversation="c")
    assert clerk.history("c") == []


def test_a_paused_request_keeps_its_restrictions(model, agent):
    clerk = agent(Plugin("net", [ping, who_blocks]))
    model.script(lambda request: call("ping"))
    clerk.run("Go on.", conversation="c", invoke=False, only=[ping], naming=Naming(scheme="short"))
    again = clerk.submit(["pong"], conversation="c")
    assert (again.calls, len(again.pending), model.requests[-1].tools) == ((), 1, ["ping"])


def test_shadow_mode_keeps_the_subset_the_limit_and_a_sound_history(model, agent):
    clerk = agent(ping, who_blocks, policy=Policy(mode="shadow", loop={"max_rounds": 2}))
    model.script(lambda request: call("who_blocks") + call("no.such"))
    result = clerk.run("Go on.", only=[ping])
    assert (result.limit, len(model.requests)) == ("max_rounds", 3)
    assert {str(one.error) for one in result.calls} == {"no function has this name"}


@pytest.mark.parametrize("mode", [{}, {"mode": "shadow"}])
@pytest.mark.parametrize("form", ["openai", "responses"])
def test_the_nulls_that_strict_mode_asks_for_are_no_repairs(model, agent, form, mode):
    def page(size: int = 20):
        return size

    clerk = agent(page, form=form, policy=Policy(**mode))
    model.script(lambda request: echo(request) or call("page", {"size": None}))
    result = clerk.run("Go on.", strict=True)
    assert (result.text, result.findings) == ("20", ())
    assert [finding.code for finding in clerk.run("Go on.").findings] == ["null_omitted"]


OVERFLOWS = {
    "openai": "This model's maximum context length is 8192 tokens.",
    "responses": "Your input exceeds the context window of this model.",
    "anthropic": "prompt is too long: 9000 tokens > 8192 maximum",
    "gemini": "The input token count (9000) exceeds the maximum number of tokens allowed (8192).",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_conversation_that_outgrows_the_model_goes_on(model, agent, form, caplog):
    def small(request):
        if sum(entry.role == "tool" for entry in request.transcript) > 3:
            return error(400, OVERFLOWS[form])
        return echo(request) or say(thinking="Hm.") + call("count")

    counter = itertools.count()
    thinking = {"thinking": {"type": "enabled", "budget_tokens": 1024}} if form == "anthropic" else {}
    clerk = agent(tool(name="count")(lambda: next(counter)), form=form, model="claude-x", settings=thinking)
    model.script(small)
    assert [clerk.run(f"Step {at}.", conversation="c").text for at in range(8)] == list("01234567")
    first = next(entry.text for entry in model.requests[-1].transcript if entry.role == "user")
    assert (first.startswith("Step 6."), "earlier messages" in first, "context_window" in caplog.text) == (1, 1, 1)
    assert [str(clerk.history("c")).count(f"Step {at}.") for at in range(8)] == [1] * 8


def test_a_message_that_is_too_long_by_itself_costs_no_history(model, agent):
    clerk = agent()
    model.script(lambda request: error(400, OVERFLOWS["openai"]) if len(request.user) > 999 else "Fine.")
    clerk.run("Hi.", conversation="c")
    with pytest.raises(Exception, match="maximum context length"):
        clerk.run("word " * 999, conversation="c")
    clerk.run("Well?", conversation="c")
    assert model.requests[-1].transcript[1].text.startswith("Hi.")


def test_past_max_turns_the_older_half_is_set_aside_but_not_the_system_prompt(model, agent):
    turns = [one for at in range(1000) for one in (APPS["openai"].user(f"{at}"), {"role": "assistant", "content": "."})]
    model.script("Fine.")
    agent().run("Well?", history=[{"role": "system", "content": "Be brief."}, *turns])
    system, first, *rest = model.requests[0].transcript
    assert (system.text[:9], first.text[:3], len(rest)) == ("Be brief.", "500", 1000)


@pytest.mark.parametrize("form", ["openai", "anthropic"])
def test_requests_follow_the_clients_address_and_key(model, form):
    clerk = Agent(client := model.client(form, default_query={"team": "a"}), model="scripted")
    model.script("One.", "Two.")
    clerk.run("Hi.")
    client.base_url, client.api_key = f"{model.url}/moved", "rotated"
    clerk.run("Hi.")
    seen = [("/moved/" in one.path, "rotated" in str(one.headers), one.path[-7:]) for one in model.requests]
    assert seen == [(False, False, "?team=a"), (True, True, "?team=a")]


def test_a_shortlisted_subset_outlasts_a_pause(model, agent):
    tools = [Tool(f"read_{number}", f"Read ledger {number}.", {}, function=lambda: 1) for number in range(90)]
    clerk = agent(*tools)
    model.script(call("read_3"), echo)
    clerk.run("Read ledger 3.", conversation="c", invoke=False, only=[one.name for one in tools[:80]])
    assert clerk.submit(["read"], conversation="c").text == "read"
    assert model.requests[1].tools == model.requests[0].tools


def test_requests_follow_a_change_of_the_clients_address():
    with ScriptedModel("First.") as first, ScriptedModel("Second.") as second:
        client = first.client()
        agent = Agent(client, model="m", tools=[])
        assert agent.run("Hello").text == "First."
        client.base_url = f"{second.url}/v1"
        assert agent.run("Hello").text == "Second."


def test_a_tool_that_times_out_is_in_the_audit(model, run):
    @tool(timeout=0.01)
    async def stall():
        await asyncio.Event().wait()

    events = []
    model.script(call("stall", {}), "It is slow.")
    run(stall, policy=Policy(audit={"callback": events.append}))
    assert [(one.kind, one.code, one.model, one.tool) for one in events] == [("limit", "timeout", "scripted", "stall")]


def test_a_run_whose_coroutine_is_closed_ends_quietly():
    class Forever:
        def __await__(self):
            yield

    def steps():
        yield CallClient(Forever)

    coroutine = finish_async(steps())
    coroutine.send(None)
    coroutine.close()
    assert coroutine.cr_frame is None


def test_a_long_decimal_goes_back_through_a_client_that_writes_the_body_itself(model):
    class Hosted(anthropic.Anthropic):
        pass

    @tool(effect="read")
    def area(pi: float):
        return pi

    model.script(call("area", '{"pi": 3.14159265358979323846}'), echo)
    agent = Agent(Hosted(base_url=model.url, api_key="none"), model="scripted", tools=[area])
    assert "".join(agent.stream("What is the area?")) == "3.141592653589793"
