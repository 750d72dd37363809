"""Real providers' traffic, where it is at hand."""

import json
from pathlib import Path

import pytest

from tests.turn.canned import exchange
from toolmend import CorrectionsExhausted, Policy
from toolmend.turn.gate import Gate
from toolmend.turn.http.relay import Relay
from toolmend.wire import WIRES

FOLDER = Path(__file__).parents[3] / "shared/recordings"
REQUESTS = sorted([*FOLDER.glob("providers/*.request.json"), *FOLDER.glob("llama-server/*.request.json")])
FAULTY = ("truncated", "tool_use_failed")

pytestmark = pytest.mark.skipif(not REQUESTS, reason="the recordings are not here")


def recording(path):
    stem = path.name.removesuffix(".request.json")
    (answer,) = [one for one in path.parent.glob(f"{stem}.*") if one != path]
    body = json.loads(path.read_bytes())
    form = "gemini" if "contents" in body else "responses" if "input" in body else "openai"
    return "anthropic" if stem.startswith(("anthropic", "messages")) else form, body, answer.read_bytes()


def where(condition):
    return pytest.mark.parametrize("path", [one for one in REQUESTS if condition(one.name)], ids=lambda one: one.name)


def assembled(form, body, content):
    stream = WIRES[form].stream(body)
    for event in WIRES[form].framing.events_in(content):
        stream.add(event)
    assert stream.complete
    return stream.reply()


@where(lambda name: not any(word in name for word in FAULTY))
@pytest.mark.parametrize("piece", [7, 2**16])
def test_sound_traffic_passes_byte_for_byte(path, piece):
    form, _, answer = recording(path)
    seen = exchange(form, path.read_bytes(), answer, piece=piece)
    assert seen.content == answer
    # The examples that were shown to the small model are calls without results, which get healed.
    assert seen.sent == [path.read_bytes()] or (".tool." in path.name and len(seen.sent) == 1)


@where(lambda name: True)
def test_shadow_mode_changes_nothing(path):
    form, _, answer = recording(path)
    seen = exchange(form, path.read_bytes(), answer, policy=Policy(mode="shadow"), piece=50)
    assert (seen.sent, seen.content) == ([path.read_bytes()], answer)


@where(lambda name: "truncated" in name)
def test_a_cut_call_is_never_passed_on(path):
    form, _, answer = recording(path)
    with pytest.raises(CorrectionsExhausted) as caught:
        exchange(form, path.read_bytes(), *[answer] * 3)
    assert caught.value.requests == 3


@where(lambda name: "tool_use_failed" in name)
def test_groqs_refusal_becomes_a_correction_and_then_a_question(path):
    form, _, answer = recording(path)
    seen = exchange(form, path.read_bytes(), *[(400, answer)] * 2)
    assert "name is required" in seen.body(1)["messages"][-1]["content"]
    assert (seen.status, seen.headers["x-toolmend-outcome"]) == (200, "ask")


@where(lambda name: "stream" in name and "truncated" not in name)
def test_a_stream_that_is_written_anew_says_the_same(path):
    form, body, answer = recording(path)
    relay, original = Relay(WIRES[form], body, lambda: Gate(None)), assembled(form, body, answer)
    framing = WIRES[form].framing
    passed = b"".join(relay.feed([raw], [framing.data_of(raw)]) for raw in framing.splitter().feed(answer + b"\n\n"))
    rewritten = assembled(form, body, passed + relay.end(original))
    assert rewritten.message == original.message
    assert [part.raw for part in rewritten.parts if part.call.name] == [
        one.raw for one in original.parts if one.call.name
    ]
    assert [part.sort for part in rewritten.parts] == [part.sort for part in original.parts]
    assert rewritten.finish == original.finish
    assert rewritten.payload.get(WIRES[form].usage_key) == original.payload.get(WIRES[form].usage_key)
