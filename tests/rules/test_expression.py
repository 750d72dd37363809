import enum
import functools
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from tests.cases import calling, codes, definition, review_one
from toolmend import DefinitionError, Mender, Policy, tool

DAY, INSTANT = {"type": "string", "format": "date"}, {"type": "string", "format": "date-time"}
US_DAY = {"type": "string", "description": "As MM/DD/YYYY."}
WINDOW = {"type": "object", "properties": {"low": {"type": "number"}, "high": {"type": "number"}, "day": DAY}}
TOOL = definition(
    "book",
    {"start": DAY, "end": DAY, "at": INSTANT, "until": INSTANT, "us1": US_DAY, "us2": US_DAY, "window": WINDOW}
    | {"a": "number", "b": "number", "max": "number", "x": "string", "y": "string", "items": "array"},
)


def ruled(*rules):
    return Policy(tools={"book": {"rules": rules}})


@pytest.mark.parametrize(
    ("rule", "arguments", "holds"),
    [
        ("start <= end", {"start": "2031-03-01", "end": "2031-03-01"}, True),
        ("start <= end", {"start": "2031-03-02", "end": "2031-03-01"}, False),
        ("start <= end", {"start": "2031-03-02"}, True),
        ("(end - start).days <= 31", {"start": "2031-01-01", "end": "2031-03-01"}, False),
        ("end - start <= timedelta(days=90)", {"start": "2031-01-01", "end": "2031-03-01"}, True),
        ("start >= '2031-1-5'", {"start": "2031-01-10"}, True),
        ("start.weekday() < 5", {"start": "2031-03-01"}, False),
        ("at < until", {"at": "2031-03-01T09:00:00+08:00", "until": "2031-03-01T02:00:00Z"}, True),
        ("at < until", {"at": "2031-03-01T02:00:00Z", "until": "2031-03-01T09:00:00+08:00"}, False),
        ("at <= end", {"at": "2031-03-01T23:00:00Z", "end": "2031-03-01"}, True),
        ("x < y", {"x": "2031/9/30", "y": "2031/10/1"}, True),
        ("x < y", {"x": "9:30", "y": "10:00"}, True),
        ("x < y", {"x": "2031年9月30日", "y": "2031年10月1日"}, True),
        ("us1 < us2", {"us1": "12/30/2030", "us2": "01/02/2031"}, True),
        ("x != y", {"x": "北京", "y": "北京"}, False),
        ("len(x) <= 2", {"x": "北京"}, True),
        ("a + b <= 0.3", {"a": 0.1, "b": 0.2}, True),
        ("a + b <= 0.3", {"a": 0.1, "b": 0.21}, False),
        ("a <= max", {"a": 3, "max": 2}, False),
        ("max(a, b) <= max", {"a": 1, "b": 2, "max": 2}, True),
        ("a <= b", {"a": 1, "b": 0}, False),
        ("a is None or b is not None", {"a": 1}, False),
        ("a is None or b is not None", {}, True),
        ("x in ['p', 'q']", {"x": "r"}, False),
        ("window.low < window['high']", {"window": {"low": 2, "high": 1}}, False),
        ("window.low < window.high", {"window": {"low": 2}}, True),
        ("window.day.year == 2031", {"window": {"day": "2031-01-01"}}, True),
        ("sum(item.price for item in items) <= a", {"items": [{"price": 0.1}, {"price": 0.2}], "a": 0.3}, True),
        (lambda start, end: (end - start).days < 3, {"start": "2031-01-01", "end": "2031-03-01"}, False),
        (lambda a, b: a < b, {"a": 1}, True),
        (lambda a, b=0: a < b, {"a": 1}, False),
        (lambda **given: len(given) == 1, {"a": 1, "b": 2}, False),
        (functools.partial(lambda a, limit: a < limit, limit=5), {"a": 7}, False),
    ],
)
def test_rule(rule, arguments, holds):
    call = review_one([TOOL], "book", arguments, policy=ruled(rule))
    about_rules = [code for code in codes(call) if code.startswith("rule")]
    assert (call.verdict, about_rules) == (("run", []) if holds else ("retry", ["rule_broken"]))


async def awaited(a):
    return False


@pytest.mark.parametrize(
    "rule",
    [
        *("", "a <", "a = 1", "a; b", "strat <= end", "open(x)", "x.__class__", "(lambda: 1)()", "(c := a)"),
        *("window.lwo < 1", "start.dya == 1", 7, awaited, lambda arguments: True, lambda *values: True),
    ],
)
def test_bad_rule_is_refused_when_declared(rule):
    with pytest.raises(DefinitionError, match="book"):
        Mender([TOOL], ruled(rule))


def within_credit(a):
    """The amount is within the customer's credit."""
    raise ConnectionError("postgres://admin:hunter2@db")


@pytest.mark.parametrize("rule", [within_credit, "1 / a > 0", "2 ** b > 0", lambda a: _Awaitable()])
def test_rule_that_raises_blocks_and_leaks_nothing(rule):
    call = review_one([TOOL], "book", {"a": 0, "b": 10**9}, policy=ruled(rule))
    assert (call.verdict, codes(call)) == ("retry", ["rule_failed"])
    assert "hunter2" not in repr(call.problems) + call.correction


class _Awaitable:
    def __await__(self):
        yield


class Speed(enum.Enum):
    SLOW = "slow"
    FAST = "fast"


def test_predicate_of_a_function_sees_its_real_values():
    def no_weekend_express(day, speed):
        """Nothing goes fast at the weekend."""
        return speed != Speed.FAST or day.weekday() < 5

    @tool(rules=[no_weekend_express])
    def send(day: date, speed: Speed): ...

    call = review_one([send], "send", {"day": "2031-03-01", "speed": "fast"})
    assert "Nothing goes fast at the weekend." in call.correction


def test_threads_do_not_see_each_others_values():
    mender = Mender([TOOL], ruled("all(a < b for _ in items)"))

    def verdict(a):
        return mender.review(calling("book", {"a": a % 2, "b": 1, "items": [0] * 200})).calls[0].verdict

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(verdict, range(100))) == ["run", "retry"] * 50
