import json

import pytest
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, ToolMessage, message_to_dict

from toolmend import InputError
from toolmend.core.call import SentCall
from toolmend.core.conversation import paired
from toolmend.reading.messages import read_assistant, read_messages

FOUND = {"shelf": 3, "code": "B7"}
VERCEL_RESULT = {"type": "tool-result", "toolCallId": "find", "toolName": "find"}


def answered(response):
    return {"role": "user", "parts": [{"functionResponse": {"name": "find", "response": response}}]}


@pytest.mark.parametrize(
    "message",
    [
        {"role": "tool", "tool_call_id": "find", "content": json.dumps(FOUND)},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "find", "content": json.dumps(FOUND)}]},
        {"type": "function_call_output", "call_id": "find", "output": json.dumps(FOUND)},
        answered(FOUND),
        answered({"output": FOUND}),
        {"role": "user", "content": [{"toolResult": {"toolUseId": "find", "content": [{"json": FOUND}]}}]},
        {"role": "tool", "content": [VERCEL_RESULT | {"output": {"type": "json", "value": FOUND}}]},
        {"role": "tool", "content": [VERCEL_RESULT | {"result": FOUND}]},
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "find", "response": FOUND}]},
        ToolMessage(json.dumps(FOUND), tool_call_id="find"),
    ],
)
def test_a_result_is_never_the_users_words(message):
    (read,) = read_messages([message])
    assert (read.is_result, read.answers, json.loads(read.text)) == (True, "find", FOUND)


def test_a_result_with_half_an_emoji_is_read():
    cut = FOUND | {"label": "\ud83d"}
    (read,) = read_messages([answered(cut)])
    assert json.loads(read.text) == cut


ASKED = {"code": "B7"}
BEDROCK = [
    {"reasoningContent": {"reasoningText": {"text": "Hm.", "signature": "s"}}},
    {"text": "On it."},
    {"toolUse": {"toolUseId": "1", "name": "find", "input": ASKED}},
]
OLLAMA = {"content": "On it.", "tool_calls": [{"id": "1", "function": {"name": "find", "arguments": ASKED}}]}
VERCEL = [
    {"type": "text", "text": "On it."},
    {"type": "tool-call", "toolCallId": "1", "toolName": "find", "input": ASKED},
]
TELEMETRY = [
    {"type": "text", "content": "On it."},
    {"type": "tool_call", "id": "1", "name": "find", "arguments": ASKED},
]
LANGCHAIN = AIMessage(
    [{"type": "text", "text": "On it."}, {"type": "tool_use", "id": "1", "name": "find", "input": ASKED}],
    tool_calls=[{"id": "1", "name": "find", "args": ASKED}],
    response_metadata={"stop_reason": "length"},
)


@pytest.mark.parametrize(
    "reply",
    [
        {"output": {"message": {"role": "assistant", "content": BEDROCK}}, "stopReason": "length"},
        {"message": {"role": "assistant", **OLLAMA}, "done": True, "done_reason": "length"},
        {"content": VERCEL, "finishReason": "length"},
        [{"role": "assistant", "parts": TELEMETRY, "finish_reason": "length"}],
        LANGCHAIN,
        message_to_dict(LANGCHAIN),
        dumpd(LANGCHAIN),
    ],
)
def test_a_reply_in_each_form(reply):
    read = read_assistant(reply)
    assert (read.text, read.calls, read.finish_reason) == ("On it.", (SentCall("1", "find", ASKED),), "length")


@pytest.mark.parametrize(
    "message",
    [
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "No.", "is_error": True}]},
        {"role": "user", "content": [{"toolResult": {"content": [{"text": "No."}], "status": "error"}}]},
        {"role": "tool", "content": [VERCEL_RESULT | {"output": {"type": "error-text", "value": "No."}}]},
        answered({"error": "No."}),
        ToolMessage("No.", tool_call_id="1", status="error"),
    ],
)
def test_a_failure_is_marked(message):
    assert [(one.text, one.is_error) for one in read_messages([message])] == [("No.", True)]


@pytest.mark.parametrize(
    "fields",
    [
        {"content": [{"invocation": {"tool": "find"}}]},
        {"content": [{"type": "action", "name": "find", "args": ASKED}]},
        {"content": "On it.", "function_calls": [{"name": "find"}]},
    ],
)
def test_an_unknown_form_is_not_taken_for_text(fields):
    with pytest.raises(InputError, match="no known format"):
        read_assistant({"role": "assistant", **fields})


def test_data_in_a_result_is_never_a_call():
    (read,) = read_messages([{"role": "tool", "tool_call_id": "1", "content": [*TELEMETRY[1:], *BEDROCK[2:]]}])
    assert (read.calls, read.text.count("B7")) == ((), 2)


def test_results_without_ids_find_their_calls_by_name():
    calls = [{"id": f"id-{name}", "function": {"name": name, "arguments": {}}} for name in "ab"]
    results = [{"role": "tool", "tool_name": name, "content": name} for name in "ba"]
    read = read_messages([{"role": "assistant", "tool_calls": calls}, *results])
    assert [(call.name, read[at].text) for _, call, at in paired(read)] == [("b", "b"), ("a", "a")]


def test_a_ui_message_holds_a_whole_turn():
    used = {"type": "tool-find", "toolCallId": "1", "state": "output-available", "input": ASKED, "output": FOUND}
    parts = [{"type": "step-start"}, used, {"type": "step-start"}, {"type": "text", "text": "Shelf 3."}]
    call, found, answer = read_messages([{"role": "assistant", "parts": parts}])
    assert (call.calls[0].name, json.loads(found.text), answer.text) == ("find", FOUND, "Shelf 3.")


def test_a_users_blocks_stay_apart():
    (read,) = read_messages([{"role": "user", "content": [{"text": "10:02"}, {"text": "yes"}]}])
    assert (read.text, read.blocks) == ("10:02\nyes", ("10:02", "yes"))
