"""`wrap` on Ollama's client, boto3 and LiteLLM. The conformance suite has the first two's faults."""

import asyncio
import hashlib
import inspect
import json
import os

import pydantic
import pytest
from botocore.exceptions import ClientError

import toolmend
from tests.cases import definition, user
from tests.conformance.app import APPS, ask
from toolmend import CorrectionsExhausted, InputError, Policy
from toolmend.testing import call, error, say

TOOL = definition("save", {"text": "string"}, ["text"], description="Save a note.")
GOOD, MISSPELT, BAD = call("save", {"text": "hello"}), call("Save", {"text": "hello"}), call("save", {"text": {}})
SAVED = [("save", {"text": "hello"})]
CONFIRM = Policy(tools={"save": {"confirm": True}})


def called(form, client, stream=False):
    return [one[1:] for one in ask(form, client, [APPS[form].user("Save hello")], [TOOL["function"]], stream).calls]


@pytest.mark.parametrize("form", ["ollama", "bedrock"])
def test_the_original_stays_unwrapped_and_wrapping_again_keeps_the_policy(model, form):
    model.script(lambda request: MISSPELT)
    client = model.client(form)
    again = toolmend.wrap(toolmend.wrap(client, CONFIRM), principal="ann")
    assert type(again) is type(client) and called(form, again) == [] and len(model.requests) == 1
    assert called(form, client) == [("Save", {"text": "hello"})]


def test_boto3_signs_each_request_as_mended_and_bytes_stay_bytes(model):
    signed, client = [], model.client("bedrock")
    client.meta.events.register("before-sign", lambda request, **_: signed.append(hashlib.md5(request.body).digest()))
    image = {"image": {"format": "png", "source": {"bytes": b"\x89PNG\xff"}}}
    spec = {"name": "save", "inputSchema": {"json": TOOL["function"]["parameters"]}}
    model.script(BAD, GOOD)
    response = toolmend.wrap(client).converse(
        modelId="m",
        messages=[{"role": "user", "content": [{"text": "Save hello"}, image]}],
        toolConfig={"tools": [{"toolSpec": spec}]},
    )
    assert signed == [hashlib.md5(one.raw).digest() for one in model.requests] and len(signed) == 2
    assert {one.body["messages"][0]["content"][1]["image"]["source"]["bytes"] for one in model.requests} == {"iVBOR/8="}
    assert response["ResponseMetadata"]["HTTPHeaders"]["x-toolmend-corrections"] == "1"


@pytest.mark.parametrize("stream", [False, True])
def test_boto3s_errors_stay_its_own(model, stream):
    model.script(BAD, error(429))
    with pytest.raises(ClientError, match="Throttling"):
        called("bedrock", toolmend.wrap(model.client("bedrock")), stream)


def test_a_models_own_api_on_bedrock_gets_no_guarded_tool(model):
    model.script()
    with pytest.raises(InputError, match="cannot be checked"):
        toolmend.wrap(model.client("bedrock"), CONFIRM).invoke_model(modelId="m", body=json.dumps({"tools": [TOOL]}))
    assert not model.requests


@pytest.fixture(scope="module")
def litellm():
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = os.environ["LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS"] = "True"
    import litellm

    return litellm


class Completion:
    """One of LiteLLM's functions on one provider, giving the message that an application would put together."""

    def __init__(self, litellm, model, provider, function, stream):
        self.litellm, self.function, self.stream = litellm, getattr(litellm, function), stream
        self.model = f"{provider}/scripted"
        self.options = {"api_key": "none", "api_base": model.url + "/v1" * (provider == "openai"), "max_retries": 0}

    def __call__(self, messages, policy=None):
        async def main():
            wrapped = toolmend.wrap(self.function, policy)
            assert inspect.iscoroutinefunction(wrapped) == inspect.iscoroutinefunction(self.function)
            result = wrapped(self.model, messages, tools=[TOOL], stream=self.stream, **self.options)
            result = await result if inspect.isawaitable(result) else result
            if not self.stream:
                return result
            chunks = [one async for one in result] if hasattr(result, "__aiter__") else list(result)
            return self.litellm.stream_chunk_builder(chunks)

        response = asyncio.run(main())
        assert isinstance(response, self.litellm.ModelResponse)
        message = response.choices[0].message
        return message, [(one.function.name, json.loads(one.function.arguments)) for one in message.tool_calls or ()]


@pytest.fixture(
    params=[
        (provider, function, stream)
        for provider in ("openai", "anthropic")
        for function in ("completion", "acompletion")
        for stream in (False, True)
    ],
    ids=str,
)
def complete(request, litellm, model):
    return Completion(litellm, model, *request.param)


def test_litellm_passes_mends_corrects_and_gives_up(model, complete):
    model.script(say("Saving.") + GOOD, say(thinking="It takes an object, surely.") + BAD, MISSPELT, BAD, BAD, BAD)
    message, calls = complete([user("Save hello")])
    assert (message.content, calls) == ("Saving.", SAVED)
    assert complete([user("Save hello")])[1] == SAVED and len(model.requests) == 3
    with pytest.raises(CorrectionsExhausted):
        complete([user("Save hello")])


def test_litellm_confirms_with_its_own_messages_in_the_history(model, complete):
    model.script(GOOD, "Saved.")
    question, calls = complete(history := [user("Save hello")], CONFIRM)
    assert not calls and "hello" in question.content
    history += [question, user("yes")]
    released, calls = complete(history, CONFIRM)
    assert calls == SAVED and len(model.requests) == 1
    history += [released, {"role": "tool", "tool_call_id": released.tool_calls[0].id, "content": "ok"}]
    assert complete(history, CONFIRM)[0].content == "Saved."


def test_litellm_asks_other_models_at_the_same_provider(model, complete):
    model.script(BAD, GOOD, "1: OK")
    policy = Policy(loop={"corrections": 0, "fallback": ["strong"]}, second_opinion={"model": "small"})
    assert complete([user("Save hello")], policy)[1] == SAVED
    assert [one.model for one in model.requests] == ["scripted", "strong", "small"]
    assert len({one.form for one in model.requests}) == 1 and not model.requests[2].stream


@pytest.mark.parametrize("is_routed", [False, True])
def test_litellm_releases_a_call_only_after_a_normal_end(model, litellm, complete, is_routed):
    if is_routed:
        deployment = {"model_name": complete.model, "litellm_params": {"model": complete.model, **complete.options}}
        complete.function, complete.options = getattr(litellm.Router([deployment]), complete.function.__name__), {}
    model.script(GOOD.ended("model_context_window_exceeded"), "Sorry.", GOOD)
    assert complete([user("Save hello")])[1] == []
    assert complete([user("Save hello")])[1] == SAVED


@pytest.mark.parametrize(
    ("name", "path", "reason"),
    [("bedrock/amazon.nova-lite-v1:0", "", "malformed_tool_use"), ("gemini/m", "/v1beta", "OTHER")],
)
def test_litellm_shows_how_any_providers_whole_reply_ended_and_keeps_a_logger(model, litellm, name, path, reason):
    logged = []
    options = {"api_key": "none", "api_base": model.url + path, "tools": [TOOL], "logger_fn": logged.append}
    if name.startswith("bedrock"):
        options |= {"aws_access_key_id": "none", "aws_secret_access_key": "none", "aws_region_name": "us-east-1"}
    model.script(GOOD.ended(reason), "Sorry.", GOOD)
    first, second = (toolmend.wrap(litellm.completion)(name, [user("Save hello")], **options) for _ in range(2))
    assert not first.choices[0].message.tool_calls and second.choices[0].message.tool_calls and logged


def test_litellm_gets_the_class_that_asks_for_structured_output(model, litellm):
    class Report(pydantic.BaseModel):
        name: str

    model.script(text := '{"name": "save", "arguments": {"text": "hello"}}')
    options = {"api_key": "none", "api_base": f"{model.url}/v1", "response_format": Report, "tools": [TOOL]}
    response = toolmend.wrap(litellm.completion)("openai/scripted", [user("Save hello")], **options)
    assert response.choices[0].message.content == text
    assert model.requests[0].body["response_format"]["json_schema"]["name"] == "Report"
