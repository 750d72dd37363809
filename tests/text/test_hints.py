import pytest

from toolmend.text.hints import Hints
from toolmend.text.wishes import is_straightforward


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
