import json
import sys
import threading
import urllib.error
import urllib.request

import anthropic
import openai
import pytest

from tests.conformance.app import APPS, FORMS, ask
from toolmend.core.errors import MissingExtra
from toolmend.testing import ScriptedModel, call, error, hang, say

WEATHER = {"name": "weather", "description": "Look.", "parameters": {"type": "object", "properties": {"city": {}}}}
PATHS = {
    "openai": "/v1/chat/completions",
    "responses": "/v1/responses",
    "anthropic": "/v1/messages",
    "gemini": "/v1beta/models/m:generateContent",
}
HISTORY = {"openai": "messages", "responses": "input", "anthropic": "messages", "gemini": "contents"}


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model


def refusal(model, form, history=None, /, **body):
    model.script("fine")
    body = {"model": "m", "max_tokens": 9, HISTORY[form]: history or [APPS[form].user("hi")], **body}
    try:
        urllib.request.urlopen(model.url + PATHS[form], json.dumps(body).encode()).close()
    except urllib.error.HTTPError as refused:
        assert refused.code == 400
        return json.load(refused)["error"]["message"]
    return None


@pytest.mark.parametrize("asynchronous", [False, True])
@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("form", APPS)
def test_a_tool_loop_runs_through_each_sdk(model, form, stream, asynchronous):
    app = APPS[form]
    first = (
        say("看一下。", thinking="Two cities.") + call("weather", {"city": "北京"}) + call("weather", {"city": "Oslo"})
    )
    model.script(first, lambda request: " and ".join(request.results))
    history = [app.user("Weather?")]
    reply = ask(form, model.client(form, asynchronous=asynchronous), history, [WEATHER], stream, system="Be brief.")
    assert (reply.text, reply.output_tokens) == ("看一下。", 5)
    assert [made[1:] for made in reply.calls] == [("weather", {"city": "北京"}), ("weather", {"city": "Oslo"})]
    history += reply.messages + app.results(*[(id, name, value["city"]) for id, name, value in reply.calls])
    assert ask(form, model.client(form, asynchronous=asynchronous), history, [WEATHER], stream).text == "北京 and Oslo"
    seen = model.requests[0]
    assert (seen.user, seen.system, seen.tools, seen.model) == ("Weather?", "Be brief.", ["weather"], "scripted")
    assert seen.stream is stream


@pytest.mark.parametrize("form", FORMS)
def test_broken_histories_are_refused(model, form):
    app = APPS[form]
    hi, made, answer = [app.user("hi")], app.calling(("a", "f", "{}")), app.results(("a", "f", "ok"))
    assert refusal(model, form, hi + made + answer + hi) is None
    assert "no result" in refusal(model, form, hi + made + hi)
    assert "answers no call" in refusal(model, form, hi + answer)
    spaced = app.calling(("a", "f g", "{}")) + app.results(("a", "f g", "ok"))
    assert "called name" in refusal(model, form, hi + spaced + hi)
    if form != "gemini":
        assert "JSON object" in refusal(model, form, hi + app.calling(("a", "f", '{"x": ')) + answer)
        assert "repeated" in refusal(model, form, hi + app.calling(("a", "f", "{}"), ("a", "f", "{}")) + answer * 2)
    assert model.requests[0].refusal


def test_rules_follow_the_models_name(model):
    app = APPS["openai"]
    history = [app.user("hi"), *app.calling(("call_1", "f", "{}")), *app.results(("call_1", "f", "ok"))]
    tools = [{"type": "function", "function": WEATHER}]
    assert refusal(model, "openai", history, tools=tools) is None
    assert "call id" in refusal(model, "openai", history, model="mistral-small")
    assert "reasoning_content" in refusal(model, "openai", history, model="deepseek-chat", tools=tools)


def test_tool_limits_and_strict_subsets(model):
    many = [{"type": "function", "function": {"name": f"t{number}"}} for number in range(129)]
    assert "129 tools" in refusal(model, "openai", tools=many)
    schema = {"type": "object", "properties": {"n": {"type": "integer", "minimum": 1}}, "additionalProperties": False}
    tool = {"name": "f", "strict": True}
    assert "all required" in refusal(model, "responses", tools=[{"type": "function", "parameters": schema, **tool}])
    assert "minimum" in refusal(model, "anthropic", tools=[{"input_schema": schema, **tool}])
    nested = schema | {"properties": {"next": {"$ref": "#"}}}
    assert "recursive" in refusal(model, "anthropic", tools=[{"input_schema": nested, **tool}])
    declared = [{"name": "f", "parameters": {"const": 1}}]
    assert "const" in refusal(model, "gemini", tools=[{"functionDeclarations": declared}])


def test_thinking_is_signed_and_bound_to_its_prefix(model):
    app = APPS["anthropic"]
    model.script(say("Hello.", thinking="A greeting."))
    (message,) = ask("anthropic", model.client("anthropic"), [app.user("hi")]).messages
    thought, text = (block.model_dump(exclude_none=True) for block in message["content"])

    def replayed(first, block):
        return refusal(model, "anthropic", [app.user(first), message | {"content": [block, text]}, app.user("more")])

    assert replayed("hi", thought) is None
    assert "signature" in replayed("hi", thought | {"thinking": "Edited."})
    assert "have changed" in replayed("hello", thought)


def test_gemini_needs_its_signature_in_the_current_turn(model):
    app = APPS["gemini"]
    history = [app.user("hi"), *app.calling(("a", "f", "{}")), *app.results(("a", "f", "ok"))]
    assert "no thought signature" in refusal(model, "gemini", history)
    assert refusal(model, "gemini", [*history, app.user("next")]) is None
    history[1]["parts"][0]["thoughtSignature"] = "AAAA"
    assert "corrupt" in refusal(model, "gemini", history)
    history[1]["parts"][0]["thoughtSignature"] = "skip_thought_signature_validator"
    assert refusal(model, "gemini", history) is None


def test_responses_keeps_history_and_wants_reasoning_back(model):
    model.script(say(thinking="Hm.") + call("weather"), lambda request: request.user)
    client = model.client()
    first = client.responses.create(model="m", input="Weather?")
    made = first.output[1].model_dump(exclude_none=True)
    outputs = APPS["responses"].results((made["call_id"], "weather", "dry"))
    assert client.responses.create(model="m", input=outputs, previous_response_id=first.id).output_text == "Weather?"
    assert "no result" in refusal(model, "responses", previous_response_id=first.id)
    assert "reasoning item" in refusal(model, "responses", [made, *outputs])


def test_errors_hangs_and_cut_streams(model):
    hi = [APPS["openai"].user("hi")]
    model.script(error(529), hang(), say("a long enough answer").dropped(after=2), say("half").cut())
    with pytest.raises(anthropic.OverloadedError):
        ask("anthropic", model.client("anthropic"), hi)
    with pytest.raises(openai.APITimeoutError):
        ask("openai", model.client(timeout=1), hi)
    with pytest.raises(Exception, match=r"incomplete chunked read|Connection error"):
        ask("openai", model.client(), hi, stream=True)
    assert model.client().chat.completions.create(model="m", messages=hi).choices[0].finish_reason == "length"
    with pytest.raises(openai.BadRequestError, match="no step for request 5"):
        ask("openai", model.client(), hi)


def test_a_stalled_stream_goes_on_when_released(model):
    model.script(say("first second").stalled(after=2))
    stream = model.client().chat.completions.create(model="m", messages=[APPS["openai"].user("hi")], stream=True)
    assert [next(stream).choices[0].delta.content for _ in range(2)] == [None, "first "]
    threading.Thread(target=model.release).start()
    assert next(stream).choices[0].delta.content == "second"


def test_what_a_step_raises_comes_out_of_the_block():
    with pytest.raises(ZeroDivisionError), ScriptedModel(lambda request: 1 / 0) as model:
        with pytest.raises(openai.BadRequestError):
            ask("openai", model.client(), [APPS["openai"].user("hi")])
        assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("sdk", "module", "extra"),
    [("azure", "openai", "openai"), ("anthropic", "anthropic", "anthropic"), ("gemini", "google.genai", "gemini")],
)
def test_a_missing_sdk_names_its_extra(monkeypatch, sdk, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with ScriptedModel() as model, pytest.raises(MissingExtra, match=rf"toolmend\[{extra}\]"):
        model.client(sdk)


@pytest.mark.parametrize(
    ("name", "told"),
    [("kimi-k2.5", "reasoning_content"), ("gemini-3-pro", "signature"), ("google/gemini-3", "signature")],
)
def test_models_that_reason_refuse_a_call_without_it(model, name, told):
    app = APPS["openai"]
    history = [app.user("hi"), *app.calling(("a", "f", "{}")), *app.results(("a", "f", "ok"))]
    assert told in refusal(model, "openai", history, model=name)


@pytest.mark.parametrize(
    ("form", "step", "told"),
    [
        ("responses", say(thinking="Hm.") + call("f"), "following item"),
        ("responses", call("f").programmed(), "program"),
        ("anthropic", call("f").programmed(), "program"),
    ],
)
def test_what_led_to_a_call_is_refused_without_that_call(model, form, step, told):
    app = APPS[form]
    model.script(step)
    said = ask(form, model.client(form), [app.user("hi")]).messages
    if form == "anthropic":
        said = [said[0] | {"content": [block.model_dump(exclude_none=True) for block in said[0]["content"][:-1]]}]
    kept = [item for item in said if item.get("type") != "function_call"]
    assert told in refusal(model, form, [app.user("hi"), *kept, app.user("Well?")])


def test_bedrock_wants_its_roles_in_turn_and_tools_beside_calls(model):
    app, client = APPS["bedrock"], model.client("bedrock")
    called = [*app.calling(("a", "f", "{}")), *app.results(("a", "f", "ok"))]
    for rest, told in (([app.user("hello?")], "alternate"), (called, "toolConfig")):
        with pytest.raises(client.exceptions.ValidationException, match=told):
            ask("bedrock", client, [app.user("hi"), *rest])
