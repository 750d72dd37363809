"""A whole review with a rule over a record, beside Invariant's `LocalPolicy` on that rule alone.

Invariant needs an older OpenAI SDK than ours, so it has an environment of its own:

    python -m venv .venv/invariant && .venv/invariant/bin/pip install invariant-ai==0.3.5

`INVARIANT_PYTHON` names another. Without either, only our own growth with the history is measured.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.timing import Row, cpu_seconds
from toolmend import Mender, Policy

Json = dict[str, Any]
ROOT = Path(__file__).parents[1]
ORDER_ID = {"order_id": {"type": "string"}}
TOOLS = [
    {"name": "get_order", "parameters": {"properties": ORDER_ID}},
    {"name": "refund_order", "parameters": {"properties": ORDER_ID | {"amount": {"type": "number"}}}},
]
POLICY = Policy(
    records={"order": ["get_order.order_id"]},
    tools={"get_order": {"effect": "read"}, "refund_order": {"rules": ["amount <= order(order_id).paid"]}},
)
LOOKUPS = (12, 120)


def measure() -> Iterator[Row]:
    histories = [_history(lookups) for lookups in LOOKUPS]
    short, long = ours = cpu_seconds(*map(_review, histories))
    for history, our_time, their_time in zip(histories, ours, _invariant(histories), strict=False):
        yield Row(f"a rule over a record, {len(history)} messages", our_time, "Invariant", their_time, 5)
    # Linear growth gives 1 or more, less some noise. Quadratic growth would give 0.1.
    yield Row("the same, ten times the history", long, "ten times our own", 10 * short, 0.8)


def _review(history: list[Json]) -> Callable[[], object]:
    """As in a real conversation, the latest result is new each time, and the earlier ones have been read before."""
    mender, reply, serial = Mender(TOOLS, POLICY), _refund(40), count()
    assert [mender.review(_refund(amount), history).calls[0].verdict for amount in (40, 900)] == ["run", "retry"]
    *earlier, latest, request = history

    def review() -> object:
        fresh = latest | {"content": f'{latest["content"][:-1]}, "serial": {next(serial)}}}'}
        return mender.review(reply, [*earlier, fresh, request])

    return review


def _invariant(histories: list[list[Json]]) -> list[float]:
    python = Path(os.environ.get("INVARIANT_PYTHON", ROOT / ".venv/invariant/bin/python"))
    if not python.exists():
        print("Invariant is left out: benchmarks/rules.py says how to install it", file=sys.stderr)
        return []
    traces = "\n".join(json.dumps([history, _refund(40), _refund(900)]) for history in histories)
    command = [str(python), "-m", "benchmarks._invariant_peer"]
    return [*map(float, subprocess.check_output(command, input=traces, text=True, cwd=ROOT).split())]


def _history(lookups: int) -> list[Json]:
    messages: list[Json] = [{"role": "user", "content": "Show me my orders."}]
    for number in range(1000, 1000 + lookups):
        lines = [{"sku": f"P-{number + line}", "count": 1, "price": 20} for line in range(3)]
        order = {"order_id": f"SO-{number}", "status": "delivered", "paid": 60, "lines": lines}
        messages.append(_calling(f"call_{number}", "get_order", {"order_id": order["order_id"]}))
        messages.append({"role": "tool", "tool_call_id": f"call_{number}", "content": json.dumps(order)})
    return [*messages, {"role": "user", "content": "Refund 40 on SO-1003."}]


def _refund(amount: int) -> Json:
    return _calling("call_new", "refund_order", {"order_id": "SO-1003", "amount": amount})


def _calling(call_id: str, name: str, arguments: Json) -> Json:
    call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return {"role": "assistant", "content": None, "tool_calls": [call]}
