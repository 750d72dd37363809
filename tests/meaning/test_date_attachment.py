"""A read is repaired only if the words date the same thing as its parameter. A row is a request, a tool and a day."""

from datetime import date, timedelta

import pytest

from tests.cases import definition
from tests.meaning.test_date_repairs import rows
from tests.meaning.test_dates import DATE, codes, judged


def tool(name, key="date", about="", description=""):
    made = definition(name, {key: DATE | {"description": about}}, effect="read")
    made["function"]["description"] = description
    return made


TOOLS = [
    tool("list_emails"),
    tool("outbox", description="Emails sent on a given day."),
    tool("sms_log", about="The day on which the message was sent.", description="Text messages."),
    tool("get_forecast", about="Issue date of the forecast."),
    tool("list_orders", "order_date"),
    tool("list_bookings", "created_date"),
    tool("list_deliveries", "delivery_date"),
    tool("search_flights", "departure_date"),
    tool("search_hotels", "check_in"),
    tool("get_calendar"),
    tool("get_report"),
    tool("stock"),
    tool("get_roster", description="Who is on shift."),
    tool("notices", about="发送日期", description="查询通知"),
    tool("purchases", description="按下单日期查询采购单"),
    tool("trains", about="出发日期", description="查询火车票"),
    tool("attendance", description="查询考勤记录"),
]
KEYS = {one["function"]["name"]: next(iter(one["function"]["parameters"]["properties"])) for one in TOOLS}

ANOTHER_THINGS_DAY = """
    Tomorrow's reminder emails | list_emails | 05-14
    Reminder emails for May 12 | list_emails | 05-11
    Invitations for May 12 | list_emails | 05-11
    The email that says the office is shut on May 13 | list_emails | 05-12
    Who is attending tomorrow? | list_emails | 05-14
    Emails mentioning May 12 | outbox | 05-11
    Emails sent for May 12 | outbox | 05-11
    Appointment confirmations for tomorrow | sms_log | 05-14
    Yesterday's forecast | get_forecast | 05-12
    The forecast for May 12 | get_forecast | 05-11
    Orders arriving tomorrow | list_orders | 05-14
    Which orders were refunded on May 11? | list_orders | 05-10
    Did we ship orders yesterday? | list_orders | 05-12
    What orders do we get tomorrow? | list_orders | 05-14
    Bookings on May 20 | list_bookings | 05-19
    Deliveries dispatched yesterday | list_deliveries | 05-14
    Flights landing on May 20 | search_flights | 05-19
    Flights that get in on May 20 | search_flights | 05-19
    A flight for Christmas Day | search_flights | 12-24
    I need to be in Sydney on June 3 | search_flights | 06-01
    Hotel with checkout on May 25 | search_hotels | 05-24
    When do I pack for May 20? | get_calendar | 05-19
    Who finishes the shift on May 12? | get_roster | 05-11
    Who said they'd be out on Tuesday? | list_emails | 05-11
    Open the report published yesterday | get_report | 05-12
    Find the order that arrived on May 12 | get_report | 05-11
    Stock on the morning of May 12 | stock | 05-11
    明天的停电通知 | notices | 05-14
    5月12日生效的通知 | notices | 05-11
    昨天入库的采购单 | purchases | 05-12
    明天取的订单 | list_orders | 05-14
    5月20日到的火车 | trains | 05-19
    昨天下夜班的人 | attendance | 05-12
"""
ITS_OWN_DAY = """
    Emails from yesterday | list_emails | 05-13
    The report for Tuesday of last week | get_report | 05-05
    What did I send on May 11? | outbox | 05-11
    How many invoices were sent the day before yesterday? | sms_log | 05-12
    The forecast issued on May 12 | get_forecast | 05-12
    Yesterday's orders | list_orders | 05-13
    Orders placed on Monday of last week | list_orders | 05-04
    What is being delivered on May 19? | list_deliveries | 05-19
    Cheap flights on May 20 | search_flights | 05-20
    I want to leave on June 3 | search_flights | 06-03
    Find a hotel for May 22 | search_hotels | 05-22
    What's on my calendar on Wednesday next week? | get_calendar | 05-20
    What's scheduled for tomorrow? | get_calendar | 05-15
    昨天发送的通知 | notices | 05-13
    前天的采购单 | purchases | 05-12
    下周五出发的火车 | trains | 05-22
    查一下小王5月11日的考勤 | attendance | 05-11
"""


@pytest.mark.parametrize(("said", "name", "sent"), rows(ANOTHER_THINGS_DAY))
def test_words_that_date_another_thing_repair_nothing(said, name, sent):
    arguments = {KEYS[name]: f"2026-{sent}"}
    call = judged(said, name, arguments, tools=TOOLS)
    assert call.arguments == arguments
    assert "date_wrong" not in codes(call)


@pytest.mark.parametrize("error", [-1, 1])
@pytest.mark.parametrize(("said", "name", "meant"), rows(ITS_OWN_DAY))
def test_words_that_date_the_parameters_own_thing_repair_it(said, name, meant, error):
    day = date.fromisoformat(f"2026-{meant}")
    call = judged(said, name, {KEYS[name]: str(day + timedelta(error))}, tools=TOOLS)
    assert (call.verdict, call.arguments) == ("run", {KEYS[name]: str(day)})


def test_a_stale_year_is_no_other_things_day():
    call = judged("Reminder emails for May 12", "list_emails", {"date": "2023-05-12"}, tools=TOOLS)
    assert call.arguments == {"date": "2026-05-12"}
