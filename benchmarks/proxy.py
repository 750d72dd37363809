"""The CPU time of `toolmend serve` for one request, beside an aiohttp proxy that only parses and passes on."""

import http.client
import itertools
import json
from collections.abc import Iterator

from benchmarks._traffic import CHAT, proxy_for, request, started
from benchmarks.timing import Row, cpu_of

_ROUNDS = 5
_tickets = itertools.count(1000)


def measure() -> Iterator[Row]:
    with (
        started("benchmarks._traffic") as (upstream, _),
        started("benchmarks._traffic", upstream) as floor,
        proxy_for(upstream) as ours,
    ):
        for size, count in ((2_000, 300), (200_000, 60)):
            # Events that arrive together cost a pass-through next to nothing; a model sends them one by one.
            for kind, pause in (("whole", 0), ("streamed at once", 0), ("streamed event by event", 0.001)):
                content = json.dumps(request(size, stream=kind != "whole")).encode()
                times = [
                    [
                        cpu_per_request(*server, content, pause, count // 10 if pause else count)
                        for server in (ours, floor)
                    ]
                    for _ in range(_ROUNDS)
                ]
                our_time, their_time = map(min, zip(*times, strict=True))
                yield Row(f"proxy, {size // 1000} KB, {kind}", our_time, "orjson pass-through", their_time, 0.5)


def cpu_per_request(url: str, pid: int, content: bytes, pause: float, count: int, *, reconnect: bool = False) -> float:
    """Seconds of the server with this process id. `pause` is the time between the model's events."""
    connection = http.client.HTTPConnection(url.removeprefix("http://"))
    headers = {"content-type": "application/json", "authorization": "Bearer key", "x-pause": str(pause)}
    start = cpu_of(pid)
    for _ in range(count):
        # Users do not repeat themselves, so nothing that is remembered of the last message may count.
        fresh = content.replace(b"Show 5 open", b"Ticket %d. Show 5 open" % next(_tickets))
        connection.request("POST", CHAT, fresh, headers)
        answer = connection.getresponse().read()
        assert b"list_invoices" in answer and b"toolmend" not in answer, answer
        if reconnect:
            connection.close()
    connection.close()
    return (cpu_of(pid) - start) / count
