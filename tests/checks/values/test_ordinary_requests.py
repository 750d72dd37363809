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
    definition("seat", {"guests": "integer"}),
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
        ("Waive the whole fee", "rebate", {"percent_off": 100}),
        ("Mr Roth, his wife and their two sons", "seat", {"guests": 4}),
        ("去虹桥站接人回酒店", "ship", {"origin": "虹桥站", "destination": "总部"}),
        ("Meet on Friday 10.15", "meet", {"start": "2031-03-07T10:15:00+01:00"}),
    ],
)
def test_a_right_call_that_is_worked_out_passes(text, name, arguments):
    assert found(text, name, arguments) == []
