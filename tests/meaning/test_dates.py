from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, strategies as st

from tests.cases import assistant, calling, definition, result, user
from toolmend import Mender, Policy
from toolmend.core.conversation import Conversation, Message, Now

NOW = "2026-05-14T10:00:00+08:00"  # a Thursday
DATE = {"type": "string", "format": "date"}
STAMP = {"type": "string", "format": "date-time"}
WINDOW = {"start_date": DATE, "end_date": DATE | {"description": "Inclusive."}}
TOOLS = [
    definition("day", {"date": DATE}, effect="read"),
    definition("book", {"date": DATE}),
    definition("span", WINDOW, effect="read"),
    definition("meter", {"since": DATE, "until": DATE | {"description": "Not included."}}, effect="read"),
    definition("mail", {"after": DATE, "before": DATE}, effect="read"),
    definition("hotel", {"check_in": DATE, "check_out": DATE}, effect="read"),
    definition("events", {"start": STAMP, "end": STAMP}, effect="read"),
    definition("meet", {"start": STAMP, "end": STAMP}),
]
KEYS = {tool["function"]["name"]: list(tool["function"]["parameters"]["properties"]) for tool in TOOLS}


def system(text):
    return {"role": "system", "content": text}


def arguments(tool, values):
    """Values with no year are in 2026."""
    return dict(zip(KEYS[tool], (f"2026-{one}" if one[2:3] == "-" else one for one in values.split()), strict=False))


def judged(said, tool, sent, now=NOW, tools=TOOLS, **policy):
    messages = [user(said)] if isinstance(said, str) else said
    sent = arguments(tool, sent) if isinstance(sent, str) else sent
    (call,) = Mender(tools, Policy(**policy)).review(calling(tool, sent), messages, now=now).calls
    return call


def codes(call):
    return [one.code for one in call.repairs + call.problems if one.code.startswith(("date_", "time_"))]


def after_a_search(request, found=()):
    call = calling("span", arguments("span", "05-04 05-10"))
    return [user("Show last week's parcels"), call, result(list(found)), assistant("Here they are."), user(request)]


@pytest.mark.parametrize(
    ("said", "tool", "sent", "meant"),
    [
        ("查上周二到前天的运单", "span", "05-04 05-12", "05-05 05-12"),
        ("Refunds for last month", "span", "04-01 04-29", "04-01 04-30"),
        ("Refunds for last month", "span", "03-01 03-31", None),
        ("上周的退款", "span", "05-11 05-17", None),
        ("Refunds for last month", "span", "2025-04-01 2025-04-30", None),
        ("Refunds for last month", "span", "2023-04-01 2023-04-30", "04-01 04-30"),
        ("Figures for May 12", "day", "2023-05-12", "05-12"),
        ("Figures for yesterday", "span", "2024-05-13 2024-05-13", "05-13 05-13"),
        ("Power used in April", "meter", "04-01 04-30", "04-01 05-01"),
        ("Figures for 3 April 2026", "day", "03-04", "04-03"),
        ("What was on last Monday?", "day", "05-12", None),
        ("Rooms from June 3 to June 6", "hotel", "06-03 06-07", "06-03 06-06"),
        ("Parcels from Tuesday of last week to today, in batches of 10", "span", "05-12 05-14", "05-05 05-14"),
        ("Yesterday's parcels of more than 5 kg, excluding returns", "day", "05-12", "05-13"),
        ("昨天的日报，不要已取消的", "day", "05-12", "05-13"),
        ("大后天的排班", "day", "05-16", "05-17"),
        ("Events since yesterday", "events", "05-12T00:00:00+08:00", "05-13T00:00:00+08:00"),
    ],
)
def test_a_slip_is_repaired_on_a_read_if_the_words_have_one_reading(said, tool, sent, meant):
    call = judged(said, tool, sent)
    if meant is None:
        assert (call.verdict, set(codes(call))) == ("retry", {"date_mismatch"})
    else:
        assert (call.verdict, call.arguments) == ("run", arguments(tool, meant))
        assert {repair.code for repair in call.repairs} == {"date_wrong"}
        assert call.repairs[0].evidence in said


def test_a_write_goes_back_with_the_right_day_and_the_model_may_insist():
    said = [user("Book the boiler check for next Tuesday")]
    call = judged(said, "book", "05-20")
    assert call.verdict == "retry"
    assert '"next Tuesday"' in call.correction and "2026-05-19" in call.correction
    again = [*said, calling("book", arguments("book", "05-20")), result(call.correction)]
    assert judged(again, "book", "05-20").verdict == "run"
    assert judged(again, "book", "05-21").verdict == "retry"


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
    ("Figures for June 3, 4 or 5", "day", "06-04"),
    ("Figures for June 3rd, 4th or 5th", "day", "06-04"),
    ("6月3、4、5号的数据", "day", "06-04"),
    ("下周一、二的排班", "day", "05-19"),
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
    ("Was yesterday better than usual for a Wednesday?", "day", "05-06"),
    ("Is last month up or down?", "span", "03-01 03-31"),
    ("上个月销量环比如何", "span", "03-01 03-31"),
    ("上月和去年比怎么样", "span", "2025-04-01 2025-04-30"),
    ("昨天的销量涨了还是跌了", "day", "05-12"),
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
    ("If June 9 is a Tuesday, take the Wednesday", "book", "06-10"),
    ("Yesterday's figures, no wait, the day before", "day", "05-12"),
    ("昨天的，哦不，再早一天", "day", "05-12"),
    ("Last month and the one before it", "span", "03-01 03-31"),
    ("Last month next to last year's", "span", "2025-04-01 2025-04-30"),
    ("April for each of the last three years", "span", "2024-04-01 2024-04-30"),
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
    ("Orders between May 1 and May 10, exclusive", "span", "05-02 05-09"),
    ("Everything except yesterday for this week", "span", "05-11 05-12"),
    ("I was born on 3 March 1990. Book me in for my birthday", "book", "2027-03-03"),
    ("Repeat the May 5 booking weekly", "book", "05-12"),
    ("Meet Friday 11pm for two hours", "meet", "05-15T23:00:00+08:00 05-16T01:00:00+08:00"),
    ("Meet tomorrow at 3pm", "meet", "05-15T15:00:00+08:00 05-15T16:00:00+08:00"),
    ("Block all of tomorrow", "meet", "05-15T00:00:00+08:00 05-16T00:00:00+08:00"),
    ("The night shift that began yesterday", "span", "05-13 05-14"),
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
    ([user("Book me in tomorrow"), assistant("Which branch?"), user("Leeds")], "book", "05-14"),
    ([user("昨天的日报"), assistant("哪个门店？"), user("一店")], "day", "05-12"),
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
    ([system("Data lags by one day, so query one day back."), user("Today's figures")], "day", "05-13"),
    ([user("Flights tomorrow"), calling("day", {"date": "2026-05-15"}), result([])], "day", "05-16"),
]


@pytest.mark.parametrize(("said", "tool", "sent"), SOUND)
def test_a_date_that_may_be_right_is_left_alone(said, tool, sent):
    assert codes(judged(said, tool, sent)) == []


@pytest.mark.parametrize(
    ("said", "tool", "sent", "code"),
    [
        ("Signups over the past ten days", "span", "05-03 05-14", "date_mismatch"),
        ("Figures for Monday, no, Tuesday", "day", "05-13", "date_mismatch"),
        ("Figures for May 12", "day", "02-20", "date_mismatch"),
        ("Book the survey for March 3", "book", "03-03", "date_mismatch"),
        ([user("Figures for tomorrow"), assistant("Which shop?"), user("Leeds")], "day", "05-16", "date_mismatch"),
        ([user("Book May 20"), assistant("May 20?"), user("Make it May 21")], "book", "05-20", "date_mismatch"),
        ("Book me a table", "book", "2023-04-25", "date_unsourced"),
        ("Show the parcels", "span", "05-10 05-01", "date_order"),
        ("Set up a meeting", "meet", "05-14T12:00:00+08:00 05-14T03:00:00Z", "date_order"),
        ("Meet tomorrow at 3pm", "meet", "05-15T03:00:00+08:00", "time_mismatch"),
    ],
)
def test_what_is_suspect_but_not_certain_is_a_doubt(said, tool, sent, code):
    call = judged(said, tool, sent)
    assert (call.verdict, codes(call), call.repairs) == ("retry", [code], ())


@pytest.mark.parametrize(
    ("said", "tool", "sent"),
    [
        ("Figures for April", "span", "04-01 04-20"),
        ("Meet tomorrow at 3pm", "meet", "05-15T15:00:00Z"),
        ("Meet tomorrow at 3pm", "meet", "05-15T16:00:00+08:00"),
        ([user("Book May 20"), assistant("May 20?"), user("Make it June 2")], "book", "05-20"),
    ],
)
def test_careful_adds_doubts(said, tool, sent):
    assert codes(judged(said, tool, sent)) == []
    assert judged(said, tool, sent, caution="careful").verdict == "retry"


def test_a_neighbouring_day_beside_the_right_one_is_deliberate():
    first, second = (calling("day", {"date": day}, day) for day in ("2026-05-15", "2026-05-16"))
    reply = first | {"tool_calls": first["tool_calls"] + second["tool_calls"]}
    assert Mender(TOOLS).review(reply, [user("Fares for tomorrow")], now=NOW).findings == ()


class TestToday:
    def test_without_one_only_absolute_dates_are_judged(self):
        assert codes(judged("Figures for yesterday", "day", "2019-01-01", now=None)) == []
        assert codes(judged("Figures for May 12", "day", "2019-05-12", now=None)) == []
        assert judged("Figures for 12 May 2020", "day", "2020-05-11", now=None).arguments == {"date": "2020-05-12"}

    def test_a_stated_one_is_enough(self):
        said = [system("Today is Monday, 2 March 2026."), user("Figures for yesterday")]
        assert judged(said, "day", "02-28", now=None).arguments == {"date": "2026-03-01"}

    def test_two_of_them_make_a_doubt(self):
        said = [system("Today is 2026-03-02."), user("Figures for yesterday")]
        assert codes(judged(said, "day", "02-28")) == ["date_mismatch"]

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
        assert zoned.arguments == {"date": "2026-05-14"}

    def test_the_week_starts_as_the_policy_says(self):
        call = judged("上周的退款", "span", "05-04 05-10", week_start="sunday")
        assert call.arguments == arguments("span", "05-03 05-09")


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


def one_tool(schema, key="date"):
    return [definition("tool", {key: schema}, effect="read")]


def described(text):
    return {"type": "string", "description": text}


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
    ("key", "schema", "sent", "meant"),
    [
        ("travelDate", {"type": "string"}, "2026-05-16", "2026-05-15"),
        ("出发日期", {"type": "string"}, "2026/05/16", "2026/05/15"),
        ("d", described("Format: YYYYMMDD"), "20260516", "20260515"),
        ("d", described("Format: MM/DD/YYYY"), "05/16/2026", "05/15/2026"),
        ("dates", {"type": "array", "items": {"type": "string"}}, ["2026-05-16"], ["2026-05-15"]),
        (
            "legs",
            {"type": "array", "items": {"properties": {"on": DATE}}},
            [{"on": "2026-05-16"}],
            [{"on": "2026-05-15"}],
        ),
        ("params", {"type": "object"}, {"a": {"date": "2026-05-16"}}, {"a": {"date": "2026-05-15"}}),
    ],
)
def test_dates_are_found_at_any_depth_and_keep_their_layout(key, schema, sent, meant):
    assert judged("Leaving tomorrow", "tool", {key: sent}, tools=one_tool(schema, key)).arguments == {key: meant}


@pytest.mark.parametrize(
    ("key", "schema", "sent"),
    [("value", {"type": "string"}, "2026-05-16"), ("at", {"type": "integer", "description": "Unix time"}, 1779070000)],
)
def test_a_value_that_only_looks_like_a_date_is_never_rewritten(key, schema, sent):
    call = judged("Trains tomorrow", "tool", {key: sent}, tools=one_tool(schema, key))
    assert (codes(call), call.arguments) == (["date_mismatch"], {key: sent})


def test_a_schema_that_contains_itself_is_walked():
    tool = definition("tool", {"child": {"$ref": "#"}, "due_date": DATE}, effect="read")
    call = judged("Tasks due tomorrow", "tool", {"child": {"child": {"due_date": "2026-05-16"}}}, tools=[tool])
    assert call.arguments == {"child": {"child": {"due_date": "2026-05-15"}}}


@given(st.dates(date(2020, 1, 1), date(2035, 1, 1)), st.integers(0, 6), st.sampled_from([-7, -1, 0, 1, 7]))
def test_a_weekday_of_last_week_is_repaired_on_every_day(today, weekday, error):
    meant = today + timedelta(weekday - 7 - today.weekday())
    sent = {"date": str(meant + timedelta(error))}
    call = judged(f"上周{'一二三四五六日'[weekday]}的日报", "day", sent, now=today)
    assert call.arguments == {"date": str(meant)}


@given(st.dates(), st.dates(), st.sampled_from([said for said, _, _ in SOUND]), st.sampled_from([NOW, None]))
def test_any_dates_get_a_verdict_and_a_repair_is_final(first, last, said, now):
    call = judged(said, "span", {"start_date": first.isoformat(), "end_date": last.isoformat()}, now=now)
    if call.verdict == "run":
        assert codes(judged(said, "span", call.arguments, now=now)) == []
