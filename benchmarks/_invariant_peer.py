"""Run by the Python that has invariant-ai: reads traces, and prints the CPU time of checking the last call of each."""

import json
import os
import sys

os.environ["INVARIANT_MAX_ITERATIONS"] = "1000000"

# Its `Policy` would send the trace to a remote service.
from invariant.analyzer import LocalPolicy

from benchmarks.timing import cpu_seconds

RULE = """
raise "More than was paid" if:
    (shown: ToolOutput) -> (call: ToolCall)
    call is tool:refund_order
    shown is tool:get_order
    order := json_loads(shown.content)
    order["order_id"] == call.function.arguments["order_id"]
    call.function.arguments["amount"] > order["paid"]
"""

if __name__ == "__main__":
    policy = LocalPolicy.from_string(RULE)
    for line in sys.stdin:
        history, allowed, refused = json.loads(line)
        assert (
            not policy.analyze_pending(history, [allowed]).errors and policy.analyze_pending(history, [refused]).errors
        )
        print(*cpu_seconds(lambda past=history, reply=allowed: policy.analyze_pending(past, [reply]), rounds=3))
