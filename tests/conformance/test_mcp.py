"""The table of faults behind MCP, where a host passes on each call that its model makes."""

import pytest

from tests.conformance.faults import EXPORT, FAULTS, GOOD, NAME
from tests.mcp.hosts import raw_host
from toolmend import Policy
from toolmend.languages.marks import NOT_RUN

TOOLS = [{"name": NAME, "description": EXPORT["description"], "inputSchema": EXPORT["parameters"]}]
POLICY = Policy(tools={NAME: {"rules": ["from_date <= to_date"]}})
NEEDS_THE_CONVERSATION = {"a day out"}


# A call that is written as text never leaves the host.
@pytest.mark.parametrize("name", [name for name, fault in FAULTS.items() if fault.reply.calls])
def test_every_fault_is_mended_or_corrected(name):
    fault = FAULTS[name]
    sent = [(made.name, made.value if isinstance(made.value, dict) else made.arguments) for made in fault.reply.calls]
    with raw_host(TOOLS, POLICY) as host:
        results = [host.call(*made)["result"] for made in sent]
        if name in NEEDS_THE_CONVERSATION:
            assert [(call["name"], call["arguments"]) for call in host.server.calls] == sent
            return
        if not fault.is_mended:
            assert results[0]["isError"]
            assert results[0]["content"][0]["text"].startswith(NOT_RUN)
            host.call(NAME, GOOD)
        assert host.server.calls == [{"name": NAME, "arguments": arguments} for arguments in fault.runs]
