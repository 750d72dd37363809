import asyncio
import copy
import gc
import json

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import ModelRetryMiddleware
from langchain.agents.structured_output import ProviderStrategy, ToolStrategy
from langchain_core.caches import InMemoryCache
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import ConfigurableField
from langchain_core.tools import StructuredTool, tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_groq import ChatGroq
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import RetryPolicy

import toolmend
from tests.frameworks.books import ASKED, IMPATIENT, ODD, QUOTED, REFUND, STRICT, UNKNOWN, Summary, refunding
from tests.frameworks.with_langchain import chat_model
from toolmend import Policy
from toolmend.fronts.frameworks import langchain as adapter
from toolmend.testing import call, say

KINDS = ["openai", "responses", "anthropic", "gemini", "groq"]


def run(agent, text, **config):
    return asyncio.run(agent.ainvoke({"messages": [("user", text)]}, {"configurable": config}))


def wrapped(model, kind, policy=None, **options):
    # LangChain shares one asynchronous pool among models with the same timeout, and each test has its own loop.
    return toolmend.wrap(chat_model(kind, model.url, timeout=next(_TIMEOUTS), **options), policy)


_TIMEOUTS = iter(range(60, 10**6))


@pytest.fixture
def unknown_clients(monkeypatch):
    monkeypatch.setattr(adapter, "_clients", lambda model: {})


@pytest.mark.parametrize("kind", KINDS)
def test_the_model_keeps_its_class_and_the_original_is_untouched(model, kind):
    plain = chat_model(kind, model.url)
    mended = toolmend.wrap(plain)
    assert isinstance(mended, type(plain))
    assert mended.to_json()["id"] == plain.to_json()["id"]
    model.script(lambda request: call("refund", QUOTED))
    assert plain.bind_tools([refunding([])]).invoke(ASKED).tool_calls[0]["args"] == QUOTED
    del plain
    gc.collect(1)
    for one in (mended, copy.copy(mended), mended.model_copy(), toolmend.wrap(mended, principal="ann")):
        assert one.bind_tools([refunding([])]).with_config(tags=["a"]).invoke(ASKED).tool_calls[0]["args"] == REFUND


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("method", ["function_calling", "agent"])
def test_output_through_a_tool_is_left_alone(model, kind, method):
    model.script(call("Summary", ODD))
    mended = wrapped(model, kind, STRICT)
    if method == "agent":
        output = run(create_agent(mended, [refunding([])], response_format=ToolStrategy(Summary)), ASKED)
        assert output["structured_response"] == Summary(**ODD)
    else:
        assert mended.with_structured_output(Summary, method=method).invoke(ASKED) == Summary(**ODD)


@pytest.mark.parametrize("kind", ["openai", "responses", "groq"])
def test_native_output_that_looks_like_a_call_is_none(model, kind):
    output, ran = {"name": "refund", "arguments": REFUND}, []
    model.script(json.dumps(output))
    schema = ProviderStrategy({"title": "Plan", "type": "object", "properties": {"name": {"type": "string"}}})
    mended = wrapped(model, kind, STRICT)
    assert run(create_agent(mended, [refunding(ran)], response_format=schema), ASKED)["structured_response"] == output
    assert ran == []


@pytest.mark.parametrize("kind", KINDS)
def test_a_checkpointed_thread_confirms_before_it_gives_its_output(model, kind):
    ran = []
    model.script(call("refund", QUOTED), call("Summary", ODD))
    options = {"response_format": ToolStrategy(Summary), "checkpointer": InMemorySaver()}
    agent = create_agent(wrapped(model, kind, STRICT), [refunding(ran)], **options)

    async def talk():
        config = {"configurable": {"thread_id": "1"}}
        asked = await agent.ainvoke({"messages": [("user", ASKED)]}, config)
        assert ("5120" in asked["messages"][-1].text, ran) == (True, [])
        return await agent.ainvoke({"messages": [("user", "yes")]}, config)

    assert (asyncio.run(talk())["structured_response"], ran) == (Summary(**ODD), [REFUND])


@pytest.mark.parametrize("kind", ["openai", "responses", "anthropic"])
def test_strict_tools(model, kind):
    model.script(call("refund", QUOTED))
    reply = wrapped(model, kind).bind_tools([refunding([])], strict=True).invoke(ASKED)
    assert reply.tool_calls[0]["args"] == REFUND
    assert b'"strict":true' in model.requests[0].raw.replace(b" ", b"")


@pytest.mark.parametrize("kind", KINDS)
def test_exhaustion_is_not_retried(model, kind):
    model.script(lambda request: UNKNOWN)
    retries = ModelRetryMiddleware(initial_delay=0, on_failure="error")
    agent = create_agent(wrapped(model, kind, IMPATIENT), [refunding([])], middleware=[retries])
    with pytest.raises(toolmend.CorrectionsExhausted) as failure:
        run(agent, ASKED)
    assert (len(model.requests), failure.value.requests) == (2, 2)
    assert not RetryPolicy().retry_on(failure.value)


@pytest.mark.parametrize("kind", KINDS)
def test_text_streams_before_the_reply_ends(model, kind):
    model.script((say("One moment, while I look. " * 3) + call("refund", QUOTED)).stalled(after=9))
    chunks = wrapped(model, kind).bind_tools([refunding([])]).stream(ASKED)
    first = next(chunk for chunk in chunks if chunk.text)
    model.release()
    assert sum(chunks, first).tool_calls[0]["args"] == REFUND


def test_with_no_tool_allowed_text_stays_text(model):
    text = f"<tool_call>{json.dumps({'name': 'refund', 'arguments': REFUND})}</tool_call>"
    model.script(text)
    reply = wrapped(model, "groq").bind_tools([refunding([])], tool_choice="none").invoke(ASKED)
    assert (reply.text, reply.tool_calls) == (text, [])


@pytest.mark.usefixtures("unknown_clients")
@pytest.mark.parametrize("stream", [False, True])
def test_an_unknown_client_keeps_reasoning_images_and_usage(model, stream):
    model.script(say(thinking="First.") + UNKNOWN, say("Sure.", thinking="Second.") + call("refund", QUOTED), "Done.")
    thinking = {"type": "enabled", "budget_tokens": 1024}
    bound = wrapped(model, "anthropic", thinking=thinking).bind_tools([refunding([])])
    image = {"type": "image", "base64": "AAAA", "mime_type": "image/png"}
    history = [HumanMessage([image, {"type": "text", "text": ASKED}])]
    chunks = list(bound.stream(history)) if stream else [bound.invoke(history)]
    reply = sum(chunks[1:], chunks[0])
    assert (reply.text, reply.tool_calls[0]["args"], reply.usage_metadata["output_tokens"]) == ("Sure.", REFUND, 10)
    result = {"role": "tool", "tool_call_id": reply.tool_calls[0]["id"], "content": "refunded"}
    assert bound.invoke([*history, reply, result]).text == "Done."
    assert [b"AAAA" in request.raw for request in model.requests] == [True] * 3


def test_a_stream_that_langchain_would_close_is_still_cut(model):
    model.script(call("refund", '{"invoice": 5120, "amount": 3'), call("refund", REFUND))
    chunks = list(wrapped(model, "groq").bind_tools([refunding([])]).stream(ASKED))
    assert sum(chunks[1:], chunks[0]).tool_calls[0]["args"] == REFUND


def test_a_tool_that_the_application_runs_by_hand_is_no_output(model):
    model.script(call("refund", QUOTED))
    declared = StructuredTool(name="refund", description="", args_schema=tool(refunding([])).args_schema)
    assert wrapped(model, "openai").bind_tools([declared]).invoke(ASKED).tool_calls[0]["args"] == REFUND


@pytest.mark.parametrize("kind", ["openai", "groq"])
def test_tools_that_come_without_bind_tools_are_checked(model, kind):
    model.script(call("refund", QUOTED), call("refund", QUOTED))
    tools = [convert_to_openai_tool(refunding([]))]
    assert wrapped(model, kind).bind(tools=tools).invoke(ASKED).tool_calls[0]["args"] == REFUND
    assert "yes" in "".join(chunk.text for chunk in wrapped(model, kind, STRICT).stream(ASKED, tools=tools))


def test_a_request_without_tools_is_the_models_own(model):
    async def answers():
        return [(await chat.ainvoke("Hi")).text, "".join([chunk.text async for chunk in chat.astream("Hi")])]

    model.script(lambda request: "Hello.")
    chat = wrapped(model, "groq")
    assert [chat.invoke("Hi").text, "".join(chunk.text for chunk in chat.stream("Hi"))] == ["Hello."] * 2
    assert asyncio.run(answers()) == ["Hello."] * 2


def test_shadow_mode_changes_nothing(model):
    model.script(call("refund", QUOTED))
    reply = wrapped(model, "groq", Policy(mode="shadow")).bind_tools([refunding([])]).invoke(ASKED)
    assert reply.tool_calls[0]["args"] == QUOTED


def test_hints_reach_the_model(model):
    model.script("Done.")
    bound = wrapped(model, "groq", Policy(loop={"hints": True}, timezone="UTC")).bind_tools([refunding([])])
    bound.invoke([("system", "Keep the books."), ("user", "What was refunded yesterday?")])
    (request,) = model.requests
    assert (request.system.startswith("Keep the books.\n"), "note" in request.user) == (True, True)


def test_a_slow_correction_is_given_up(model):
    model.script(UNKNOWN, call("refund", REFUND).stalled())
    bound = wrapped(model, "groq", Policy(loop={"correction_seconds": 1})).bind_tools([refunding([])])
    with pytest.raises(toolmend.CorrectionsExhausted):
        asyncio.run(bound.ainvoke(ASKED))
    model.release()


def test_a_bound_model_is_refused(model):
    with pytest.raises(toolmend.DefinitionError, match="before tools are bound"):
        toolmend.wrap(chat_model("openai", model.url).bind_tools([refunding([])]))


@pytest.mark.parametrize("kind", ["openai", "anthropic", "groq"])
def test_a_cached_call_never_passes_unreviewed(model, kind):
    model.script(lambda request: call("refund", QUOTED))
    plain = chat_model(kind, model.url, cache=InMemoryCache(), timeout=next(_TIMEOUTS))
    plain.bind_tools([refunding([])]).invoke(ASKED)
    assert toolmend.wrap(plain).bind_tools([refunding([])]).invoke(ASKED).tool_calls[0]["args"] == REFUND
    assert asyncio.run(toolmend.wrap(plain, STRICT).bind_tools([refunding([])]).ainvoke(ASKED)).tool_calls == []


@pytest.mark.parametrize("kind", ["openai", "groq"])
def test_a_cache_gives_no_user_the_call_of_another(model, kind):
    model.script(lambda request: call("refund", {"amount": 30}))
    plain, tools = chat_model(kind, model.url, cache=InMemoryCache()), [convert_to_openai_tool(refunding([]))]
    policy = Policy(tools={"refund": {"context": {"invoice": "own"}}})
    replies = [toolmend.wrap(plain, policy, context={"own": own}).invoke("Refund 30.", tools=tools) for own in (7, 8)]
    assert [reply.tool_calls[0]["args"]["invoice"] for reply in replies] == [7, 8]


@pytest.mark.parametrize("kind", ["openai", "groq"])
def test_text_and_structured_output_are_still_cached(model, kind):
    model.script("Hello.", call("Summary", ODD))
    chat = wrapped(model, kind, cache=InMemoryCache())
    for _ in range(2):
        assert chat.invoke("Hi").text == "Hello."
        assert chat.with_structured_output(Summary, method="function_calling").invoke(ASKED) == Summary(**ODD)
    assert len(model.requests) == 2


class Chooser(BaseChatModel):
    """Gives the next `n` replies of its script."""

    script: list
    n: int = 3

    @property
    def _llm_type(self):
        return "chooser"

    def _generate(self, messages, stop=None, run_manager=None, **options):
        replies = [self.script.pop(0) for _ in range(self.n)]
        generations = [ChatGeneration(message=one, generation_info={"seed": 4}) for one in replies]
        return ChatResult(generations=generations, llm_output={"region": "eu"})


@pytest.mark.parametrize("is_async", [False, True])
def test_each_choice_of_an_unknown_client_is_judged_by_itself(is_async):
    def calling(name, arguments):
        return AIMessage("", tool_calls=[{"id": "1", "name": name, "args": arguments}])

    script = [calling("shred_everything", {}), AIMessage("No."), calling("refund", QUOTED), calling("refund", REFUND)]
    chat, given = toolmend.wrap(Chooser(script=script)), [HumanMessage(ASKED)]
    tools = [convert_to_openai_tool(refunding([]))]
    result = asyncio.run(chat.agenerate([given], tools=tools)) if is_async else chat.generate([given], tools=tools)
    (choices,) = result.generations
    assert [[made["args"] for made in one.message.tool_calls] for one in choices] == [[REFUND], [], [REFUND]]
    assert (choices[1].text, choices[1].generation_info) == ("No.", {"seed": 4})


def test_an_unknown_client_keeps_what_it_says_about_the_response(model):
    model.script(lambda request: call("refund", REFUND))
    plain = chat_model("groq", model.url)
    own, mended = (one.bind_tools([refunding([])]).invoke(ASKED) for one in (plain, toolmend.wrap(plain)))
    assert mended.response_metadata.pop("toolmend").keys() == {"request_id"}
    assert mended.response_metadata == own.response_metadata


@pytest.mark.parametrize("kind", KINDS)
def test_a_configured_model_stays_wrapped(model, kind):
    flexible = wrapped(model, kind).configurable_fields(temperature=ConfigurableField(id="heat"))
    model.script(call("Refund", QUOTED))
    reply = flexible.with_config(configurable={"heat": 0.25}).bind_tools([refunding([])]).invoke(ASKED)
    assert reply.tool_calls[0]["args"] == REFUND and b"0.25" in model.requests[0].raw


def test_tools_that_replace_the_bound_ones_are_those_that_count(model):
    model.script(call("Refund", QUOTED))
    reply = wrapped(model, "groq").bind_tools([Summary]).invoke(ASKED, tools=[convert_to_openai_tool(refunding([]))])
    assert (reply.tool_calls[0]["args"], len(model.requests)) == (REFUND, 1)


@pytest.mark.filterwarnings("ignore::langchain_core._api.LangChainBetaWarning")
def test_a_models_own_stream_of_events_is_no_way_around(model):
    class Eventful(ChatGroq):
        def _stream_chat_model_events(self, *args, **options):
            raise AssertionError("unchecked")

    model.script(call("Refund", QUOTED))
    mended = toolmend.wrap(Eventful(model="m", api_key="none", base_url=model.url)).bind_tools([refunding([])])
    assert mended.stream_events(ASKED, version="v3").output.tool_calls[0]["args"] == REFUND
