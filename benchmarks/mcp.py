"""The CPU that `toolmend mcp` spends on a call, audit included, beside a pass-through on the SDK's transports."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.timing import Row

PEERS = [sys.executable, "-m", "benchmarks._mcp_peers"]
PEER = "SDK pass-through"
TEXT = "A line of the file, with 中文 in it.\n"
CASES = [
    ("small call, 14 tools", 14, {"text": "notes", "limit": 5}, 4000),
    ("small call, 200 tools", 200, {"text": "notes", "limit": 5}, 4000),
    ("200 KB call and result", 14, {"text": TEXT * 5400}, 300),
    ("mended call, 14 tools", 14, {"text": "notes", "limit": "5", "dry_run": True}, 2000),
    ("mended call, 200 tools", 200, {"text": "notes", "limit": "5", "dry_run": True}, 2000),
]


def cpu_of(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def spend(process, arguments, count):
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "tool_7", "arguments": arguments}}
    line, before = json.dumps(request, ensure_ascii=False).encode() + b"\n", cpu_of(process)
    for _ in range(count):
        process.stdin.write(line)
        process.stdin.flush()
        answer = process.stdout.readline()
    assert json.loads(answer)["result"]["content"][0]["text"] == arguments["text"]
    return (cpu_of(process) - before) / count


def measure():
    for case, tools, arguments, count in CASES:
        with ExitStack() as stack:
            environment = os.environ | {"XDG_STATE_HOME": stack.enter_context(tempfile.TemporaryDirectory())}
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            processes = [
                stack.enter_context(subprocess.Popen([*front, *PEERS, "server", str(tools)], env=environment, **pipes))
                for front in ([sys.executable, "-m", "toolmend.cli", "mcp", "--"], [*PEERS, "relay"])
            ]
            for process in processes:
                spend(process, arguments, 20)
            if case == CASES[0][0]:
                yield Row("MCP: start", cpu_of(processes[0]), PEER, cpu_of(processes[1]), None)
            rounds = [[spend(process, arguments, count) for process in processes] for _ in range(2)]
            ours, theirs = map(min, zip(*rounds, strict=True))
            # A mended call also pays for a fresh tool list, which the pass-through has nothing to match.
            yield Row(f"MCP: {case}", ours, PEER, theirs, None if case.startswith("mended") else 2.0)
