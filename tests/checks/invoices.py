"""A list of invoices, and tools that take one of them."""

from tests.cases import assistant, calling, definition, result, review_one, user

ROWS = [
    {"id": "INV-311", "title": "Desk lamp", "total": 40},
    {"id": "INV-587", "title": "Bookcase", "total": 120},
    {"id": "INV-942", "title": "Armchair", "total": 310},
]
A, B, C = (row["id"] for row in ROWS)
TOOLS = [
    definition("list_invoices", {}, effect="read"),
    definition("get_invoice", {"invoice_id": "string"}, effect="read"),
    definition("void_invoice", {"invoice_id": "string", "amount": "number"}),
    definition("print_invoices", {"invoice_ids": {"type": "array", "items": {"type": "string"}}}, effect="read"),
    definition("forecast", {"city": "string"}, effect="read"),
    definition("trains", {"from_city": "string", "to_city": "string"}, effect="read"),
]


def listed(reply="I found three.", rows=ROWS):
    return [user("My invoices"), calling("list_invoices", {}), result(rows), assistant(reply)]


def get(text, value, earlier=None, name="get_invoice", **more):
    return review_one(TOOLS, name, {"invoice_id": value, **more}, [*(earlier or listed()), user(text)])


def about_references(call):
    return [one.code for one in call.repairs + call.problems if one.code.startswith("reference")]


def pointed(call):
    """The value that the call is told to have, while it stays as it was sent."""
    (problem,) = call.problems
    assert (problem.code, problem.kind, call.repairs) == ("reference_other_row", "contradiction", ())
    return problem.options[0]
