"""`@tool` holds wherever it stands among a framework's own ways to make a tool."""

import asyncio

import agents
import pydantic_ai
import pytest
from langchain_core.tools import BaseTool, tool

import toolmend
from tests.frameworks.with_langchain import chat_model
from tests.frameworks.with_openai_agents import OpenAIAgents
from tests.frameworks.with_pydantic_ai import PydanticAI
from toolmend.testing import call

guarded = toolmend.tool(effect="irreversible", rules=["box > 0"])
ASKED, QUESTION = "Shred box 3", "Please confirm"


def shredding():
    def shred(box: int) -> str:
        """Shred a box."""
        raise AssertionError("it ran")

    return shred


class Shred(BaseTool):
    name: str = "shred"
    description: str = "Shred a box."

    @guarded
    def _run(self, box: int) -> str: ...


@pytest.fixture(autouse=True)
def scripted(model):
    model.script(lambda request: call(request.tools[0], {"box": 3}))


@pytest.mark.parametrize("make", [Shred, lambda: guarded(tool(shredding()))])
def test_on_a_langchain_tool_or_its_method(model, make):
    assert QUESTION in toolmend.wrap(chat_model("openai", model.url)).bind_tools([make()]).invoke(ASKED).text


def test_above_the_decorator_of_openai_agents(model):
    wrapped = toolmend.wrap(OpenAIAgents(model, None, "model").around("openai", model.client(asynchronous=True)))
    agent = agents.Agent("clerk", model=wrapped, tools=[guarded(agents.function_tool(shredding()))])
    assert QUESTION in asyncio.run(agents.Runner.run(agent, ASKED)).final_output


def test_on_an_output_function_of_pydantic_ai(model):
    front = PydanticAI(model, None, "model")
    agent = pydantic_ai.Agent(front.connect("openai"), output_type=[guarded(shredding()), str])
    assert QUESTION in front.run(agent.run(ASKED)).output
    front.close()
