"""`python -m benchmarks.stress`: the proxy and `wrap` under load on loopback. A lost or crossed reply fails it."""

import asyncio
import json
import re
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import aiohttp
import openai

import toolmend
from benchmarks._traffic import CHAT, proxy_for, request, started

_PATIENCE = aiohttp.ClientTimeout(total=120)
_GROWTH = 1.15
_MISSPELL = {"x-misspell": "1"}


async def ask(session: aiohttp.ClientSession, url: str, number: int, *, stream: bool, **headers: str) -> None:
    """With a tool list of its own, and a call that has to be mended."""
    body = request(2_000, stream=stream, customer=f"K-{number}", name=f"list_{number}")
    body["tools"][0]["function"]["parameters"]["properties"][f"flag_{number}"] = {"type": "boolean"}
    async with session.post(url + CHAT, json=body, headers=headers | _MISSPELL) as answer:
        text = await answer.text()
    assert f'"list_{number}"' in text and set(re.findall(r"K-\d+", text)) == {f"K-{number}"}, text


async def crowd(url: str, count: int) -> None:
    """The model answers none of the streams until all are open."""
    headers = {"x-gather": str(count), "x-pause": "0.005"}
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), timeout=_PATIENCE) as session:
        await asyncio.gather(*(ask(session, url, number, stream=True, **headers) for number in range(count)))


async def churn(url: str, numbers: Iterable[int]) -> None:
    async def client(session: aiohttp.ClientSession) -> None:
        for number in remaining:
            await ask(session, url, number, stream=number % 4 == 0)

    remaining = iter(numbers)
    async with aiohttp.ClientSession(timeout=_PATIENCE) as session:
        await asyncio.gather(*(client(session) for _ in range(16)))


async def beside_a_giant(url: str, size: int) -> tuple[float, float]:
    """Seconds for a request of `size` bytes, and for the slowest small one in that time."""
    content = json.dumps(request(size, stream=False) | {"tools": request(2_000, stream=False)["tools"]}).encode()
    async with aiohttp.ClientSession(timeout=_PATIENCE) as session:
        giant, start, slowest = asyncio.ensure_future(session.post(url + CHAT, data=content)), time.monotonic(), 0.0
        while not giant.done():
            before = time.monotonic()
            await ask(session, url, 1, stream=False)
            slowest = max(slowest, time.monotonic() - before)
        assert "list_invoices" in await giant.result().text()
    return time.monotonic() - start, slowest


def wrapped(upstream: str, numbers: Iterable[int]) -> None:
    def one(number: int) -> None:
        body = request(2_000, stream=False, customer=f"K-{number}", name=f"list_{number}")
        (call,) = client.chat.completions.create(**body, extra_headers=_MISSPELL).choices[0].message.tool_calls
        assert call.function.name == f"list_{number}" and f'"K-{number}"' in call.function.arguments

    with (
        toolmend.wrap(openai.OpenAI(api_key="none", base_url=f"{upstream}/v1")) as client,
        ThreadPoolExecutor(8) as pool,
    ):
        list(pool.map(one, numbers))


def megabytes(pid: int | str) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def main() -> None:
    with started("benchmarks._traffic") as (upstream, _), proxy_for(upstream) as (url, pid):
        asyncio.run(crowd(url, 500))
        print(f"500 streams at once: all whole, {megabytes(pid):.0f} MB")
        sizes = []
        for start in range(0, 100_000, 20_000):
            asyncio.run(churn(url, range(start, start + 20_000)))
            sizes.append(megabytes(pid))
        print("proxy, 100,000 tool lists, MB after each fifth:", *(f"{size:.0f}" for size in sizes))
        assert sizes[-1] < sizes[0] * _GROWTH
        whole, slowest = asyncio.run(beside_a_giant(url, 30_000_000))
        print(f"a 30 MB request took {whole:.2f} s, and the slowest small one beside it {slowest:.2f} s")
        sizes = []
        for start in range(0, 20_000, 4_000):
            wrapped(upstream, range(start, start + 4_000))
            sizes.append(megabytes("self"))
        print("wrap, 20,000 tool lists in 8 threads, MB after each fifth:", *(f"{size:.0f}" for size in sizes))
        assert sizes[-1] < sizes[0] * _GROWTH


if __name__ == "__main__":
    main()
