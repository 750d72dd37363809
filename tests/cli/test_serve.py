"""`toolmend serve` as real processes."""

import os
import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from click.testing import CliRunner

from tests.cases import definition, user
from tests.fronts.serving import served
from toolmend.cli import main
from toolmend.testing import ScriptedModel, call

TOOL = definition("erase", {"page": "integer"}, ["page"])
BODY = {"model": "m", "messages": [user("Erase page 7041")], "tools": [TOOL]}
CHAT = "/v1/chat/completions"


def test_workers_share_metrics_finish_their_streams_and_leave_an_audit(tmp_path):
    erase = call("erase", {"page": "7041"})
    env = os.environ | {"XDG_STATE_HOME": str(tmp_path), "HOME": str(tmp_path)}
    with (
        ScriptedModel(*[erase] * 8, erase.stalled(after=2)) as model,
        served(model.url, "--workers", 2, env=env) as (url, process),
        httpx2.Client(headers={"authorization": "Bearer sk-secret", "connection": "close"}, timeout=60) as http,
    ):
        with ThreadPoolExecutor(4) as pool:
            assert {one.status_code for one in pool.map(lambda _: http.post(url + CHAT, json=BODY), range(8))} == {200}
        assert re.search(r'requests_total\{format="openai",status="200"\} 8', http.get(f"{url}/metrics").text)
        with http.stream("POST", url + CHAT, json=BODY | {"stream": True}) as response:
            process.send_signal(signal.SIGTERM)
            with pytest.raises(httpx2.TransportError):
                for _ in range(2000):
                    http.get(f"{url}/healthz")
            model.release()
            assert '{\\"page\\":7041}' in response.read().decode()
        assert process.wait(60) == 0
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("toolmend.db*"))
    assert b"value_type" in stored and b"sk-secret" not in stored and b"page 7041" not in stored


def test_two_replicas_release_each_approval_once(postgres_url, tmp_path):
    config = tmp_path / "policy.toml"
    config.write_text(f'store = "{postgres_url}"\n[tools.erase]\neffect = "irreversible"\n')
    with (
        ScriptedModel(lambda request: call("erase", {"page": 7041})) as model,
        served(model.url, "--config", config) as (first, _),
        served(model.url, "--config", config) as (second, _),
        httpx2.Client(headers={"authorization": "Bearer key"}, timeout=60) as http,
        ThreadPoolExecutor(4) as pool,
    ):
        for asked, answered in [(first, [second]), (second, [first]), *[(first, [first, second] * 2)] * 10]:
            question = http.post(asked + CHAT, json=BODY).json()["choices"][0]["message"]
            agreed = BODY | {"messages": [*BODY["messages"], question, user("yes")]}
            replies = pool.map(lambda url, body=agreed: http.post(url + CHAT, json=body).json(), answered)
            assert sum("tool_calls" in reply["choices"][0]["message"] for reply in replies) == 1
        assert len(model.requests) == 12


def test_mistakes_are_named(tmp_path):
    def failure(*options):
        result = CliRunner().invoke(main, ["serve", *options], env={"XDG_STATE_HOME": str(tmp_path)})
        assert result.exit_code == 1
        return result.output

    assert "an upstream is a URL" in failure("--upstream", "api.example.com")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in failure("--upstream", "http://127.0.0.1:1", "--port", str(taken.getsockname()[1]))
