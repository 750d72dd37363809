"""Slips on plain requests, each beside the right call, and right calls that look like slips."""

import pytest

from tests.cases import calling, codes, definition, result, review_one, user

NOW = "2031-03-04T10:00:00+01:00"
DATE, MOMENT = ({"type": "string", "format": form} for form in ("date", "date-time"))
TOOLS = [
    definition("decide", {"request_id": "string"}),
    definition("mute", {"alarm_id": "string"}),
    definition("alarms", {}, effect="read"),
    definition("rebate", {"percent_off": "number", "dollars_off": "number"}),
    definition("ship", {"origin": "string", "destination": "string"}),
    definition("absence", {"day": DATE}),
    definition("meet", {"start": MOMENT}),
    definition("pay", {"amount": "number"}),
    definition("bill", {"account_id": "string", "amount_cents": "integer"}),
    definition("set_quota", {"quota": "integer"}),
    definition("update_stock", {"delta": "integer"}),
    definition("add_data", {"size_mb": "integer"}),
    definition("idle_users", {"idle_days": "integer"}, effect="read"),
    definition("massage", {"minutes": "integer"}),
    definition("pause", {"plan": "string"}),
    definition("create_plan", {"plan": "string"}),
    definition("dim", {"rooms": {"type": "array", "items": {"type": "string"}}}),
    definition("log", {"ticket_id": "string", "minutes": "integer"}),
    definition("jab", {"kind": {"enum": ["flu", "measles"]}}),
    definition("load", {"kg": "number"}),
    definition("board", {"nights": "integer"}, ["nights"]),
    definition("seat", {"guests": "integer"}),
    definition("update_image", {"width": "integer", "height": "integer"}),
    definition("set_discount", {"percent": "number"}),
    definition("set_timer", {"minutes": "integer"}),
    definition("convert", {"into": "string"}),
    definition("grep", {"pattern": "string", "timeout_seconds": "integer"}, effect="read"),
    definition("cakes", {"discount_percent": "number"}, effect="read"),
]


def found(text, name, arguments, *earlier):
    return codes(review_one(TOOLS, name, arguments, [*earlier, user(text)], now=NOW))


@pytest.mark.parametrize(
    ("text", "name", "right", "wrong", "code"),
    [
        ("Turn down TR-6140", "decide", {"request_id": "TR-6140"}, {"request_id": "TR-6104"}, "identifier_other"),
        ("Give her $20 off", "rebate", {"dollars_off": 20}, {"percent_off": 20}, "unit_misplaced"),
        ("Give her 20% off", "rebate", {"percent_off": 20}, {"dollars_off": 20}, "unit_misplaced"),
        (
            "Ship it from Leeds to Hull, sorry, York",
            "ship",
            {"origin": "Leeds", "destination": "York"},
            {"origin": "Leeds", "destination": "Hull"},
            "value_replaced",
        ),
        (
            "Bill AC-7730 $45",
            "bill",
            {"account_id": "AC-7730", "amount_cents": 4500},
            {"account_id": "AC-7730", "amount_cents": 45},
            "unit_mismatch",
        ),
        ("He has 80. Give him another 40", "set_quota", {"quota": 120}, {"quota": 40}, "change_as_total"),
        ("It is 80. Raise it by 40", "set_quota", {"quota": 120}, {"quota": 40}, "change_as_total"),
        ("现在是80，再加40", "set_quota", {"quota": 120}, {"quota": 40}, "change_as_total"),
        ("Pay 700. Wait, 700 is too much, pay 450", "pay", {"amount": 450}, {"amount": 700}, "value_replaced"),
        ("付700，看错了，是450", "pay", {"amount": 450}, {"amount": 700}, "value_replaced"),
        ("Who has been idle for 45 days?", "idle_users", {"idle_days": 45}, {}, "request_uncarried"),
        ("按两个半小时", "massage", {"minutes": 150}, {"minutes": 250}, "number_other"),
        ("Pause K3180", "pause", {"plan": "K3180"}, {"plan": "K3108"}, "identifier_other"),
        (
            "Dim everything except the hall",
            "dim",
            {"rooms": ["den", "loft"]},
            {"rooms": ["den", "hall", "loft"]},
            "reference_excepted",
        ),
        ("都调暗，书房不用", "dim", {"rooms": ["客厅", "卧室"]}, {"rooms": ["客厅", "书房"]}, "reference_excepted"),
        ("A flu jab. Sorry, I mean the measles one", "jab", {"kind": "measles"}, {"kind": "flu"}, "choice_unused"),
        ("I need a study day next Tuesday", "absence", {"day": "2031-03-11"}, {"day": "2031-03-12"}, "date_mismatch"),
    ],
)
def test_the_slip_is_caught_and_the_right_call_passes(text, name, right, wrong, code):
    assert (found(text, name, right), found(text, name, wrong)) == ([], [code])


def test_an_id_is_made_up_from_a_real_prefix():
    listed = [user("Any alarms?"), calling("alarms", {}), result([{"id": "tk_90c4e1", "title": "key lost"}])]
    assert found("Mute it", "mute", {"alarm_id": "tk_key_lost"}, *listed) == ["identifier_unsourced"]
    named = [user("Any alarms?"), calling("alarms", {}), result([{"id": "tk_door"}, {"id": "tk_90c4e1"}])]
    assert found("Mute the key one", "mute", {"alarm_id": "tk_key"}, *named) == []


@pytest.mark.parametrize(
    ("text", "name", "arguments"),
    [
        ("Turn it down", "decide", {"request_id": "req-0417"}),
        ("一共48万，6期，先付一期", "pay", {"amount": 80000}),
        ("买9箱，45元一箱", "pay", {"amount": 405}),
        ("总价900，抵了一张150的卡，付剩下的", "pay", {"amount": 750}),
        ("Ten more came in", "update_stock", {"delta": 10}),
        ("No more than 40, so 40 or less", "set_quota", {"quota": 40}),
        ("最多40", "set_quota", {"quota": 40}),
        ("We are 5 guests, and one more is coming", "seat", {"guests": 6}),
        ("再买2个G", "add_data", {"size_mb": 2048}),
        ("货款2万，另加6个点", "pay", {"amount": 21200}),
        ("装了两吨三", "load", {"kg": 2300}),
        ("He comes on Friday and leaves next Monday", "board", {"nights": 3}),
        ("Make one to follow K3180", "create_plan", {"plan": "K3181"}),
        ("Waive the whole fee", "rebate", {"percent_off": 100}),
        ("Mr Roth, his wife and their two sons", "seat", {"guests": 4}),
        ("去虹桥站接人回酒店", "ship", {"origin": "虹桥站", "destination": "总部"}),
        ("Meet on Friday 10.15", "meet", {"start": "2031-03-07T10:15:00+01:00"}),
    ],
)
def test_a_right_call_that_is_worked_out_passes(text, name, arguments):
    assert found(text, name, arguments) == []


def test_the_digits_of_another_code_are_no_source_for_an_id():
    opened = [user("Report it on PL-55180"), calling("alarms", {}), result({"id": "TK-90417"})]
    assert found("Mute it", "mute", {"alarm_id": "TK-55180"}, *opened) == ["identifier_unsourced"]
    assert found("Mute 55180", "mute", {"alarm_id": "TK-55180"}, *opened) == []


def test_a_length_may_count_from_a_day_on_record():
    shown = [user("Who leaves when?"), calling("alarms", {}), result([{"leaves": "2031-03-08"}])]
    shown.append({"role": "assistant", "content": "One leaves on the 8th, and another on the 9th."})
    assert found("The first stays two nights longer", "absence", {"day": "2031-03-10"}, *shown) == []


def test_a_code_is_made_up_among_the_listed_ones_whatever_its_parameter_is_called():
    listed = [user("Which run?"), calling("alarms", {}), result([{"id": "K3180"}, {"id": "K3244"}])]
    assert found("Pause the newer", "pause", {"plan": "K9000"}, *listed) == ["identifier_unsourced"]
    assert found("Pause the newer", "pause", {"plan": "K3244"}, *listed) == []
    assert found("Pause the usual one", "pause", {"plan": "K9000"}) == []


def test_a_figure_is_left_over_from_the_last_call():
    first = [user("Log 25 min on T-11"), calling("log", {"ticket_id": "T-11", "minutes": 25}), result("ok")]
    assert found("and 55 for T-12", "log", {"ticket_id": "T-12", "minutes": 25}, *first) == ["number_other"]
    assert found("the same on T-12", "log", {"ticket_id": "T-12", "minutes": 25}, *first) == []


def test_what_is_lacking_of_a_target_follows_from_it():
    shown = [user("How much is on it?"), calling("alarms", {}), result({"balance": 85})]
    assert found("Top it up to $400", "pay", {"amount": 315}, *shown) == []


@pytest.mark.parametrize(
    ("text", "name", "arguments"),
    [
        ("Make it 800 by 600", "update_image", {"width": 800, "height": 600}),
        ("Cut the price by 20%", "set_discount", {"percent": 20}),
        ("Give me another 10 minutes", "set_timer", {"minutes": 10}),
        ("Make it 40 more or less", "set_quota", {"quota": 40}),
        ("差不多40吧", "set_quota", {"quota": 40}),
        ("减少为40", "set_quota", {"quota": 40}),
        ("int32 overflows, widen it", "convert", {"into": "int64"}),
        ("Make this H264 clip HEVC", "convert", {"into": "H265"}),
        ("Restate FY2024 for the previous year", "convert", {"into": "FY2023"}),
        ("Ship it from Leeds to Hull and wait for Dave", "ship", {"origin": "Leeds", "destination": "Hull"}),
        ("Ship it from Leeds to Hull, it's actually for Dave", "ship", {"origin": "Leeds", "destination": "Hull"}),
        ("Ship it from Leeds to Hull. Sorry, Dave is away", "ship", {"origin": "Leeds", "destination": "Hull"}),
        ("Pay 200. Wait, 300? Actually 200, I only have 250", "pay", {"amount": 200}),
        ("Find out why it takes 30 seconds", "grep", {"pattern": "sleep"}),
        ("I was away for 45 days. Who is idle?", "idle_users", {}),
        ("找5个点心", "cakes", {}),
    ],
)
def test_words_that_only_look_like_a_change_a_code_or_a_filter_stop_nothing(text, name, arguments):
    assert found(text, name, arguments) == []


def test_a_version_shows_no_shape_of_ids():
    listed = [user("Any alarms?"), calling("alarms", {}), result([{"id": "api-v2"}])]
    assert found("Mute the api errors", "mute", {"alarm_id": "api-errors"}, *listed) == []


def test_a_day_that_was_turned_down_is_caught_without_a_clock():
    messages = [user("I can't come on March 5, book March 7 at 3pm")]
    assert codes(review_one(TOOLS, "meet", {"start": "2031-03-05T15:00:00+01:00"}, messages)) == ["date_mismatch"]
