import json

import pytest
from pydantic import create_model
from pydantic_ai import Agent, NativeOutput, PromptedOutput, Tool, ToolOutput
from pydantic_ai.messages import ModelMessagesTypeAdapter, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models import infer_model
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.usage import RequestUsage

import toolmend
from tests.frameworks.books import ASKED, IMPATIENT, ODD, QUOTED, REFUND, STRICT, UNKNOWN, Summary, refunding
from tests.frameworks.with_pydantic_ai import PydanticAI
from toolmend import Policy
from toolmend.testing import call, error, say

WAYS = [("model", "openai"), ("model", "responses"), ("model", "anthropic"), ("model", "gemini"), ("other", "openai")]


@pytest.fixture(params=WAYS, ids="-".join)
def make(request, model):
    """Gives an agent, and a function that runs a coroutine on its loop."""
    fronts = []

    def make(policy=None, **options):
        fronts.append(front := PydanticAI(model, policy, request.param[0]))
        return Agent(front.connect(request.param[1]), model_settings={"max_tokens": 999}, **options), front.run

    yield make
    for front in fronts:
        front.close()


@pytest.mark.parametrize(("output", "name"), [(Summary, "final_result"), (ToolOutput(Summary, name="end"), "end")])
def test_output_through_a_tool_is_left_alone(model, make, output, name):
    model.script(call(name, ODD))
    agent, run = make(STRICT, output_type=output, tools=[refunding([])])
    assert run(agent.run(ASKED)).output == Summary(**ODD)


def test_a_wrapped_client_knows_the_default_output_tool_and_survives_a_copy(model):
    model.script(UNKNOWN, call("final_result", ODD))
    front = PydanticAI(model, STRICT, "client")
    agent = Agent(front.connect("openai"), output_type=Summary, model_settings={"max_retries": 1}, retries=0)
    assert front.run(agent.run(ASKED)).output == Summary(**ODD)
    front.close()


@pytest.mark.parametrize("way", ["model", "other"])
def test_json_output_that_looks_like_a_call_is_none(model, way):
    output, front = {"name": "refund", "arguments": REFUND}, PydanticAI(model, None, way)
    model.script(json.dumps(output))
    kind = PromptedOutput if way == "other" else NativeOutput
    schema = create_model("Plan", name=str, arguments=dict)
    agent = Agent(front.connect("openai"), output_type=kind(schema), tools=[refunding([])])
    assert front.run(agent.run(ASKED)).output.model_dump() == output
    front.close()


def test_a_saved_history_confirms_before_it_gives_its_output(model, make):
    ran = []
    model.script(call("refund", QUOTED), call("final_result", ODD))
    agent, run = make(STRICT, output_type=[Summary, str], tools=[refunding(ran)])
    asked = run(agent.run(ASKED))
    assert ("5120" in asked.output, ran) == (True, [])
    history = ModelMessagesTypeAdapter.validate_json(asked.all_messages_json())
    assert (run(agent.run("yes", message_history=history)).output, ran) == (Summary(**ODD), [REFUND])


@pytest.mark.parametrize("stream", [False, True])
def test_a_confirmation_that_nobody_would_see_is_an_error(model, make, stream):
    ran = []
    model.script(lambda request: call("refund", REFUND))
    agent, run = make(STRICT, output_type=Summary, tools=[refunding(ran)])

    async def drain(context, events):
        async for _ in events:
            pass

    with pytest.raises(toolmend.DefinitionError, match="output_type"):
        run(agent.run(ASKED, event_stream_handler=drain if stream else None))
    assert (ran, len(model.requests)) == ([], 1)


def test_strict_and_dotted_tools(model, make):
    ran = []
    model.script(lambda request: call(request.tools[0], QUOTED), "Done.")
    agent, run = make(tools=[Tool(refunding(ran), name="books.refund", strict=True)])
    assert (run(agent.run(ASKED)).output, ran) == ("Done.", [REFUND])


def test_exhaustion_is_not_retried(model, make):
    model.script(lambda request: UNKNOWN)
    agent, run = make(IMPATIENT, tools=[refunding([])], retries=3)
    with pytest.raises(toolmend.CorrectionsExhausted):
        run(agent.run(ASKED, model=FallbackModel(agent.model, agent.model)))
    assert len(model.requests) == 2


def test_text_streams_before_the_reply_ends(model, make):
    model.script(call("refund", QUOTED), say("It has been refunded. " * 3).stalled(after=9))
    agent, run = make(tools=[refunding([])])

    async def read():
        async with agent.run_stream(ASKED) as stream:
            async for _ in stream.stream_text(debounce_by=None):
                model.release()
            return await stream.get_output()

    assert run(read()) == "It has been refunded. " * 3


def test_a_cancelled_stream_runs_nothing(model, make):
    ran = []
    model.script((say("One moment, please. " * 3) + call("refund", REFUND)).stalled(after=9))
    agent, run = make(tools=[refunding(ran)])

    async def read():
        async with agent.run_stream(ASKED) as stream:
            async for _ in stream.stream_text(debounce_by=None):
                await stream.cancel()
            return stream.response

    assert (run(read()).state, ran) == ("interrupted", [])
    model.release()


def test_a_fallback_model_goes_on_from_a_stream_that_fails_to_open(model, make):
    model.script(error(503), "Done.")
    agent, run = make(tools=[refunding([])])

    async def read():
        async with agent.run_stream(ASKED, model=FallbackModel(agent.model, agent.model)) as stream:
            return await stream.get_output()

    assert run(read()) == "Done."


def test_a_model_by_name_is_mended_in_run_after_run(model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    ran, front = [], PydanticAI(model, None)
    agent = Agent(toolmend.wrap(infer_model("openai:scripted")), tools=[refunding(ran)], retries=0)

    async def once():
        model.script(call("functions.refund", QUOTED), "Done.")
        async with agent:
            await agent.run(ASKED)

    front.run(once())
    front.run(once())
    front.close()
    assert ran == [REFUND] * 2


def test_the_policy_of_a_wrapped_client_holds_under_a_wrapped_model(model):
    ran, front = [], PydanticAI(model, STRICT, "client")
    model.script(call("refund", REFUND))
    agent = Agent(toolmend.wrap(front.connect("openai")), output_type=[Summary, str], tools=[refunding(ran)])
    assert ("5120" in front.run(agent.run(ASKED)).output, ran) == (True, [])
    front.close()


def test_a_model_with_no_client_gets_context_and_adds_usage_up():
    replies = [ToolCallPart("shred"), ToolCallPart("refund", {"amount": "30"}), TextPart("Done.")]
    own = FunctionModel(lambda messages, info: ModelResponse([replies.pop(0)], usage=RequestUsage(output_tokens=5)))
    policy, ran = Policy(tools={"refund": {"context": {"invoice": "open"}}}), []
    mended = toolmend.wrap(toolmend.wrap(own, policy), context=lambda: {"open": 5120})
    result = Agent(mended, tools=[refunding(ran)]).run_sync("Refund 30.")
    assert (ran, result.usage.output_tokens) == ([REFUND], 15)
