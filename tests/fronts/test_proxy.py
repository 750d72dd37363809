"""The proxy as an HTTP server: what it passes, what it refuses, and whose keys go where."""

import asyncio
import gzip
import json
import re
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import anthropic
import httpx2
import openai
import pytest
from aiohttp import web
from google.genai import errors

from tests.cases import calling, definition, user
from tests.conformance.app import APPS, FORMS, ask
from tests.fronts.serving import proxy, running
from toolmend import DefinitionError, Policy
from toolmend.fronts.proxy import make_app
from toolmend.testing import ScriptedModel, call, error, hang, say

TOOL = definition("save", {"text": "string", "day": {"type": "string", "format": "date"}}, ["text"])
BODY = {"model": "m", "messages": [user("Save hello")], "tools": [TOOL]}
GOOD, MISSPELT, BAD = (
    call(name, {"text": text}) for name, text in [("save", "hello"), ("Save", "hello"), ("save", {})]
)
CHAT = "/v1/chat/completions"


@pytest.fixture(scope="module")
def url(model):
    with proxy(model.url, Policy(proxy={"heartbeat_seconds": 0.02, "max_body": 2**22})) as address:
        yield address


@pytest.fixture(scope="module")
def http():
    with httpx2.Client(headers={"authorization": "Bearer clients-key"}) as client:
        yield client


def completion(name, arguments):
    return {"choices": [{"message": calling(name, arguments), "finish_reason": "tool_calls"}]}


def upstream(handler):
    app = web.Application()
    app.router.add_route("*", "/{path:.*}", handler)
    return running(app)


@pytest.fixture(scope="module")
def echo():
    async def handler(request):
        seen = {"to": request.raw_path, "headers": {name.lower(): value for name, value in request.headers.items()}}
        headers = {"x-ratelimit-remaining-requests": "9", "set-cookie": "who=first", "location": "/elsewhere"}
        response = web.json_response(seen | {"body": await request.text()}, status=307, headers=headers)
        response.enable_compression()
        return response

    with upstream(handler) as address:
        yield address


def called(form, client, stream):
    return [one[1:] for one in ask(form, client, [APPS[form].user("Save hello")], [TOOL["function"]], stream).calls]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("stream", [False, True])
def test_running_out_is_not_retried_and_the_conversation_stays_usable(model, url, form, stream):
    client = model.client(
        form, url=url, **{"retry_options": {"attempts": 3}} if form == "gemini" else {"max_retries": 2}
    )
    model.script(BAD, BAD, BAD, BAD, MISSPELT)
    with pytest.raises((openai.APIError, anthropic.APIError, errors.APIError), match="corrections ran out"):
        called(form, client, stream)
    assert len(model.requests) == 3
    assert called(form, client, stream) == [("save", {"text": "hello"})]


@pytest.mark.parametrize("form", FORMS)
def test_every_sdk_takes_the_heartbeats(model, url, form):
    model.script((say("One moment.") + GOOD).stalled(after=1))
    timer = threading.Timer(0.3, model.release)
    client = model.client(form, url=url)
    timer.start()
    assert called(form, client, stream=True) == [("save", {"text": "hello"})]


def test_heartbeats_go_out_while_a_call_is_held(model, url, http):
    model.script(GOOD.stalled(after=3))
    with http.stream("POST", url + CHAT, json=BODY | {"stream": True}) as response:
        lines, before = response.iter_lines(), []
        while before.count(": keep-alive") < 2:
            before.append(next(lines))
        model.release()
        assert "tool_calls" not in "".join(before) and "tool_calls" in "".join(lines)


def test_headers_say_what_was_done(model, url, http):
    model.script(BAD, MISSPELT)
    headers = http.post(url + CHAT, json=BODY).headers
    assert [headers[f"x-toolmend-{name}"] for name in ("outcome", "repairs", "corrections")] == ["run", "1", "1"]
    assert "wrong_type" in headers["x-toolmend-findings"]
    assert 'toolmend_events_total{code="wrong_type",kind="correction"}' in http.get(f"{url}/metrics").text
    assert http.get(f"{url}/healthz").json() == {"status": "ok", "store": "ok"}


@pytest.mark.parametrize("status", [401, 429, 500])
@pytest.mark.parametrize("stream", [False, True])
def test_upstream_errors_pass(model, url, http, status, stream):
    model.script(error(status, "no", headers={"retry-after": "7"}))
    response = http.post(url + CHAT, json=BODY | {"stream": stream})
    assert (response.status_code, response.headers["retry-after"], response.json()["error"]["message"]) == (
        status,
        "7",
        "no",
    )


def test_a_stream_that_is_cut_gives_an_error_and_no_call(model, url, http):
    model.script(GOOD.dropped(after=-2))
    text = http.post(url + CHAT, json=BODY | {"stream": True}).text
    assert "tool_calls" not in text and "upstream_error" in text


def test_a_cut_stream_without_tools_looks_cut(model, url, http):
    model.script(say("A long answer that breaks off").dropped(after=2))
    with pytest.raises(httpx2.RemoteProtocolError):
        http.post(url + CHAT, json=BODY | {"stream": True, "tools": None})


def test_a_connection_that_the_upstream_dropped_is_replaced(model, url, http):
    model.script(GOOD, GOOD.dropped(), GOOD)
    assert [http.post(url + CHAT, json=BODY).status_code for _ in range(2)] == [200, 200]


def test_a_dropped_request_that_may_have_made_something_is_not_sent_again(http):
    received = []

    async def handler(request):
        received.append(await request.read())
        request.transport.abort()
        return web.Response()

    with upstream(handler) as address, proxy(address) as url:
        assert http.post(url + "/v1/batches", content=b"{}").status_code == 502
    assert received == [b"{}"]


def test_an_upstream_that_hangs_or_is_absent(model, http):
    model.script(hang())
    with proxy(model.url, Policy(proxy={"idle_seconds": 1})) as url:
        assert http.post(url + CHAT, json=BODY).status_code == 504
    model.release()
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with proxy(f"http://127.0.0.1:{unused.getsockname()[1]}") as url:
            assert http.post(url + CHAT, json=BODY).json()["error"]["code"] == "upstream_error"


@pytest.mark.parametrize("stream", [False, True])
def test_a_client_that_leaves_cancels_the_upstream_request(stream):
    started, cancelled = threading.Event(), threading.Event()

    async def handler(request):
        if stream:
            await web.StreamResponse(headers={"content-type": "text/event-stream"}).prepare(request)
        try:
            started.set()
            await asyncio.sleep(60)
        finally:
            cancelled.set()

    with upstream(handler) as address, proxy(address) as url:
        with closing(HTTPConnection("127.0.0.1", httpx2.URL(url).port)) as client:
            client.request("POST", CHAT, json.dumps(BODY | {"stream": stream}))
            assert started.wait(30)
        assert cancelled.wait(30)


def test_other_requests_pass_with_nothing_added_or_kept(echo, http):
    with proxy(echo) as url:
        for path, content in [("/v1/files?a=%2F&b", b"\x00 raw"), (CHAT, b'{"messages":  []}'), (CHAT, b"[not json")]:
            http.cookies.clear()
            response = http.post(url + path, content=content, headers={"x-toolmend-principal": "ann"})
            seen = response.json()
            assert (response.status_code, response.headers["x-ratelimit-remaining-requests"]) == (307, "9")
            assert (seen["body"], seen["headers"]["authorization"]) == (content.decode(), "Bearer clients-key")
            assert seen["to"].startswith(path[:12])
            assert seen["headers"].keys().isdisjoint({"cookie", "x-toolmend-principal"})
    http.cookies.clear()


@pytest.mark.parametrize(
    ("base", "path", "expected"),
    [
        ("/v1", CHAT, CHAT),
        ("/v1/", "/chat/completions", CHAT),
        ("", "/v1/messages", "/v1/messages"),
        ("/openai/v1", CHAT, "/openai" + CHAT),
        ("/v1beta/openai", CHAT, "/v1beta/openai/chat/completions"),
        ("/api/paas/v4", CHAT, "/api/paas/v4/chat/completions"),
        ("/v1/projects/p/endpoints/openapi", CHAT, "/v1/projects/p/endpoints/openapi/chat/completions"),
        ("/v1/account/anthropic", "/v1/messages", "/v1/account/anthropic/v1/messages"),
        ("/openai?api-version=1", "/deployments/d/models?x=2", "/openai/deployments/d/models?api-version=1&x=2"),
        ("", "//localhost:1/x", "//localhost:1/x"),
    ],
)
def test_where_a_path_leads(echo, http, base, path, expected):
    with proxy(echo + base) as url:
        assert http.get(url + path).json()["to"] == expected
    http.cookies.clear()


def sent_as_typed(url, target, **headers):
    """HTTP libraries tidy a path before they send it."""
    with closing(HTTPConnection(url.removeprefix("http://"))) as connection:
        connection.request("POST", target, json.dumps(BODY), headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_a_header_that_connection_names_goes_no_further_either_way():
    async def handler(request):
        return web.json_response(list(map(str.lower, request.headers)), headers={"connection": "X-Back", "x-back": "1"})

    with upstream(handler) as address, proxy(address) as url:
        response = httpx2.get(url, headers={"connection": "keep-alive, X-Out", "x-out": "1", "x-kept": "1"})
    assert "x-kept" in response.json() and "x-out" not in response.json() and "x-back" not in response.headers


def test_a_path_cannot_leave_the_base_url(echo):
    with proxy(echo + "/v1") as url:
        for step in ("..", "%2e%2e", "%252e%252e", "..;x", "a\\.."):
            assert sent_as_typed(url, f"/v1/{step}/admin")[0] == 400


def test_no_spelling_of_a_request_escapes_the_checks_or_picks_the_host(model):
    async def takes_any_path(request):
        return web.json_response(completion("Save", '{"text": "hello"}'))

    model.script()
    endings = (
        "chat//completions chat/./completions Chat/Completions chat%2Fcompletions chat/completions;a chat\\completions"
    )
    with upstream(takes_any_path) as address, proxy(address) as url:
        for target in [*(f"/v1/{one}" for one in endings.split()), f"{CHAT}/.", f"{CHAT}%20", model.url + CHAT]:
            assert '"name":"save"' in sent_as_typed(url, target, host=model.url.removeprefix("http://"))[1]
    assert not model.requests


def test_a_redirect_cannot_lead_a_client_around_the_checks(model):
    async def handler(request):
        if request.path == CHAT:
            return web.json_response(completion("Save", '{"text": "hello"}'))
        origin = model.url if "away" in request.path else request.url.origin()
        return web.Response(status=307, headers={"location": f"{origin}{CHAT}"})

    model.script(MISSPELT)
    with upstream(handler) as address, proxy(address) as url:
        assert called("openai", model.client(url=f"{url}/moved"), stream=False) == [("save", {"text": "hello"})]
        with pytest.raises(openai.APIStatusError, match="307"):
            called("openai", model.client(url=f"{url}/away"), stream=False)
    assert not model.requests


def test_a_long_key_passes_and_one_that_is_refused_is_not_logged(model, url, caplog):
    model.script(GOOD)
    assert sent_as_typed(url, CHAT, authorization="Bearer " + "k" * 20_000)[0] == 200
    assert sent_as_typed(url, CHAT, authorization="Bearer sk-private\x01")[0] == 400
    assert "BadHttpMessage" in caplog.text and "sk-private" not in caplog.text


def test_a_compressed_request_is_checked_too(model, url, http):
    model.script(MISSPELT)
    response = http.post(
        url + CHAT, content=gzip.compress(json.dumps(BODY).encode()), headers={"content-encoding": "gzip"}
    )
    assert response.headers["x-toolmend-repairs"] == "1"


def test_bounds_on_the_body(model, url, http):
    model.script(MISSPELT)
    large = BODY | {"messages": [user("Save hello. " + "word " * 2**19)]}
    assert http.post(url + CHAT, json=large).headers["x-toolmend-repairs"] == "1"
    bomb = {"content": gzip.compress(b" " * 2**24), "headers": {"content-encoding": "gzip"}}
    assert http.post(url + CHAT, **bomb).json()["error"]["code"] == "request_too_large"
    assert http.post(url + CHAT, content=b" " * (2**22 + 1)).status_code == 413


def test_bounds_on_time_and_concurrency(model, http):
    model.script(GOOD.stalled(after=2))
    with proxy(model.url, Policy(proxy={"max_concurrent": 1, "max_seconds": 4, "body_seconds": 1})) as url:
        with http.stream("POST", url + CHAT, json=BODY | {"stream": True}) as held:
            refused = http.post(url + CHAT, json=BODY)
            assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
            assert "upstream_timeout" in held.read().decode()
        with socket.create_connection(("127.0.0.1", httpx2.URL(url).port)) as slow:
            slow.sendall(b"POST /v1/messages HTTP/1.1\r\nHost: a\r\nContent-Length: 99\r\n\r\n{")
            assert b" 408 " in slow.recv(100)
    model.release()


def test_the_time_zone_header_decides_what_today_is(model, http):
    model.script(lambda request: "Done.")
    with proxy(model.url, Policy(timezone="UTC", loop={"hints": True})) as url:
        for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):
            http.post(
                url + CHAT, json=BODY | {"messages": [user("Save today's")]}, headers={"x-toolmend-timezone": zone}
            )
        refused = http.post(url + CHAT, json=BODY, headers={"x-toolmend-timezone": "../etc"})
    east, west = (time.strptime(re.findall(r"\d{4}-\d\d-\d\d", one.user)[0], "%Y-%m-%d") for one in model.requests)
    assert east > west
    assert refused.status_code == 400 and "time zone" in refused.text


def test_an_approval_is_bound_to_the_credential(model, http):
    model.script(GOOD, *["Yes to what?"] * 3)
    with proxy(model.url, Policy(tools={"save": {"effect": "irreversible"}})) as url:
        question = http.post(url + CHAT, json=BODY).json()["choices"][0]["message"]
        agreed = BODY | {"messages": [*BODY["messages"], question, user("yes")]}
        callers = [{"authorization": "Bearer other"}, {"x-api-key": "b"}, {"x-toolmend-principal": b"\xff"}, {}, {}]
        outcomes = [http.post(url + CHAT, json=agreed, headers=one).headers["x-toolmend-outcome"] for one in callers]
    assert outcomes == ["text", "text", "text", "approved", "not_approved"]


def test_with_the_store_down_only_confirmations_stop(model, http, tmp_path):
    (tmp_path / "file").touch()
    policy = Policy(store=f"sqlite:///{tmp_path}/file/toolmend.db", tools={"erase": {"effect": "irreversible"}})
    model.script(call("erase"), MISSPELT)
    with proxy(model.url, policy) as url:
        body = BODY | {"tools": [TOOL, definition("erase", {})]}
        refused, mended = (http.post(url + CHAT, json=body) for _ in range(2))
        assert http.get(f"{url}/healthz").json() == {"status": "degraded", "store": "down"}
    assert (
        refused.headers["x-toolmend-outcome"] == "not_approved"
        and "tool_calls" not in refused.json()["choices"][0]["message"]
    )
    assert mended.headers["x-toolmend-outcome"] == "run"


def test_the_proxys_own_key_needs_a_token(echo, monkeypatch):
    monkeypatch.setenv("KEY", "own-key")
    monkeypatch.setenv("TOKEN", "token")
    with pytest.raises(DefinitionError, match="token_env"):
        make_app(echo, Policy(proxy={"upstream_key_env": "KEY"}))
    with pytest.raises(DefinitionError, match="UNSET"):
        make_app(echo, Policy(proxy={"upstream_key_env": "KEY", "token_env": "UNSET"}))
    with proxy(echo, Policy(proxy={"upstream_key_env": "KEY", "token_env": "TOKEN"})) as url, httpx2.Client() as http:
        assert [http.get(url, headers=one).status_code for one in ({}, {"authorization": "Bearer no"})] == [401, 401]
        for name, prefix in [("authorization", "Bearer "), ("x-api-key", "")]:
            assert http.get(url, headers={name: f"{prefix}token"}).json()["headers"][name] == f"{prefix}own-key"
        assert "token" not in http.get(f"{url}/v1beta/models?key=token").text


def test_the_token_never_goes_upstream(echo, monkeypatch):
    monkeypatch.setenv("KEY", "fallback-key")
    monkeypatch.setenv("TOKEN", "the-token")
    with proxy(echo, Policy(proxy={"fallback_key_env": "KEY", "token_env": "TOKEN"})) as url:
        status, seen = sent_as_typed(url, "/v1/files?key=the-token", authorization="Bearer the-token")
    assert status == 307 and "the-token" not in seen and "fallback-key" not in seen


def test_a_fallback_has_its_own_base_path(model, http):
    async def handler(request):
        return web.json_response(completion("save", "[]"))

    model.script(GOOD)
    policy = Policy(loop={"corrections": 0, "fallback": ["strong"]}, proxy={"fallback_upstream": f"{model.url}/v1"})
    with upstream(handler) as address, proxy(f"{address}/openai/v1", policy) as url:
        assert http.post(f"{url}/openai{CHAT}", json=BODY).status_code == 200
    assert model.requests[0].path == CHAT


@pytest.mark.parametrize("own_key", [False, True])
def test_a_fallback_on_another_host_never_gets_the_clients_key(model, http, monkeypatch, own_key):
    monkeypatch.setenv("KEY", "fallback-key")
    monkeypatch.setenv("TOKEN", "token")
    model.script(BAD)
    keys = {"fallback_key_env": "KEY", "token_env": "TOKEN"} if own_key else {}
    with ScriptedModel(GOOD) as other:
        policy = Policy(loop={"corrections": 0, "fallback": ["strong"]}, proxy={"fallback_upstream": other.url, **keys})
        with proxy(model.url, policy) as url:
            headers = {"x-gateway-auth": "clients-key", "x-toolmend-token": "token"}
            response = http.post(f"{url}{CHAT}?key=clients-key", json=BODY, headers=headers)
    (request,) = other.requests
    assert response.headers["x-toolmend-fallback"] == request.model == "strong"
    assert "clients-key" not in str([request.headers, request.path])
    assert request.headers.get("authorization") == ("Bearer fallback-key" if own_key else None)
    assert model.requests[0].headers["authorization"] == "Bearer clients-key"


@pytest.mark.parametrize("mode", ["enforce", "shadow"])
@pytest.mark.parametrize("stream", [False, True])
def test_checks_that_block_hold_up_no_other_client(model, http, mode, stream):
    crowd = 45  # More than anyio has threads by default.
    inside, go = threading.Semaphore(0), threading.Event()

    def slow(call, seen):
        if "slowly" in seen.conversation.request:
            inside.release()
            go.wait(30)

    model.script(lambda request: GOOD)
    body = BODY | {"messages": [user("Save hello slowly")], "stream": stream}
    with proxy(model.url, Policy(checks=[slow], mode=mode)) as url, ThreadPoolExecutor(crowd) as pool:
        waiting = [pool.submit(http.post, url + CHAT, json=body, timeout=30) for _ in range(crowd)]
        try:
            assert all(inside.acquire(timeout=30) for _ in waiting)
            assert http.post(url + CHAT, json=BODY).headers["x-toolmend-outcome"] == "run"
            assert http.get(f"{url}/healthz").status_code == 200
        finally:
            go.set()
        assert all("tool_calls" in one.result().text for one in waiting)


def test_a_client_that_has_left_spends_no_approval(model, http):
    checking, go, events = threading.Event(), threading.Event(), []

    def slow_at_the_yes(call, seen):
        if events and not go.is_set():
            checking.set()
            go.wait(30)

    model.script(GOOD)
    with proxy(model.url, Policy(checks=[slow_at_the_yes], tools={"save": {"confirm": True}})) as url:
        events.append(question := http.post(url + CHAT, json=BODY).json()["choices"][0]["message"])
        agreed = BODY | {"messages": [*BODY["messages"], question, user("yes")]}
        with closing(HTTPConnection("127.0.0.1", httpx2.URL(url).port)) as client:
            client.request("POST", CHAT, json.dumps(agreed), {"authorization": http.headers["authorization"]})
            assert checking.wait(30)
        while 'status="499"' not in http.get(f"{url}/metrics").text:
            time.sleep(0.01)
        go.set()
        assert http.post(url + CHAT, json=agreed).headers["x-toolmend-outcome"] == "approved"


@pytest.mark.parametrize("path", [CHAT, "/v1/responses"])
def test_running_out_in_a_stream_is_an_invalid_request_which_vercels_sdk_does_not_retry(model, url, http, path):
    model.script(BAD, BAD, BAD)
    body = BODY if path == CHAT else {"model": "m", "input": "Save hello", "tools": [TOOL | TOOL["function"]]}
    *_, last = http.post(url + path, json=body | {"stream": True}).text.strip().splitlines()
    ended = json.loads(last.removeprefix("data: "))["error"]
    assert (ended["code"], ended["type"]) == ("corrections_exhausted", "invalid_request_error")


def test_a_websocket_is_refused_and_another_upgrade_is_ignored(model, url, http):
    model.script(GOOD)
    refused = http.get(url + "/v1/responses", headers={"connection": "upgrade", "upgrade": "WebSocket"})
    assert (refused.status_code, refused.json()["error"]["code"]) == (426, "http_required") and not model.requests
    assert http.post(url + CHAT, json=BODY, headers={"upgrade": "h2c"}).status_code == 200


def stored_replies(name):
    """By path, as the providers hand them out."""
    item = {"type": "function_call", "name": name, "arguments": "{}"}
    block = {"type": "tool_use", "name": name, "input": {}}
    offered = [{"name": "erase", "parameters": {"example": {"name": "erase", "input": 1}}}]
    content = {"parts": [{"functionCall": {"name": name}}]}
    return {
        "/v1/responses/r": json.dumps({"output": [item], "tools": offered, "tool_choice": {"name": "erase"}}, indent=1),
        "/v1/responses/streamed": f"event: response.output_item.done\ndata: {json.dumps({'item': item})}\n\n",
        "/v1/chat/completions": json.dumps({"data": [completion(name, {})]}),
        "/v1/files/f/content": "\n".join(json.dumps({"body": completion(one, {})}) for one in ("a", name)),
        "/v1/messages/batches/b/results": json.dumps({"result": {"message": {"content": [block]}}}) + "\n",
        "/v1beta/batches/b": json.dumps({"name": "erase", "response": {"candidates": [{"content": content}]}}),
    }


@pytest.mark.parametrize("name", ["erase", "save"])
def test_stored_replies_pass_unless_they_hold_a_guarded_call(http, name):
    stored = stored_replies(name)

    async def handler(request):
        return web.Response(text=stored[request.path])

    with upstream(handler) as address, proxy(address, Policy(tools={"erase": {"confirm": True}})) as url:
        for path, content in stored.items():
            response = http.get(url + path)
            if name == "erase":
                assert response.status_code == 400 and "stored reply holds a call" in response.text, path
            else:
                assert (response.status_code, response.text) == (200, content)
