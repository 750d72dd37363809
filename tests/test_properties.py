"""What holds for every call, whatever the model sends."""

import copy
import json
from datetime import date, datetime

import jsonschema
from hypothesis import given, strategies as st

from tests.cases import calling, definition, result, user
from toolmend import Mender, Policy

LINE = {
    "type": "object",
    "properties": {"unitCount": {"type": "integer", "minimum": 0}, "parts": {"$ref": "#/properties/lines"}},
    "required": ["unitCount"],
}
PROPERTIES = {
    "text": "string",
    "ratio": "number",
    "urgent": "boolean",
    "state": {"enum": ["on_hold", "active"]},
    "either": {"anyOf": [{"type": "integer"}, {"type": "array", "items": {"type": "string"}}, {"type": "null"}]},
    "lines": {"type": "array", "items": LINE},
}
TOOL = definition("act", PROPERTIES, ["text"], "read")
MENDER = Mender([TOOL])
ORACLE = jsonschema.Draft202012Validator(TOOL["function"]["parameters"])

numbers = st.integers() | st.floats(allow_nan=False, allow_infinity=False)
lines = st.recursive(
    st.just([]),
    lambda inner: st.lists(st.fixed_dictionaries({"unitCount": st.integers(0)}, optional={"parts": inner}), max_size=2),
    max_leaves=4,
)
sound = st.fixed_dictionaries(
    {"text": st.text()},
    optional={
        "ratio": numbers,
        "urgent": st.booleans(),
        "state": st.sampled_from(["on_hold", "active"]),
        "either": st.none() | st.integers() | st.lists(st.text(max_size=4), max_size=2),
        "lines": lines,
    },
)
keys = st.sampled_from([*PROPERTIES, "Text", "unitCount", "unit_count", "parts", "value", "arguments", "0", ""])
near = st.sampled_from(["5", "05", "1.5", "true", "On Hold", "inactive", "activve", "null", '["a"]', "[", "", "三"])
anything = st.recursive(
    st.none() | st.booleans() | numbers | near | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3) | inner.map(json.dumps),
    max_leaves=6,
)
damaged = st.builds(dict.__or__, sound, st.dictionaries(keys, anything, max_size=2))


def calls(arguments, messages=()):
    return MENDER.review(calling("act", arguments), messages).calls


@given(sound)
def test_a_sound_call_is_unchanged(arguments):
    (call,) = calls(arguments, [user(json.dumps(arguments, ensure_ascii=False))])
    assert (json.dumps(call.arguments), call.repairs) == (json.dumps(arguments), ())


@given(damaged | anything | st.text())
def test_what_runs_is_valid_and_needs_no_more_repair(arguments):
    for call in calls(arguments):
        if call.verdict == "run":
            assert ORACLE.is_valid(call.arguments)
            (again,) = calls(call.arguments)
            assert (again.arguments, again.repairs) == (call.arguments, ())
        else:
            assert call.correction


@given(damaged)
def test_input_is_never_changed(arguments):
    reply = {"role": "assistant", "content": [{"type": "tool_use", "id": "c", "name": "act", "input": arguments}]}
    given_values = (reply, [user("Go on")], TOOL)
    before = copy.deepcopy(given_values)
    MENDER.review(*given_values[:2])
    assert given_values == before


@given(sound)
def test_no_proper_prefix_runs(arguments):
    text = json.dumps(arguments)
    assert all(call.verdict == "retry" for end in range(1, len(text)) for call in calls(text[:end]))


TRIP = definition(
    "trip",
    {
        "day": {"type": "string", "description": "YYYY-MM-DD"},
        "at": {"type": "string", "format": "date-time"},
        "booking_id": "string",
        "city": "string",
        "amount": "number",
        "states": {"type": "array", "items": {"enum": ["open", "paid", "void"]}},
    },
    effect="read",
)
BOOKINGS = [{"booking_id": f"B-{number}", "city": city} for number, city in ((71, "Oslo"), (72, "Lima"), (73, "Suva"))]
WORDS = """yesterday|next Friday|上周三|明天|in March|the second one|the last one|that one|第二个|there|B-73
|Lima|settled|not paid
|两千五|fifteen hundred|sorry, I mean 300|from Oslo|at 9pm|in Tokyo time|only open ones""".replace("\n", "").split("|")
valid = st.fixed_dictionaries(
    {},
    optional={
        "day": st.dates(date(2026, 1, 1), date(2028, 1, 1)).map(str),
        "at": st.datetimes(datetime(2027, 3, 1), datetime(2027, 4, 1)).map(lambda one: f"{one:%Y-%m-%dT%H:%M:%S}Z"),
        "booking_id": st.sampled_from(["B-71", "B-72", "B-99", "2", "the second one", "that one"]),
        "city": st.sampled_from(["Oslo", "oslo", "there", "Lima"]),
        "amount": st.sampled_from([2, 250, 300, 1500.5]),
        "states": st.lists(st.sampled_from(["open", "paid", "void"]), max_size=2),
    },
)


@given(valid, st.lists(st.sampled_from(WORDS), min_size=1, max_size=3), st.sampled_from(["standard", "careful"]))
def test_a_valid_value_is_never_overwritten(arguments, words, caution):
    settled = {"trip": {"vocabulary": {"states": {"settled": ["paid", "void"]}}}}
    mender = Mender([TRIP], Policy(timezone="Asia/Shanghai", caution=caution, tools=settled))
    messages = [user("List my bookings"), calling("trip", {}), result(BOOKINGS), user(" ".join(words))]
    (call,) = mender.review(calling("trip", arguments), messages, now="2027-03-12T00:05").calls
    assert (call.arguments, call.repairs) == (arguments, ())
