import pytest

from tests.cases import assistant, calling, codes, definition, result, review_one, user
from toolmend.languages.marks import NOT_RUN

STATUS = {"enum": ["all", "draft", "paid", "late"]}
TOOLS = [
    definition(
        "list_invoices", {"customer": "string", "status": STATUS, "format": {"enum": ["csv", "pdf"]}}, effect="read"
    )
]


@pytest.mark.parametrize("text", ["Show me all invoices of Acme", "Acme's invoices, please", "查下Acme的全部发票"])
def test_filter_that_no_word_can_mean(text):
    call = review_one(TOOLS, "list_invoices", {"customer": "Acme", "status": "paid"}, [user(text)])
    assert codes(call) == ["choice_unasked"]
    assert (
        codes(review_one(TOOLS, "list_invoices", {"customer": "Acme", "status": "all", "format": "csv"}, [user(text)]))
        == []
    )


@pytest.mark.parametrize(
    "messages",
    [
        [user("All settled invoices")],
        [user("所有已付款的发票")],
        [{"role": "system", "content": "Show paid invoices unless told otherwise."}, user("Show invoices")],
        [{"role": "system", "content": "Be brief. " * 300 + "Show paid invoices by default."}, user("Show invoices")],
        [user("I only care for what is settled"), assistant("Noted."), user("Show invoices")],
    ],
)
def test_filter_that_something_may_mean(messages):
    assert codes(review_one(TOOLS, "list_invoices", {"status": "paid"}, messages)) == []


def test_filter_that_a_second_try_adds():
    first = [user("Show all invoices"), calling("list_invoices", {"format": 1}), result(f"{NOT_RUN}Not run.")]
    assert codes(review_one(TOOLS, "list_invoices", {"status": "paid"}, first)) == ["choice_unasked"]
