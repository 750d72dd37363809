import json

import pytest
from click.testing import CliRunner
from rich.console import Console

from tests.cases import definition
from toolmend.cli import main, understand

NOW = "2031-03-07T10:00:00+08:00"
DAY = {"type": "string", "format": "date"}


@pytest.fixture
def run(tmp_path):
    tools = tmp_path / "tools.json"
    tools.write_text(json.dumps([definition("sales_report", {"date": DAY}, ["date"], description="The sales report.")]))
    return lambda *words, **options: CliRunner().invoke(main, ["understand", "--tools", str(tools), *words], **options)


def test_text(run):
    for done in (run("--now", NOW, "Yesterday's sales report"), run("--now", NOW, input="Yesterday's sales report\n")):
        found = json.loads(done.stdout)
        assert (found["intent"], found["arguments"], found["complete"]) == (
            "sales_report",
            {"date": "2031-03-06"},
            True,
        )


def test_bad_line_is_named_and_the_others_go_on(run):
    done = run("--jsonl", input='{"text": 5}\n{"id": "b", "text": "The sales report"}\n')
    assert (done.exit_code, json.loads(done.stdout)["questions"][0]["parameter"]) == (1, "date")
    assert "line 1" in done.stderr


def test_for_people(run, monkeypatch):
    monkeypatch.setattr(understand, "for_people", lambda: True)
    monkeypatch.setattr(understand, "console", Console)
    shown = run("The sales report \x1b[2J").stdout
    assert "What should date be?" in shown
    assert "\x1b[2J" not in shown
