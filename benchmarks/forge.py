"""Beside forge-guardrails, the lightest peer: import, memory, one reply and the proxy. It needs Python 3.12."""

import json
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from forge.clients.base import decode_tool_args
from forge.core.workflow import TextResponse, ToolCall
from forge.guardrails.response_validator import ResponseValidator
from jsonschema import Draft202012Validator

from benchmarks import review
from benchmarks._traffic import proxy_for, request, started
from benchmarks.proxy import cpu_per_request
from benchmarks.timing import Row, compare

_MEASURED = """
import time
start = time.process_time()
{}
seconds = time.process_time() - start
print(seconds, next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""
_FIRST_REVIEW = """import toolmend
call = {"id": "1", "function": {"name": "find", "arguments": '{"code": "LX4471"}'}}
tools = [{"name": "find", "parameters": {"properties": {"code": {"type": "string"}}}}]
toolmend.Mender(tools).review({"role": "assistant", "tool_calls": [call]}, ["Where is LX4471?"])"""


def measure() -> Iterator[Row]:
    yield from _start_up()
    yield from _replies()
    yield from _proxies()


def _start_up() -> Iterator[Row]:
    programs = ("pass", "import toolmend", _FIRST_REVIEW, "import forge")
    runs = [[_run(program) for program in programs] for _ in range(7)]
    bare, imported, first, forge = (min(costs) for costs in zip(*runs, strict=True))
    yield Row("import toolmend", imported[0], "import forge", forge[0])
    yield Row("import, build a Mender, review once", first[0], "import forge", forge[0])
    yield Row("the same, memory above Python's own", first[1] - bare[1], "import forge", forge[1] - bare[1], None, "MB")


def _run(program: str) -> tuple[float, float]:
    # -E: an environment that forbids bytecode files would have us time the compiler.
    seconds, kilobytes = subprocess.check_output([sys.executable, "-E", "-c", _MEASURED.format(program)]).split()
    return float(seconds), int(kilobytes) / 1024


def _replies() -> Iterator[Row]:
    """forge checks a call's name and not its arguments, so like is compared with like only once jsonschema is added."""
    forge, schema = ResponseValidator(["find_parcels"]), Draft202012Validator(review.SCHEMA)
    text = json.dumps(review.SMALL)
    tagged = f'<tool_call>{{"name": "find_parcels", "arguments": {text}}}</tool_call>'
    cases: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "valid": (review.ours(text, []), lambda: [ToolCall("find_parcels", decode_tool_args(text))]),
        "in text": (review.ours(tagged, [], in_text=True), lambda: TextResponse(tagged)),
    }
    for case, (ours, sent) in cases.items():

        def named(sent: Callable[[], object] = sent) -> object:
            return forge.validate(sent()).tool_calls[0].args

        yield compare(f"review: {case}, small", ours, "forge + jsonschema", lambda n=named: schema.validate(n()))
        yield compare(f"review: {case}, small", ours, "forge (names only)", named, None)


def _proxies() -> Iterator[Row]:
    with started("benchmarks._traffic") as (upstream, _), proxy_for(upstream) as ours, _forge_proxy(upstream) as theirs:
        for size, count in ((2_000, 100), (200_000, 10)):
            for kind in ("whole", "streamed"):
                content = json.dumps(request(size, stream=kind != "whole")).encode()
                # forge closes each connection, so ours pays for a new one too.
                timed = partial(cpu_per_request, content=content, pause=0, count=count, reconnect=True)
                times = [[timed(*one) for one in (ours, theirs)] for _ in range(3)]
                our_time, their_time = map(min, zip(*times, strict=True))
                yield Row(f"proxy, {size // 1000} KB, {kind}", our_time, "forge's proxy", their_time)


@contextmanager
def _forge_proxy(upstream: str) -> Iterator[tuple[str, int]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--backend", "openai", "--backend-url", upstream, "--budget-tokens", "1000000", "--port", str(port)]
    command = [sys.executable, "-m", "forge.proxy", *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            for _ in range(200):
                with socket.socket() as knock:
                    if knock.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}", process.pid
        finally:
            process.terminate()
