"""The CPU that `toolmend mcp` spends on a call, audit included, beside a pass-through on the SDK's transports."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from statistics import fmean

from benchmarks.timing import Row, cpu_of

PEERS = [sys.executable, "-m", "benchmarks._mcp_peers"]
PEER = "SDK pass-through"
TEXT = "A line of the file, with 中文 in it.\n"
SOUND, BROKEN = {"text": "notes", "limit": 5}, {"text": "notes", "limit": "5", "dry_run": True}
# The server's arguments are its number of tools, and the lifetime that it gives its list.
CASES = [
    ("small call, 14 tools", ["14"], SOUND, 2000),
    ("small call, 200 tools", ["200"], SOUND, 2000),
    ("200 KB call and result", ["14"], {"text": TEXT * 5400}, 150),
    ("mended call, 14 tools", ["14"], BROKEN, 2000),
    ("mended call, 200 tools", ["200"], BROKEN, 2000),
    ("mended call, 14 tools, listed anew for each (ttlMs 0)", ["14", "0"], BROKEN, 2000),
    ("mended call, 200 tools, listed anew for each", ["200", "0"], BROKEN, 2000),
]


def spend(process, arguments, count):
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "tool_7", "arguments": arguments}}
    line, before = json.dumps(request, ensure_ascii=False).encode() + b"\n", cpu_of(process.pid)
    for _ in range(count):
        process.stdin.write(line)
        process.stdin.flush()
        answer = process.stdout.readline()
    assert json.loads(answer)["result"]["content"][0]["text"] == arguments["text"]
    return (cpu_of(process.pid) - before) / count


@contextmanager
def fronts(server, folder):
    # With bytecode cached, as it is in an installation.
    environment = os.environ | {"XDG_STATE_HOME": folder, "PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with ExitStack() as stack:
        yield [
            stack.enter_context(subprocess.Popen([*front, *PEERS, "server", *server], env=environment, **pipes))
            for front in ([sys.executable, "-m", "toolmend.cli", "mcp", "--"], [*PEERS, "relay"])
        ]


def measure():
    starts = []
    with tempfile.TemporaryDirectory() as folder:
        for case, server, arguments, count in CASES:
            with fronts(server, folder) as processes:
                starts.append([])
                for process in processes:
                    spend(process, arguments, 1)
                    starts[-1].append(cpu_of(process.pid))
                rounds = [[spend(process, arguments, count) for process in processes] for _ in range(4)]
            # The first round warms up, and makes the store. The others are summed, as it is written once a second.
            ours, theirs = map(fmean, zip(*rounds[1:], strict=True))
            yield Row(f"MCP: {case}", ours, PEER, theirs)
    ours, theirs = map(min, zip(*starts, strict=True))
    yield Row("MCP: start, to the first result", ours, PEER, theirs)
