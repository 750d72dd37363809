"""The `function_call` of old servers, and the `functions` of old applications."""

import json

import pytest
from openai.lib.streaming.chat import ChatCompletionStreamState
from openai.types.chat import ChatCompletionChunk

from tests.cases import user
from tests.turn.canned import exchange, sse
from tests.turn.test_exchange import CHAT, DECLARATION, GOOD, calls_in, chunk, whole
from toolmend import CorrectionsExhausted, Policy
from toolmend.fronts.gateway import Gateway

OLD = {"model": "m", "messages": CHAT["messages"], "functions": [DECLARATION]}
RIGHT = {"name": "add_note", "arguments": '{"text":"hello"}'}


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def stream(request):
    return request.param


def reply(stream, name="", arguments="", **message):
    finish = "function_call" if name or "tool_calls" in message else "stop"
    head = {"role": "assistant", **message}
    if not stream:
        said = head | {"function_call": {"name": name, "arguments": arguments}}
        return {"id": "c", "choices": [{"index": 0, "message": said, "finish_reason": finish}]}
    pieces = [{"name": name, "arguments": ""}, {"arguments": arguments[:5]}, {"arguments": arguments[5:]}]
    deltas = [head, *({"function_call": piece} for piece in pieces)]
    return sse(*map(chunk, deltas), chunk({}, finish), done=True)


def ask(stream, body, *replies, **options):
    """What passed, and the message and finish reason that the SDK makes of it."""
    seen = exchange("openai", body | {"stream": stream}, *replies, **options)
    if not stream:
        return seen, seen.json["choices"][0]["message"], seen.json["choices"][0]["finish_reason"]
    state = ChatCompletionStreamState()
    for event in seen.events:
        state.handle_chunk(ChatCompletionChunk.construct(**event | {"object": "chat.completion.chunk"}))
    (choice,) = state.current_completion_snapshot.choices
    return seen, choice.message.model_dump(exclude_none=True), choice.finish_reason


def test_a_request_with_tools_gets_it_checked_and_as_a_tool_call(stream):
    seen, message, finish = ask(
        stream, CHAT, reply(stream, "add_note", '{"text": "hel'), reply(stream, "AddNote", GOOD)
    )
    (made,) = message["tool_calls"]
    assert (made["function"], finish, "function_call" in message) == (RIGHT, "tool_calls", False)
    assert seen.body(1)["messages"][-1]["tool_call_id"] == seen.body(1)["messages"][-2]["tool_calls"][0]["id"]


@pytest.mark.parametrize(("name", "count"), [("AddNote", 1), ("ping", 2)])
def test_a_copy_of_a_tool_call_is_no_second_call(stream, name, count):
    calls = [{"index": 0, "id": "a", "type": "function", "function": {"name": "AddNote", "arguments": GOOD}}]
    _, message, _ = ask(stream, CHAT, reply(stream, name, GOOD if count == 1 else "{}", tool_calls=calls))
    assert (len(message["tool_calls"]), "function_call" in message) == (count, False)


def test_an_empty_one_is_no_call(stream):
    sent = reply(stream, content="Hello.")
    seen, *_ = ask(stream, CHAT, sent)
    assert (seen.content if stream else seen.json) == sent


def test_a_sound_call_passes_as_it_came(stream):
    sent = reply(stream, "add_note", GOOD)
    seen, *_ = ask(stream, OLD, sent)
    assert (seen.content if stream else seen.json) == sent


def test_an_old_application_gets_its_own_form_and_so_does_the_model(stream):
    seen, message, finish = ask(stream, OLD, reply(stream, "add.memo", '{"text": "hel'), reply(stream, "AddNote", GOOD))
    assert (message["function_call"], finish, "tool_calls" in message) == (RIGHT, "function_call", False)
    said, told = seen.body(1)["messages"][1:]
    assert said["function_call"] == {"name": told["name"], "arguments": "{}"} and "." not in told["name"]
    assert told["role"] == "function" and "add_note" in told["content"]


def test_two_calls_are_never_cut_down_to_one(stream):
    texts = [
        f'<tool_call>{{"name": "add_note", "arguments": {{"text": "{one}"}}}}</tool_call>' for one in ("hello", "5")
    ]
    seen, message, _ = ask(stream, OLD, reply(stream, content="".join(texts)), reply(stream, content=texts[0]))
    assert message["function_call"] == RIGHT and "only one call" in seen.body(1)["messages"][-1]["content"]


def test_the_choice_of_function_holds(stream):
    with pytest.raises(CorrectionsExhausted):
        ask(stream, OLD | {"function_call": "none"}, *[reply(stream, "add_note", GOOD)] * 3)


@pytest.mark.parametrize("body", [CHAT, OLD], ids=["tools", "functions"])
def test_an_irreversible_one_waits_for_a_yes(stream, body):
    gateway = Gateway(Policy(tools={"add_note": {"effect": "irreversible"}}))
    _, question, finish = ask(stream, body, reply(stream, "add_note", GOOD), gateway=gateway)
    assert (question.keys(), finish) == ({"role", "content"}, "stop")
    _, message, _ = ask(stream, body | {"messages": [*body["messages"], question, user("yes")]}, gateway=gateway)
    function = message["function_call"] if body is OLD else message["tool_calls"][0]["function"]
    assert json.loads(function["arguments"]) == {"text": "hello"}


@pytest.mark.parametrize(
    "copy", [RIGHT, RIGHT | {"arguments": {"text": "hello"}}, RIGHT | {"arguments": ""}, {"arguments": "{}"}, "auto"]
)
def test_a_loose_copy_does_not_run_a_call_twice(stream, copy):
    made = {"index": 0, "id": "a", "type": "function", "function": RIGHT | {"arguments": GOOD}}
    said = {"role": "assistant", "tool_calls": [made], "function_call": copy}
    sent = sse(chunk(said, "tool_calls"), done=True) if stream else whole(said)
    seen = exchange("openai", CHAT | {"stream": stream}, sent)
    assert calls_in(seen) == [("add_note", {"text": "hello"})] if stream else seen.json == sent
