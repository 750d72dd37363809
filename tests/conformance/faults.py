"""The mistakes that models make, as replies to one request. Any front can be tested against this table."""

import json
from dataclasses import dataclass

from toolmend.testing import ScriptedReply, call, say

NAME = "invoices-export"
SYSTEM = "You keep the books. Today is Thursday 2026-05-14."
REQUEST = (
    "Export up to 40 finalised invoices labelled retail for account ac-77, "
    "from Tuesday of last week to today, in batches of 10."
)
GOOD = {
    "account_id": "ac-77",
    "max_rows": 40,
    "state": "finalised",
    "labels": ["retail"],
    "from_date": "2026-05-05",
    "to_date": "2026-05-14",
    "batch_size": 10,
}
EXPORT = {
    "name": NAME,
    "description": "Export invoices to a spreadsheet.",
    "parameters": {
        "type": "object",
        "properties": {
            "account_id": {"type": "string"},
            "max_rows": {"type": "integer"},
            "state": {"type": "string", "enum": ["draft", "finalised", "overdue"]},
            "labels": {"type": "array", "items": {"type": "string"}},
            "from_date": {"type": "string", "format": "date"},
            "to_date": {"type": "string", "format": "date"},
            "batch_size": {"type": "integer", "default": 100},
        },
        "required": ["account_id", "max_rows", "state", "labels", "from_date", "to_date"],
        "additionalProperties": False,
    },
}
RIGHT = call(NAME, GOOD)
_TEXT = json.dumps(GOOD)
_UNBATCHED = {key: value for key, value in GOOD.items() if key != "batch_size"}


@dataclass(frozen=True)
class Fault:
    reply: ScriptedReply
    is_mended: bool
    """Whether it has one reading, and so runs with no second request. The tool is a write."""
    runs: tuple = (GOOD,)
    """The arguments that reach the tool, if the model sends `RIGHT` when it is asked again."""

    @property
    def is_syntax(self):
        """Whether it is lost on a provider that decodes arguments itself."""
        return any(not isinstance(made.value, dict) for made in self.reply.calls)


def changed(without="", **values):
    return call(NAME, {key: value for key, value in (GOOD | values).items() if key != without})


FAULTS = {
    "underscore for hyphen": Fault(call("invoices_export", GOOD), True),
    "dot for hyphen": Fault(call("invoices.export", GOOD), True),
    "namespace before name": Fault(call(f"functions.{NAME}", GOOD), True),
    "name without plugin": Fault(call("export", GOOD), True),
    "misspelt name": Fault(call("invoices-exprot", GOOD), False),
    "trailing comma": Fault(call(NAME, f"{_TEXT[:-1]},}}"), True),
    "python literal": Fault(call(NAME, repr(GOOD)), True),
    "encoded twice": Fault(call(NAME, json.dumps(_TEXT)), True),
    "list in a string": Fault(changed(labels='["retail"]'), True),
    "cut in a number": Fault(call(NAME, _TEXT[:-2]).cut(), False),
    "quoted number": Fault(changed(max_rows="40"), True),
    "member in capitals": Fault(changed(state="FINALISED"), True),
    "member misspelt": Fault(changed(state="finalsied"), False),
    "required key in camel case": Fault(changed("account_id", accountId="ac-77"), True),
    "optional key in camel case": Fault(changed("batch_size", batchSize=10), True),
    "invented key": Fault(changed(comment="as requested"), False),
    "value left out": Fault(changed("account_id"), False),
    "range backwards": Fault(changed(from_date="2026-05-14", to_date="2026-05-05"), False),
    "a day out": Fault(changed(from_date="2026-05-06"), False),
    "call in tags": Fault(say(f"<tool_call>\n{json.dumps({'name': NAME, 'arguments': GOOD})}\n</tool_call>"), True),
    "call as python": Fault(say(f"[{NAME}({', '.join(f'{key}={value!r}' for key, value in GOOD.items())})]"), False),
    "one id twice": Fault(call(NAME, GOOD, id="dup") + call(NAME, _UNBATCHED, id="dup"), True, (GOOD, _UNBATCHED)),
}

HISTORIES = {
    "illegal name": lambda app: app.calling(("old", "发票 export", "{}")) + app.results(("old", "发票 export", "no")),
    "broken arguments": lambda app: app.calling(("old", NAME, '{"max_rows": ')) + app.results(("old", NAME, "no")),
    "illegal id": lambda app: app.calling(("a.b:" * 20, NAME, "{}")) + app.results(("a.b:" * 20, NAME, "no")),
    "repeated id": lambda app: app.calling(*[("old", NAME, "{}")] * 2) + app.results(*[("old", NAME, "no")] * 2),
    "unanswered call": lambda app: app.calling(("old", NAME, "{}")),
    "orphan result": lambda app: app.results(("old", NAME, "no")),
}
"""Each takes one of `app.APPS`, and gives messages that follow a user's."""
