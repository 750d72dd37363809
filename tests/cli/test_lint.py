import json
import socket
import subprocess
import sys

import pytest

from tests.cases import definition

RISKY = json.dumps([definition("orders.delete", {}, description="Deletes an order.")])
MODULE = '''
from __future__ import annotations
from datetime import date
import toolmend
print("loading")

@toolmend.tool
def delete_order(day: date):
    """Deletes an order."""

@toolmend.tool
def ping(): ...

def helper(): ...

shop = toolmend.Plugin("shop", [delete_order])
'''
SERVER = '''
import socket, sys, uvicorn
from mcp.server.mcpserver import MCPServer
from starlette.responses import Response
server = MCPServer("shop")

@server.tool()
def list_orders(start_date: str) -> str:
    """Lists orders."""

if sys.argv[1:]:
    app = server.streamable_http_app()

    async def guarded(scope, receive, send):
        allowed = scope["type"] != "http" or (b"x-key", b"sesame") in scope["headers"]
        await (app if allowed else Response(status_code=401))(scope, receive, send)

    uvicorn.Server(uvicorn.Config(guarded, log_level="error")).run([socket.socket(fileno=int(sys.argv[1]))])
else:
    server.run()
'''


@pytest.fixture
def lint(tmp_path):
    for name, text in {"tools.json": RISKY, "shop.py": MODULE, "server.py": SERVER, "broken.py": "1 / 0"}.items():
        (tmp_path / name).write_text(text)

    def run(*arguments, data=""):
        command = [sys.executable, "-P", "-m", "toolmend.cli", "lint", *arguments]
        done = subprocess.run(command, cwd=tmp_path, input=data, capture_output=True, text=True)
        found = [f"{one['tool']} {one['code']}" for one in map(json.loads, done.stdout.splitlines())]
        return done.returncode, found if done.returncode < 2 else done.stderr

    return run


def test_the_exit_status_follows_what_is_found(lint):
    found = ["orders.delete effect_undeclared", "orders.delete name_refused"]
    assert lint("tools.json") == lint(data=RISKY) == (1, found)
    assert lint("tools.json", "--fail-on", "error") == (0, found)
    assert lint("tools.json", "--fail-on", "error", "--provider", "openai") == (1, found)
    assert lint("tools.json", "--ignore", "name_refused", "--ignore", "effect_undeclared:orders.delete") == (0, [])


def test_a_python_module(lint):
    found = ["ping description_missing", "shop-delete_order effect_undeclared"]
    assert lint("shop.py") == lint("shop") == (1, found)
    assert lint("shop.py:shop") == (1, found[1:])


def test_an_mcp_server(lint):
    assert lint("--mcp", "--", sys.executable, "server.py") == (1, ["list_orders date_without_format"])


def test_an_mcp_server_at_a_url(lint, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "sesame")
    with socket.create_server(("127.0.0.1", 0)) as door:
        url, command = (
            f"http://127.0.0.1:{door.getsockname()[1]}/mcp",
            [sys.executable, "server.py", str(door.fileno())],
        )
        with subprocess.Popen(command, cwd=tmp_path, pass_fds=[door.fileno()]) as server:
            try:
                let_in, refused = lint("--url", url, "--header", "X-Key: ${SHOP_KEY}"), lint("--url", url)
            finally:
                server.kill()
    assert let_in == (1, ["list_orders date_without_format"])
    assert refused[0] == 2 and "cannot list the MCP server's tools" in refused[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.json"], "No such file"),
        (["absent.yaml"], "No such file"),
        (["broken.py"], "ZeroDivisionError"),
        (["shop:absent"], "has no 'absent'"),
        (["tools.json", "--header", "A: b"], "needs --url"),
        (["--url", "shop"], "starts with http"),
        ([], "found no tools"),
        (["tools.json", "--config", "shop.py"], "not TOML"),
        (["tools.json", "--ignore", "nonsense"], "is none of"),
    ],
)
def test_what_cannot_be_read_exits_2(lint, arguments, cause):
    status, told = lint(*arguments)
    assert status == 2 and cause in told
