import json

from click.testing import CliRunner

from toolmend.cli import main, when

NOW = "2026-05-14T23:00:00+00:00"


def run(*words, stdin=None):
    return CliRunner().invoke(main, ["when", *words], input=stdin)


def test_text_comes_from_the_argument_or_from_standard_input():
    day = {"start": "2026-05-13", "end": "2026-05-13"}
    expected = {"id": 1, "mentions": [{"text": "昨天", **day, "alternatives": []}]}
    assert json.loads(run("昨天的运单", "--now", NOW).stdout) == expected
    assert json.loads(run("--now", NOW, stdin="\ufeff昨天的运单").stdout) == expected


def test_each_line_has_its_own_now_and_a_bad_one_is_reported():
    lines = [{"id": "a", "text": "since today", "now": NOW}, {"text": "today", "now": 5}, {}, {"text": "no time"}]
    done = run("--jsonl", stdin="\n".join(map(json.dumps, lines)))
    first, last = map(json.loads, done.stdout.splitlines())
    assert first["mentions"] == [{"text": "since today", "start": "2026-05-14", "end": None, "alternatives": []}]
    assert last == {"id": 4, "mentions": []}
    assert done.exit_code == 1
    assert "line 2: now must be" in done.stderr and "line 3: 'text' is missing" in done.stderr


def test_the_policy_gives_the_zone_and_an_option_overrides_it(tmp_path):
    (policy := tmp_path / "policy.toml").write_text('timezone = "Asia/Tokyo"')
    words = "today", "--now", NOW, "--config", str(policy)
    assert "2026-05-15" in run(*words).stdout
    assert "2026-05-14" in run(*words, "--timezone", "Europe/Lisbon", "--now", "2026-05-14T12:00Z").stdout
    assert "IANA" in run("today", "--timezone", "Nowhere").stderr


def test_a_terminal_gets_each_reading_on_a_line(monkeypatch):
    monkeypatch.setattr(when, "for_people", lambda: True)
    lines = [line.strip() for line in run("next Friday", "--now", NOW).stdout.splitlines()]
    assert lines == ["next Friday", "Fri 2026-05-22", "or Fri 2026-05-15"]
