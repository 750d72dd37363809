import pytest

from tests.cases import codes, definition, review_one, user

LOAN = {"loan_id": "string"}
TOOLS = [
    definition("close_loan", LOAN, LOAN, description="Close a loan."),
    definition("get_loan", LOAN, LOAN, description="Show a loan."),
    definition("repay_loan", LOAN | {"amount": "number"}, ["loan_id", "amount"], description="Repay part of a loan."),
    definition("list_loans", {"state": {"enum": ["open", "late"]}}, ["state"], "read", "List loans."),
]


@pytest.mark.parametrize(
    ("said", "tool", "expected"),
    [
        ("Repay 650 on LN-8802", "close_loan", ["tool_unsuited"]),
        ("LN-8802 先还六百五", "close_loan", ["tool_unsuited"]),
        ("Show LN-8802", "list_loans", ["tool_unsuited"]),
        ("Repay 650 on LN-8802", "get_loan", []),
        ("Close LN-8802, the one for 650", "close_loan", []),
        ("List the loans like LN-8802", "list_loans", []),
    ],
)
def test_a_tool_with_no_place_for_what_was_given(said, tool, expected):
    arguments = {"state": "open"} if tool == "list_loans" else {"loan_id": "LN-8802"}
    assert codes(review_one(TOOLS, tool, arguments, [user(said)])) == expected
