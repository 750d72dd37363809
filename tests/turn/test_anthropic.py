"""What Anthropic's API keeps outside a request's `tools` and `messages`: threads, tool changes, containers, pauses."""

import anthropic
import pytest

import toolmend
from tests.cases import user
from tests.fronts.serving import proxy
from tests.turn.canned import exchange, sse
from tests.turn.test_exchange import ANTHROPIC
from toolmend import Policy
from toolmend.testing import call

GUARDED = Policy(tools={"erase": {"effect": "irreversible"}})
ASKED = {"model": "m", "max_tokens": 99, "messages": [user("Read page 3, then erase it")]}
PAGE = {"page": 3}


@pytest.fixture
def ran():
    return []


@pytest.fixture
def tools(ran):
    def read(page: int) -> str:
        """Read a page."""
        ran.append(("read", page))
        return "ok"

    def erase(page: int) -> str:
        """Erase a page."""
        ran.append(("erase", page))
        return "ok"

    return [anthropic.beta_tool(read), anthropic.beta_tool(erase)]


@pytest.fixture(params=["wrap", "proxy"])
def client(request, model, clients):
    if request.param == "wrap":
        yield toolmend.wrap(clients["anthropic"], GUARDED)
    else:
        with proxy(model.url, GUARDED) as url, model.client("anthropic", url=url) as own:
            yield own


@pytest.mark.parametrize("stream", [False, True])
def test_every_round_of_the_tool_runner_is_checked(model, client, tools, ran, stream):
    model.script(call("read", PAGE), call("erase", {"page": "third"}), call("Erase", PAGE), "Done.")
    question = client.beta.messages.tool_runner(**ASKED, tools=tools, stream=stream).until_done()
    assert ran == [("read", 3)] and "Please confirm" in question.content[0].text
    agreed = ASKED | {
        "messages": [*ASKED["messages"], {"role": "assistant", "content": question.content[0].text}, user("yes")]
    }
    assert (
        client.beta.messages.tool_runner(**agreed, tools=tools, stream=stream).until_done().content[0].text == "Done."
    )
    assert ran == [("read", 3), ("erase", 3)] and len(model.requests) == 4


def test_a_thread_goes_on_to_a_yes(model, client, tools):
    model.script("Sure?", call("erase", PAGE))
    thread = client.beta.messages.thread(**ASKED, tools=tools)
    thread.send()
    assert "Please confirm" in thread.send(user("Erase page 3")).content[0].text
    assert thread.send(user("yes")).content[0].input == PAGE


@pytest.mark.parametrize("own", [{}, {"tools": [{"type": "web_search_20250305", "name": "web_search"}]}])
def test_a_thread_without_tools_to_check_stays_on_the_server(model, clients, own):
    model.script("One.", "Two.")
    thread = toolmend.wrap(clients["anthropic"]).beta.messages.thread(**ASKED, **own)
    thread.send()
    thread.send(user("Go on"))
    assert model.requests[1].body["messages"] == [user("Go on")]


def test_a_thread_that_shows_no_tools_is_still_checked_under_no_policy(model, clients, tools):
    model.script("Sure?", call("Read", {"page": "3"}))
    thread = toolmend.wrap(clients["anthropic"]).beta.messages.thread(**ASKED, tools=tools)
    thread.send()
    (use,) = thread.send(user("Read page 3")).content
    assert (use.name, use.input) == ("read", PAGE)


def test_a_tool_that_is_added_on_the_way_is_known_and_one_that_is_removed_does_not_run(model, client, tools):
    history = [*ASKED["messages"], {"role": "system", "content": changes(tools)}]
    model.script(call("read", PAGE), call("Erase", PAGE))
    reply = client.beta.messages.create(**ASKED | {"messages": history}, tools=[tools[0].to_dict()])
    assert "Please confirm: erase" in reply.content[0].text and len(model.requests) == 2


def changes(tools):
    return [
        {"type": "tool_addition", "tool": {"type": "tool_definition", "definition": tools[1].to_dict()}},
        {"type": "tool_removal", "tool": {"type": "tool_reference", "name": "read"}},
    ]


def message(name="add_note", stop="tool_use", **fields):
    use = {"type": "tool_use", "id": "a", "name": name, "input": {"text": "hello"}}
    return {"id": "m", "role": "assistant", "content": [use], "stop_reason": stop, **fields}


def test_tool_changes_outlast_a_compaction(tools):
    summary = {"type": "compaction", "content": "So far.", "tool_changes": changes(tools)}
    body = {"model": "m", "messages": [{"role": "assistant", "content": [summary]}, user("Erase page 3")]}
    use = {"type": "tool_use", "id": "a", "name": "Erase", "input": {"page": "3"}}
    assert exchange("anthropic", body, message(content=[use])).json["content"] == [
        use | {"name": "erase", "input": PAGE}
    ]


def test_a_correction_goes_to_the_container_that_made_the_call():
    seen = exchange("anthropic", ANTHROPIC, message("jot", container={"id": "box"}), message())
    assert seen.body(1)["container"] == "box"


def test_a_paused_turn_is_resumed_as_it_is_and_its_token_is_used_once():
    paused = [*ANTHROPIC["messages"], {"role": "assistant", "content": message()["content"]}]
    body = ANTHROPIC | {"messages": paused, "resumption": {"type": "enabled", "token": "t"}}
    seen = exchange("anthropic", body, message(stop="server_timeout"), message())
    assert (seen.body(0), seen.body(1)["resumption"]) == (body, {"type": "enabled"})


def test_a_question_cannot_be_resumed():
    paused = message(stop="pause_turn", stop_details={"resumption": {"type": "available", "token": "t"}})
    question = exchange("anthropic", ANTHROPIC, paused, policy=Policy(approvals={"confirm": "writes"})).json
    assert (question["stop_reason"], question["stop_details"]) == ("end_turn", None)


def test_what_comes_with_the_end_of_a_stream_outlives_a_repair():
    ending = {
        "type": "message_delta",
        "delta": {"stop_reason": "tool_use"},
        "context_management": {"applied_edits": [1]},
    }
    events = [
        {"type": "message_start", "message": message(stop=None, content=[])},
        {"type": "content_block_start", "index": 0, "content_block": message("AddNote")["content"][0]},
        {"type": "content_block_stop", "index": 0},
    ]
    seen = exchange("anthropic", ANTHROPIC | {"stream": True}, sse(*events, ending, {"type": "message_stop"}))
    assert seen.events[-2]["context_management"] == {"applied_edits": [1]} and b"AddNote" not in seen.content
