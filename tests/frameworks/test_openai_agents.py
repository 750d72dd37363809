import asyncio
import json

import pytest
from agents import (
    Agent,
    ModelRetrySettings,
    ModelSettings,
    OpenAIProvider,
    RunConfig,
    Runner,
    SQLiteSession,
    function_tool,
    retry_policies,
)
from pydantic import BaseModel

import toolmend
from tests.frameworks.books import ASKED, IMPATIENT, QUOTED, REFUND, STRICT, UNKNOWN, refunding
from tests.frameworks.with_openai_agents import OpenAIAgents
from toolmend import Policy
from toolmend.testing import call, say


@pytest.fixture(params=[("client", "openai"), ("model", "responses"), ("other", "openai")], ids="-".join)
def make(request, model):
    """Gives an agent with one strict tool, and a function that runs a coroutine on its loop."""
    fronts = []

    def make(ran, policy=None, **options):
        fronts.append(front := OpenAIAgents(model, policy, request.param[0]))
        tools = [function_tool(refunding(ran))]
        return Agent("clerk", model=front.connect(request.param[1]), tools=tools, **options), front.run

    yield make
    for front in fronts:
        front.close()


def test_a_session_confirms_a_strict_tool(model, make):
    ran, session = [], SQLiteSession("1")
    model.script(call("refund", QUOTED), "Done.")
    agent, run = make(ran, STRICT)
    assert ("5120" in run(Runner.run(agent, ASKED, session=session)).final_output, ran) == (True, [])
    assert (run(Runner.run(agent, "yes", session=session)).final_output, ran) == ("Done.", [REFUND])
    session.close()


def test_output_that_looks_like_a_call_is_none(model, make):
    class Amounts(BaseModel):
        invoice: int
        amount: int

    class Plan(BaseModel):
        name: str
        arguments: Amounts

    output = {"name": "refund", "arguments": REFUND}
    model.script(json.dumps(output))
    agent, run = make([], output_type=Plan)
    assert run(Runner.run(agent, ASKED)).final_output.model_dump() == output


def test_a_handoff_is_mended_and_needs_no_approval_as_a_read(model, make):
    model.script(call("functions.transfer_to_auditor"), "Audited.")
    policy = Policy(approvals={"confirm": "writes"}, tools={"transfer_to_auditor": {"effect": "read"}})
    agent, run = make([], policy)
    agent.handoffs = [Agent("auditor", model=agent.model)]
    assert run(Runner.run(agent, ASKED)).last_agent.name == "auditor"


def test_exhaustion_is_not_retried(model, make):
    model.script(lambda request: UNKNOWN)
    policy = retry_policies.any(retry_policies.provider_suggested(), retry_policies.network_error())
    agent, run = make([], IMPATIENT, model_settings=ModelSettings(retry=ModelRetrySettings(2, policy=policy)))
    with pytest.raises(toolmend.CorrectionsExhausted):
        run(Runner.run(agent, ASKED))
    assert len(model.requests) == 2


def test_text_streams_before_the_reply_ends(model, make):
    ran = []
    model.script((say("One moment, please. " * 3) + call("refund", QUOTED)).stalled(9), "Done.")
    agent, run = make(ran)

    async def read():
        text = ""
        async for event in Runner.run_streamed(agent, ASKED).stream_events():
            if event.type == "raw_response_event" and event.data.type == "response.output_text.delta":
                text += event.data.delta
                model.release()
        return text

    assert (run(read()), ran) == ("One moment, please. " * 3 + "Done.", [REFUND])


def test_a_history_on_the_server_goes_through_a_correction_and_a_confirmation(model):
    ran, front = [], OpenAIAgents(model, STRICT)
    model.script(UNKNOWN, call("refund", QUOTED), "Done.")
    provider = OpenAIProvider(openai_client=toolmend.wrap(model.client(asynchronous=True), STRICT))
    agent, config = (
        Agent("clerk", model="scripted", tools=[function_tool(refunding(ran))]),
        RunConfig(model_provider=provider),
    )
    asked = front.run(Runner.run(agent, ASKED, run_config=config, auto_previous_response_id=True))
    assert ran == []
    done = front.run(Runner.run(agent, "yes", run_config=config, previous_response_id=asked.last_response_id))
    assert (done.final_output, ran) == ("Done.", [REFUND])
    front.close()


@pytest.mark.parametrize(("name", "path"), [("openai/m", "/v1"), ("anthropic/m", "")])
@pytest.mark.parametrize("reason", ["abort", "length", "tool_calls"])
@pytest.mark.parametrize("stream", [False, True])
def test_a_litellm_model_releases_a_call_only_after_a_normal_end(model, monkeypatch, name, path, reason, stream):
    monkeypatch.setenv("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
    monkeypatch.setenv("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    from agents.extensions.models.litellm_model import LitellmModel

    ran = []

    @function_tool
    def ring(bell: int) -> None:
        ran.append(bell)

    async def run():
        agent = Agent("ringer", model=toolmend.wrap(LitellmModel(name, model.url + path, "none")), tools=[ring])
        if not stream:
            return await Runner.run(agent, "Ring bell 2")
        return [event async for event in Runner.run_streamed(agent, "Ring bell 2").stream_events()]

    model.script(call("ring", {"bell": 2}).ended(reason), "Done.")
    asyncio.run(run())
    assert ran == [2] * (reason == "tool_calls")
