"""A confirmation in an application whose every run begins with a triage agent."""

import asyncio

import agents
import pytest

import toolmend
from toolmend.testing import call

agents.set_tracing_disabled(True)


@pytest.mark.parametrize("kind", [agents.OpenAIChatCompletionsModel, agents.OpenAIResponsesModel])
@pytest.mark.parametrize(("answer", "button", "runs"), [("yes", False, 1), ("Done", True, 1), ("Wait", False, 0)])
def test_an_answer_counts_after_the_handoff(model, kind, answer, button, runs):
    ran, pressed = [], []

    @agents.function_tool
    @toolmend.tool(effect="irreversible")
    def shred(box: int) -> None:
        ran.append(box)

    async def talk():
        wrapped = toolmend.wrap(kind("m", model.client(asynchronous=True)), approve=lambda: next(iter(pressed), None))
        triage = agents.Agent("triage", model=wrapped, handoffs=[agents.Agent("clerk", model=wrapped, tools=[shred])])
        asked = await agents.Runner.run(triage, "Shred box 3")
        pressed.extend([toolmend.approval_id(asked.final_output)] * button)
        return await agents.Runner.run(triage, [*asked.to_input_list(), {"role": "user", "content": answer}])

    handoff = call("transfer_to_clerk", {})
    model.script(handoff, call("shred", {"box": 3}), handoff, "Very well.")
    assert (asyncio.run(talk()).final_output, ran) == ("Very well.", [3] * runs)
