"""The request names one value of a parameter's kind, and the call carries another."""

import pytest

from tests.cases import assistant, calling, codes, definition, result, review_one, user
from toolmend import Mender
from toolmend.core.finding import Fact, Kind

CENTS = {"type": "integer", "description": "In cents."}
PARAMETERS = {
    "booking_id": "string",
    "amount": "number",
    "deposit": CENTS,
    "fee": {"type": "number", "description": "费用（元）"},
    "guests": "integer",
    "minutes": "integer",
    "hours": "number",
    "weight_kg": "number",
    "wait": {"type": "integer", "description": "Seconds to wait."},
    "weight_unit": "string",
    "adult_num": "integer",
    "city": "string",
    "plate": "string",
    "phone": "string",
    "path": "string",
    "from_depot": "string",
    "to_depot": "string",
    "min_total": "number",
}
TOOL = definition("handle_booking", PARAMETERS, description="Handle a booking.")
LISTED = [
    user("Show the bookings"),
    calling("list_bookings", {}, "earlier"),
    result([{"booking_id": "BK-40117", "fare": 86.5, "paid": 640}, {"booking_id": "BK-52908", "fare": 47}], "earlier"),
    assistant("There are two."),
]
UUID = "0f6a2d9c-41b7-4c03-8e55-d29a7b1c6e48"


def review(arguments, *messages):
    history = [user(one) if isinstance(one, str) else one for one in messages]
    return review_one([TOOL], "handle_booking", arguments, history)


@pytest.mark.parametrize(
    ("messages", "key", "wrong", "right", "code"),
    [
        (["Charge twenty-four hundred"], "amount", 24_000, 2400, "number_other"),
        (["押金收六千三"], "amount", 630, 6300, "number_other"),
        (["Charge 25k"], "amount", 25, 25_000, "number_other"),
        (["Charge them 2 million"], "amount", 2, 2_000_000, "number_other"),
        (["押金收3万"], "amount", 3, 30_000, "number_other"),
        (["Charge $2,400"], "amount", 400, 2400, "number_other"),
        (["Charge $62.25"], "amount", 62, 62.25, "number_other"),
        (["Charge $30"], "amount", 3000, 30, "number_other"),
        (["收4.2万"], "fee", 4200, 42_000, "number_other"),
        (["Charge 80 for it. Hm, 95, not 80"], "amount", 80, 95, "value_replaced"),
        (["来两万三千个，5月10号要"], "guests", 2300, 23_000, "number_other"),
        (["Charge $75"], "amount", 57, 75, "number_other"),
        ([*LISTED, "They handed over 215 today"], "amount", 640, 215, "number_other"),
        (["A table for 5 people"], "guests", 3, 5, "number_other"),
        (["Hold $30"], "deposit", 30, 3000, "unit_mismatch"),
        (["要用三个钟头"], "minutes", 3, 180, "unit_mismatch"),
        (["Keep it for an hour and a half"], "minutes", 5400, 90, "unit_mismatch"),
        (["It weighs 40 lb"], "weight_kg", 40, 18.1, "unit_mismatch"),
        (["Hold on for 5 minutes"], "wait", 300_000, 300, "unit_mismatch"),
        (["Charge 80. Oops, 95"], "amount", 80, 95, "value_replaced"),
        (["Charge 95, not 80"], "amount", 80, 95, "value_replaced"),
        (["收800，说错了，收950"], "amount", 800, 950, "value_replaced"),
        (["Charge 80", assistant("Shall I?"), "Wait, 95"], "amount", 80, 95, "value_replaced"),
        (["Charge 80", assistant("Charge 80 now?"), "Better do 95"], "amount", 80, 95, "value_replaced"),
        (["Use BK-40117. Sorry, BK-52908"], "booking_id", "BK-40117", "BK-52908", "value_replaced"),
        (["Book it in Ghent, no, in Bruges"], "city", "Ghent", "Bruges", "value_replaced"),
        (
            ["Open BK-40117", assistant("Done."), "Now BK-77340"],
            "booking_id",
            "BK-40117",
            "BK-77340",
            "identifier_other",
        ),
        (["Open BK-40117"], "booking_id", "BK-99999", "BK-40117", "identifier_other"),
        (["Open BK-40117"], "booking_id", "BK-40171", "BK-40117", "value_miscopied"),
        (["Its plate is KT58213"], "plate", "KT58231", "KT58213", "value_miscopied"),
        (["车牌是粤B5D804"], "plate", "粤B5D840", "粤B5D804", "value_miscopied"),
        (["Book it in Ghent"], "city", "Lisbon", "Ghent", "name_other"),
        (["打开 台账/第2期（终稿）.md"], "path", "台账/第 2 期(终稿).md", "台账/第2期（终稿）.md", "value_miscopied"),
    ],
)
def test_another_value_than_the_one_named_is_a_contradiction(messages, key, wrong, right, code):
    (problem,) = review({key: wrong}, *messages).problems
    assert (problem.code, problem.kind, problem.path) == (code, Kind.CONTRADICTION, (key,))
    assert problem.facts
    assert codes(review({key: right}, *messages)) == []


@pytest.mark.parametrize(
    ("messages", "arguments"),
    [
        (["Charge 7 nights at $64"], {"amount": 448}),
        (["每月180，交一个季度，也就是3个月"], {"amount": 540}),
        (["It was $240 plus 15%, shared by 3"], {"amount": 92}),
        ([*LISTED, "Charge the first fare for 3 passengers"], {"amount": 259.5}),
        ([*LISTED, "Refund what they paid, less 25"], {"amount": 615}),
        ([*LISTED, "Refund what they paid for the 3 rooms"], {"amount": 640}),
        ([*LISTED, "Refund booking 40117"], {"amount": 640}),
        (["原价300，打七折"], {"amount": 210}),
        (["Book for three adults and a child"], {"guests": 4}),
        (["三大一小"], {"guests": 4}),
        (["收六毛"], {"amount": 0.6}),
        (["原价200，涨三成"], {"amount": 260}),
        (["Charge fourteen fifty"], {"amount": 14.5}),
        (["Charge a thousand and a half"], {"amount": 1500}),
        (["Keep it for 1h45"], {"minutes": 105}),
        (["Book it in Cologne"], {"city": "Köln"}),
        (["Charge €2.480,75"], {"amount": 2480.75}),
        (["Charge -1.123456789012345678"], {"amount": -1.1234567890123457}),
        ([*LISTED, "Open the one after BK-40117"], {"booking_id": "BK-52908"}),
        ([*LISTED, "退一半的钱"], {"amount": 320}),
        (["每周90，交半个月，也就是两周"], {"amount": 180}),
        (["每月90，交一年"], {"fee": 1080}),
        (["It weighs 40 lb"], {"weight_kg": 40, "weight_unit": "lb"}),
        (["Weigh out 1,5 and 1000 kg"], {"weight_kg": 1}),
        (["Book it for me"], {"adult_num": 1}),
        (["Keep it 10 till half past 11, three days from now"], {"minutes": 90}),
        (["That took 10 minutes"], {"hours": 0.2}),
        (["Book it in Dublin"], {"city": "eu-west-1"}),
        (["Open BK-40117", assistant("Done."), "Now 118"], {"booking_id": "BK-40118"}),
        (["两晚，每晚九千五日元"], {"amount": 19_000}),
        (["Keep it from 2pm to 5pm"], {"minutes": 180}),
        (["Ring 020 7946 0813"], {"phone": "+442079460813"}),
        (["Book it in NYC"], {"city": "New York"}),
        (["Book it in Rio"], {"city": "Rio de Janeiro"}),
        (["Book it in Ghent", assistant("Tomorrow?"), "No, on Friday"], {"city": "Ghent"}),
        (["For 4", assistant("For 4, at what time?"), "7"], {"guests": 4}),
        (["Charge 80 now and 95 later. Sorry, the first is 85"], {"amount": 95}),
    ],
)
def test_what_something_explains_passes(messages, arguments):
    assert codes(review(arguments, *messages)) == []


def test_a_fact_is_about_the_words():
    assert review({"minutes": 3}, "要用三个钟头").problems[0].facts == (Fact("三个钟头", "180 (minute)"),)
    assert review({"amount": 630}, "押金收六千三").problems[0].facts == (Fact("六千三", "6300"),)


def test_another_call_of_the_reply_may_carry_the_rival():
    reply = calling("handle_booking", {"amount": 80})
    reply["tool_calls"] += calling("handle_booking", {"amount": 95}, "call_2")["tool_calls"]
    assert not Mender([TOOL]).review(reply, [user("Charge 80. Actually, also 95")]).findings


def test_a_miscopied_id_from_a_result_is_shown_beside_its_original():
    history = ["Open the latest", calling("find", {}, "earlier"), result({"id": UUID}, "earlier")]
    call = review({"booking_id": (slip := UUID.replace("4c03", "4c08"))}, *history)
    assert (codes(call), call.arguments) == (["value_miscopied"], {"booking_id": slip})
    assert slip in call.correction and UUID in call.correction


def test_the_next_code_of_a_series_is_no_miscopy():
    assert "value_miscopied" not in codes(review({"plate": "KT58214"}, "Issue the plate after KT58213"))


def test_no_original_is_offered_where_several_are_as_near():
    history = ["Open it", calling("find", {}, "earlier"), result(["BK-40117", "BK-40118"], "earlier")]
    assert codes(review({"booking_id": "BK-40119"}, *history)) == ["identifier_unsourced"]


@pytest.mark.parametrize(
    "said",
    [
        "Ship it from Leeds to Hull",
        "Ship it to Hull from Leeds",
        "Leeds to Hull, please",
        "Hull gets it from Leeds",
        "It comes from Leeds",
    ],
)
def test_swapped_ends(said):
    assert codes(review({"from_depot": "Hull", "to_depot": "Leeds"}, said)) == ["ends_swapped"]
    assert codes(review({"from_depot": "Leeds", "to_depot": "Hull"}, said)) == []


def test_swapped_ends_in_chinese():
    assert codes(review({"from_depot": "青岛市", "to_depot": "大连市"}, "从大连发往青岛")) == ["ends_swapped"]


@pytest.mark.parametrize(
    "said",
    ["How far is it between Leeds and Hull?", "It went from Leeds to Hull. Book the return", "Leeds to Hull to Leeds"],
)
def test_ends_whose_order_is_not_plain_pass(said):
    assert codes(review({"from_depot": "Hull", "to_depot": "Leeds"}, said)) == []


def test_one_end_alone_says_nothing_in_a_long_request():
    said = "The crate is late again, and the customer keeps calling about it. " * 4 + "Try sending it via York to Hull."
    assert codes(review({"from_depot": "Hull", "to_depot": "Leeds"}, "Leeds is waiting", said)) == []


def test_the_way_back_is_not_the_way_out():
    out = {"from_depot": "Leeds", "to_depot": "Hull"}
    history = ["Leeds to Hull", calling("handle_booking", out, "earlier"), result("ok", "earlier"), "And the return"]
    assert "ends_swapped" in codes(review(out, *history))
    assert codes(review({"from_depot": "Hull", "to_depot": "Leeds"}, *history)) == []


def test_a_bound_that_no_call_carries():
    assert codes(review({}, "Only those over $900")) == ["request_uncarried"]
    assert codes(review({"min_total": 900}, "Only those over $900")) == []
    assert codes(review({}, "The last 30 days")) == []


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Those under $900", ["bound_reversed"]),
        ("九百以内的", ["bound_reversed"]),
        ("Those over $900", []),
        ("Nothing that is not over $900", []),
        ("No less than $900", []),
    ],
)
def test_a_bound_on_the_wrong_side(said, expected):
    assert codes(review({"min_total": 900}, said)) == expected


@pytest.mark.parametrize(("start", "end"), [("sender", "recipient"), ("old_name", "new_name"), ("head", "base")])
def test_other_pairs_have_a_direction_too(start, end):
    tools, said = [definition("move", {start: "string", end: "string"})], [user("I need to move alpha into beta")]
    assert codes(review_one(tools, "move", {start: "beta", end: "alpha"}, said)) == ["ends_swapped"]
    assert codes(review_one(tools, "move", {start: "alpha", end: "beta"}, said)) == []


def test_two_numbers_that_changed_places():
    said = "A room for 4, for 2 hours"
    assert codes(review({"guests": 2, "hours": 4}, said)) == ["number_other"]
    assert codes(review({"guests": 4, "hours": 2}, said)) == []


@pytest.mark.parametrize(
    ("said", "right"), [("Refund half of the 90", 45), ("Refund a third of $90", 30), ("90元打八折", 72)]
)
def test_a_figure_that_is_to_be_reckoned_with_is_never_offered_as_the_value(said, right):
    (problem,) = review({"amount": 37}, said).problems
    assert (problem.code, problem.kind, problem.facts) == ("number_unsourced", Kind.DOUBT, ())
    assert codes(review({"amount": right}, said)) == []
