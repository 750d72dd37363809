"""Declarations, the context, second drafts and second opinions, with each framework running real functions."""

import asyncio
import threading

import pytest

import toolmend
from tests.agent.test_guards import seat_by_the_aisle
from toolmend import DefinitionError, Policy
from toolmend.fronts.private import Private
from toolmend.testing import call, error, say

REVIEWED = {"second_opinion": {"model": "reviewer"}}


def langchain(scripted, policy, way, function, stream, **given):
    from langchain.agents import create_agent

    from tests.frameworks.with_langchain import chat_model

    model = toolmend.wrap(chat_model("groq" if way == "other" else "openai", scripted.url), policy, **given)
    agent, history = create_agent(model, [function]), []

    async def ask(text):
        modes, given = ["values", "messages"] if stream else ["values"], {"messages": [*history, ("user", text)]}
        if stream:
            events = [event async for event in agent.astream(given, stream_mode=modes)]
        else:
            events = list(agent.stream(given, stream_mode=modes))
        history[:] = [value for mode, value in events if mode == "values"][-1]["messages"]
        return history[-1].text, [history, events]

    return ask


def pydantic_ai(scripted, policy, way, function, stream, **given):
    from pydantic_ai import Agent, FunctionToolset

    from tests.frameworks.with_pydantic_ai import PydanticAI

    model = toolmend.wrap(PydanticAI(scripted, policy, way).connect("openai"), **given)
    toolset = FunctionToolset([function]).renamed({"inner": "book"}).renamed({"book": "inner"})
    agent, history = Agent(model, toolsets=[toolset]), []

    async def ask(text):
        if stream:
            async with agent.run_stream_events(text, message_history=history) as running:
                result = (events := [event async for event in running])[-1].result
        else:
            result, events = await agent.run(text, message_history=history), []
        history[:] = result.all_messages()
        return result.output, [[vars(message) for message in history], events]

    return ask


def openai_agents(scripted, policy, way, function, stream, **given):
    from agents import Agent, Runner, function_tool

    from tests.frameworks.with_openai_agents import OpenAIAgents

    model = toolmend.wrap(OpenAIAgents(scripted, policy, way).connect("openai"), **given)
    agent, history = Agent("clerk", model=model, tools=[function_tool(function)]), []

    async def ask(text):
        items = [*history, {"role": "user", "content": text}]
        result = Runner.run_streamed(agent, items) if stream else await Runner.run(agent, items)
        events = [getattr(event, "data", None) async for event in result.stream_events()] if stream else []
        history[:] = result.to_input_list()
        return result.final_output, [history, events]

    return ask


def semantic_kernel(scripted, policy, way, function, stream, **given):
    from semantic_kernel import Kernel
    from semantic_kernel.agents import ChatCompletionAgent, ChatHistoryAgentThread
    from semantic_kernel.functions import kernel_function

    from tests.frameworks.with_semantic_kernel import SemanticKernel

    service = toolmend.wrap(SemanticKernel(scripted, policy, way).connect("openai"), **given)
    kernel, thread = Kernel(), ChatHistoryAgentThread()
    kernel.add_function("hall", kernel_function(function))
    agent = ChatCompletionAgent(service=service, kernel=kernel)

    async def ask(text):
        replies = [one async for one in (agent.invoke_stream if stream else agent.invoke)(text, thread=thread)]
        kept = [message.model_dump(exclude={"inner_content"}) async for message in thread.get_messages()]
        return "".join(str(reply.message) for reply in replies), kept

    return ask


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def stream(request):
    return request.param


@pytest.fixture(params=["model", "other"])
def way(request):
    return request.param


@pytest.fixture(params=[langchain, pydantic_ai, openai_agents, semantic_kernel])
def framework(request):
    return request.param


@pytest.fixture
def start(model, framework, way, stream):
    """Gives a function that takes the user's message, and returns the answer and all that the framework has had."""
    with asyncio.Runner() as runner:

        def start(function, policy=None, **given):
            ask = framework(model, policy, way, function, stream, **given)
            return lambda text: runner.run(ask(text))

        yield start


def booking(ran, **declared):
    @toolmend.tool(**declared)
    def book(seat: int) -> str:
        """Book a seat."""
        ran.append(seat)
        return "booked"

    return book


def asks_for(seat, text=""):
    return lambda request: say(text) + call(request.tools[0], {"seat": seat})


def test_what_a_function_declares_holds(model, start):
    ran = []
    ask = start(booking(ran, effect="irreversible", rules=["seat < 50"]))
    model.script(asks_for(77), asks_for(14), "Booked.")
    assert ("seat: 14" in ask("Book seat 77, or else 14.")[0], ran) == (True, [])
    assert "seat < 50" in model.requests[1].results[0]
    assert (ask("yes")[0], ran) == ("Booked.", [14])


def test_a_value_from_the_context_is_neither_advertised_nor_sent_back(model, start):
    ran = []

    @toolmend.tool(context={"member_pin": "pin"})
    def book(seat: int, member_pin: str) -> str:
        """Book a seat."""
        ran.append((seat, member_pin))
        return "booked"

    model.script(asks_for(14), "Booked.")
    assert (start(book, context={"pin": "s3same"})("Book seat 14.")[0], ran) == ("Booked.", [(14, "s3same")])
    sent = str([request.body for request in model.requests])
    assert "s3same" not in sent and "member_pin" not in sent


def test_a_doubted_draft_and_its_note_stay_out_of_the_history(model, start):
    ran = []
    model.script(asks_for(97319731), asks_for(14), "Booked.")
    policy = Policy(checks=[seat_by_the_aisle], findings={"doubt": "off"})
    text, kept = start(booking(ran), policy)("Book the aisle.")
    assert (text, ran) == ("Booked.", [14])
    assert '"the aisle" = 14' in str(model.requests[1].body) and not model.requests[1].results
    assert "97319731" not in str(kept) and "= 14" not in str([kept, model.requests[2].body])


def test_an_opinion_can_doubt_and_is_neither_shown_nor_kept(model, start, framework, way):
    ran = []
    model.script(asks_for(9), "1: DOUBT That one is dearer.", asks_for(14), "1: OK, quite right", "Booked.")
    text, kept = start(booking(ran), Policy(**REVIEWED))("Book the cheaper of seats 9 and 14.")
    assert (text, ran, "dearer" in str(kept), "quite right" in str(kept)) == ("Booked.", [14], False, False)
    assert [(one.model, one.stream, one.tools) for one in model.requests[1::2]] == [("reviewer", False, [])] * 2
    if way == "other" and framework is not openai_agents:
        assert "opinion_usage" in str(kept) and "request_id" in str(kept)


@pytest.mark.parametrize("is_silent", [False, True])
def test_an_opinion_that_fails_leaves_the_call_standing(model, start, is_silent):
    ran, release = [], threading.Event()

    def reply(request):
        if request.model == "reviewer":
            return (release.wait(60) and "1: DOUBT Too late.") if is_silent else error(400)
        return "Booked." if request.results else asks_for(14)(request)

    model.script(reply)
    policy = Policy(second_opinion={"model": "reviewer", "seconds": 0.05 if is_silent else 30})
    text, _ = start(booking(ran), policy)("Book seat 14.")
    release.set()
    assert (text, ran) == ("Booked.", [14])


def test_a_private_name_that_is_gone_is_an_error_that_names_it():
    with pytest.raises(DefinitionError, match=r"`_gone` of openai, which version \d.* lacks"):
        Private("openai", "_gone").of(object())
    with pytest.raises(DefinitionError, match="_gone:name"):
        Private("openai", "openai._gone:name").imported()
