"""Intent and parameters together, on the catalogues that the rules were tuned to."""

import json
from pathlib import Path

import pytest

from toolmend.understanding import Understander

WORLD = json.loads((Path(__file__).parents[2] / "scripts/data/requests_tuning.json").read_text("utf-8"))
DESKS = {one["name"]: Understander(one["tools"]) for one in WORLD["catalogues"]}


def understand(desk, text):
    return DESKS[desk].understand(text, now=WORLD["now"])


def test_most_calls_are_complete_and_none_of_those_is_wrong():
    cases = [(one, understand(each["name"], one["text"])) for each in WORLD["catalogues"] for one in each["requests"]]
    complete = [(one, found) for one, found in cases if found.complete]
    assert [(found.intent, found.arguments) for _, found in complete] == [
        (one["intent"], one["arguments"]) for one, _ in complete
    ]
    assert len(complete) > 0.7 * sum(one["arguments"] is not None for one, _ in cases)


@pytest.mark.parametrize(
    ("desk", "text"),
    [
        *(("shop", text) for text in ("SO330145退款80元了吗", "SO330145能退款80元吗", "别给SO330145退款80元")),
        *(("people", text) for text in ("should I approve LV-2231", "who approved LV-2231", "never approve LV-2231")),
        ("cloud", "why did srv-220 restart?"),
    ],
)
def test_a_question_or_a_refusal_is_never_routed_to_a_write(desk, text):
    assert (understand(desk, text).intent or "get").startswith(("get", "list", "query", "track"))


@pytest.mark.parametrize(
    ("desk", "text"),
    [
        *(("shop", text) for text in ("上周没发货的订单", "上周和本周的订单", "查王总的订单", "查高级的订单")),
        *(("shop", text) for text in ("SO330145的80元退款", "SP-3317售价涨5元", "查不是孙丽娟的订单")),
        ("people", "list employees not in Denver"),
        ("people", "list employees by city"),
        ("people", "list my leave requests"),
        ("people", "Show Pending Leave Requests For Next Year's Interns"),
        ("people", "list employees in the Isle of Man"),
        ("people", "move E3345 from sales"),
        ("cloud", "list servers with 32 GB"),
        ("cloud", "list stopped servers or servers in Frankfurt"),
        ("cloud", "show the snapshots of srv-900"),
        ("cloud", "grant everyone access to srv-100"),
        ("cloud", "restart snap-5002"),
    ],
)
def test_a_condition_that_the_call_does_not_carry_is_asked_about(desk, text):
    assert not understand(desk, text).complete


def test_a_write_that_lacks_a_value_is_not_taken_for_a_read():
    found = understand("clinic", "P20417要挂号")
    assert found.intent == "book_appointment" or "book_appointment" in found.questions[0].options


def test_one_day_is_both_ends_of_a_window_on_arrivals():
    day = {"type": "string", "format": "date"}
    properties = {
        "start_date": day | {"description": "入住日期下限"},
        "end_date": day | {"description": "入住日期上限"},
        "state": {"enum": ["booked", "arrived"], "description": "booked(待到店)，arrived(已入住)"},
    }
    desk = Understander(
        [{"name": "list_stays", "description": "查询入住名单", "parameters": {"properties": properties}}]
    )
    found = desk.understand("查后天入住的名单", now=WORLD["now"])
    assert (found.arguments, found.complete) == ({"start_date": "2031-03-14", "end_date": "2031-03-14"}, True)


def test_a_period_is_not_cut_down_to_its_start():
    properties = {"since": {"type": "string", "format": "date"}}
    desk = Understander([{"name": "list_alerts", "parameters": {"properties": properties}}])
    assert not desk.understand("list alerts for last week", now=WORLD["now"]).complete


def test_questions_use_the_descriptions_in_the_users_language():
    (question,) = understand("clinic", "为患者P20417挂号，明天").questions
    assert (question.text, question.options) == (
        "还需要您告诉我：科室。可选：口腔科, 眼科, 皮肤科。",
        ("dental", "eye", "skin"),
    )
