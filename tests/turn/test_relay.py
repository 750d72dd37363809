"""Text that follows a call in a stream."""

import json

import anthropic
import httpx2
import openai
import pytest

from tests.turn.canned import exchange, sse
from tests.turn.test_exchange import ANTHROPIC, GEMINI, GOOD, RESPONSES, candidate

USE = {"type": "tool_use", "id": "a", "name": "add_note", "input": json.loads(GOOD)}
CALL = {"type": "function_call", "id": "fc", "call_id": "a", "name": "add_note", "arguments": GOOD}
PATH = "/v1beta/models/m:streamGenerateContent"


def blocks(*firsts, text):
    usage = {"input_tokens": 1, "output_tokens": 1}
    events = [{"type": "message_start", "message": {"id": "m", "role": "assistant", "content": [], "usage": usage}}]
    for index, block in enumerate([*firsts, {"type": "text", "text": ""}]):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        if block["type"] == "text":
            events.append(
                {"type": "content_block_delta", "index": index, "delta": {"type": "text_delta", "text": text}}
            )
        events.append({"type": "content_block_stop", "index": index})
    ending = {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": usage}
    return sse(*events, ending, {"type": "message_stop"})


def items(*firsts, text):
    part = {"type": "output_text", "text": text, "annotations": []}
    message = {"type": "message", "id": "msg", "role": "assistant", "content": [part]}
    events = [{"type": "response.created", "response": {"id": "r", "output": []}}]
    for index, item in enumerate([*firsts, message]):
        events.append({"type": "response.output_item.added", "output_index": index, "item": item})
        if item is message:
            events.append({"type": "response.output_text.delta", "output_index": index, "delta": text})
        events.append({"type": "response.output_item.done", "output_index": index, "item": item})
    return sse(*events, {"type": "response.completed", "response": {"id": "r", "output": [*firsts, message]}})


def relayed(form, stream):
    body = {"anthropic": ANTHROPIC, "responses": RESPONSES, "gemini": GEMINI}[form] | {"stream": True}
    return exchange(form, body, stream, piece=1, **({"path": PATH, "alt": "sse"} if form == "gemini" else {}))


def served(content):
    answer = httpx2.Response(200, headers={"content-type": "text/event-stream"}, content=content)
    return {"api_key": "none", "http_client": httpx2.Client(transport=httpx2.MockTransport(lambda _: answer))}


CHUNKS = [{"functionCall": {"name": "add_note", "args": USE["input"]}}, {"text": "On its way."}]


@pytest.mark.parametrize(
    ("form", "stream"),
    [
        ("anthropic", blocks(USE, text="On its way.")),
        ("responses", items(CALL, text="On its way.")),
        ("gemini", sse(*(candidate(part, finishReason=None) for part in CHUNKS), candidate())),
    ],
    ids=["anthropic", "responses", "gemini"],
)
def test_text_does_not_wait_behind_a_call(form, stream):
    writes = relayed(form, stream).writes
    read_by_then = next(read for written, read in writes if b"On its way." in written)
    assert (
        read_by_then == stream.index(b"\n\n", stream.index(b'"delta": "On' if form == "responses" else b"On its")) + 2
    )
    assert {read for written, read in writes if b"add_note" in written} == {len(stream)}


def test_a_stream_that_has_all_arrived_stays_as_it_is():
    stream = blocks(USE, text="On its way.")
    assert exchange("anthropic", ANTHROPIC | {"stream": True}, stream).content == stream


def test_the_sdks_put_text_that_went_ahead_together():
    client = anthropic.Anthropic(**served(relayed("anthropic", blocks(USE, text="On its way.")).content))
    with client.messages.stream(model="m", max_tokens=1, messages=[]) as stream:
        text, use = stream.get_final_message().content
    assert (text.text, use.input) == ("On its way.", USE["input"])
    client = openai.OpenAI(**served(relayed("responses", items(CALL, text="On its way.")).content))
    with client.responses.stream(model="m", input="") as stream:
        message, made = stream.get_final_response().output
    assert (message.content[0].text, made.arguments) == ("On its way.", GOOD)


@pytest.mark.parametrize(
    ("form", "stream"),
    [
        ("anthropic", blocks({"type": "redacted_thinking", "data": "x"}, USE, text="On its way.")),
        ("responses", items({"type": "reasoning", "id": "rs"}, CALL, text="On its way.")),
        ("anthropic", blocks({"type": "text", "text": "So."}, USE, text="\n")),
    ],
    ids=["thinking", "reasoning", "blank"],
)
def test_the_order_stays_after_signed_reasoning_and_for_blank_text(form, stream):
    assert relayed(form, stream).content == stream
