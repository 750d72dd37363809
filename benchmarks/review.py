"""`Mender.review` beside the usual stack: json or json_repair, then a jsonschema validator compiled beforehand."""

import json
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import json_repair
from dateparser.search import search_dates
from jsonschema import Draft202012Validator

from benchmarks.timing import Row, compare
from toolmend import Mender

Json = dict[str, Any]
NOW = "2027-03-12T10:00:00+01:00"
LINE = {"type": "object", "properties": {"sku": {"type": "string"}, "count": {"type": "integer", "minimum": 1}}}
SCHEMA = {
    "type": "object",
    "properties": {
        "customer_id": {"type": "string"},
        "status": {"type": "string", "enum": ["open", "packed", "sent"]},
        "limit": {"type": "integer", "minimum": 1, "maximum": 100},
        "tags": {"type": "array", "items": {"type": "string"}},
        "urgent": {"type": "boolean"},
        "lines": {"type": "array", "items": LINE},
    },
    "required": ["customer_id"],
    "additionalProperties": False,
}
DATE = {"type": "string", "format": "date"}
DATED = SCHEMA | {"properties": SCHEMA["properties"] | {"start_date": DATE, "end_date": DATE}}
SMALL = {"customer_id": "C-2291", "status": "packed", "limit": 25, "tags": ["fragile", "export"], "urgent": True}
LARGE = SMALL | {"lines": [{"sku": f"P-{7000 + 13 * row}", "count": 1 + row % 9} for row in range(1000)]}
DAYS = {"start_date": "2027-03-01", "end_date": "2027-03-11"}
ASKED = "Find up to 25 urgent packed parcels of customer C-2291 that are tagged fragile and export"
DATES_ASKED = f"{ASKED}, from Monday of last week to yesterday"


def measure() -> Iterator[Row]:
    stock = exchange("stock", json.dumps(LARGE["lines"]))
    for size, arguments, history in (("small", SMALL, []), ("30 KB", LARGE, stock)):
        text = json.dumps(arguments)
        yield compare(f"review: valid, {size}", ours(text, history), "json + jsonschema", theirs(json.loads, text))
        for kind, broken in (("Python literal", repr(arguments)[:-1] + ",}"), ("fenced", f"```json\n{text}\n```")):
            peer = theirs(json_repair.loads, broken)
            yield compare(f"review: {kind}, {size}", ours(broken, history), "json_repair + jsonschema", peer)
    text = json.dumps(SMALL | DAYS)
    dated, check = ours(text, [], DATES_ASKED, DATED), theirs(json.loads, text, DATED)
    yield compare(
        "review: with dates", dated, "the same + dateparser", lambda: (check(), search_dates(DATES_ASKED, ["en"]))
    )
    # No peer reads the conversation, so these stand beside the least that any front pays for it.
    long = [message for turn in range(250) for message in exchange(f"c{turn}", json.dumps(LARGE["lines"][turn:][:130]))]
    wire, text = json.dumps(long), json.dumps(SMALL)
    seen = ours(text, long)
    doubted = ours(json.dumps(SMALL | {"customer_id": "Z-99173"}), long, verdict="retry")
    yield compare("review: after 1 MB, an invented id", doubted, "json.loads of it", lambda: json.loads(wire), None)
    yield compare("review: after 1 MB, valid", seen, "json.loads of it", lambda: json.loads(wire), None)


def exchange(call_id: str, content: str) -> list[Json]:
    asked = {"role": "user", "content": f"What is in stock at depot {call_id}?"}
    return [asked, reply("stock", "{}", call_id), {"role": "tool", "tool_call_id": call_id, "content": content}]


def reply(name: str, arguments: str, call_id: str = "c") -> Json:
    call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def ours(
    text: str,
    history: list[Json],
    asked: str = ASKED,
    schema: Json = SCHEMA,
    *,
    in_text: bool = False,
    verdict: str = "run",
) -> Callable[[], object]:
    mender = Mender([{"name": "find_parcels", "description": "Find a customer's parcels.", "parameters": schema}])
    sent, numbers = {"role": "assistant", "content": text} if in_text else reply("find_parcels", text), count()

    def review() -> Any:
        # The user's message is new each time, as it is in service, so that no cache knows it.
        return mender.review(sent, [*history, {"role": "user", "content": f"{asked}. #{next(numbers)}"}], now=NOW)

    (call,) = review().calls
    assert call.verdict == verdict, call
    return review


def theirs(loads: Callable[[str], Any], text: str, schema: Json = SCHEMA) -> Callable[[], object]:
    validator = Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)
    return lambda: validator.validate(loads(text))
