"""docs/start.md, command by command, from a wheel in an empty folder."""

import json
import os
import re
import subprocess
import sys
import zipfile

import openai

from tests.fronts.serving import served
from tests.test_docs import ROOT, blocks
from toolmend.testing import ScriptedModel, call

PAGE = ROOT / "docs/start.md"


def test_from_the_sample_log_to_enforcing(tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    (folder := tmp_path / "empty").mkdir()
    monkeypatch.chdir(folder)
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "XDG_STATE_HOME": str(tmp_path / "state")}

    def shell(command):
        command = re.sub("^toolmend", f"'{sys.executable}' -m toolmend.cli", command)
        return subprocess.run(command, shell=True, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout

    assert shell(f"'{sys.executable}' -c 'import toolmend; print(toolmend.__file__)'").startswith(env["PYTHONPATH"])
    *offline, shadow, report, enforce = "".join(blocks(PAGE, "sh")).splitlines()
    _, replayed, _, _, compared = map(shell, offline)

    total, changes = json.loads(replayed)["total"], json.loads(compared)["changes"]
    text = PAGE.read_text("utf-8")
    assert "Of {calls} calls, {mended} would have been mended in place and {corrected} sent".format(**total) in text
    assert "this Friday" in (folder / "replay.html").read_text("utf-8")
    shown = re.findall(r"^ +(\d+)  (\w+) ", blocks(PAGE, "text")[1], re.MULTILINE)
    assert [(str(one["count"]), one["tool"]) for one in changes] == shown

    log = map(json.loads, (folder / "sample.jsonl").read_bytes().splitlines())
    refused = next(one for one in log if "not pending" in one["messages"][-2]["content"])
    cancel = refused["messages"][-3]["tool_calls"][0]["function"]

    def calls_through(command):
        options = command.split()[4:]
        model = ScriptedModel(call(cancel["name"], cancel["arguments"]), "It has already left.")
        request = {"model": "m", "messages": refused["messages"][:-3], "tools": refused["tools"]}
        with (
            model,
            served(f"{model.url}/v1", *options, env=env) as (url, _),
            openai.OpenAI(base_url=url, api_key="none") as client,
        ):
            return client.chat.completions.create(**request).choices[0].message.tool_calls

    assert calls_through(shadow)
    watched = json.loads(shell(report))
    assert (watched["shadow_calls"], watched["costs"]["model_calls"]) == (1, 1)
    assert not calls_through(enforce)
    assert [(one["code"], one["dropped"]) for one in json.loads(shell(report))["codes"]] == [("rule_broken", 1)]
