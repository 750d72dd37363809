import pytest

from toolmend.meaning.numbers import follows_from, numbers_in


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("12,500 units", 12_500),
        ("12,5 kg", 12.5),
        ("sizes 4,5,6", 5),
        ("$2.5m", 2_500_000),
        ("3 x 10^8", 3e8),
        ("two hundred and six", 206),
        ("three million forty thousand", 3_040_000),
        ("two dozen", 24),
        ("两千五", 2500),
        ("两千零五", 2005),
        ("十五个", 15),
        ("一万二", 12_000),
        ("三亿五千万", 350_000_000),
        ("二〇二七年", 2027),
        ("三块五", 3.5),
        ("二十块零五毛", 20.5),
        ("2万3", 23_000),
        ("壹仟贰佰元", 1200),
        ("幺三八", 138),
        ("两打", 24),
        ("八五折", 0.85),
        ("1 200 euros", 1200),
        ("four five six seven", 4567),
    ],
)
def test_numbers_are_read(text, number):
    assert number in numbers_in(text)


def test_a_dates_day_and_month_are_no_amounts():
    assert numbers_in("on 2027-03-12") == {2027}


@pytest.mark.parametrize(
    ("number", "text", "follows"),
    [(5400, "90 minutes", True), (5400, "90 apples", False), (3000, "3公里", True), (14, "2 weeks", True)],
)
def test_a_conversion_needs_its_unit(number, text, follows):
    assert follows_from(number, numbers_in(text), text) is follows


def test_an_exclusive_bound_gives_its_neighbour():
    assert numbers_in("more than 5") == {5, 6}
    assert numbers_in("less than 2.5") == {2.5}


def test_a_multiple_of_pi_follows():
    assert follows_from(6.2832, {2}, "up to 2 pi")
