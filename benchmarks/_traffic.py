"""Requests of a given size, and loopback servers that run as `python -m benchmarks._traffic [UPSTREAM]`.

With no argument it is a model that answers at once. With one it is the floor for a proxy, which parses
requests and whole replies with orjson, sends on the bytes that came, and passes streams on unread.
"""

import asyncio
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
import orjson
from aiohttp import web

CHAT = "/v1/chat/completions"
Json = dict[str, Any]


def tool(name: str) -> Json:
    properties = {
        "customer": {"type": "string", "description": "The customer's number, as on the invoice."},
        "status": {"type": "string", "enum": ["open", "paid", "overdue"]},
        "limit": {"type": "integer", "minimum": 1, "description": "The most invoices to return."},
    }
    schema = {"type": "object", "properties": properties, "required": ["customer"], "additionalProperties": False}
    return {"type": "function", "function": {"name": name, "description": "List invoices.", "parameters": schema}}


def request(size: int, *, stream: bool, customer: str = "K-2041", name: str = "list_invoices") -> Json:
    """About `size` bytes: a tenth is tools, and the rest an agent's history."""
    tools = [tool(name), *(tool(f"list_archive_{number}") for number in range(max(2, size // 4500)))]
    messages = [{"role": "system", "content": "You keep the books of a small firm."}]
    body = {"model": "m", "stream": stream, "tools": tools, "messages": messages}
    for number in range(max(0, size - len(json.dumps(body))) // 1000):
        call = {"name": name, "arguments": json.dumps({"customer": f"K-{number}"})}
        rows = [{"invoice": number * 10 + row, "status": "paid", "total": row * 7.5} for row in range(11)]
        messages += [
            {"role": "user", "content": f"What did K-{number} pay?"},
            {"role": "assistant", "tool_calls": [{"id": f"c{number}", "type": "function", "function": call}]},
            {"role": "tool", "tool_call_id": f"c{number}", "content": json.dumps(rows)},
            {"role": "assistant", "content": "Eleven invoices, all of them settled in time."},
        ]
    messages.append({"role": "user", "content": f"Show 5 open invoices of {customer}."})
    return body


def reply(name: str, customer: str, *, stream: bool) -> list[bytes]:
    """A sentence and a call; as a stream, in 30 events or so."""
    text = f"I will look up the open invoices of {customer} in the books now, which takes a moment."
    arguments = json.dumps({"customer": customer, "status": "open", "limit": 5})
    call = {"id": "call_1", "type": "function", "function": {"name": name, "arguments": arguments}}
    head = {"id": "c", "created": 1, "model": "m", "object": "chat.completion" + ".chunk" * stream}
    if not stream:
        message = {"role": "assistant", "content": text, "tool_calls": [call]}
        return [
            json.dumps(head | {"choices": [{"index": 0, "message": message, "finish_reason": "tool_calls"}]}).encode()
        ]
    deltas: list[Json] = [{"role": "assistant"}, *({"content": word} for word in re.findall(r" ?\S+", text))]
    deltas.append({"tool_calls": [call | {"index": 0, "function": {"name": name, "arguments": ""}}]})
    deltas += [
        {"tool_calls": [{"index": 0, "function": {"arguments": one}}]} for one in re.findall(".{1,5}", arguments)
    ]
    choices = [{"index": 0, "delta": one, "finish_reason": None if one else "tool_calls"} for one in [*deltas, {}]]
    return [f"data: {json.dumps(head | {'choices': [one]})}\n\n".encode() for one in choices] + [b"data: [DONE]\n\n"]


def model() -> web.Application:
    """Calls the first tool for the customer in the last message, with the name misspelt under the header `x-misspell`.

    `x-pause` sets the seconds between events, and `x-gather` how many streams start together.
    """
    waiting, together = 0, asyncio.Event()

    async def answer(request: web.Request) -> web.StreamResponse:
        nonlocal waiting
        body = json.loads(await request.read())
        name, customer = body["tools"][0]["function"]["name"], re.findall(r"K-\d+", body["messages"][-1]["content"])[0]
        stream = body.get("stream", False)
        chunks = reply(name.capitalize() if "x-misspell" in request.headers else name, customer, stream=stream)
        if not stream:
            return web.Response(body=chunks[0], content_type="application/json")
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(request)
        if crowd := int(request.headers.get("x-gather", 0)):
            if (waiting := waiting + 1) % crowd == 0:
                together.set()
                together.clear()
            else:
                await together.wait()
        for chunk in chunks:
            await response.write(chunk)
            if pause := float(request.headers.get("x-pause", 0)):
                await asyncio.sleep(pause)
        return response

    app = web.Application(client_max_size=2**27)
    app.router.add_post(CHAT, answer)
    return app


def floor(upstream: str) -> web.Application:
    sessions: list[aiohttp.ClientSession] = []

    async def forward(request: web.Request) -> web.StreamResponse:
        if not sessions:
            sessions.append(aiohttp.ClientSession())
        body, headers = orjson.loads(content := await request.read()), {"x-pause": request.headers.get("x-pause", "0")}
        async with sessions[0].post(upstream + CHAT, data=content, headers=headers) as answer:
            if not body["stream"]:
                orjson.loads(whole := await answer.read())
                return web.Response(body=whole, content_type="application/json")
            response = web.StreamResponse(headers={"content-type": "text/event-stream"})
            await response.prepare(request)
            async for chunk in answer.content.iter_any():
                await response.write(chunk)
            return response

    app = web.Application(client_max_size=2**27)
    app.router.add_post(CHAT, forward)
    return app


@contextmanager
def started(*arguments: str) -> Iterator[tuple[str, int]]:
    """A Python module's server, with its URL and process id. A proxy's audit goes to a folder of its own."""
    with tempfile.TemporaryDirectory() as folder:
        command, env = [sys.executable, "-m", *arguments], os.environ | {"XDG_STATE_HOME": folder}
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env) as process:
            try:
                found = next(filter(None, (re.search(r"listening on (\S+)", line) for line in process.stderr or ())))
                yield found[1], process.pid
            finally:
                process.terminate()


def proxy_for(upstream: str) -> Any:
    return started("toolmend.cli", "serve", "--upstream", upstream, "--port", "0")


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0), backlog=2048)
    print(f"listening on http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
    web.run_app(
        floor(sys.argv[1]) if sys.argv[1:] else model(), sock=listener, print=None, access_log=None, backlog=2048
    )
