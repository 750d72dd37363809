from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, strategies as st

from tests.cases import assistant, calling, definition, result, user
from toolmend import DefinitionError, InputError, Policy
from toolmend.understanding import Understander

NOW = "2031-03-07T10:00:00+08:00"  # A Friday.
DAY, INSTANT = {"type": "string", "format": "date"}, {"type": "string", "format": "date-time"}
STATES = {"type": "array", "items": {"enum": ["pending", "completed", "cancelled", "refunded"]}}
SHOP = [
    definition(
        "query_orders",
        {"start_date": DAY, "end_date": DAY, "status": STATES, "keyword": "string"},
        ["start_date", "end_date"],
        "read",
        "List the orders in a period.",
    ),
    definition(
        "refund_order",
        {"order_id": "string", "amount": "number", "customer_id": "string"},
        ["order_id", "amount"],
        "irreversible",
        "Refund an order. 退款",
    ),
    definition("get_weather", {"city": "string"}, ["city"], "read", "The weather in a city."),
]
POLICY = Policy(
    tools={
        "query_orders": {
            "vocabulary": {"status": {"已完成": ["completed", "refunded"]}},
            "rules": ["start_date <= end_date"],
        },
        "refund_order": {"rules": ["amount <= 5000"]},
    }
)
shop = Understander(SHOP, POLICY)


def about(description, kind="number"):
    return {"type": kind, "description": description}


def fill(text, properties, required=(), effect="read", now=NOW):
    return Understander([definition("act", properties, required, effect)]).understand(text, now=now, intent="act")


def test_the_whole_call_with_no_model():
    found = shop.understand("请把上周三到昨天的订单查一下，只看已完成的", now=NOW)
    assert (found.intent, found.complete) == ("query_orders", True)
    assert found.arguments == {
        "start_date": "2031-02-26",
        "end_date": "2031-03-06",
        "status": ["completed", "refunded"],
    }
    assert [(one.text, one.parameters) for one in found.entities] == [
        ("上周三到昨天", ("start_date", "end_date")),
        ("已完成", ("status",)),
    ]


RANGE = {"start_date": DAY, "end_date": DAY}
STAY = {"check_in": about("As MM/DD/YYYY.", "string"), "check_out": about("As MM/DD/YYYY.", "string")}
PRICES = {"min_price": "number", "max_price": "number"}
UNITS = {"from_unit": {"enum": ["celsius", "kelvin"]}, "to_unit": {"enum": ["celsius", "kelvin"]}}
SKUS = {"skus": {"type": "array", "items": {"type": "string"}}}


@pytest.mark.parametrize(
    ("text", "properties", "arguments"),
    [
        ("for last month", RANGE, {"start_date": "2031-02-01", "end_date": "2031-02-28"}),
        ("昨天的", RANGE, {"start_date": "2031-03-06", "end_date": "2031-03-06"}),
        ("since Monday", RANGE, {"start_date": "2031-03-03"}),
        ("for 10 days from tomorrow", {"start_date": DAY, "days": "integer"}, {"start_date": "2031-03-08", "days": 10}),
        ("for US", {"country": {"enum": ["US", "DE"]}}, {"country": "US"}),
        ("for March 3", {"date": DAY}, {"date": "2031-03-03"}),
        (
            "for last month",
            {"since": DAY, "until": DAY | {"description": "Exclusive."}},
            {"since": "2031-02-01", "until": "2031-03-01"},
        ),
        (
            "昨天的",
            {"start": INSTANT, "end": INSTANT},
            {"start": "2031-03-06T00:00:00+08:00", "end": "2031-03-06T23:59:59+08:00"},
        ),
        ("明天下午三点", {"at": about("Unix time", "integer")}, {"at": 1930719600}),
        ("from April 2 to April 5", STAY, {"check_in": "04/02/2031", "check_out": "04/05/2031"}),
        ("check out tomorrow", STAY, {"check_out": "03/08/2031"}),
        ("tomorrow at 7pm", {"date": DAY, "time": "string"}, {"date": "2031-03-08", "time": "19:00"}),
        ("at 2031-03-05T16:45:00Z", {"at": about("YYYY-MM-DDTHH:MM:SS", "string")}, {"at": "2031-03-05T16:45:00Z"}),
        ("path D:/logs/app.txt", {"path": "string"}, {"path": "D:/logs/app.txt"}),
        ("released in 2019", {"year": "integer"}, {"year": 2019}),
        ("the past 5 days", {"days": "integer"}, {"days": 5}),
        ("转两千五百块", {"amount": "number", "count": "integer"}, {"amount": 2500}),
        ("金额两千五", {"amount": about("金额"), "count": "integer"}, {"amount": 2500}),
        ("预算1.5万", {"budget": about("预算")}, {"budget": 15000}),
        ("来三张，一共一百零五元", {"quantity": "integer", "amount": "number"}, {"quantity": 3, "amount": 105}),
        ("send two hundred and five dollars", {"amount": "number"}, {"amount": 205}),
        ("send $1,250.50", {"amount": "number"}, {"amount": 1250.5}),
        ("between $20 and $50", PRICES, {"min_price": 20, "max_price": 50}),
        ("100到300元的", PRICES, {"min_price": 100, "max_price": 300}),
        ("500元以下", PRICES, {"max_price": 500}),
        ("不超过500元", PRICES, {"max_price": 500}),
        ("no less than $5", PRICES, {"min_price": 5}),
        ("width 3, height -4", {"width": "number", "height": "number"}, {"width": 3, "height": -4}),
        ("2, 8 and 5", {"x": "number", "y": "number", "z": "number"}, {"x": 2, "y": 8, "z": 5}),
        ("a rate of 4%", {"rate": about("As a decimal.")}, {"rate": 0.04}),
        ("a rate of 4%", {"rate": about("In percent.")}, {"rate": 4}),
        ("scores 3, 9 and 4", {"scores": {"type": "array", "items": {"type": "integer"}}}, {"scores": [3, 9, 4]}),
        ("查 AB-12、AB-13 和 AB-20", SKUS, {"skus": ["AB-12", "AB-13", "AB-20"]}),
        ("pending or cancelled ones", {"status": STATES}, {"status": ["pending", "cancelled"]}),
        ("all but pending", {"status": STATES}, {"status": ["completed", "cancelled", "refunded"]}),
        (
            "已支付的",
            {"state": {"enum": ["paid", "due"], "description": "paid(已支付)，due(待支付)"}},
            {"state": "paid"},
        ),
        ("a big one", {"size": {"enum": [1, 2], "description": "1 for small, 2 for big."}}, {"size": 2}),
        ("from kelvin to celsius", UNITS, {"from_unit": "kelvin", "to_unit": "celsius"}),
        ("it is urgent", {"is_urgent": "boolean"}, {"is_urgent": True}),
        ("without attachments", {"include_attachments": "boolean"}, {"include_attachments": False}),
        ("no tolls please", {"avoid_tolls": "boolean"}, {"avoid_tolls": True}),
        ("不用加急", {"rush": about("是否加急", "boolean")}, {"rush": False}),
        ("dry run: false", {"dry_run": "boolean"}, {"dry_run": False}),
        ("标题是“周报”", {"title": about("标题", "string"), "body": "string"}, {"title": "周报"}),
        (
            "title 'It's late', body \"Go home\"",
            {"title": "string", "body": "string"},
            {"title": "It's late", "body": "Go home"},
        ),
        ("发给li@example.com吧", {"email": "string"}, {"email": "li@example.com"}),
        ("查CA1837的状态", {"flight": {"type": "string", "pattern": "^[A-Z]{2}\\d+$"}}, {"flight": "CA1837"}),
        ("order 00421", {"order_id": "string"}, {"order_id": "00421"}),
        ("amount 5, sorry, amount 6", {"amount": "number"}, {"amount": 6}),
    ],
)
def test_fills_what_it_can_prove(text, properties, arguments):
    assert fill(text, properties).arguments == arguments


@pytest.mark.parametrize(
    ("text", "properties"),
    [
        ("on 03/04/2031", {"date": DAY}),
        ("the day after my April 5 flight", {"date": DAY}),
        ("next week", {"date": DAY}),
        ("tomorrow or the day after", {"date": DAY}),
        ("wait 2 months", {"duration": about("In days.")}),
        ("send $5", {"amount": about("In cents.")}),
        ("a rate of 4%", {"rate": "number"}),
        ("三四个", {"count": "integer"}),
        ("十几个", {"count": "integer"}),
        ("一百多元", {"amount": "number"}),
        ("查一下", {"count": "integer"}),
        ("千万别忘了", {"count": "integer"}),
        ("2.5 people", {"count": "integer"}),
        ("count 5 or 6", {"count": "integer"}),
        ("count 500", {"count": {"type": "integer", "maximum": 100}}),
        ("3 and 4", {"width": "number", "height": "number"}),
        ("pending or cancelled", {"status": STATES["items"]}),
        ("I don't think it is pending", {"status": STATES["items"]}),
        ("it is not very urgent", {"is_urgent": "boolean"}),
        ("the one titled 'pending review'", {"status": STATES["items"]}),
        ("whose job is 'clerk'", {"table": "string"}),
        ("my network is 5120", {"span": about("In seconds.")}),
        ("AB-1 and AB-2", {"order_id": "string"}),
    ],
)
def test_asks_for_the_rest(text, properties):
    found = fill(text, properties, required=properties)
    assert (found.arguments, [one.parameter for one in found.questions]) == ({}, list(properties))


@pytest.mark.parametrize(
    "text", ["昨天张三丰的订单", "List yesterday's orders for lamps", "昨天的订单，已完成的，退款的不算"]
)
def test_condition_that_fills_nothing_is_not_dropped(text):
    assert not shop.understand(text, now=NOW, intent="query_orders").complete


def test_time_that_cannot_be_read_is_not_dropped():
    assert not fill("over the summer", RANGE).complete


def test_relative_date_needs_a_present():
    assert fill("yesterday", {"date": DAY}, now=None).questions[0].parameter == "date"
    assert fill("Today is 2030-05-02. Yesterday's, please", {"date": DAY}, now=None).arguments == {"date": "2030-05-01"}


def test_question_is_in_the_users_language():
    found = shop.understand("订单 SO-17 退款", now=NOW)
    assert (found.arguments, [one.text for one in found.questions]) == ({"order_id": "SO-17"}, ["请问 amount 是什么？"])


def test_broken_rule_is_an_open_question():
    (question,) = shop.understand("Refund $9000 on order SO-17").questions
    assert "amount <= 5000" in question.text


def test_context_is_the_default():
    desk = Understander([definition("list_invoices", {"customer_id": "string"}, ["customer_id"], "read")])
    for text, customer in (("List my invoices", "C-1"), ("List the invoices of customer C-2", "C-2")):
        assert desk.understand(text, context={"customer_id": "C-1"}).arguments == {"customer_id": customer}


LISTED = [user("Orders"), calling("query_orders", {}), result([{"id": "SO-1"}, {"id": "SO-2"}]), assistant("Two.")]


def test_references():
    assert shop.understand("第二个退款五十元", LISTED, intent="refund_order").arguments == {
        "order_id": "SO-2",
        "amount": 50,
    }
    assert shop.understand("Refund $5 on that one", LISTED).questions[0].options == ("SO-1", "SO-2")


def test_unclear_intent_is_a_question():
    twins = Understander(
        [definition(f"send_{how}", {}, description=f"Send a message by {how}.") for how in ("email", "sms")]
    )
    found = twins.understand("Send a message")
    assert (found.intent, set(found.questions[0].options)) == (None, {"send_email", "send_sms"})
    assert not shop.understand("Sing for us").complete


def test_bad_input():
    with pytest.raises(InputError, match="12,000"):
        shop.understand("x" * 12_001)
    with pytest.raises(InputError, match="500 values"):
        shop.understand("7 " * 501)
    with pytest.raises(DefinitionError, match="nope"):
        shop.understand("Hi", intent="nope")


PIECES = """3 -2.5 1e99 ３ ٣ 两千五 万 零下 点 $ % ' \" [ ] , 到 to not 不要 昨天
    9999-12-31 3pm pending SO-1 that one İ ſix \ud800""".split()
EVERYTHING = (
    RANGE
    | PRICES
    | SKUS
    | {"status": STATES, "at": about("Unix time", "integer"), "urgent": "boolean", "year": "integer", "title": "string"}
)
wide = Understander([definition("act", EVERYTHING)])


@given(st.lists(st.sampled_from([*PIECES, " ", " ", " "]), max_size=12).map("".join))
def test_arguments_are_always_valid(text):
    found = wide.understand(text, LISTED, now=NOW, intent="act")
    assert wide.mender.toolset.offers[0].schema.is_valid(found.arguments)
    assert all(text[one.start : one.end] == one.text for one in found.entities)


@pytest.mark.parametrize(
    "text", ["Refund half of the $80 on order SO-17", "Refund order SO-17, I paid $80", "订单 SO-17 退款80元的一半"]
)
def test_a_number_to_work_from_is_not_the_value(text):
    found = shop.understand(text, intent="refund_order")
    assert (found.arguments["order_id"], "amount" in found.arguments) == ("SO-17", False)


@pytest.mark.parametrize("text", ["Did you refund $9 on order SO-17?", "别给订单 SO-17 退款9元"])
def test_a_write_that_was_not_ordered_is_not_complete(text):
    assert not shop.understand(text).complete
    assert shop.understand(text, intent="refund_order").complete


@pytest.mark.parametrize(
    ("text", "properties", "arguments"),
    [
        ("转3百元", {"amount": "number"}, {"amount": 300}),
        ("temperature of minus 5", {"temperature": "number"}, {"temperature": -5}),
        ("to o'neil@example.com", {"email": "string"}, {"email": "o'neil@example.com"}),
        ("转1万2千元", {"amount": "number"}, {"amount": 12_000}),
        ("三块五", {"amount": "number"}, {"amount": 3.5}),
        ("$1.5m", {"amount": "number"}, {"amount": 1_500_000}),
        ("1 hour 30 minutes", {"minutes": "integer"}, {"minutes": 90}),
        ("wait 2 hours", {"duration": about("In minutes.")}, {"duration": 120}),
        ("the file /srv/notes.txt", {"path": "string"}, {"path": "/srv/notes.txt"}),
        ("用户U-1的订单A-2", {"user_id": "string", "order_id": "string"}, {"user_id": "U-1", "order_id": "A-2"}),
        ("$3 on order A-1, no, $4", {"order_id": "string", "amount": "number"}, {"order_id": "A-1", "amount": 4}),
    ],
)
def test_reads_the_whole_value(text, properties, arguments):
    assert fill(text, properties).arguments == arguments


@pytest.mark.parametrize(
    ("text", "properties"),
    [
        *((text, {"amount": "number"}) for text in ("转1万5", "退5毛", "$30,50", "3 dozen")),
        ("€30", {"amount": about("In dollars.")}),
        ("70 degrees Fahrenheit", {"temperature": about("In Celsius.")}),
        ("path /srv/logs/*.txt", {"path": "string"}),
        ("under 5 hours", PRICES),
        ("under $20 or over $50", PRICES),
        ("not between $20 and $50", PRICES),
        ("上个月以外的", RANGE),
        ("any day but tomorrow", {"date": DAY}),
        ("pending orders, I mean cancelled", {"status": STATES}),
        ("above warning", {"level": {"enum": ["debug", "warning", "error"]}}),
        ("out of stock", {"in_stock": "boolean"}),
        ("Urgent? Hardly", {"is_urgent": "boolean"}),
        ("it is not very urgent", {"is_urgent": "boolean"}),
        *(
            (text, {"invoice_id": "integer"})
            for text in ("the invoice for order 7", "the invoice before 7", "7 invoices", "订单7的发票")
        ),
    ],
)
def test_what_only_looks_like_the_value_is_asked_about(text, properties):
    found = fill(text, properties)
    assert (found.arguments, found.complete) == ({}, False)


@pytest.mark.parametrize(
    ("text", "properties"),
    [("10 minutes, then 30 minutes", {"minutes": "integer"}), ("order A-1 and then maybe A-2", {"order_id": "string"})],
)
def test_a_second_value_of_the_same_kind_is_not_dropped(text, properties):
    assert not fill(text, properties).complete


@pytest.mark.parametrize("text", ["list users with inactive = true", "list users inactive: true"])
def test_a_flag_is_not_set_by_a_longer_word_that_ends_in_its_name(text):
    assert fill(text, {"active": "boolean"}).arguments.get("active") is not True
    assert fill(text.replace("inactive", "active"), {"active": "boolean"}).arguments == {"active": True}


def test_a_time_that_the_clocks_skip_is_shown_as_one_that_exists():
    now = datetime(2026, 3, 1, tzinfo=ZoneInfo("America/New_York"))
    (time,) = fill("8 March 2026 at 2:30am", {"at": INSTANT}, now=now).entities
    assert time.value[0]["start"] == "2026-03-08T03:30:00-04:00"
