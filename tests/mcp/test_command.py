"""The real command between the official SDK's client and server, in both revisions and on both transports."""

import asyncio
import io
import json
import os
import re
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner
from mcp import Client
from mcp_types import ElicitResult

from tests.mcp.hosts import MODERN, TOOLMEND, client, configured, listening, text_of, tools_call
from tests.store.orders import sql
from toolmend import InputError, Policy
from toolmend.cli import main
from toolmend.fronts.mcp import list_tools, messages, pipes, relay, stand_before
from toolmend.fronts.mcp.remote import SIBLINGS

SHOP = [sys.executable, str(Path(__file__).with_name("shop.py"))]
POLICY = '[tools.cancel_order]\neffect = "irreversible"\n[tools.refund_order]\nconfirm = true\n'


@pytest.fixture(autouse=True)
def state_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("SHOP_TOKEN", "open-sesame")


@pytest.fixture(scope="module")
def shop_url():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = subprocess.Popen([*SHOP, str(listener.fileno())], pass_fds=[listener.fileno()])
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        server.kill()
        server.wait()


@pytest.fixture(scope="module")
def listener(tmp_path_factory):
    folder = tmp_path_factory.mktemp("listener")
    with listening(folder, "--", *SHOP, policy=POLICY) as url:
        yield url


@pytest.mark.parametrize("transport", ["stdio", "http", "listener"])
@pytest.mark.parametrize(("mode", "revision"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_a_session(mode, revision, transport, tmp_path, request):
    questions, progress = [], []
    if transport == "http":
        target = ["--url", request.getfixturevalue("shop_url"), "--header", "Authorization: Bearer ${SHOP_TOKEN}"]
    else:
        target = ["--", *SHOP]

    async def elicit(context, params):
        questions.append(params.message)
        content = {"reason": "late"} if params.message == "Why?" else {"confirm": ": 13\n" not in params.message + "\n"}
        return ElicitResult(action="accept", content=content)

    async def on_progress(*report):
        progress.append(report)

    async def session(options):
        if transport == "listener":
            host = Client(request.getfixturevalue("listener"), read_timeout_seconds=60, **options)
        else:
            host = client(tmp_path, *target, policy=POLICY, **options)
        async with host:
            assert host.protocol_version == revision
            assert [tool.name for tool in (await host.list_tools()).tools] == ["clear_runs"]
            assert (await host.read_resource("shop://hours")).contents[0].text == "九点到五点"

            assert text_of(await host.call_tool("functions.stock", {"shopName": "北京", "limit": "5"})) == "北京 5"
            corrected = await host.call_tool("stock", {"limit": "lots"})
            assert corrected.is_error
            assert "shop_name is required" in text_of(corrected)

            await host.call_tool("add_tool", {"name": f"count_{mode}"}, progress_callback=on_progress)
            assert text_of(await host.call_tool(f"count_{mode}", {"Count": "3"})) == f"count_{mode} 3"

            assert "did not approve" in text_of(await host.call_tool("cancel_order", {"order_id": 13}))
            assert text_of(await host.call_tool("cancel_order", {"orderId": 1004})) == "cancelled"
            assert text_of(await host.call_tool("refund_order", {"orderId": 1005})) == "refunded"
            return json.loads(text_of(await host.call_tool("clear_runs")))

    runs = asyncio.run(session({"mode": mode, "elicitation_callback": elicit}))
    assert runs == [["cancel", 1004], ["refund", 1005, "late"]]
    assert len(questions) == 4
    assert progress == [(1, 1, None)]
    if transport == "listener":
        return
    repairs = sql(f"sqlite:///{tmp_path}/store.db", "SELECT tool FROM toolmend_events WHERE code = 'key_form'")
    assert sorted(repairs) == [("cancel_order",), (f"count_{mode}",), ("refund_order",), ("stock",)]


def test_a_session_that_the_server_has_lost_is_begun_again(tmp_path):
    servers = []

    def restart():
        for server in servers:
            server.kill()
            server.wait()
        servers.append(subprocess.Popen([*SHOP, str(port.fileno())], pass_fds=[port.fileno()]))

    async def session(url):
        target = "--url", url, "--header", "Authorization: Bearer ${SHOP_TOKEN}"
        async with client(tmp_path, *target, mode="legacy") as host:

            async def cancel(number):
                return text_of(await host.call_tool("cancel_order", {"order_id": number}))

            await host.list_tools()
            restart()
            assert await cancel("1") == "cancelled"  # No call had been made, so nothing is lost.
            restart()
            assert all("had lost the session" in told for told in await asyncio.gather(cancel(2), cancel(3)))
            await asyncio.sleep(SIBLINGS)
            assert await cancel(4) == "cancelled"
            assert json.loads(text_of(await host.call_tool("clear_runs"))) == [["cancel", 4]]
            restart()
            assert (await host.read_resource("shop://hours")).contents[0].text == "九点到五点"
            assert "had lost the session" in await cancel(5)

    with socket.create_server(("127.0.0.1", 0)) as port:
        restart()
        try:
            asyncio.run(session(f"http://127.0.0.1:{port.getsockname()[1]}/mcp"))
        finally:
            servers[-1].kill()
            servers[-1].wait()


def test_listing_for_lint(shop_url):
    assert [tool["name"] for tool in list_tools(SHOP)][::4] == ["clear_runs", "stock"]
    assert "inputSchema" in list_tools(shop_url, {"Authorization": "Bearer open-sesame"})[4]
    with pytest.raises(InputError, match=r"HTTP 401.*--header"):
        list_tools(shop_url)
    for target in ["/no/such/server"], [sys.executable, "-c", "pass"], "shop.example":
        with pytest.raises(InputError):
            list_tools(target)


def test_it_ends_with_the_server_and_with_its_status():
    server = [
        sys.executable,
        "-c",
        "import os, sys; print(os.environ['SHOP_TOKEN'], sys.argv[1]); sys.exit(3)",
        "--url",
    ]
    with subprocess.Popen([*TOOLMEND, *server], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert (process.stdout.read(), process.wait()) == (b"open-sesame --url\n", 3)


def test_the_context_is_filled_in_and_findings_go_to_standard_error_without_their_values(tmp_path):
    command = configured(tmp_path, '[tools.stock]\ncontext = { shop_name = "shop" }')
    piped = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "--context", '{"shop": "${SHOP_TOKEN}"}', "--", *SHOP], **piped) as process:
        process.stdin.write(messages.write(tools_call("stock", {"limit": "57"}, _meta=MODERN)))
        process.stdin.flush()
        assert b"open-sesame 57" in process.stdout.readline()
        said = process.communicate(timeout=60)[1].decode()
    assert "toolmend: repair code=value_type model=mcp:unknown tool=stock path=limit request=" in said
    assert "open-sesame" not in said and not re.search(r"\b57\b", said)


def test_it_ends_after_the_host_although_the_server_reads_nothing_and_a_check_never_ends(monkeypatch):
    for module in pipes, relay:
        monkeypatch.setattr(module, "GRACE", 0.05)
    never = threading.Event()
    monkeypatch.setattr(relay.McpRelay, "_review", lambda *_: never.wait())
    lines = [{"id": 2, "method": "ping", "params": {"text": "x" * 2**20}}, tools_call("stock", {})]
    host = pipes.PipedHost(io.BytesIO(b"".join(map(messages.write, lines))), io.BytesIO())
    server = [sys.executable, "-c", "import time; time.sleep(600)"]
    assert stand_before(server, Policy(checks=[lambda call, seen: None]), host, {}, {}) == 0
    never.set()


def test_short_lines_that_fill_the_pipe_of_a_server_which_reads_nothing_hold_nobody_up():
    child = pipes.Child([sys.executable, "-c", "import time; time.sleep(600)"])
    for _ in range(2000):
        child.send(b"x" * 999 + b"\n")
    child.stop()
    assert child.run(print) == 0


def test_lines_come_whole_however_they_are_read_and_have_a_limit(monkeypatch):
    lines = [b"a\r\n", b"\n", b"b" * 200_000 + b"\n", b"c\rd\n"]
    assert list(pipes.PipedHost(io.BytesIO(b"".join(lines)[:-1]), io.BytesIO()).lines) == lines
    monkeypatch.setattr(pipes, "MAX_LINE", 200_000)
    with pytest.raises(InputError, match="longer than the limit"):
        list(pipes.PipedHost(io.BytesIO(b"".join(lines)), io.BytesIO()).lines)


def test_the_server_ends_with_it():
    server = [sys.executable, "-uc", "import os, time; print(os.getpid()); time.sleep(600)"]
    with subprocess.Popen([*TOOLMEND, "--", *server], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        pid = int(process.stdout.readline())
        process.terminate()
        process.wait()
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_a_server_that_is_down_fails_each_request():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        command = [*TOOLMEND, "--url", f"http://127.0.0.1:{closed.getsockname()[1]}/mcp"]
        ping = b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n'
        ended = subprocess.run(command, input=ping, capture_output=True, timeout=60, check=True)
    assert "ConnectError" in json.loads(ended.stdout)["error"]["message"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "either"),
        (["--url", "http://127.0.0.1/", "--", "server"], "either"),
        (["--url", "http://127.0.0.1/", "--header", "X: ${NOT_SET_ANYWHERE}"], "NOT_SET_ANYWHERE"),
        (["--url", "http://127.0.0.1/", "--header", "X: a\r\nY: b"], "Name: value"),
        (["--context", "customer=7", "--", "server"], "a JSON object"),
    ],
)
def test_bad_usage(arguments, said):
    result = CliRunner().invoke(main, ["mcp", *arguments])
    assert result.exit_code == 2
    assert said in result.output


def test_a_command_that_does_not_exist():
    ended = subprocess.run([*TOOLMEND, "--", "/no/such/server"], input="", capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (1, "Error: cannot start /no/such/server: No such file or directory\n")
