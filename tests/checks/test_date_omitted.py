import pytest

from tests.cases import definition
from tests.checks.dates import WINDOW, codes, facts, judged

TOOLS = [definition("claims", WINDOW | {"query": "string", "days": "integer", "open": "boolean"}, effect="read")]


def test_a_search_without_the_period_that_was_named_is_a_contradiction():
    call = judged("Open claims of last month", "claims", {"open": True}, tools=TOOLS)
    assert (codes(call), facts(call)) == (["date_omitted"], {"last month": "2026-04-01 to 2026-04-30, inclusive"})


@pytest.mark.parametrize(
    ("said", "sent"),
    [
        ("Open claims", {}),
        ("Today's claims", {}),
        ("I rang last week. Which claims are open?", {}),
        ("Open claims, and not just last month's", {}),
        ("Claims of the past 7 days", {"days": 7}),
        ("Claims of last month", {"query": "filed:last_month"}),
        ("Claims since May 1", {"start_date": "2026-05-01"}),
    ],
)
def test_a_search_that_may_need_no_dates_is_left_alone(said, sent):
    assert codes(judged(said, "claims", sent, tools=TOOLS)) == []
