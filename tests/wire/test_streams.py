"""Streams as servers really send them, and the standard shape in which they come out."""

import json
import re

import pytest

from tests.conformance.app import ALL_FORMS, APPS
from tests.wire.test_requests import judged, provider_of, request
from toolmend.core.values import text_of
from toolmend.testing import call, say
from toolmend.wire import WIRES
from toolmend.wire.framing import GARBLED
from toolmend.wire.streamed_arguments import joined_arguments

every_form = pytest.mark.parametrize("form", ALL_FORMS)
STEP = say("On its way.", thinking="Easy.", source="https://example.com") + call("ship", {"parcel": "包裹 1"})


def assembled(form, events, body=None):
    stream = WIRES[form].stream(body or {})
    for event in events:
        stream.add(event)
    return stream, stream.reply()


def events_of(form, step):
    return list(provider_of(form).events(step, judged(form, request(form, APPS[form].user("Hi.")))))


def chunks(*fragments, reasons=("tool_calls",)):
    choices = [{"delta": {"tool_calls": [{"index": 0, **one}]}} for one in fragments]
    return [{"id": "c", "choices": [one]} for one in (*choices, *({"finish_reason": reason} for reason in reasons))]


def opening(arguments=""):
    return {"id": "a", "type": "function", "function": {"name": "ship", "arguments": arguments}}


@pytest.mark.parametrize(
    ("pieces", "meant"),
    [
        (['{"to', '{"to": "Os', '{"to": "Oslo"}'], {"to": "Oslo"}),
        (
            ['{"to": "O"}', '{"to": "Oslo"}', '{"to": "Oslo", "kg": 1}', '{"to": "Oslo", "kg": 12}'],
            {"to": "Oslo", "kg": 12},
        ),
        (
            ['{"to": [], "kg": null}', '{"to": ["Os"], "kg": null}', '{"to": ["Oslo"], "kg": 2}'],
            {"to": ["Oslo"], "kg": 2},
        ),
        (['{"to": ', '"Oslo"}', '{"to": "Oslo"}'], {"to": "Oslo"}),
        (["{}", '{"to": ', '"Oslo"}'], {"to": "Oslo"}),
    ],
)
def test_of_snapshots_the_last_counts(pieces, meant):
    text, is_regular = joined_arguments(pieces)
    assert (json.loads(text), is_regular) == (meant, False)


@pytest.mark.parametrize(
    "pieces",
    [
        ['{"a":', '{"a":', "1}}"],
        ['{"to": "Oslo"}', '{"to": "Bergen"}'],
        ['{"to": "Oslo", "kg": 1}', '{"to": "Oslo"}'],
        ['{"to": "Os', '{"to": "Oslo'],
    ],
)
def test_other_pieces_are_joined_as_they_are(pieces):
    assert joined_arguments(pieces) == ("".join(pieces), True)


@pytest.mark.parametrize(
    "events",
    [
        chunks(opening('{"kg'), {"function": {"arguments": '{"kg": 2}'}}),
        chunks(opening('{"kg'), {"id": "", "function": {"name": "", "arguments": '": 2}'}}),
        chunks({"id": "a", "function": {"arguments": ""}}, {"function": {"name": "ship", "arguments": '{"kg": 2}'}}),
        chunks(opening('{"kg": 2}'), reasons=["stop"]),
        chunks(opening('{"kg": 2}'), reasons=["tool_calls", "stop"]),
        [{"id": "c", "choices": [{"message": {"tool_calls": [opening('{"kg": 2}')]}, "finish_reason": "tool_calls"}]}],
    ],
)
def test_an_odd_chat_stream_is_written_anew_in_the_standard_shape(events):
    stream, reply = assembled("openai", events)
    *written, _ = WIRES["openai"].stream({}).finish(reply)
    assert stream.irregular
    assert [(one["choices"][0]["delta"].get("tool_calls"), one["choices"][0]["finish_reason"]) for one in written] == [
        ([opening('{"kg": 2}') | {"index": 0}], None),
        (None, "tool_calls"),
    ]


@every_form
def test_snapshots_that_come_as_calls_of_one_id_are_one_call(form):
    def arguments(*towns, id):
        step = sum((call("ship", {"to": town}, id=id) for town in towns), say())
        _, reply = assembled(form, events_of(form, step))
        return [json.loads(text_of(one.arguments))["to"] for one in reply.message.calls]

    assert arguments("Y", "York", "Yorkshire", id="a") == ["Yorkshire"]
    assert arguments("York", "Leeds", id="a") == ["York", "Leeds"]
    assert arguments("York", "Yorkshire", id=None) == ["York", "Yorkshire"]


def test_responses_pieces_that_do_not_add_up_to_the_call_are_not_passed_on():
    events = events_of("responses", STEP)
    doubled = [one for event in events for one in [event] * (1 + event["type"].endswith("arguments.delta"))]
    assert assembled("responses", doubled)[0].irregular


def test_a_forced_call_ends_as_openai_ends_it():
    forced = {"tool_choice": {"type": "function", "function": {"name": "ship"}}}
    stream, reply = assembled("openai", chunks(opening("{}"), reasons=["stop"]), forced)
    assert (reply.finish, stream.irregular) == ("stop", False)


@every_form
def test_a_sound_stream_is_regular(form):
    stream, reply = assembled(form, events_of(form, STEP))
    assert (stream.complete, stream.irregular) == (True, False)
    assert (reply.message.text, [one.name for one in reply.message.calls]) == ("On its way.", ["ship"])


@every_form
def test_a_later_end_does_not_hide_a_break(form):
    broken, normal = events_of(form, STEP.ended("abort")), events_of(form, STEP)
    ending = normal[-2:] if form in ("anthropic", "bedrock") else normal[-1:]
    wire, (_, reply) = WIRES[form], assembled(form, broken + ending)
    assert reply.finish in ("abort", "incomplete")
    mended = wire.rewritten(reply, "Changed.", [(0, reply.message.calls[0])])
    assert wire.read(mended.payload, {}).finish == reply.finish


@pytest.mark.parametrize("form", ["anthropic", "bedrock"])
def test_a_stream_with_a_call_does_not_end_like_a_text(form):
    stream, reply = assembled(form, events_of(form, STEP.ended("end_turn")))
    assert (reply.finish, stream.irregular) == ("tool_use", True)


@every_form
@pytest.mark.parametrize("size", [1, 7, 10**6])
def test_framing_loses_no_byte_however_they_arrive(form, size):
    framing, events = WIRES[form].framing, events_of(form, STEP)
    content = b"".join(map(provider_of(form).frame, events))
    splitter = framing.splitter()
    raws = [raw for at in range(0, len(content), size) for raw in splitter.feed(content[at : at + size])]
    assert (b"".join(raws + splitter.feed(b"")), len(raws)) == (content, len(events))
    assert framing.events_in(b"".join(map(framing.frame, events))) == events


@pytest.mark.parametrize("form", ["ollama", "bedrock"])
def test_a_damaged_event_is_not_skipped(form):
    framing = WIRES[form].framing
    raw = framing.frame(events_of(form, STEP)[0])
    for damaged in (raw[:-5], b"\xff" + raw[1:], bytes(20)):
        assert framing.events_in(damaged) == [GARBLED]


def test_botocore_reads_our_frames():
    from botocore.eventstream import EventStreamBuffer

    wire, buffer = WIRES["bedrock"], EventStreamBuffer()
    buffer.add_data(wire.framing.frame(wire.error_event(429, {"message": "Slow down."})))
    (frame,) = buffer
    assert (frame.headers[":exception-type"], json.loads(frame.payload)) == (
        "throttlingException",
        {"message": "Slow down."},
    )


def test_ollamas_word_that_it_could_not_read_a_call_is_an_attempt():
    error = {"error": """error parsing tool call: raw='{"kg": 2,}', err=invalid character '}'"""}
    _, reply = assembled("ollama", [error])
    assert (reply.malformed, reply.message.text) == (True, '{"kg": 2,}')
    assert WIRES["ollama"].refused({"error": "model not found"}, {}) is None


@pytest.mark.parametrize(("form", "key"), [("anthropic", "index"), ("bedrock", "contentBlockIndex")])
def test_a_block_that_reuses_an_index_hides_no_call(form, key):
    text = json.dumps(events_of(form, STEP + call("track", {"parcel": "2"})))
    stream, reply = assembled(form, json.loads(re.sub(rf'"{key}": \d', f'"{key}": 0', text)))
    assert [(one.name, one.arguments) for one in reply.message.calls] == [
        ("ship", {"parcel": "包裹 1"}),
        ("track", {"parcel": "2"}),
    ]
    assert stream.irregular


def test_a_call_is_written_after_blocks_that_are_not_counted_from_zero():
    start = {"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": "Hi"}}
    stream, _ = assembled("anthropic", [{"type": "message_start", "message": {"id": "m"}}, start])
    _, reply = assembled("anthropic", events_of("anthropic", call("ship")))
    assert [event["index"] for event in stream.finish(reply) if "index" in event] == [1, 2, 2, 2]


@pytest.mark.parametrize(("cap", "finish"), [(5, "max_tokens"), (6, "tool_use"), (4, "tool_use")])
def test_a_call_in_anthropics_format_that_ends_at_the_cap_is_cut(cap, finish):
    assert assembled("anthropic", events_of("anthropic", STEP), {"max_tokens": cap})[1].finish == finish


def test_geminis_malformed_response_is_an_attempt():
    assert assembled("gemini", [{"candidates": [{"finishReason": "MALFORMED_RESPONSE"}]}])[1].malformed
