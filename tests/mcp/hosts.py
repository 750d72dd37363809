"""Two hosts: the official SDK's client before the real command, and raw lines before a scripted server."""

import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue

from mcp import Client, StdioServerParameters

from toolmend import Policy
from toolmend.fronts.mcp import messages
from toolmend.fronts.mcp.relay import McpRelay

TOOLMEND = [sys.executable, "-m", "toolmend.cli", "mcp"]
MODERN = {messages.VERSION: "2026-07-28", messages.CAPABILITIES: {"elicitation": {}}}


def configured(folder, policy):
    (folder / "policy.toml").write_text(f'store = "sqlite:///{folder}/store.db"\n{policy}')
    return [*TOOLMEND, "--config", str(folder / "policy.toml")]


def client(folder, *arguments, policy="", **options):
    arguments = [*configured(folder, policy)[1:], *map(str, arguments)]
    command = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    return Client(command, read_timeout_seconds=60, **options)


@contextmanager
def listening(folder, *arguments, policy=""):
    """Yields the URL of the real command."""
    command = [*configured(folder, policy), "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process.stderr.readline().split("listening on ")[1].strip()
        finally:
            process.terminate()
            said = process.communicate(timeout=60)[1]
    assert "Traceback" not in said, said


def text_of(result):
    return result.content[0].text


class ScriptedServer:
    """It lists `tools`, and answers a call with the call's own parameters, or with what `answer` gives, if anything."""

    is_lossless = True

    def __init__(self, tools):
        self.started, self.ended = threading.Event(), threading.Event()
        self.announces, self.answer = False, None
        self.tools, self.lines, self.calls = tools, [], []
        self.listings = 0
        self.may_list = threading.Event()
        self.may_list.set()

    def send(self, line, schema=None):
        self.started.wait()
        message = messages.part(messages.read(line))
        if message.get("method") == "tools/list":
            self.listings += messages.is_own(message["id"])
            if self.may_list.is_set():
                return self.list(message)
            return threading.Thread(target=self.list, args=[message]).start()
        self.lines.append(line)
        if message.get("method") == "tools/call":
            self.calls.append(message["params"])
        if "id" in message and "method" in message:
            result = {"echo": message.get("params"), "capabilities": {"tools": {"listChanged": self.announces}}}
            if self.answer and message["method"] == "tools/call":
                result = self.answer(message["params"])
            if result:
                self.deliver(messages.write({"id": message["id"], "result": result}))
        return None

    def list(self, request):
        self.may_list.wait()
        page = self.tools(request["params"]) if callable(self.tools) else self.tools
        page = page if isinstance(page, dict) else {"result": {"tools": page}}
        self.deliver(messages.write({"id": request["id"]} | page))

    def run(self, deliver):
        self.deliver = deliver
        self.started.set()
        return not self.ended.wait()

    def hang_up(self):
        self.ended.set()


class RawHost:
    def __init__(self, server):
        self.server, self.outbox, self.inbox = server, SimpleQueue(), SimpleQueue()
        self.lines, self.send = iter(self.outbox.get, None), self.inbox.put

    def say(self, message):
        self.outbox.put(message if isinstance(message, bytes) else messages.write(message))

    def hear(self):
        return json.loads(self.inbox.get(timeout=60))

    def ask(self, message):
        self.say(message)
        return self.hear()

    def call(self, name, arguments, **more):
        return self.ask(tools_call(name, arguments, **more))


def tools_call(name, arguments, request_id=1, **more):
    return {"id": request_id, "method": "tools/call", "params": {"name": name, "arguments": arguments, **more}}


@contextmanager
def raw_host(tools, policy=None, capabilities=None, context=None, **server):
    host = RawHost(ScriptedServer(tools))
    vars(host.server).update(server)
    with ThreadPoolExecutor(1) as thread:
        status = thread.submit(McpRelay(host, host.server, policy or Policy(), "scripted", context or {}).run)
        try:
            handshake = {"capabilities": {"elicitation": {}} if capabilities is None else capabilities}
            host.ask({"id": 0, "method": "initialize", "params": handshake | {"clientInfo": {"name": "desk"}}})
            yield host
        finally:
            host.server.may_list.set()
            host.outbox.put(None)
    assert status.result() == 0
