"""The reference filesystem, git and time servers, found in `TOOLMEND_TEST_MCP_PATH` or else on the path."""

import asyncio
import json
import os
import shutil
import subprocess

from mcp import Client, StdioServerParameters

from tests.mcp.hosts import client, listening, text_of
from tests.postgres import absent


def server(name):
    return shutil.which(name, path=os.environ.get("TOOLMEND_TEST_MCP_PATH")) or shutil.which(name) or absent(name)


def results(host, *calls):
    async def session():
        async with host:
            return [await host.call_tool(*call) for call in calls]

    return asyncio.run(session())


def test_a_misspelt_dry_run_gives_the_diff_and_edits_nothing(tmp_path):
    program, file = server("mcp-server-filesystem"), tmp_path / "notes.txt"
    edit = "edit_file", {"path": str(file), "edits": [{"oldText": "draft", "newText": "final"}], "dry_run": True}
    file.write_text("draft\n")
    results(Client(StdioServerParameters(command=program, args=[str(tmp_path)])), edit)
    assert file.read_text() == "final\n"

    file.write_text("draft\n")
    write = "write_file", {"path": str(tmp_path / "new.txt"), "content": "新的"}
    diff, written = results(client(tmp_path, "--", program, tmp_path), edit, write)
    assert "-draft\n+final" in text_of(diff)
    assert file.read_text() == "draft\n"
    assert not written.is_error
    assert (tmp_path / "new.txt").read_text() == "新的"


def test_a_server_that_knows_only_stdio_and_the_older_revision_is_served_on_http(tmp_path):
    (file := tmp_path / "notes.txt").write_text("draft\n")
    edit = "edit_file", {"path": str(file), "edits": [{"oldText": "draft", "newText": "final"}], "dry_run": True}
    with listening(tmp_path, "--", server("mcp-server-filesystem"), tmp_path) as url:
        (diff,) = results(Client(url), edit)
    assert "-draft\n+final" in text_of(diff)
    assert file.read_text() == "draft\n"


def test_git(tmp_path):
    repository = str(tmp_path / "repository")
    subprocess.run(["git", "init", "-q", repository], check=True)
    (tmp_path / "repository" / "a.txt").touch()
    added, status, refused = results(
        client(tmp_path, "--", server("mcp-server-git")),
        ("git_add", {"repoPath": repository, "files": '["a.txt"]'}),
        ("git.status", {"repo_path": repository}),
        ("git_commit", {"repo_path": repository}),
    )
    assert not added.is_error
    assert "new file:   a.txt" in text_of(status)
    assert refused.is_error
    assert "message is required" in text_of(refused)


def test_time(tmp_path):
    arguments = {"sourceTimezone": "UTC", "time": "10:30", "targetTimezone": "Asia/Shanghai"}
    (converted,) = results(client(tmp_path, "--", server("mcp-server-time")), ("convertTime", arguments))
    assert "T18:30" in json.loads(text_of(converted))["target"]["datetime"]
