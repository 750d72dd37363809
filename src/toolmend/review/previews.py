"""What a call will do, in the operator's words."""

import inspect
import logging
import string
from collections import defaultdict
from typing import Any

from toolmend.checks.base import PendingCall
from toolmend.core.call import Preview
from toolmend.core.values import ABSENT
from toolmend.schema.parameters import context_keys
from toolmend.seen import Seen
from toolmend.text.quoting import inline, sentence

_log = logging.getLogger("toolmend")


def preview_of(call: PendingCall, seen: Seen) -> Preview:
    """A preview that fails is left out, since the question then shows the whole call."""
    offer, preview, hidden = call.offer, call.offer.policy.preview, tuple(context_keys(call.offer))
    try:
        if not callable(preview):
            shown = [(name,) for _, name, _, _ in _Template().parse(preview or "") if name]
            text = _Template().vformat(preview or "", (), defaultdict(lambda: ABSENT, call.arguments))
            return Preview(text, (*hidden, *shown))
        values = call.arguments | (offer.tool.bind(call.arguments, "")[1] if offer.tool.bind else {})
        takes = inspect.signature(preview).parameters
        takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in takes.values())
        text = preview(**{name: value for name, value in values.items() if takes_all or name in takes})
        return Preview(sentence(text or ""), hidden)
    except Exception as error:
        _log.error("the preview of %r failed with %s", offer.name, type(error).__name__)
        return Preview("", hidden)


class _Template(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return "—" if value is ABSENT else inline(format(value, format_spec) if format_spec else value)
