"""The CPU time of one request to a framework's model, wrapped and bare. The model costs nothing."""

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import Any

import httpx2
from langchain_openai import ChatOpenAI
from openai import AsyncOpenAI
from pydantic_ai import Agent, Tool
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

import toolmend
from benchmarks.timing import Row, compare

_URL = "http://localhost/v1"
_CHOICE = {"index": 0, "message": {"role": "assistant", "content": "Done."}, "finish_reason": "stop"}
_REPLY = {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [_CHOICE]}
_SCHEMA = {"type": "object", "properties": {"number": {"type": "integer"}, "note": {"type": "string"}}}


def measure() -> Iterator[Row]:
    transport = httpx2.MockTransport(lambda _: httpx2.Response(200, json=_REPLY))
    client = AsyncOpenAI(api_key="none", base_url=_URL, http_client=httpx2.AsyncClient(transport=transport))
    chat = ChatOpenAI(model="m", api_key="none", base_url=_URL, http_client=httpx2.Client(transport=transport))
    official = OpenAIChatModel("m", provider=OpenAIProvider(openai_client=client))
    other = FunctionModel(lambda *_: ModelResponse([TextPart("Done.")]))
    with asyncio.Runner() as runner:
        for count in (5, 100):
            names = [f"tool_{number}" for number in range(count)]
            tools = [{"name": name, "description": "A tool.", "parameters": _SCHEMA} for name in names]
            ours, theirs = (partial(_invoke, model, tools) for model in (toolmend.wrap(chat), chat))
            yield compare(f"LangChain, {count} tools", ours, "the bare model", theirs, target=None)
            own = [Tool.from_schema(dict, name, "A tool.", _SCHEMA) for name in names]
            for kind, bare in (("official client", official), ("other client", other)):
                ours, theirs = (partial(_run, runner, Agent(model, tools=own)) for model in (toolmend.wrap(bare), bare))
                yield compare(f"Pydantic AI, {kind}, {count} tools", ours, "the bare model", theirs, target=None)


def _invoke(model: Any, tools: list[Any]) -> None:
    assert model.bind_tools(tools).invoke("Hello.").text == "Done."


def _run(runner: asyncio.Runner, agent: Any) -> None:
    assert runner.run(agent.run("Hello.")).output == "Done."
