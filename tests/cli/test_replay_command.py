import gzip
import json
import multiprocessing
import signal
import stat
import subprocess
import sys
from collections import Counter

import pytest
from click.testing import CliRunner

from tests.cases import calling, definition
from tests.cli.test_report import MARKUP, page  # noqa: F401
from toolmend.cli import main, streams
from toolmend.logs.entries import SAMPLE

SHIP = definition("ship", {"count": "integer", "password": "string"})
USER = {"role": "user", "content": "Ship 5 of them"}


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def replayed(*arguments):
    result = run("replay", *arguments)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture
def write(tmp_path):
    def write(name, *records):
        (tmp_path / name).write_text("".join(one if type(one) is str else json.dumps(one) + "\n" for one in records))
        return tmp_path / name

    return write


def test_it_agrees_with_check_on_every_reply(write):
    cases = [
        record | {"messages": record["messages"][:at], "reply": message}
        for record in map(json.loads, SAMPLE.read_bytes().splitlines())
        for at, message in enumerate(record["messages"])
        if message["role"] == "assistant"
    ]
    checked = run("check", write("cases.jsonl", *cases)).stdout
    calls = [call for line in checked.splitlines() for call in json.loads(line)["calls"]]
    codes = Counter(one["code"] for call in calls for one in call["repairs"] + call["problems"])
    stopped = sum(call["verdict"] == "retry" for call in calls)
    for log in SAMPLE, write("pairs.jsonl", *cases):
        total = replayed(log)["total"]
        assert (total["calls"], total["corrected"], total["findings"]) == (len(calls), stopped, codes)


def test_an_example_has_the_words_the_call_the_evidence_and_what_would_have_happened():
    codes = {one["code"]: one for one in replayed(SAMPLE)["codes"]}
    (example,) = [one for one in codes["date_mismatch"]["examples"] if "这周五" in one["words"]]
    assert ("2026-03-12" in example["call"], example["fate"], example["answer"]) == (True, "retry", '{"ok": true}')
    assert "2026-03-13" in example["evidence"] and "2026-03-13" in example["result"]
    line = int(example["source"].rpartition(":")[2])
    assert example["words"] in SAMPLE.read_text("utf-8").splitlines()[line - 1]


def test_against_shows_only_the_calls_that_fare_otherwise(write):
    policy = write("new.toml", '[findings]\ndate_mismatch = "off"\n[tools.list_orders]\nconfirm = true\n')
    changes = replayed(SAMPLE, "--against", policy)["changes"]
    assert [(one["tool"], one["before"], one["after"], one["codes"], one["count"]) for one in changes[:1]] == [
        ("list_orders", "run", "confirm", [], 4)
    ]
    assert {(one["tool"], one["before"], one["after"], *one["codes"]) for one in changes[1:]} == {
        ("list_orders", "mended", "confirm"),
        ("move_delivery", "retry", "run", "date_mismatch"),
    }
    assert replayed(SAMPLE, "--config", policy, "--against", policy)["changes"] == []


def test_a_requests_tool_choice_and_output_format_count_as_in_a_front(write):
    request = {"messages": [USER], "tools": [SHIP]}
    text = '<tool_call>{"name": "ship", "arguments": {"count": 5}}</tool_call>'
    for extra, reply, counts in [
        ({"tool_choice": "none"}, calling("ship", {"count": 5}), (1, 1)),
        ({"response_format": {"type": "json_object"}}, text, (0, 0)),
        ({}, text, (1, 0)),
    ]:
        total = replayed(write("log.jsonl", {"request": request | extra, "response": reply}))["total"]
        assert (total["calls"], total["corrected"]) == counts


def test_calls_without_tools_are_unchecked_until_tools_are_given(write):
    log = write("log.jsonl", {"messages": [USER, calling("ship", {"count": "5"})]})
    without = replayed(log)
    assert (without["total"]["sound"], without["total"]["unchecked"]) == (0, 1)
    assert "--tools" in without["codes"][0]["examples"][0]["evidence"]
    assert replayed(log, "--tools", write("tools.json", [SHIP]))["total"]["mended"] == 1
    assert "holds no tools" in run("replay", log, "--tools", write("empty.json", "")).stderr


def test_a_bad_line_is_named_and_an_unknown_form_is_an_error(write):
    good = {"messages": [USER, calling("ship", {"count": 5})], "tools": [SHIP]}
    result = run("replay", write("log.jsonl", good, "{cut\n", good | {"tools": [{"description": "?"}]}, good))
    assert (result.exit_code, json.loads(result.stdout)["total"]["calls"]) == (1, 2)
    assert "log.jsonl:2: not JSON" in result.stderr and "log.jsonl:3: tool 1 has no name" in result.stderr
    for unknown in {"level": "info"}, {"messages": [USER], "answer": calling("ship", {"count": 5})}:
        result = run("replay", write("other.jsonl", unknown))
        assert (result.exit_code, result.stdout) == (1, "")
        assert "no conversation with a reply" in result.stderr


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_several_processes_give_the_report_of_one(write, method):
    policy = write("policy.toml", '[tools.refund_order]\nrules = ["amount < 100"]\n')
    packed = gzip.compress(SAMPLE.read_bytes() * 2)
    program = f"import multiprocessing as m, toolmend.cli as c; m.set_start_method({method!r}); c.main()"
    command = [sys.executable, "-c", program, "replay", "-", "--against", policy, "--jobs"]
    one, two = (subprocess.run([*command, jobs], input=packed, capture_output=True, check=True).stdout for jobs in "12")
    assert one == two
    assert json.loads(two)["total"]["calls"] == 2 * replayed(SAMPLE)["total"]["calls"]


def test_the_terminal_shows_examples_as_text(write, monkeypatch):
    monkeypatch.setattr("toolmend.cli.report.for_people", lambda: True)
    streams.console.cache_clear()
    log = write("log.jsonl", {"messages": ["[red]five\x1b[2J", calling("ship", {"count": "5"})], "tools": [SHIP]})
    shown = run("replay", log).output
    assert "[red]five" in shown and "runs, mended" in shown and "\x1b[2J" not in shown
    assert "0 of 1 calls" in " ".join(run("replay", log, "--against", write("same.toml", "")).output.split())


def test_the_page_is_private_and_overwrites_no_log(write):
    arguments = {"count": "5", "password": "hunter2"}
    words = "Ship 5 of 0b1e7c52-77aa-4e0c-9d11-3f6a, with hunter2 or sk-hunter3"
    log = write("log.jsonl", {"messages": [words, calling("ship", arguments)], "tools": [SHIP]})
    (old := write("page.html", "old")).chmod(0o644)
    run("replay", log, "--html", old)
    assert stat.S_IMODE(old.stat().st_mode) == 0o600
    assert "5 of 0b1e7c52-77aa-4e0c-9d11-3f6a" in old.read_text("utf-8") and "hunter" not in old.read_text("utf-8")
    assert "is no page" in run("replay", "--html", log, SAMPLE).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        json.dumps({"count": "5", "password": 'hunter"2\\'}),
        json.dumps({"count": "5", "password": "hunter ü 密码 🔑"}),
        json.dumps({"count": "5", "password": "hunter2\n" * 300}),
        r'{"count": "5", "password": "hunter\/\u003C2"}',
        json.dumps({"count": "5", "password": ["abcd", "abcd-hunter2"]}),
        '{"count": 5, "password": "hunter2',
        '{"password": "hunter2", "password": "hunter3"}',
    ],
    ids=["quotes", "not ASCII", "long", "needless escapes", "one in another", "cut off", "unreadable"],
)
def test_a_credential_is_hidden_however_it_is_written(write, arguments):
    log = write("log.jsonl", {"messages": [USER, calling("ship", arguments)], "tools": [SHIP]})
    shown = run("replay", log, "--json").stdout
    assert "ship" in shown and "[hidden]" in shown and "hunter" not in shown


def test_the_credential_of_another_call_in_the_reply_is_hidden_too(write):
    reply = calling("ship", {"count": "5"})
    reply["tool_calls"] += calling("ship", {"count": 2, "password": "hunter2"}, "call_2")["tool_calls"]
    log = write("log.jsonl", {"messages": ["Ship 5, and 2 with hunter2", reply], "tools": [SHIP]})
    shown = run("replay", log, "--json").stdout
    assert "Ship 5, and 2 with [hidden]" in shown and "hunter" not in shown


def test_an_unreadable_call_with_no_sign_of_a_credential_is_shown(write):
    tools = [definition("ship", {"count": "integer"})]
    log = write("log.jsonl", {"messages": [USER, calling("ship", '{"count": 5, "count": 61}')], "tools": tools})
    assert r"\"count\": 61" in run("replay", log, "--json").stdout


def test_a_finding_opens_to_its_examples_in_chromium(write, tmp_path, page):  # noqa: F811
    words = " ".join(MARKUP) + "\ud83d"
    log = write("log.jsonl", {"messages": [words, calling("ship", {"count": "5"})], "tools": [SHIP]})
    run("replay", log, "--html", tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    assert (page.title(), page.locator("img, script").count()) == ("toolmend replay", 0)
    assert page.get_by_text("holds your users' words").is_visible()
    assert page.locator("dd.user:visible").count() == 0
    page.locator("summary", has_text="value_type").click()
    assert page.locator("dd.user:visible").inner_text().startswith(" ".join(MARKUP))
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_a_replay_that_is_killed(stop):
    command = [sys.executable, "-m", "toolmend.cli", "replay", "-", "--jobs", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        line = json.dumps({"messages": [USER, calling("ship", {"count": 5})]}).encode() + b"\n"
        process.stdin.write(line * 100 + b"7\n" + line * 150)
        process.stdin.flush()
        assert b":101:" in process.stderr.readline()  # By now other processes do the reviews.
        process.send_signal(stop)
        process.communicate(timeout=30)  # It ends once none of them holds the pipes.


def test_a_page_that_cannot_be_written_is_refused_before_the_work(tmp_path):
    result = run("replay", tmp_path / "no log", "--html", tmp_path / "no folder" / "page.html")
    assert (result.exit_code, "--html" in result.stderr) == (1, True)


def test_against_names_a_repair_that_becomes_a_correction(write):
    (change,) = replayed(SAMPLE, "--against", write("new.toml", '[findings]\nvalue_type = "off"\n'))["changes"]
    assert (change["after"], change["codes"]) == ("retry", ["value_type"])
