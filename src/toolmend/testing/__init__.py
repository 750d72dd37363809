"""A scripted model on a loopback port, to test agents through the real SDKs with no key and no network.

It reads and writes payloads with none of the rest of toolmend, so it is an independent judge of what is sent.
"""

from toolmend.testing.model import ScriptedModel, Step
from toolmend.testing.request import Request
from toolmend.testing.script import ScriptedReply, call, error, hang, say

__all__ = ["Request", "ScriptedModel", "ScriptedReply", "Step", "call", "error", "hang", "say"]
