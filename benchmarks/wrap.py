"""The CPU time of one request through a wrapped OpenAI client, beside the bare client. The model costs nothing."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import httpx2
import openai

import toolmend
from benchmarks._traffic import reply, request
from benchmarks.timing import Row, compare


def measure() -> Iterator[Row]:
    for size in (2_000, 200_000):
        for stream in (False, True):
            transport = httpx2.MockTransport(partial(_answer, reply("list_invoices", "K-2041", stream=stream)))
            bare = openai.OpenAI(
                api_key="none", base_url="http://localhost/v1", http_client=httpx2.Client(transport=transport)
            )
            ours, theirs = (
                partial(_ask, client, request(size, stream=stream)) for client in (toolmend.wrap(bare), bare)
            )
            case = f"wrap, {size // 1000} KB, {'streamed' if stream else 'whole'}"
            yield compare(case, ours, "the bare SDK", theirs, target=0.5)


def _answer(chunks: list[bytes], _: httpx2.Request) -> httpx2.Response:
    kind = "text/event-stream" if len(chunks) > 1 else "application/json"
    return httpx2.Response(200, headers={"content-type": kind}, content=iter(chunks))


def _ask(client: Any, body: dict[str, Any]) -> None:
    answer = client.chat.completions.create(**body)
    last = list(answer)[-1] if body["stream"] else answer
    assert last.choices[0].finish_reason == "tool_calls"
