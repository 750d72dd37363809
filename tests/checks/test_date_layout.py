import pytest

from tests.cases import definition
from tests.checks.dates import DATE, STAMP, codes, described, judged, one_tool


@pytest.mark.parametrize(
    ("key", "schema", "sent", "meant"),
    [
        ("date", DATE, "yesterday", "2026-05-13"),
        ("date", DATE, "下周一", "2026-05-18"),
        ("date", DATE, "May 3, 2026", "2026-05-03"),
        ("date", DATE, "2026/5/3", "2026-05-03"),
        ("end_date", DATE, "last month", "2026-04-30"),
        ("date", described("As DD/MM/YYYY"), "tomorrow", "15/05/2026"),
        ("start", STAMP, "tomorrow 3pm", "2026-05-15T15:00:00+08:00"),
        ("time", described("As HH:MM"), "11 PM", "23:00"),
    ],
)
def test_words_left_in_a_date_are_resolved(key, schema, sent, meant):
    call = judged(f"Look up {sent}", "tool", {key: sent}, tools=one_tool(schema, key))
    assert (call.verdict, call.arguments, codes(call)) == ("run", {key: meant}, ["date_words"])


@pytest.mark.parametrize(
    ("schema", "sent", "verdict", "found"),
    [
        (DATE, "Friday", "retry", ["date_ambiguous"]),
        (DATE, "03/04/2026", "retry", ["date_ambiguous"]),
        (DATE, "last month", "retry", []),
        (DATE, "not tomorrow", "retry", []),
        (DATE, "tomorrow 3pm", "retry", []),
        (described("YYYY-MM-DD"), "2026-02-30", "retry", ["date_impossible"]),
        (described("YYYY-MM-DD"), "last month", "retry", ["date_layout"]),
        (described("YYYY-MM-DD, or a word like 'today'"), "tomorrow", "run", []),
        (described("The day of the visit"), "tomorrow", "run", []),
    ],
)
def test_words_that_must_not_be_resolved(schema, sent, verdict, found):
    call = judged(f"Look up {sent}", "tool", {"date": sent}, tools=one_tool(schema))
    assert (call.verdict, call.arguments, codes(call)) == (verdict, {"date": sent}, found)


@pytest.mark.parametrize(
    ("unit", "sent", "meant"),
    [
        ("milliseconds", 1778810400, 1778810400000),
        ("seconds", 1778810400000, 1778810400),
        ("milliseconds", 1778810400000, 1778810400000),
        ("seconds or milliseconds", 1778810400, 1778810400),
    ],
)
def test_a_unix_time_gets_the_unit_that_is_prescribed(unit, sent, meant):
    tools = one_tool({"type": "integer", "description": f"Unix time in {unit}"}, "at")
    call = judged("Readings for tomorrow at 10am", "tool", {"at": sent}, tools=tools)
    assert (call.verdict, call.arguments) == ("run", {"at": meant})


def test_a_write_gets_only_the_suggestion():
    call = judged("Book tomorrow", "tool", {"date": "tomorrow"}, tools=[definition("tool", {"date": DATE})])
    assert call.verdict == "retry" and "2026-05-15" in call.correction
