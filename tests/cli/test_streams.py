import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from toolmend.cli import main

TOOLS = 'def sales_report():\n    """The sales report."""\n\nTOOLS = [sales_report]\n'
REQUEST = json.dumps({"id": "一", "text": "The sales report for 昨天", "now": "2031-03-07"}, ensure_ascii=False)
WHEN = [sys.executable, "-m", "toolmend.cli", "when"]


def run(*words, **options):
    return CliRunner().invoke(main, words, catch_exceptions=False, **options)


@pytest.fixture(params=["when", "route", "understand"])
def command(request, tmp_path):
    (tmp_path / "sales.py").write_text(TOOLS)
    return [request.param] if request.param == "when" else [request.param, "--tools", str(tmp_path / "sales.py")]


def test_lines_come_from_a_file_or_from_standard_input(command, tmp_path):
    (tmp_path / "requests.jsonl").write_text(REQUEST, "utf-8")
    done = run(*command, "--jsonl", str(tmp_path / "requests.jsonl"))
    assert json.loads(done.stdout)["id"] == "一"
    assert done.stdout == run(*command, "--jsonl", input=REQUEST).stdout


def test_a_text_needs_no_quotes(command):
    assert run(*command, "sales", "on", "2031-03-06").stdout == run(*command, "sales on 2031-03-06").stdout != ""


def test_a_missing_file_is_named(command, tmp_path):
    done = run(*command, "--jsonl", str(tmp_path / "gone.jsonl"))
    assert done.exit_code == 1 and "gone.jsonl: No such file" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_is_named_as_the_cause_on_every_line(encoding):
    done = run("when", "--jsonl", input='{"text": "today"}\r\n{"text": "now"}\r\n'.encode(encoding))
    assert done.exit_code == 1 and not done.stdout
    assert {line.partition(": ")[2] for line in done.stderr.splitlines()} == {"not UTF-8 text; save the file as UTF-8"}


def test_empty_input_is_pointed_out():
    done = run("check", input="\n")
    assert (done.exit_code, done.stdout, done.stderr) == (0, "", "the input holds no records\n")


def test_a_policy_in_another_format_is_named(tmp_path):
    (tmp_path / "policy.yaml").write_text("mode: shadow\n")
    assert "policy.yaml: not TOML" in run("check", "--config", str(tmp_path / "policy.yaml")).stderr


def test_short_help():
    assert run("check", "-h").stdout == run("check", "--help").stdout != ""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_one_line():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*WHEN, "today"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode and done.stderr.startswith("Error: ") and "Traceback" not in done.stderr


def test_a_closed_pipe_is_quiet():
    pipe = subprocess.PIPE
    with subprocess.Popen([*WHEN, "--jsonl"], stdin=pipe, stdout=pipe, stderr=pipe) as process:
        process.stdout.close()
        assert process.communicate(REQUEST.encode())[1] == b""


def test_a_wrong_setting_is_told_its_place_and_the_choices(tmp_path):
    (tmp_path / "policy.toml").write_text('[tools.pack]\neffect = "readonly"\n')
    said = run("check", "--config", str(tmp_path / "policy.toml")).stderr
    assert all(part in said for part in ("policy.toml", "pack", "readonly", "irreversible"))


def without(descriptor, *words, data=None):
    command = [sys.executable, "-m", "toolmend.cli", *words]
    return subprocess.run(command, input=data, capture_output=True, text=True, preexec_fn=lambda: os.close(descriptor))


@pytest.mark.parametrize("words", [["when"], ["when", "--jsonl"], ["check"], ["lint"]])
def test_closed_input_is_named(words):
    done = without(0, *words)
    assert done.returncode and done.stderr == "Error: standard input is closed\n"


def test_closed_output_is_named_once():
    done = without(1, "when", "--jsonl", data=f"{REQUEST}\n{REQUEST}")
    assert (done.returncode, done.stderr) == (1, "Error: standard output is closed\n")


def test_with_standard_error_closed_the_records_come_alone():
    done = without(2, "when", "--jsonl", data=f"oops\n{REQUEST}")
    assert (done.returncode, json.loads(done.stdout)["id"]) == (1, "一")


def test_an_argument_is_utf_8_in_a_latin_1_locale(tmp_path):
    build = ["localedef", "-f", "ISO-8859-1", "-i", "POSIX", str(tmp_path / "latin")]
    if not shutil.which("localedef") or subprocess.run(build, capture_output=True).returncode > 1:
        pytest.skip("cannot build a locale")
    options = {"env": os.environ | {"LOCPATH": str(tmp_path), "LC_ALL": "latin"}, "capture_output": True}
    assert json.loads(subprocess.run([*WHEN, "昨天".encode()], **options).stdout)["mentions"][0]["text"] == "昨天"
    assert b"not UTF-8" in subprocess.run([*WHEN, "café".encode("latin-1")], **options).stderr
