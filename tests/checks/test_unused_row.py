import pytest

from tests.cases import calling, codes, result, review_one, user
from tests.checks.invoices import TOOLS, B, listed


@pytest.mark.parametrize("text", ["Open the second one", "Open the bookcase"])
def test_tool_has_no_place_for_the_row(text):
    (problem,) = review_one(TOOLS, "list_invoices", {}, [*listed(), user(text)]).problems
    assert (problem.code, problem.facts[0].meaning) == ("reference_unused", f'id "{B}"')
    assert "get_invoice" in problem.options


def test_call_may_be_a_step_on_the_way():
    messages = [*listed(), user("Open the second one")]
    assert codes(review_one(TOOLS[:1], "list_invoices", {}, messages)) == []
    begun = [*messages, calling("get_invoice", {"invoice_id": B}, "c2"), result("{}", "c2")]
    assert codes(review_one(TOOLS, "list_invoices", {}, begun)) == []
