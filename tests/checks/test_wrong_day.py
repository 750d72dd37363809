from datetime import UTC, date, datetime, timedelta, tzinfo

import pytest
from hypothesis import given, strategies as st

from tests.cases import assistant, calling, definition, result, user
from tests.checks.dates import DATE, NOW, TOOLS, arguments, codes, described, facts, judged, one_tool, system
from toolmend import Mender
from toolmend.core.conversation import Conversation, Message, Now


def after_a_search(request, found=()):
    call = calling("span", arguments("span", "05-04 05-10"))
    return [user("Show last week's parcels"), call, result(list(found)), assistant("Here they are."), user(request)]


@pytest.mark.parametrize(
    ("said", "tool", "sent", "words", "meaning"),
    [
        ("查上周二到前天的运单", "span", "05-04 05-12", "上周二到前天", "2026-05-05 至 2026-05-12（含）"),
        ("Refunds for last month", "span", "04-01 04-20", "last month", "2026-04-01 to 2026-04-30, inclusive"),
        ("Refunds for last month", "span", "03-01 03-31", "last month", "2026-04-01 to 2026-04-30, inclusive"),
        ("Power used in April", "meter", "04-01 04-30", "April", "2026-04-01 to 2026-04-30, inclusive"),
        ("Figures for May 12", "day", "2023-05-12", "May 12", "2026-05-12"),
        ("Figures for May 12", "day", "02-20", "May 12", "2026-05-12"),
        ("Compare May 12 with our target", "day", "2023-05-12", "May 12", "2026-05-12"),
        ("Survey on May 30", "book", "2025-05-30", "May 30", "2026-05-30"),
        ("Figures for 3 April 2026", "day", "03-04", "3 April 2026", "2026-04-03"),
        ("Who worked on Boxing Day 2025?", "span", "2025-12-25 2025-12-26", "Boxing Day 2025", "2025-12-26"),
        ("Yesterday's parcels, excluding returns", "day", "05-12", "Yesterday", "2026-05-13"),
        ("下周三要去办证，请一天假", "leave", "05-21 05-21", "下周三", "2026-05-20"),
        (
            "A room on June 3. We stay four nights",
            "hotel",
            "06-03 06-06",
            "four nights",
            "until 2026-06-07, counted from 2026-06-03",
        ),
        (
            "A room from June 3 for two nights",
            "hotel",
            "06-03 06-04",
            "from June 3 for two nights",
            "2026-06-03 to 2026-06-05, inclusive",
        ),
        ("Trains tomorrow after 7pm", "day", "05-16", "tomorrow after 7pm", "2026-05-15T19:00:00+08:00 onwards"),
        ("Book it for Monday", "book", "05-19", "Monday", "2026-05-18"),
        ("下周二开始休三天", "leave", "05-19 05-22", "三天", "从 2026-05-19 算起，到 2026-05-21"),
        (after_a_search("Book it tomorrow", [{"sent": "2026-05-05"}]), "book", "05-05", "tomorrow", "2026-05-15"),
        ("Events since yesterday", "events", "05-12T00:00:00+08:00", "since yesterday", "2026-05-13 onwards"),
        (
            [user("Figures for tomorrow"), assistant("Which shop?"), user("Leeds")],
            "day",
            "05-16",
            "tomorrow",
            "2026-05-15",
        ),
        ([user("Book May 20"), assistant("May 20?"), user("Make it June 2")], "book", "05-20", "June 2", "2026-06-02"),
        ([user("A slot, please"), assistant("Is May 20 good?"), user("Yes")], "book", "05-21", "May 20", "2026-05-20"),
    ],
)
def test_another_day_than_was_named_is_a_contradiction_and_is_not_changed(said, tool, sent, words, meaning):
    call = judged(said, tool, sent)
    assert (call.verdict, call.arguments, call.repairs) == ("retry", arguments(tool, sent), ())
    assert {(one.code, one.kind) for one in call.problems} == {("date_mismatch", "contradiction")}
    assert facts(call) == {words: meaning}


@pytest.mark.parametrize(
    "said",
    [
        "Book May 20. Sorry, I mean May 22",
        "Book May 22, not May 20",
        "订5月20日，不对，5月22日",
        "不是5月20日，是5月22日",
    ],
)
@pytest.mark.parametrize("sent", ["05-20", "05-21"])
def test_a_retracted_day_is_doubted_and_never_offered(said, sent):
    (problem,) = judged(said, "book", sent).problems
    assert (problem.options, [fact.meaning for fact in problem.facts]) == (("2026-05-22",), ["2026-05-22"])
    assert codes(judged(said, "book", "05-22")) == []


def test_a_write_that_repeats_it_is_put_to_the_user():
    said = [user("Book the boiler check for 19 May")]
    again = [*said, calling("book", arguments("book", "05-20")), result(judged(said, "book", "05-20").correction)]
    call = judged(again, "book", "05-20")
    assert call.verdict == "ask" and all(part in call.question for part in ('"19 May"', "2026-05-19", "2026-05-20"))


SOUND = [
    # Any reading
    ("Signups over the past ten days", "span", "05-04 05-14"),
    ("Signups over the past ten days", "span", "05-04 05-13"),
    ("Figures for 04/05/2026", "day", "05-04"),
    ("This month's spend", "span", "05-01 05-14"),
    ("Who is away next week?", "span", "05-17 05-23"),
    ("Who is away next week?", "span", "05-18 05-22"),
    ("What is on this week?", "span", "05-14 05-17"),
    ("Any day next week will do", "book", "05-20"),
    ("Book it for the end of the month", "book", "05-29"),
    ("Book it before Monday", "book", "05-15"),
    ("国庆节的订单", "span", "2025-10-01 2025-10-08"),
    ("Parcels from Monday", "span", "05-11 05-14"),
    ("Mail in April", "mail", "03-31 05-01"),
    ("Yesterday's mail", "mail", "05-13 05-14"),
    ("Power used from April 3 to April 9", "meter", "04-03 04-10"),
    ("Move it from June 9 to June 2", "book", "06-02"),
    ("Figures for June 3rd, 4th or 5th", "day", "06-04"),
    ("6月3、4、5号的数据", "day", "06-04"),
    ("Two days before June 9", "day", "06-09"),
    ("今明两天的天气", "day", "05-15"),
    ("明后天的天气", "day", "05-15"),
    ("周六日的排班", "day", "05-17"),
    # Derived
    ("My exam is on June 9. Remind me the evening before", "book", "06-08"),
    ("The lease ends June 30; give me a fortnight's warning", "book", "06-16"),
    ("I land on June 9, book the car one day later", "book", "06-10"),
    ("Two days ahead of the June 9 launch", "day", "06-07"),
    ("It is due June 9, but they need 48 hours", "book", "06-07"),
    ("We arrive June 9. What is the weather on our second day?", "day", "06-10"),
    ("The fair opens June 9. Get me there on the eve", "book", "06-08"),
    ("Figures for the day preceding May 12", "day", "05-11"),
    ("Same as May 5 but a week on", "day", "05-12"),
    ("Three nights from June 9", "hotel", "06-09 06-12"),
    ("A room for tomorrow", "hotel", "05-15 05-16"),
    ("A room for the weekend", "hotel", "05-15 05-17"),
    ("6月9日出发，头一天提醒我", "book", "06-08"),
    ("6月9日到期，到期前两天通知我", "book", "06-07"),
    ("6月9日开会，会后第二天回访", "book", "06-10"),
    ("明天的会推迟一天", "book", "05-16"),
    ("周五的会往后挪一下", "book", "05-16"),
    ("6月9日入住，住两晚", "hotel", "06-09 06-11"),
    ("6月9日的航班，隔日再订酒店", "book", "06-10"),
    ("How does April look year over year?", "span", "2025-04-01 2025-04-30"),
    ("上个月销量环比如何", "span", "03-01 03-31"),
    ("上月和去年比怎么样", "span", "2025-04-01 2025-04-30"),
    ("April, week by week", "span", "04-02 04-08"),
    ("上个季度，一个月一个月地查", "span", "02-01 02-28"),
    ("April's parcels, minus the final day", "span", "04-01 04-29"),
    ("April's parcels, but not the 1st", "span", "04-02 04-30"),
    ("上周的订单，周日不算", "span", "05-04 05-09"),
    ("Last week, weekdays only", "span", "05-04 05-08"),
    ("Last week, Monday to Saturday", "span", "05-04 05-09"),
    ("I can't do tomorrow", "book", "05-16"),
    ("明天不方便", "book", "05-16"),
    ("Flights around June 9", "day", "06-10"),
    ("6月9日航班的第二天提醒我", "book", "06-10"),
    ("6月9日到，转天再提醒我", "book", "06-10"),
    ("6月9日考试，考前一天叫我", "book", "06-08"),
    ("6月9日的会，早两天跟我说", "book", "06-07"),
    ("合同6月9日到期，留一周缓冲", "book", "06-02"),
    ("6月9日交货，过三天回访", "book", "06-12"),
    ("Ping me the morning after June 9", "book", "06-10"),
    ("The audit is June 9; warn me a week out", "book", "06-02"),
    ("The audit is June 9; warn me 2 business days early", "book", "06-05"),
    ("The audit is June 9. Set a reminder for the Friday before", "book", "06-05"),
    ("June 9 plus ten days", "book", "06-19"),
    ("Yesterday's figures, no wait, the day before", "day", "05-12"),
    ("昨天的，哦不，再早一天", "day", "05-12"),
    ("Last month and the one before it", "span", "03-01 03-31"),
    ("Last month next to last year's", "span", "2025-04-01 2025-04-30"),
    ("上个月和去年同月的数据", "span", "2025-04-01 2025-04-30"),
    ("四月的记录，但不含最后一周", "span", "04-01 04-23"),
    ("四月的记录，去掉1号", "span", "04-02 04-30"),
    ("4月的记录，30号那天不用", "span", "04-01 04-29"),
    ("April's records without the first week", "span", "04-08 04-30"),
    ("April's records, skipping April Fools' Day", "span", "04-02 04-30"),
    ("Last week but only up to Saturday", "span", "05-04 05-09"),
    ("Last week starting Tuesday", "span", "05-05 05-10"),
    ("上周的，从周二开始", "span", "05-05 05-10"),
    ("This year so far, complete months only", "span", "01-01 04-30"),
    ("Sales up to but not including May 10", "span", "05-01 05-09"),
    ("Orders after May 1 and before May 10", "span", "05-02 05-09"),
    ("Everything except yesterday for this week", "span", "05-11 05-12"),
    ("Meet Friday 11pm for two hours", "meet", "05-15T23:00:00+08:00 05-16T01:00:00+08:00"),
    ("Meet tomorrow at 3pm", "meet", "05-15T15:00:00+08:00 05-15T16:00:00+08:00"),
    ("Block all of tomorrow", "meet", "05-15T00:00:00+08:00 05-16T00:00:00+08:00"),
    ("昨晚的告警", "span", "05-13 05-14"),
    # Another role, or a change of mind
    ("I wrote to you yesterday. What's the status?", "day", "05-14"),
    ("昨天下的单，明天能到吗", "day", "05-15"),
    ("Book Monday, sorry, Tuesday", "book", "05-19"),
    ("Show me the parcels", "span", "04-14 05-14"),
    ("How is the weather?", "day", "05-14"),
    # Zones
    ("Yesterday's events", "events", "05-12T16:00:00Z 05-13T16:00:00Z"),
    ("Yesterday's events", "events", "05-13T00:00:00+08:00 05-14T00:00:00+08:00"),
    ("Yesterday's events", "events", "05-13T00:00:00Z 05-13T23:59:59Z"),
    ("Meet tomorrow at 7am", "meet", "05-14T23:00:00Z 05-15T00:00:00Z"),
    ("Meet tomorrow at 9pm New York time", "meet", "05-16T09:00:00+08:00"),
    ("What's on today in Honolulu?", "day", "05-13"),
    ("纽约那边今天的行情", "day", "05-13"),
    ("Events in the last 12 hours", "events", "05-13T22:00:00+08:00 05-14T10:00:00+08:00"),
    ("Last night's events", "events", "05-13T18:00:00+08:00 05-14T06:00:00+08:00"),
    # Conversations
    (after_a_search("And the week before that?"), "span", "04-27 05-03"),
    (after_a_search("Now the previous week"), "span", "04-27 05-03"),
    (after_a_search("One more back"), "span", "04-27 05-03"),
    (after_a_search("再上一周"), "span", "04-27 05-03"),
    (after_a_search("那周三呢"), "day", "05-06"),
    (after_a_search("Only the damaged ones"), "span", "05-04 05-10"),
    (after_a_search("I rang yesterday. Open the log for its arrival", [{"arrived": "2026-05-12"}]), "day", "05-12"),
    (after_a_search("Open the log for its arrival", [{"arrived": "Apr 28, 2026"}]), "day", "04-28"),
    (after_a_search("Open the log for its arrival", [{"arrived": "2026/4/28"}]), "day", "04-28"),
    (after_a_search("Open the log for its arrival", [{"arrived": 1777370400}]), "day", "04-28"),
    (after_a_search("Remind me when the returns period ends", [{"sent": "2026-05-05", "days": 30}]), "book", "06-04"),
    ([user("Book me in tomorrow"), assistant("Tomorrow is full. Saturday?"), user("Fine")], "book", "05-16"),
    ([system("Current date: 2025-02-10"), user("Figures for yesterday")], "day", "2025-02-09"),
    ([system("当前日期：2025年2月10日 星期一"), user("昨天的日报")], "day", "2025-02-09"),
    ([system("<env>\nDate: Mon Feb 10 2025\n</env>"), user("Figures for yesterday")], "day", "2025-02-09"),
    ([system("For this session, treat 2025-02-10 as today."), user("Figures for yesterday")], "day", "2025-02-09"),
    ([system("You are a clerk. The date is February 10th, 2025."), user("Figures for yesterday")], "day", "2025-02-09"),
    ([system('{"now": "2025-02-10T09:00:00+08:00"}'), user("Figures for yesterday")], "day", "2025-02-09"),
    ([system("Reference day 2025-02-10"), user("Figures for yesterday")], "day", "2025-02-09"),
    ([user("明天提醒我"), assistant("5月14日，对吗？"), user("对")], "book", "05-14"),
    ([user("假设今天是2025年2月10日，查昨天的")], "day", "2025-02-09"),
    ([system("Our fiscal year begins in February."), user("Figures for Q1")], "span", "02-01 04-30"),
    ([user("Flights tomorrow"), calling("day", {"date": "2026-05-15"}), result([])], "day", "05-16"),
    ("Settle the March invoice", "book", "05-14"),
    ("Send a courier for the parcel from May 3", "book", "05-15"),
    ("休假到下周三", "leave", "05-14 05-20"),
    ("Set up a review next week", "meet", "05-20T10:00:00+08:00 05-20T11:00:00+08:00"),
    ("Book it for 31 June", "book", "06-30"),
    # Nights, and calendars of the operator's own
    ("How did I sleep on Monday night?", "day", "05-12"),
    ("20号凌晨两点到，订间房住到22号", "hotel", "05-19 05-22"),
    (
        [system("Billing runs from the 21st of one month to the 20th of the next."), user("April's usage")],
        "span",
        "03-21 04-20",
    ),
    ("Off for three working days from Friday", "leave", "05-15 05-19"),
    ("Flights for the day after Friday, not Friday itself", "day", "05-16"),
]


@pytest.mark.parametrize(("said", "tool", "sent"), SOUND)
def test_a_date_that_may_be_right_is_left_alone(said, tool, sent):
    assert codes(judged(said, tool, sent)) == []


@pytest.mark.parametrize(
    ("said", "tool", "sent", "code"),
    [
        ("Book me a table", "book", "2023-04-25", "date_unsourced"),
        ("Show the parcels", "span", "05-10 05-01", "date_order"),
        ("Set up a meeting", "meet", "05-14T12:00:00+08:00 05-14T03:00:00Z", "date_order"),
    ],
)
def test_a_day_with_no_source_or_out_of_order_is_a_doubt(said, tool, sent, code):
    assert [(one.code, one.kind) for one in judged(said, tool, sent).problems] == [(code, "doubt")]


def test_a_neighbouring_day_beside_the_right_one_is_deliberate():
    first, second = (calling("day", {"date": day}, day) for day in ("2026-05-15", "2026-05-16"))
    reply = first | {"tool_calls": first["tool_calls"] + second["tool_calls"]}
    assert Mender(TOOLS).review(reply, [user("Fares for tomorrow")], now=NOW).findings == ()


def test_the_tools_description_may_say_that_the_end_is_included():
    sent = {"from_date": "2026-04-01", "to_date": "2026-05-01"}
    for description, found in (
        ("Refunds in a period.", []),
        ("Refunds between two days, inclusive.", ["date_mismatch"]),
    ):
        tools = [definition("tool", dict.fromkeys(sent, DATE), description=description)]
        assert codes(judged("Refunds in April", "tool", sent, tools=tools)) == found


def test_one_wrong_day_among_many_calls_is_found():
    days = [date(2026, 6, 1) + timedelta(2 * count) for count in range(40)]
    said = "Book these: " + "; ".join(f"{day:%B} {day.day}" for day in days)
    days[7] += timedelta(1)
    reply = {"tool_calls": [calling("book", {"date": str(day)}, str(day))["tool_calls"][0] for day in days]}
    calls = Mender(TOOLS).review(reply, [user(said)], now=NOW).calls
    assert {at: facts(call) for at, call in enumerate(calls) if call.problems} == {7: {"June 15": "2026-06-15"}}


class TestToday:
    def test_without_one_only_absolute_dates_are_judged(self):
        assert codes(judged("Figures for yesterday", "day", "2019-01-01", now=None)) == []
        assert codes(judged("Figures for May 12", "day", "2019-05-12", now=None)) == []
        assert facts(judged("Figures for 12 May 2020", "day", "2020-05-11", now=None)) == {"12 May 2020": "2020-05-12"}

    def test_a_stated_one_is_enough(self):
        said = [system("Today is Monday, 2 March 2026."), user("Figures for yesterday")]
        assert facts(judged(said, "day", "02-28", now=None)) == {"yesterday": "2026-03-01"}
        assert facts(judged(said, "day", "03-02")) == {"yesterday": "2026-05-13 or 2026-03-01"}

    def test_in_the_small_hours_it_may_still_be_the_day_before(self):
        assert codes(judged("Takings for today", "day", "05-13", now="2026-05-14T00:30:00+08:00")) == []
        assert codes(judged("Takings for today", "day", "05-13")) == ["date_mismatch"]

    def test_a_pasted_header_does_not_state_it(self):
        said = "Date: 2 March 2026\nDear all, see attached.\nFigures for yesterday"
        assert codes(judged(said, "day", "02-28", now=None)) == []

    def test_a_tool_result_does_not_state_it(self):
        said = [user("Hello"), calling("day", {}), result("Today is 2026-03-02."), user("Figures for yesterday")]
        assert codes(judged(said, "day", "03-01")) == ["date_mismatch"]

    def test_a_machines_clock_gives_every_date_that_it_is_somewhere(self):
        clock = Now(datetime(2026, 5, 14, 20, tzinfo=UTC), local=False)
        found = {day: codes(judged("Figures for yesterday", "day", f"05-{day}", now=clock)) for day in (12, 13, 14)}
        assert found == {12: ["date_mismatch"], 13: [], 14: []}
        zoned = judged("Figures for yesterday", "day", "05-13", now=clock, timezone="Asia/Tokyo")
        assert facts(zoned) == {"yesterday": "2026-05-14"}

    def test_the_week_starts_as_the_policy_says(self):
        call = judged("上周的退款", "span", "05-04 05-10", week_start="sunday")
        assert facts(call) == {"上周": "2026-05-03 至 2026-05-09（含）"}


@pytest.mark.parametrize(
    "conversation",
    [
        Conversation([Message("user", "Figures for yesterday")], complete=False),
        Conversation([Message("user", "Figures for yesterday", opaque=True)]),
    ],
)
def test_nothing_is_argued_from_what_cannot_be_seen(conversation):
    assert codes(judged(conversation, "day", "05-12")) == []
    assert codes(judged(conversation, "span", "05-12 05-01")) == ["date_order"]


@pytest.mark.parametrize(
    ("key", "schema", "sent", "option"),
    [
        ("travelDate", {"type": "string"}, "2026-05-16", "2026-05-15"),
        ("出发日期", {"type": "string"}, "2026/05/16", "2026-05-15"),
        ("d", described("Format: YYYYMMDD"), "20260516", "20260515"),
        ("d", described("Format: MM/DD/YYYY"), "05/16/2026", "05/15/2026"),
        ("dates", {"type": "array", "items": {"type": "string"}}, ["2026-05-16"], "2026-05-15"),
        ("legs", {"type": "array", "items": {"properties": {"on": DATE}}}, [{"on": "2026-05-16"}], "2026-05-15"),
        ("params", {"type": "object"}, {"a": {"date": "2026-05-16"}}, "2026-05-15"),
        ("value", {"type": "string"}, "2026-05-16", "2026-05-15"),
        ("at", {"type": "integer", "description": "Unix time"}, 1779070000, "2026-05-15"),
    ],
)
def test_dates_are_found_at_any_depth_and_in_any_layout(key, schema, sent, option):
    (problem,) = judged("Leaving tomorrow", "tool", {key: sent}, tools=one_tool(schema, key)).problems
    assert (problem.code, problem.options) == ("date_mismatch", (option,))


def test_a_schema_that_contains_itself_is_walked():
    tool = definition("tool", {"child": {"$ref": "#"}, "due_date": DATE}, effect="read")
    call = judged("Tasks due tomorrow", "tool", {"child": {"child": {"due_date": "2026-05-16"}}}, tools=[tool])
    assert [problem.path for problem in call.problems] == [("child", "child", "due_date")]


@given(st.dates(date(2020, 1, 1), date(2035, 1, 1)), st.integers(0, 6), st.sampled_from([-7, -1, 0, 1, 7]))
def test_a_weekday_of_last_week_is_judged_on_every_day(today, weekday, error):
    meant, words = today + timedelta(weekday - 7 - today.weekday()), f"上周{'一二三四五六日'[weekday]}"
    call = judged(f"{words}的日报", "day", {"date": str(meant + timedelta(error))}, now=today)
    assert facts(call) == ({words: str(meant)} if error else {})


@given(st.dates(), st.dates(), st.sampled_from([said for said, _, _ in SOUND]), st.sampled_from([NOW, None]))
def test_a_valid_date_is_never_changed_and_a_contradiction_has_facts(first, last, said, now):
    sent = {"start_date": first.isoformat(), "end_date": last.isoformat()}
    call = judged(said, "span", sent, now=now)
    assert call.arguments == sent
    assert all(problem.facts for problem in call.problems if problem.kind == "contradiction")


@pytest.mark.parametrize(
    "said", ["第二个明天送", "I like the second. Deliver it tomorrow", "Deliver the second tomorrow"]
)
def test_a_rank_excuses_no_day_while_the_named_one_is_unused(said):
    assert codes(judged(said, "book", "06-02")) == ["date_mismatch"]
    assert codes(judged(said, "book", "05-15")) == []


def test_one_request_is_read_anew_for_each_day_and_hour():
    for said, now, day in [
        ("Deliver it tomorrow", "2026-05-14T23:00:00+08:00", "05-15"),
        ("Deliver it tomorrow", "2026-05-16T09:00:00+08:00", "05-17"),
        ("Deliver it in three hours", "2026-05-14T09:00:00+08:00", "05-14"),
        ("Deliver it in three hours", "2026-05-14T23:00:00+08:00", "05-15"),
    ]:
        assert codes(judged(said, "book", day, now)) == []
    assert codes(judged("Deliver it tomorrow", "book", "05-15", "2026-05-16T09:00:00+08:00")) == ["date_mismatch"]


@pytest.mark.parametrize(
    ("said", "tool", "sent", "found"),
    [
        ("Meet on Monday at 3pm. She can't do Tuesday", "meet", "05-19T15:00:00+08:00", ["date_mismatch"]),
        ("Meet on Monday at 3pm. She can't do Tuesday", "meet", "05-18T15:00:00+08:00", []),
        ("I can't come on Monday, so book it off. Back on Tuesday at 9am", "book", "05-18", []),
        ("Enter my overtime for last Monday", "book", "05-18", ["date_mismatch"]),
        ("The pump broke last Monday, send somebody", "book", "05-15", []),
    ],
)
def test_a_refused_or_past_weekday_is_not_the_one_asked_for(said, tool, sent, found):
    assert codes(judged(said, tool, sent)) == found


class UnhashableZone(tzinfo):
    """Like those of dateutil."""

    __hash__ = None

    def utcoffset(self, moment):
        return timedelta(hours=8)

    def dst(self, moment):
        return timedelta()


def test_now_may_be_in_a_zone_that_cannot_be_hashed():
    now = datetime(2026, 5, 14, 10, tzinfo=UnhashableZone())
    said = [system("Today is 2026-05-14."), user("Figures for yesterday")]
    assert codes(judged(said, "day", "05-13", now)) == []
    assert codes(judged(said, "day", "05-11", now)) == ["date_mismatch"]


@pytest.mark.parametrize(
    ("said", "tool", "sent", "found"),
    [
        ("Parcels from 2026-05-04 to 2026-05-08", "span", "05-04 05-08", []),
        ("Parcels from 2026-05-04 to 2026-05-08", "span", "05-04 05-04", ["date_mismatch"]),
        ("Book 2026-06-01. Sorry, I mean 2026-06-02", "book", "06-01", ["date_mismatch"]),
        ("Book 9/30/43", "book", "1943-09-30", ["date_mismatch"]),
    ],
)
def test_a_date_in_full_excuses_only_what_it_asks_for(said, tool, sent, found):
    assert codes(judged(said, tool, sent)) == found
