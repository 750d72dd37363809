import json
import subprocess
import sys
import tomllib

import pytest

from tests.cli.test_lint import MODULE, SERVER
from tests.drafting.test_draft import credit, twelve_and_three

LOG = "\n".join(map(json.dumps, twelve_and_three(credit)))


@pytest.fixture
def init(tmp_path):
    for name, text in {"log.jsonl": LOG, "shop.py": MODULE, "server.py": SERVER, "none.json": "[]"}.items():
        (tmp_path / name).write_text(text)

    def run(*arguments, data=""):
        command = [sys.executable, "-P", "-m", "toolmend.cli", "init", *arguments]
        return subprocess.run(command, cwd=tmp_path, input=data, capture_output=True, encoding="utf-8")

    return run


def test_a_pipe_gives_the_same_as_a_file_and_a_bad_line_is_named(init):
    whole, piped = init("log.jsonl"), init("-", data=f"{LOG}\nnonsense")
    assert (whole.returncode, whole.stderr) == (0, "") and "credit_ticket" in tomllib.loads(whole.stdout)["tools"]
    assert (piped.returncode, piped.stdout) == (1, whole.stdout)
    assert piped.stderr.startswith("pipe 1:16: not JSON") and piped.stderr.count("\n") == 1


def test_a_module(init):
    assert tomllib.loads(init("--tools", "shop.py").stdout) == {
        "tools": {"shop-delete_order": {"effect": "irreversible"}}
    }


def test_an_mcp_server(init):
    assert '#list_orders.effect = "read"' in init("log.jsonl", "--", sys.executable, "server.py").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "give a LOG"), (["absent.jsonl"], "no such file"), (["--tools", "none.json"], "found no tools")],
)
def test_with_nothing_to_draft_from_nothing_is_written(init, arguments, cause):
    done = init(*arguments)
    assert done.returncode and cause in done.stderr and not done.stdout
