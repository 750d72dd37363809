import random

import pytest

from toolmend.seen.mentions import may_take_back, mentions_in
from toolmend.text.hints import Hints
from toolmend.text.negation import is_ruled_out, is_straightforward, rejections_in
from toolmend.text.numbers import may_state_number, numbers_in


@pytest.mark.parametrize(
    ("text", "expected"),
    [("NOthing", True), ("a.b", True), ("axb", False), ("n", False), ("", False), ("不行", True), ("ｎｏ 好", True)],
)
def test_a_piece_is_found_anywhere_and_in_any_case(text, expected):
    assert Hints({"no", "not", "a.b", "不"}).occur_in(text) is expected


@pytest.mark.parametrize(
    "text",
    [
        "Tea rather than coffee",
        "All except one",
        "Two. Sorry, three",
        "I cannot",
        "Leave out milk",
        "改成三个",
        "没有糖",
    ],
)
def test_what_negates_or_takes_back_is_not_straightforward(text):
    assert not is_straightforward(text)


def test_a_plain_request_is_straightforward_unless_it_is_too_long_to_scan():
    assert is_straightforward("Thanks, exchange the lamp") and is_straightforward("查一下订单")
    assert not is_straightforward("lamp " * 1000)


def test_a_text_that_may_state_no_number_has_no_sure_one():
    pieces = "a an of to kilo usd rmb us$ $ # A- v x_ 5 12 2.5 1,500 k th half minus two dozen - / . : (".split()
    draw = random.Random(0)
    texts = ["".join(one + draw.choice(["", " "]) for one in draw.choices(pieces, k=4)) for _ in range(5000)]
    passed_over = [text for text in texts if not may_state_number(text)]
    assert len(passed_over) > 500 and not may_state_number("cancel SO-17 and T204")
    assert [text for text in passed_over if any(one.is_sure for one in numbers_in(text))] == []


def test_in_a_text_that_may_take_nothing_back_no_mention_is_ruled_out():
    pieces = """not|don't|except|instead of|the|a|to|have|sure|negative|half|two|dozen|hour|5|$|SO-17|Ann|ann@corp.io
        |"x"|is wrong|,|.|不是|三百|除外""".split("|")
    draw = random.Random(0)
    texts = ["so " + " ".join(draw.choices(pieces, k=5)) for _ in range(5000)]
    spared = [text for text in texts if rejections_in(text) and not may_take_back(text)]
    assert len(spared) > 100 and not may_take_back("I don't have the receipt for SO-17")
    assert [text for text in spared if any(is_ruled_out(text, one.start, one.end) for one in mentions_in(text))] == []
