"""The Agent on the SDKs' public methods."""

import anthropic
import openai
import pytest
from google import genai
from openai.resources.responses import Responses

from tests.agent.conftest import echo, ping
from toolmend.testing import call

METHODS = {
    "openai": (openai.resources.chat.Completions, "create", "create"),
    "responses": (Responses, "create", "create"),
    "anthropic": (anthropic.resources.Messages, "create", "create"),
    "gemini": (genai.models.Models, "generate_content", "generate_content_stream"),
}


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("form", METHODS)
def test_tracing_sees_every_request_although_it_began_late(model, agent, form, stream, monkeypatch):
    clerk, traced = agent(ping, form=form), []
    model.script(lambda request: echo(request) or call("ping"))
    clerk.run("Go on.")
    kind, name = METHODS[form][0], METHODS[form][1 + stream]
    method = getattr(kind, name)
    monkeypatch.setattr(kind, name, lambda *own, **named: traced.append(named) or method(*own, **named))
    assert ("".join(clerk.stream("Go on.")) if stream else clerk.run("Go on.").text) == "pong"
    assert [(one["model"], "Go on." in str(one)) for one in traced] == [("scripted", True)] * 2


@pytest.mark.parametrize("form", METHODS)
def test_a_setting_that_the_sdk_does_not_know_is_sent(model, agent, form):
    model.script("Fine.")
    agent(form=form, settings={"next_year": {"on": True}}).run("Hi.")
    assert model.requests[0].body["next_year"] == {"on": True}


def test_claude_may_be_given_many_tokens_without_a_stream(model, agent):
    model.script("Fine.")
    assert agent(form="anthropic", settings={"max_tokens": 64_000}).run("Hi.").text == "Fine."
