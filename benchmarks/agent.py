"""The CPU time of an agent's round trip: a message, one tool call, and the answer. The model costs nothing.

Every agent gets the same functions and the same asynchronous OpenAI client. Ours also checks the call's meaning,
writes the note on dates and saves the conversation; the others do not.
"""

import asyncio
import itertools
import json
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any, Literal

import httpx2
import openai

import toolmend
from benchmarks.timing import Row, cpu_seconds

Ask = Callable[[str], Awaitable[str]]

ANSWER = "There are three."
ARGUMENTS = {"customer": "K-2041", "state": "open", "since": "2026-02-01", "limit": 5}
_MESSAGE = "List 5 open invoices of customer K-2041 since 2026-02-01. This is for case {}."
_RELATIVE = "帮我查一下客户 K-2041 去年2月1日以来的5张未结发票，工单 {}"
_NUMBERS, _TRIPS = itertools.count(), 5
_VERBS = "list count export archive review approve assign merge audit forecast".split()
_NOUNS = """invoices orders tickets refunds parcels contracts quotes payments leads visits claims repairs permits
    bookings licences samples transfers surveys deposits returns""".split()


def measure() -> Iterator[Row]:
    whole = toolmend.Policy(routing={"shortlist": False})
    with asyncio.Runner() as runner:
        for count in (10, 200):
            functions = [_function(verb, noun) for noun in _NOUNS for verb in _VERBS][:count]
            ours = {f"Agent round trip, {count} tools": _toolmend(functions, None)}
            if count > 64:
                ours[f"Agent round trip, {count} tools, all advertised"] = _toolmend(functions, whole)
            peers = {
                "Semantic Kernel": _semantic_kernel(functions),
                "Pydantic AI": _pydantic_ai(functions),
                "LangChain": _langchain(functions),
            }
            trips = (partial(_trips, runner, ask) for ask in (*ours.values(), *peers.values()))
            times = [seconds / _TRIPS for seconds in cpu_seconds(*trips, rounds=5)]
            for case, our_time in zip(ours, times, strict=False):
                for peer, their_time in zip(peers, times[len(ours) :], strict=True):
                    # With few tools, most of the time is the SDK's public methods, which Semantic Kernel calls too.
                    has_target = count > 64 or peer != "Semantic Kernel"
                    yield Row(case, our_time, peer, their_time, 2 if has_target else None)
        yield from _worst_cases(runner)


def _worst_cases(runner: asyncio.Runner) -> Iterator[Row]:
    """With one tool, most of the time on both sides is the SDK's. A relative date is work that the peer does not do."""
    for case, count, message, now in (
        ("1 tool", 1, _MESSAGE, None),
        ("10 tools, a relative date in Chinese", 10, _RELATIVE, "2027-03-11T09:00+08:00"),
    ):
        functions = [_function(verb, "invoices") for verb in _VERBS[:count]]
        agents = _toolmend(functions, None, now), _semantic_kernel(functions)
        ours, theirs = cpu_seconds(*(partial(_trips, runner, ask, message) for ask in agents))
        yield Row(f"Agent round trip, {case}", ours / _TRIPS, "Semantic Kernel", theirs / _TRIPS, None)


def _trips(runner: asyncio.Runner, ask: Ask, message: str = _MESSAGE) -> None:
    """Several at once, so that starting the event loop counts for neither side."""

    async def trips() -> None:
        # No two messages are alike, so nothing that is remembered about a text helps.
        for number in itertools.islice(_NUMBERS, _TRIPS):
            assert await ask(message.format(number)) == ANSWER

    runner.run(trips())


def _function(verb: str, noun: str) -> Callable[..., Awaitable[str]]:
    async def function(customer: str, state: Literal["open", "closed"], since: str = "", limit: int = 20) -> str:
        return "TOOL RAN"

    function.__name__ = function.__qualname__ = f"{verb}_{noun}"
    function.__doc__ = f"{verb.title()} the {noun} of a customer."
    return function


def _client(name: str = "list_invoices") -> openai.AsyncOpenAI:
    call = {"id": "call_1", "type": "function", "function": {"name": name, "arguments": json.dumps(ARGUMENTS)}}
    calling, answering = _response({"content": None, "tool_calls": [call]}), _response({"content": ANSWER})

    def model(request: httpx2.Request) -> httpx2.Response:
        content = answering if b"TOOL RAN" in request.content else calling
        return httpx2.Response(200, headers={"content-type": "application/json"}, content=content)

    http = httpx2.AsyncClient(transport=httpx2.MockTransport(model))
    return openai.AsyncOpenAI(api_key="none", base_url="http://localhost/v1", http_client=http)


def _response(message: dict[str, Any]) -> bytes:
    finish = "tool_calls" if "tool_calls" in message else "stop"
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish}
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
    head = {"id": "c", "object": "chat.completion", "created": 1, "model": "m"}
    return json.dumps(head | {"choices": [choice], "usage": usage}).encode()


def _toolmend(functions: list[Any], policy: toolmend.Policy | None, now: str | None = None) -> Ask:
    agent = toolmend.AsyncAgent(_client(), model="m", tools=functions, policy=policy, now=now)

    async def ask(message: str) -> str:
        result = await agent.run(message)
        assert result.requests == 2
        return str(result.text)

    return ask


def _semantic_kernel(functions: list[Any]) -> Ask:
    from semantic_kernel import Kernel
    from semantic_kernel.connectors.ai import FunctionChoiceBehavior
    from semantic_kernel.connectors.ai.open_ai import OpenAIChatCompletion, OpenAIChatPromptExecutionSettings
    from semantic_kernel.contents import ChatHistory
    from semantic_kernel.functions import kernel_function

    kernel = Kernel()
    kernel.add_functions("shop", [kernel_function(function) for function in functions])
    service = OpenAIChatCompletion(ai_model_id="m", async_client=_client("shop-list_invoices"))
    settings = OpenAIChatPromptExecutionSettings(function_choice_behavior=FunctionChoiceBehavior.Auto())

    async def ask(message: str) -> str:
        history = ChatHistory()
        history.add_user_message(message)
        return str(await service.get_chat_message_content(history, settings, kernel=kernel))

    return ask


def _pydantic_ai(functions: list[Any]) -> Ask:
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    agent = Agent(OpenAIChatModel("m", provider=OpenAIProvider(openai_client=_client())), tools=functions)

    async def ask(message: str) -> str:
        return (await agent.run(message)).output

    return ask


def _langchain(functions: list[Any]) -> Ask:
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    client = _client()
    model = ChatOpenAI(model="m", api_key="none", root_async_client=client, async_client=client.chat.completions)
    agent = create_agent(model, functions)

    async def ask(message: str) -> str:
        return str((await agent.ainvoke({"messages": [("user", message)]}))["messages"][-1].content)

    return ask
