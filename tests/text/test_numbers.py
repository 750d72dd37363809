import pytest
from hypothesis import given, strategies as st

from toolmend.text.arithmetic import follows
from toolmend.text.numbers import number_of, numbers_in, readings_in
from toolmend.text.units import UNITS, convert, units_named


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("12,500", 12_500, None),
        ("1.5k", 1500, None),
        ("$2.5m", 2_500_000, "dollar"),
        ("2.5m", 2.5, "meter"),
        ("3 x 10^8", 3e8, None),
        ("-4 degrees celsius", -4, "celsius"),
        ("two hundred and six", 206, None),
        ("sixteen hundred", 1600, None),
        ("three million forty thousand", 3_040_000, None),
        ("two and a half million", 2_500_000, None),
        ("a dozen", 12, None),
        ("four five six seven", 4567, None),
        ("half an hour", 0.5, "hour"),
        ("2 hours 30 minutes", 2.5, "hour"),
        ("四千六", 4600, None),
        ("两千零五", 2005, None),
        ("一万三千八", 13_800, None),
        ("三亿五千万", 350_000_000, None),
        ("2万3", 23_000, None),
        ("廿三", 23, None),
        ("十二点五", 12.5, None),
        ("三块五", 3.5, "yuan"),
        ("二十块零五毛", 20.5, "yuan"),
        ("壹仟贰佰元", 1200, "yuan"),
        ("三千克", 3, "kilogram"),
        ("两个半小时", 2.5, "hour"),
        ("百分之十五", 15, "percent"),
        ("１２０", 120, None),
    ],
)
def test_a_number_with_its_unit(text, value, unit):
    number = number_of(text)
    assert (number.value, number.unit and number.unit.name, number.is_sure) == (value, unit, True)


@pytest.mark.parametrize("text", ["三四", "三四百", "三十两", "20 30", "one hundred and two hundred", "about 5", ""])
def test_what_is_not_one_number(text):
    assert number_of(text) is None


@pytest.mark.parametrize(
    "text", ["三亚", "万一", "周三", "十几个", "that one", "March 3", "3pm", "10:30", "SO-17", "5µF"]
)
def test_what_may_be_no_amount(text):
    assert not any(number.is_sure for number in numbers_in(text))


def test_a_number_after_a_code_is_sure_and_one_in_a_group_of_digits_is_not():
    assert [one.value for one in numbers_in("pay K20931 140 euros, ring 020 7946 0813") if one.is_sure] == [140]


def test_ordinals():
    found = numbers_in("the twenty-first, the 3rd, 第十二个")
    assert [(one.value, one.is_ordinal) for one in found] == [(21, True), (3, True), (12, True)]


@given(st.integers(10, 10**11))
def test_chinese_numerals_agree_with_cn2an(number):
    assert number_of(pytest.importorskip("cn2an").an2cn(number)).value == number


@given(st.lists(st.sampled_from([*"0 19 . , e9 - $ k 万 十 两 半 点 块 第 ² ٣ İ".split(), " ", "a ", "half", "one"])))
def test_numbers_lie_in_order_inside_any_text(pieces):
    text = "".join(pieces)
    edges = [at for one in numbers_in(text) for at in (one.start, one.end)]
    assert edges == sorted(edges) and all(0 <= at <= len(text) for at in edges)
    assert all(reading >= 0 for reading in readings_in(text))


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("12,5 kg", 12.5),
        ("1.250,50", 1250.5),
        ("sizes 4,5,6", 5),
        ("1 200 euros", 1200),
        ("八五折", 0.85),
        ("twice", 2),
    ],
)
def test_other_readings(text, number):
    assert number in readings_in(text)


def test_a_dates_day_and_month_are_no_readings():
    assert readings_in("on 2027-03-12") == {2027}


def test_conversions():
    assert convert(2, UNITS["year"], UNITS["month"]) == 24
    assert convert(100, UNITS["celsius"], UNITS["fahrenheit"]) == 212
    assert convert(2, UNITS["hour"], UNITS["meter"]) is None


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("timeout ms", {"millisecond"}),
        ("金额，单位：分", {"cent"}),
        ("the second stop", set()),
        ("miles per hour", set()),
    ],
)
def test_the_units_of_a_description(text, names):
    assert {unit.name for unit in units_named(text)} == names


def test_a_term_is_used_once():
    assert follows(60, [12, 5], (), 1)
    assert follows(72, [12], [6], 1)
    assert not follows(24, [12], (), 2)
