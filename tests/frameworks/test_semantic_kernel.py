import asyncio
import json
from functools import reduce
from operator import add

import pytest
from semantic_kernel import Kernel
from semantic_kernel.agents import ChatCompletionAgent, OpenAIResponsesAgent
from semantic_kernel.connectors.ai import FunctionChoiceBehavior
from semantic_kernel.connectors.ai.google.google_ai import GoogleAIChatCompletion
from semantic_kernel.contents import ChatHistory, ChatMessageContent
from semantic_kernel.functions import KernelArguments, kernel_function

import toolmend
from tests.frameworks.books import ASKED, IMPATIENT, QUOTED, REFUND, UNKNOWN, Summary, refunding
from tests.frameworks.with_semantic_kernel import SERVICES, Custom, SemanticKernel
from toolmend import Policy
from toolmend.fronts.frameworks.semantic_kernel.history import calls_in
from toolmend.testing import call, say

GUARDED = Policy(tools={"books-refund": {"effect": "irreversible"}})


def books(ran):
    kernel = Kernel()
    kernel.add_function("books", kernel_function(refunding(ran)))
    return kernel


@pytest.fixture(
    params=[("model", "openai"), ("model", "anthropic"), ("model", "gemini"), ("other", "openai")], ids="-".join
)
def make(request, model):
    """Gives an agent, and a function that runs a coroutine on its loop."""
    fronts = []

    def make(ran, policy=None, **options):
        fronts.append(front := SemanticKernel(model, policy, request.param[0]))
        return ChatCompletionAgent(service=front.connect(request.param[1]), kernel=books(ran), **options), front.run

    yield make
    for front in fronts:
        front.close()


@pytest.mark.parametrize("name", ["books.refund", "books_refund", "refund"])
def test_a_name_with_the_wrong_separator_or_no_plugin_runs(model, make, name):
    ran = []
    model.script(call(name, QUOTED), "Done.")
    agent, run = make(ran)
    assert (run(agent.get_response(ASKED)).message.content, ran) == ("Done.", [REFUND])


def test_a_thread_confirms_by_the_kernels_name_for_a_function(model, make):
    ran = []
    model.script(lambda request: call(request.tools[0], QUOTED), "Done.")
    agent, run = make(ran, GUARDED)
    asked = run(agent.get_response(ASKED))
    assert ("5120" in asked.message.content, ran) == (True, [])
    assert (run(agent.get_response("yes", thread=asked.thread)).message.content, ran) == ("Done.", [REFUND])


def test_exhaustion_keeps_its_type(model, make):
    model.script(lambda request: UNKNOWN)
    agent, run = make([], IMPATIENT)
    with pytest.raises(toolmend.CorrectionsExhausted):
        run(agent.get_response(ASKED))
    assert len(model.requests) == 2


def test_text_streams_before_the_reply_ends(model, make):
    ran = []
    model.script((say("One moment, please. " * 3) + call("books.refund", QUOTED)).stalled(9), "Done.")
    agent, run = make(ran)

    async def read():
        text = ""
        async for chunk in agent.invoke_stream(ASKED):
            text += chunk.message.content
            if text:
                model.release()
        return text

    assert (run(read()), ran) == ("One moment, please. " * 3 + "Done.", [REFUND])


@pytest.mark.parametrize("way", ["model", "other"])
@pytest.mark.parametrize(
    "settings", [{"response_format": Summary}, {"function_choice_behavior": FunctionChoiceBehavior.NoneInvoke()}]
)
def test_text_is_no_call_in_structured_output_or_with_no_tool_allowed(model, way, settings):
    text, front = json.dumps({"name": "books-refund", "arguments": REFUND}), SemanticKernel(model, None, way)
    model.script(text)
    service = front.connect("openai")
    settings = {"function_choice_behavior": FunctionChoiceBehavior.Auto()} | settings
    arguments = KernelArguments(service.instantiate_prompt_execution_settings(**settings))
    agent = ChatCompletionAgent(service=service, kernel=books([]), arguments=arguments)
    assert front.run(agent.get_response(ASKED)).message.content == text
    front.close()


def test_a_gemini_service_that_makes_its_own_clients(model, monkeypatch):
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", model.url)
    ran, front = [], SemanticKernel(model, None)
    model.script(call("refund", QUOTED), "Done.")
    service = toolmend.wrap(GoogleAIChatCompletion("scripted", api_key="none"))
    assert service.client._api_client._http_options.base_url.startswith(model.url)
    front.run(ChatCompletionAgent(service=service, kernel=books(ran)).get_response(ASKED))
    front.close()
    assert ran == [REFUND]


@pytest.mark.parametrize(("stream", "stored"), [(False, False), (False, True), (True, True)])
def test_a_responses_agent_takes_a_wrapped_client(model, stream, stored):
    ran, front = [], SemanticKernel(model, None)
    model.script(UNKNOWN, call("books.refund", QUOTED), "Done.")
    client = toolmend.wrap(model.client(asynchronous=True), GUARDED)
    agent = OpenAIResponsesAgent(ai_model_id="scripted", client=client, kernel=books(ran), store_enabled=stored)

    async def tell(text, thread=None):
        items = [item async for item in (agent.invoke_stream if stream else agent.invoke)(text, thread=thread)]
        return "".join(item.message.content for item in items), items[-1].thread

    question, thread = front.run(tell(ASKED))
    assert ("5120" in question, ran) == (True, [])
    assert (front.run(tell("yes", thread))[0], ran) == ("Done.", [REFUND])
    front.close()


class Chooser(Custom):
    """Makes a request for each choice, since the scripted model gives one."""

    async def _inner_get_chat_message_contents(self, history, settings):
        ask = self._named()._inner_get_chat_message_contents
        count, single = settings.number_of_responses or 1, settings.model_copy(update={"number_of_responses": None})
        return [(await ask(history, single))[0] for _ in range(count)]

    async def _inner_get_streaming_chat_message_contents(self, history, settings, *args):
        ask = self._named()._inner_get_streaming_chat_message_contents
        count, single = settings.number_of_responses or 1, settings.model_copy(update={"number_of_responses": None})
        for index in reversed(range(count)):
            async for chunks in ask(history, single, *args):
                yield [chunk.model_copy(update={"choice_index": index}) for chunk in chunks]


@pytest.mark.parametrize("stream", [False, True])
def test_each_choice_of_a_custom_service_is_judged_by_itself(model, stream):
    model.script(UNKNOWN, "No.", call("refund", QUOTED), call("books-refund", REFUND))
    client = model.client(asynchronous=True)
    service = toolmend.wrap(Chooser(ai_model_id="scripted", inner=SERVICES["openai"](client)))
    behavior = FunctionChoiceBehavior.Auto(auto_invoke=False)
    settings = service.instantiate_prompt_execution_settings(function_choice_behavior=behavior, number_of_responses=3)
    given = ChatHistory(messages=[ChatMessageContent(role="user", content=ASKED)]), settings

    async def choices():
        async with client:
            if not stream:
                return await service.get_chat_message_contents(*given, kernel=books([]))
            parts = service.get_streaming_chat_message_contents(*given, kernel=books([]))
            chunks = [chunk async for part in parts for chunk in part]
            return [reduce(add, [one for one in chunks if one.choice_index == index]) for index in range(3)]

    said = [(one.content, [made.parse_arguments() for made in calls_in(one)]) for one in asyncio.run(choices())]
    assert said == [("", [REFUND]), ("No.", []), ("", [REFUND])]
    assert len(model.requests) == 4
