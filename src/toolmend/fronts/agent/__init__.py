"""The whole tool loop on an official client.

`run` is the loop, a generator that yields effects and knows nothing of sync or async; `drivers` carry them out.

    agents, records, streams    what an application uses
    run                         the loop, between the two sides below and the `conversation`
    turns, asking, clients      the model's side
    tools, calls, functions     the tools' side; `results` words what came of a call
"""

from toolmend.fronts.agent.agents import Agent, AsyncAgent
from toolmend.fronts.agent.asking import BrokenReply
from toolmend.fronts.agent.records import Invocation, RunCancelled, RunOptions, RunResult
from toolmend.fronts.agent.streams import AsyncRunStream, RunStream

__all__ = [
    "Agent",
    "AsyncAgent",
    "AsyncRunStream",
    "BrokenReply",
    "Invocation",
    "RunCancelled",
    "RunOptions",
    "RunResult",
    "RunStream",
]
