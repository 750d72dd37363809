"""Responses with the history on the server. Each request has a gateway of its own, as on another replica."""

import json
import sqlite3
from contextlib import closing, nullcontext

import pytest

import toolmend
from tests.turn.canned import exchange
from tests.turn.test_machine import BAD, GOOD, GUARDED, TOOLS
from toolmend import CorrectionsExhausted, Policy
from toolmend.fronts.gateway import Gateway
from toolmend.testing import call, say

ASKED = "Save hello, then erase page 70419"
ERASE = call("erase", {"page": 70419})


class Chain:
    def __init__(self, client, folder, stream):
        self.client, self.folder, self.stream = client, folder, stream
        self.previous, self.count, self.settings = {}, 0, {"tools": GUARDED}

    def send(self, items, **scope):
        """The results of the reply's calls, or else its text."""
        self.count += 1
        policy = Policy(**self.settings, store=f"sqlite:///{self.folder}/s.db", loop={"max_rounds": self.count})
        responses = toolmend.wrap(self.client, policy, context={"own_page": 55501}, **scope).responses
        request = {"model": "m", "input": items, "tools": [{"type": "function", **tool} for tool in TOOLS]}
        if self.stream:
            with responses.stream(**request, **self.previous) as events:
                response = events.get_final_response()
        else:
            response = responses.create(**request, **self.previous)
        self.previous = {"previous_response_id": response.id}
        self.calls = [item for item in response.output if item.type == "function_call"]
        results = [{"type": "function_call_output", "call_id": one.call_id, "output": "ok"} for one in self.calls]
        return results or response.output_text

    def shelved(self):
        with closing(sqlite3.connect(self.folder / "s.db")) as database:
            return str(database.execute("select body from toolmend_conversations").fetchall())


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def chain(request, clients, tmp_path):
    return Chain(clients["responses"], tmp_path, request.param)


@pytest.mark.parametrize(
    "steps",
    [[say(thinking="hm") + BAD, GOOD], ['<tool_call>{"name": "save", "arguments": {"text": "hello"}}</tool_call>']],
    ids=["corrected", "text"],
)
def test_results_find_their_calls(model, chain, steps):
    model.script(*steps, "Done.", "Bye.")
    assert chain.send(chain.send(ASKED)) == "Done."
    assert model.requests[-1].results == ["ok"]
    assert chain.send("Thanks") == "Bye."
    assert "hello" not in chain.shelved()


@pytest.mark.parametrize("step", [ERASE, '<tool_call>{"name": "erase", "arguments": {"page": 70419}}</tool_call>'])
def test_a_yes_releases_the_stored_call_once_and_its_result_reaches_the_model(model, chain, step):
    model.script(step, "Done.")
    assert "70419" in chain.send(ASKED)
    asked = chain.previous
    results = chain.send("yes please")
    assert [json.loads(one.arguments) for one in chain.calls] == [{"page": 70419}]
    assert chain.send(results) == "Done."
    assert model.requests[-1].results == ["ok"]
    chain.previous = asked
    assert "already been used" in chain.send("yes please")
    assert "erase" in chain.shelved() and not any(said in chain.shelved() for said in ("70419", "yes please"))


def test_a_result_reaches_its_call_past_a_message_that_is_sent_again(model, chain):
    model.script(ERASE, "Done.")
    chain.send(ASKED)
    assert chain.send([{"role": "user", "content": "yes"}, *chain.send("yes")]) == "Done."


def test_a_released_call_without_a_result_is_not_said_to_have_run_or_failed(model, chain):
    model.script(ERASE, "I cannot tell.")
    chain.send(ASKED)
    chain.send("yes")
    assert chain.send("Did it work?") == "I cannot tell."
    assert "Outcome unknown" in str(model.requests[-1].body["input"])


def test_any_other_answer_reaches_the_model(model, chain):
    model.script(ERASE, "Left alone.")
    chain.send(ASKED)
    assert chain.send("No, keep it") == "Left alone."
    assert [entry.role for entry in model.requests[-1].transcript][2:] == ["tool", "assistant", "user"]


def test_a_question_that_the_models_words_may_hide_cannot_be_approved(model, chain):
    model.script(say("Shall I only look? <!--") + ERASE, "Yes to what?")
    chain.send(ASKED)
    assert chain.send("yes") == "Yes to what?"


def test_the_answer_to_a_question_reaches_the_model(model, chain):
    model.script(call("erase"), call("erase"), "Thanks.")
    question = chain.send("Erase a page")
    assert chain.send("7") == "Thanks." and question not in chain.shelved()


def test_a_chain_may_open_with_the_applications_own_greeting(model, chain):
    model.script(ERASE, "Done.")
    chain.send([{"role": "assistant", "content": "Hello!"}, {"role": "user", "content": ASKED}])
    assert chain.send(chain.send("yes")) == "Done."


LIMITED = {"tools": {"erase": {"rules": ["not succeeded('erase')"]}}}


def erasing(number, *items, **body):
    """A request and the model's reply to it, which erases a page."""
    made = {"type": "function_call", "call_id": f"c{number}", "name": "erase", "arguments": f'{{"page": {number}}}'}
    asked = {"model": "m", "input": [*items, {"role": "user", "content": f"Erase page {number}"}], **body}
    reply = {"id": f"r{number}", "status": "completed", "output": [made]}
    return asked | {"tools": [{"type": "function", **tool} for tool in TOOLS]}, reply


@pytest.mark.parametrize("key", ["previous_response_id", "conversation"])
@pytest.mark.parametrize(("bound", "is_seen"), [(3, True), (1, False)])
def test_rules_see_calls_and_results_from_earlier_requests_within_a_bound(monkeypatch, key, bound, is_seen):
    def after(previous):
        return {key: "conv" if key == "conversation" else previous}

    monkeypatch.setattr("toolmend.turn.http.kept_calls.MAX_RESPONSES", bound)
    gateway = Gateway(Policy(**LIMITED, loop={"corrections": 0}))
    exchange("responses", *erasing(1, **after(None)), gateway=gateway)
    done = {"input": [{"type": "function_call_output", "call_id": "c1", "output": "ok"}], **after("r1")}
    text = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    exchange("responses", done, {"id": "t", "status": "completed", "output": [text]}, gateway=gateway)
    with pytest.raises(CorrectionsExhausted) if is_seen else nullcontext():
        exchange("responses", *erasing(2, **after("t")), gateway=gateway)


def test_neither_the_users_words_nor_the_contexts_values_are_kept(model, chain):
    chain.settings = {"tools": {"erase": {"rules": ["not succeeded('save')"], "context": {"page": "own_page"}}}}
    model.script(call("erase"), "Done.")
    assert chain.send([*chain.send("Erase my page"), {"role": "user", "content": "Hurry"}]) == "Done."
    assert "function_call_output" in chain.shelved()
    assert not any(word in chain.shelved() for word in ("55501", "Hurry", "Erase my"))


def test_a_button_approves_with_the_history_on_the_server(model, chain):
    model.script(ERASE, "Done.")
    approval = toolmend.approval_id(chain.send(ASKED))
    assert chain.send(chain.send([], approve=approval)) == "Done." and model.requests[-1].results == ["ok"]
