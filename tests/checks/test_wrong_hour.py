import pytest

from tests.cases import assistant, calling, result, user
from tests.checks.dates import NOW, TOOLS, codes, described, facts, judged, one_tool
from toolmend import Mender


@pytest.mark.parametrize(
    ("said", "sent", "meaning"),
    [
        ("Meet tomorrow at 3pm", "05-15T03:00:00+08:00", "2026-05-15T15:00:00+08:00"),
        ("Meet tomorrow at 3pm", "05-15T16:00:00+08:00", "2026-05-15T15:00:00+08:00"),
        ("Meet tomorrow at 3pm", "05-15T15:00:00Z", "2026-05-15T15:00:00+08:00"),
        ("明天下午两点半开会", "05-15T14:00:00+08:00", "2026-05-15T14:30:00+08:00"),
        ("Tomorrow, 3pm. Sorry, I mean 4pm", "05-15T15:00:00+08:00", "16:00:00+08:00"),
    ],
)
def test_another_hour_than_was_named_is_a_contradiction(said, sent, meaning):
    call = judged(said, "meet", sent)
    assert [(one.code, one.kind) for one in call.problems] == [("time_mismatch", "contradiction")]
    assert [one.split(" or ")[0] for one in facts(call).values()] == [meaning]


def test_a_slot_that_was_offered_before_the_user_chose_another_is_no_source():
    said = [user("Slots?"), calling("day", {}), result(["15:00", "15:30"]), assistant("Two."), user("Tomorrow, 3pm")]
    assert codes(judged(said, "meet", "05-15T15:30:00+08:00")) == ["time_mismatch"]


def test_among_several_ranges_the_fact_is_about_that_of_its_day():
    said = [user("Shifts: June 1, 9am-5pm; June 2, 9am-5pm")]
    ends = [{"start": f"2026-06-0{day}T10:00:00+08:00", "end": f"2026-06-0{day}T17:00:00+08:00"} for day in (1, 2)]
    reply = {"tool_calls": [calling("meet", one, one["end"])["tool_calls"][0] for one in ends]}
    calls = Mender(TOOLS).review(reply, said, now=NOW).calls
    assert [list(facts(call)) for call in calls] == [["June 1, 9am-5pm"], ["June 2, 9am-5pm"]]


def test_the_wrong_end_of_a_range_is_found():
    (problem,) = judged("Meet tomorrow 2pm to 4pm", "meet", "05-15T14:00:00+08:00 05-15T15:00:00+08:00").problems
    assert (problem.path, problem.options) == (("end",), ("16:00+08:00",))


@pytest.mark.parametrize(
    ("said", "tool", "sent"),
    [
        ("Meet tomorrow at 3pm", "meet", "05-15T07:00:00Z 05-15T08:00:00Z"),
        ("Meet tomorrow at 3pm UTC", "meet", "05-15T15:00:00Z"),
        ("Meet the Tokyo team tomorrow at 3pm", "meet", "05-15T06:00:00Z"),
        ("Meet tomorrow at 3pm", "meet", "05-15T15:00:00+01:00"),
        ("Meet tomorrow afternoon", "meet", "05-15T14:00:00+08:00"),
        ("My train is at 3pm tomorrow; meet me an hour before", "meet", "05-15T14:00:00+08:00"),
        ("Any time after 3pm tomorrow", "meet", "05-15T16:00:00+08:00"),
        ("Half an hour, tomorrow between 2 and 5pm", "meet", "05-15T14:30:00+08:00 05-15T15:00:00+08:00"),
        ("Errors yesterday at 3pm", "events", "05-13T14:30:00+08:00 05-13T15:30:00+08:00"),
        ([user("Tomorrow at 3pm"), assistant("That is taken. 4pm?"), user("Fine")], "meet", "05-15T16:00:00+08:00"),
        ([user("Tomorrow at 3pm"), calling("day", {}), result({"free": ["15:30"]})], "meet", "05-15T15:30:00+08:00"),
    ],
)
def test_an_hour_that_may_be_right_is_left_alone(said, tool, sent):
    assert codes(judged(said, tool, sent)) == []


def test_an_hour_that_nobody_named_is_a_doubt():
    tools = one_tool(described("As HH:MM"), "time")
    assert codes(judged("A table, please", "tool", {"time": "19:00"}, tools=tools)) == ["date_unsourced"]
    assert codes(judged("A table for 7pm, please", "tool", {"time": "19:00"}, tools=tools)) == []


@pytest.mark.parametrize(
    ("sent", "found"),
    [
        ("05-13T07:00:00+08:00", ["time_mismatch"]),
        ("05-13T19:00:00+08:00", []),
        ("05-13T19:30:00+08:00", []),
        ("05-13T19:00:00+08:00 05-14T07:00:00+08:00", []),
    ],
)
def test_an_open_range_does_not_explain_its_bound_in_the_other_half_of_the_day(sent, found):
    assert codes(judged("Alarms since 7pm yesterday", "events", sent)) == found
