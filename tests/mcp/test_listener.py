"""Hosts on HTTP, each session before a scripted server of its own."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from types import SimpleNamespace

import httpx2
import pytest
import uvicorn

from tests.mcp.hosts import MODERN, ScriptedServer, tools_call
from toolmend import DefinitionError, Policy
from toolmend.fronts.mcp import listen_before, listener, messages, sessions
from toolmend.fronts.mcp.relay import McpRelay

TOOLS = [{"name": name, "inputSchema": {"type": "object"}} for name in ("wait", "cancel")]
ALONE = {"mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": "wait"}
YES = {"action": "accept", "content": {"confirm": True}}


class Waiting(ScriptedServer):
    """It leaves calls to `wait`, and cancellations, for the test to deal with."""

    def send(self, line, schema=None):
        if b'"wait"' in line or b"cancelled" in line:
            return self.heard.put(json.loads(line))
        return super().send(line)


@pytest.fixture
def site():
    site = SimpleNamespace(servers=[], heard=SimpleQueue())

    def serve(host, name):
        site.servers.append(server := Waiting(TOOLS))
        server.heard = site.heard
        McpRelay(host, server, Policy(tools={"cancel": {"confirm": True}}), name).run()

    server = uvicorn.Server(uvicorn.Config(listener.make_app("sesame", serve), log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as port:
        thread = threading.Thread(target=server.run, args=[[port]])
        thread.start()
        url, headers = f"http://127.0.0.1:{port.getsockname()[1]}", {"authorization": "Bearer sesame"}
        try:
            with httpx2.Client(base_url=url, headers=headers, timeout=60) as site.http:
                yield site
        finally:
            server.should_exit = True
            thread.join()
    assert all(one.ended.wait(60) for one in site.servers)


def post(site, message, headers=None, stream=False):
    request = site.http.build_request("POST", "/mcp", json={"jsonrpc": "2.0"} | message, headers=headers)
    return site.http.send(request, stream=stream)


def events(response):
    return (json.loads(line[5:]) for line in response.iter_lines() if line.startswith("data:"))


def opened(site):
    answer = post(site, {"id": 0, "method": "initialize", "params": {"capabilities": {"elicitation": {}}}})
    return {"mcp-session-id": answer.headers["mcp-session-id"]}


def test_a_yes_counts_only_in_its_own_session(site):
    ann, bob = opened(site), opened(site)
    stream = events(post(site, tools_call("cancel", {}), ann, stream=True))
    yes = {"id": next(stream)["id"], "result": YES}
    post(site, yes, bob)
    site.http.delete("/mcp", headers=bob)
    assert site.servers[1].ended.wait(60)
    assert [server.calls for server in site.servers] == [[], []]
    assert post(site, tools_call("cancel", {}), ann).status_code == 409
    post(site, yes, ann)
    assert [event["id"] for event in stream] == [1]
    assert [len(server.calls) for server in site.servers] == [1, 0]


def test_hosts_without_sessions_hear_only_of_their_own_requests(site):
    def host(name):
        request = tools_call("wait", {"name": name}, _meta=MODERN | {"progressToken": 5})
        return list(events(post(site, request, ALONE)))

    with ThreadPoolExecutor(2) as pool:
        heard = pool.map(host, ["ann", "bob"])
        for request in [site.heard.get(timeout=60) for _ in range(2)]:
            name, token = request["params"]["arguments"]["name"], request["params"]["_meta"]["progressToken"]
            for message in [
                {"method": "notifications/message", "params": {"data": "for nobody"}},
                {"method": "notifications/progress", "params": {"progressToken": token, "message": name}},
                {"id": request["id"], "result": {"for": name}},
            ]:
                site.servers[0].deliver(messages.write(message))
        for name, (progress, result) in zip(["ann", "bob"], heard, strict=True):
            assert progress["params"] == {"progressToken": 5, "message": name}
            assert (result["id"], result["result"]) == (1, {"for": name})


def test_a_host_without_a_session_cancels_by_leaving(site):
    response = post(site, tools_call("wait", {}, _meta=MODERN), ALONE, stream=True)
    request = site.heard.get(timeout=60)
    response.close()
    assert site.heard.get(timeout=60)["params"] == {"requestId": request["id"]}


def test_a_server_that_ends_fails_its_requests_and_its_session(site):
    session = opened(site)
    site.servers[0].deliver(messages.write({"method": "notifications/resources/list_changed"}))
    response = post(site, tools_call("wait", {}), session, stream=True)
    site.heard.get(timeout=60)
    site.servers[0].hang_up()
    notice, failure = events(response)
    assert "list_changed" in notice["method"]
    assert failure["error"]["message"] == "The server has ended"
    assert post(site, {"id": 2, "method": "ping"}, session).status_code == 404


def test_an_idle_session_ends(site, monkeypatch):
    monkeypatch.setattr(sessions, "IDLE", 2)
    opened(site)
    assert site.servers[0].ended.wait(60)


def test_refusals_start_no_server(site, monkeypatch):
    monkeypatch.setattr(listener, "MAX_SESSIONS", 0)
    opening = {"id": 0, "method": "initialize"}
    for message, headers, status in [
        (opening, {"authorization": "Bearer wrong"}, 401),
        (opening, {"origin": "http://shop.example"}, 403),
        (opening, {"host": "shop.example"}, 421),
        (opening, {"content-type": "text/plain"}, 400),
        (opening, {"mcp-session-id": "made up"}, 404),
        (opening | {"id": []}, {}, 400),
        (opening, {}, 503),
        (tools_call("cancel", {}), {}, 400),
        (tools_call("cancel", {}, _meta=MODERN), ALONE, 400),
    ]:
        assert post(site, message, headers).status_code == status
    assert site.servers == []


@pytest.mark.parametrize(("headers", "proxy"), [({"Authorization": "Bearer x"}, {}), ({}, {"token_env": "NOT_SET"})])
def test_a_credential_is_not_lent_to_hosts_without_a_token(headers, proxy):
    with pytest.raises(DefinitionError, match="token_env"):
        listen_before("http://127.0.0.1/mcp", Policy(proxy=proxy), 0, headers, {})


def test_a_method_that_the_server_lacks_is_not_found(site, monkeypatch):
    def lacking(self, line, schema=None):
        self.started.wait()
        self.deliver(messages.error(json.loads(line)["id"], -32601, "No such method"))

    monkeypatch.setattr(Waiting, "send", lacking)
    answer = post(site, {"id": 4, "method": "x/y", "params": {"_meta": MODERN}}, ALONE | {"mcp-method": "x/y"})
    assert (answer.status_code, answer.json()["id"], answer.json()["error"]["code"]) == (404, 4, -32601)
