import json
import sys

import pytest
from click.testing import CliRunner

from tests.routing.shop import CHINESE, LARGE
from toolmend.cli import main


@pytest.fixture
def route(tmp_path):
    def run(*arguments, tools=CHINESE + LARGE, data=""):
        (tmp_path / "tools.json").write_text(json.dumps(tools))
        command = ["route", "--tools", str(tmp_path / "tools.json"), *arguments]
        return CliRunner().invoke(main, command, input=data, catch_exceptions=False)

    return run


def test_text_comes_from_the_argument_or_standard_input(route):
    answer = json.loads(route("取消订单").stdout)
    assert (answer["decision"], answer["ranked"][0]["name"], len(answer["ranked"])) == ("pick", "cancel_order", 10)
    assert route("export", "the", "invoice").stdout == route("export the invoice").stdout
    assert json.loads(route(data="取消订单\n").stdout) == answer
    assert json.loads(route("取消订单".encode().decode("ascii", "surrogateescape")).stdout) == answer


def test_a_bad_line_is_named_and_the_others_go_on(route):
    done = route("--jsonl", data='{"id": "a", "text": "订单"}\n{"text": 4}\n{}\n{"text": "zzz"}')
    asked, refused = map(json.loads, done.stdout.splitlines())
    assert (asked["id"], asked["decision"], len(asked["options"])) == ("a", "ask", 3)
    assert (refused["id"], refused["decision"]) == (4, "none")
    assert (done.exit_code, done.stderr) == (1, "line 2: 'text' must be a string\nline 3: 'text' is missing\n")


def test_the_policy_applies(route, tmp_path):
    (tmp_path / "policy.toml").write_text('[tools.refund_order]\nexamples = ["reverse the charge"]')
    done = route("reverse that charge", "--config", str(tmp_path / "policy.toml"))
    assert json.loads(done.stdout)["ranked"][0]["name"] == "refund_order"


def test_tools_can_come_from_python(route, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])
    (tmp_path / "bells.py").write_text("def ring_bell(): ...\nTOOLS = [ring_bell]")
    done = route("ring the bell", "--tools", str(tmp_path / "bells.py"))
    assert json.loads(done.stdout)["ranked"][0]["name"] == "ring_bell"


def test_mistakes_are_explained(route, tmp_path):
    assert "no tool definitions" in route("hi", tools=[]).stderr
    assert "no TEXT" in route("hi", "there", "--jsonl").stderr
    assert "not UTF-8" in route(data=b"\xff").stderr
    assert "found no folder" in route("hi", "--embeddings", str(tmp_path)).stderr


def test_on_a_terminal_it_prints_for_people(route, monkeypatch):
    monkeypatch.setattr("toolmend.cli.route.for_people", lambda: True)
    shown = route("订单\x1b[2J").stdout
    assert "您想要的是哪一项？" in shown and "%  cancel_order" in shown and "\x1b" not in shown
    assert "not in the tools' language" in route("取消订单", tools=LARGE).stdout
