"""Answers with status 200 that hold no text for the user."""

import ast

import openai
import pytest

from tests.agent.conftest import HTTPX, ping
from toolmend import Agent, BrokenReply


def answering(body, api="chat"):
    http = HTTPX.Client(transport=HTTPX.MockTransport(lambda _: HTTPX.Response(200, json=body)))
    client = openai.OpenAI(api_key="none", base_url="http://localhost/v1", http_client=http)
    return Agent(client, model="m", tools=[ping], api=api)


def chat(**message):
    return {"choices": [{"index": 0, "message": {"role": "assistant", **message}, "finish_reason": "stop"}]}


@pytest.mark.parametrize(
    "body",
    [
        {},
        [1],
        {"choices": None, "base_resp": {"status_msg": "insufficient balance"}},
        {"object": "error", "message": "overloaded"},
        {"choices": [None]},
        chat(content=5),
        chat(tool_calls="ping"),
        chat(content="Hi.") | {"usage": "none"},
    ],
)
def test_what_is_no_reply_is_an_error_and_leaves_no_trace(body):
    agent = answering(body)
    with pytest.raises(BrokenReply) as raised:
        agent.run("Hi.", conversation="c")
    assert ast.literal_eval(str(raised.value).partition(": ")[2]) == body
    assert agent.history("c") == []


def test_a_refusal_is_the_text_and_an_empty_answer_is_still_one():
    assert answering(chat(content=None, refusal="I cannot.")).run("Hi.").text == "I cannot."
    message = {"type": "message", "role": "assistant", "content": [{"type": "refusal", "refusal": "I cannot."}]}
    assert answering({"status": "completed", "output": [message]}, "responses").run("Hi.").text == "I cannot."
    assert answering(chat(content="")).run("Hi.").finish_reason == "stop"
