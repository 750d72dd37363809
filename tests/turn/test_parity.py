"""However a model's replies are made up, a stream ends as the whole reply does, and the provider takes it back."""

import re

import pytest
from hypothesis import example, given, settings, strategies as st

from tests.conformance.app import FORMS
from tests.turn.test_machine import ASKED, BAD, ERASE, GOOD, GUARDED, Talk
from toolmend import CorrectionsExhausted
from toolmend.testing import call, say

WRITTEN = '{"name": "save", "arguments": {"text": "hello"}}'
TEXTS = [
    "Right. ",
    "好的。",
    "\n",
    " ",
    "<",
    "a < b ",
    "```",
    "[1] ",
    "save",
    WRITTEN,
    f"<tool_call>{WRITTEN}</tool_call>",
    "<tool_call>{",
]
CALLS = [GOOD, BAD, ERASE, call("Save", {"text": "hello", "copies": "2"}, id="twice"), call("erase", id="twice")]

replies = st.builds(
    lambda texts, thinking, calls: sum(calls, say("".join(texts), thinking=thinking)),
    st.lists(st.sampled_from(TEXTS), max_size=4),
    st.sampled_from(["", "Let me think."]),
    st.lists(st.sampled_from(CALLS), max_size=2),
).filter(lambda reply: reply.calls or reply.text.strip())


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=12)
@example(steps=[CALLS[3] + CALLS[3]] * 3)
@example(steps=[say(f"好的。{WRITTEN}")] * 3)
@given(steps=st.lists(replies, min_size=3, max_size=3))
def test_streams_end_as_whole_replies_do(model, clients, form, steps):
    endings = []
    for stream in (False, True):
        model.script(*steps)
        talk = Talk(form, stream, clients[form])
        talk.use(tools=GUARDED)
        try:
            received = talk.say(ASKED)
        except CorrectionsExhausted:
            endings.append((None, ""))
            continue
        text = re.sub(r"\s|[0-9a-f]{16}", "", received.text)
        endings.append(((received.calls, received.output_tokens, len(model.requests)), text))
        model.script("Done.")
        assert talk.say(None if received.calls else "Tell me more").text == "Done."
    (whole, whole_text), (streamed, streamed_text) = endings
    assert streamed == whole
    # A stream has also shown the text of earlier rounds.
    assert streamed_text == whole_text or (whole[2] > 1 and streamed_text.endswith(whole_text))


@pytest.mark.parametrize("form", ["openai", "responses", "anthropic"])
@pytest.mark.parametrize("stream", [False, True])
def test_a_call_that_is_sent_again_with_its_id_runs_once(model, clients, form, stream):
    hello, other = (call("save", {"text": text}, id=text) for text in ("hello", "other"))
    model.script(hello + other + hello, "Done.")
    talk = Talk(form, stream, clients[form])
    talk.use()
    assert talk.say("Save hello and other").calls == [("save", {"text": "hello"}), ("save", {"text": "other"})]
    assert talk.say().text == "Done."
