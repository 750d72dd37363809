import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.cases import calling, definition, user
from toolmend.cli import main

EXAMPLE = Path(__file__).parents[2] / "examples/replies.jsonl"
CASE = {
    "id": "一",
    "tools": [definition("pack", {"count": "integer"})],
    "messages": [user("装 2 箱")],
    "reply": calling("pack", {"count": "2"}),
}
LINE = json.dumps(CASE, ensure_ascii=False)
REPAIR = {"code": "value_type", "kind": "form", "path": ["count"], "evidence": "integer", "before": "2", "after": 2}
CALL = {"verdict": "run", "name": "pack", "arguments": {"count": 2}, "repairs": [REPAIR], "problems": []}
ANSWER = {"id": "一", "calls": [CALL]}


def check(data, *options):
    done = CliRunner().invoke(main, ["check", *options], input=data, catch_exceptions=False)
    return done.exit_code, [json.loads(line) for line in done.stdout.splitlines()], done.stderr


@pytest.mark.parametrize(
    "text",
    [
        f"{LINE}\n{LINE}",
        f"\ufeff{LINE}\r\n\r\n{LINE}\r\n",
        f"\ufeff\n \n{LINE}\n\ufeff{LINE}\n",
        f"[{LINE},\n{LINE}]",
        json.dumps([CASE, CASE], indent=2),
    ],
)
def test_files_as_people_save_them(text):
    assert check(text.encode()) == (0, [ANSWER, ANSWER], "")


def test_one_indented_case():
    assert check(json.dumps(CASE, indent=2)) == (0, [ANSWER], "")


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize(
    ("bad", "said"),
    [
        (b'{"id": ', "not JSON"),
        (b"[1]", "not a JSON object"),
        (b"[" * 100_000, "not readable"),
        (b'{"reply": "a"}', "'tools' is missing"),
        (json.dumps(CASE | {"messages": "hi"}).encode(), "'messages' has the wrong type"),
        (json.dumps(CASE | {"tools": [definition("a", {"b": "c"})]}).encode(), "tool a: bad schema"),
        (LINE.encode("gbk"), "not UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_numbered_and_the_others_go_on(bad, said, first):
    lines = [LINE.encode(), LINE.encode()]
    lines.insert(0 if first else 1, bad)
    status, answers, errors = check(b"\n".join(lines))
    assert (status, answers) == (1, [ANSWER, ANSWER])
    assert errors.startswith(f"line {1 if first else 2}: {said}")


def test_a_bad_policy_stops_the_command(tmp_path):
    (tmp_path / "policy.toml").write_text("cauton = 1")
    status, answers, errors = check(LINE, "--config", str(tmp_path / "policy.toml"))
    assert (status, answers) == (1, [])
    assert "cauton" in errors


def test_output_is_utf_8_in_any_locale():
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "toolmend.cli", "check"]
    done = subprocess.run(command, input=LINE.encode(), capture_output=True, env=environment, check=True)
    assert json.loads(done.stdout) == ANSWER


def on_a_terminal(*arguments):
    reader, writer = pty.openpty()
    command = [sys.executable, "-m", "toolmend.cli", *arguments]
    with subprocess.Popen(command, stdout=writer, stderr=writer, env=os.environ | {"TERM": "xterm"}):
        os.close(writer)
        shown = b""
        try:
            while piece := os.read(reader, 65536):
                shown += piece
        except OSError:  # How Linux ends a terminal's output.
            pass
    os.close(reader)
    return shown.decode()


def test_a_terminal_shows_before_after_and_why():
    shown = on_a_terminal("check", str(EXAMPLE))
    assert all(part in shown for part in ("orders.list {'status'", '"page_size": 20', "name_form", "Reading"))


def test_a_reply_cannot_drive_the_terminal(tmp_path):
    (tmp_path / "case.jsonl").write_text(json.dumps(CASE | {"reply": "\x1b]0;owned\x07[red]hi"}))
    assert r"\x1b]0;owned\x07[red]hi" in on_a_terminal("check", str(tmp_path / "case.jsonl"))


def test_lines_past_the_size_limit_follow_a_first_line_that_only_looks_like_an_array(monkeypatch):
    monkeypatch.setattr("toolmend.files.MAX_LINE", 2 * len(LINE.encode()))
    outcome = CliRunner().invoke(main, ["check"], input="[info] started\n" + f"{LINE}\n" * 9)
    assert (outcome.exit_code, [*map(json.loads, outcome.stdout.splitlines())]) == (1, [ANSWER] * 9)


@pytest.mark.parametrize("readme", ["README.md", "README.zh.md"])
def test_the_readme_shows_what_the_demo_prints(readme):
    shown = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]|Reading .*?(?=\x1b\[2K)|\r", "", on_a_terminal("check", str(EXAMPLE)))
    (block,) = re.findall(r"```text\n(.*?)```", (EXAMPLE.parents[1] / readme).read_text("utf-8"), re.DOTALL)
    assert [case for case in block.split("\n\n") if case not in shown] == []
