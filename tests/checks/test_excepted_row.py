import pytest

from tests.cases import codes, definition, review_one, user
from tests.checks.invoices import TOOLS, A, B, C, listed


def review(text, ids):
    return review_one(TOOLS, "print_invoices", {"invoice_ids": ids}, [*listed(), user(text)])


@pytest.mark.parametrize(
    "text", ["Print them all except the bookcase", "Print everything, but not INV-587", "除了INV-587都打印"]
)
def test_a_row_that_was_taken_out_is_still_in_the_list(text):
    (problem,) = review(text, [A, B, C]).problems
    assert (problem.code, problem.kind, problem.options) == ("reference_excepted", "contradiction", (B,))
    assert codes(review(text, [A, C])) == []


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("I have copies of all except the bookcase", [B]),
        ("I have them all, except the bookcase and the armchair", [B, C]),
        ("Print them all, and don't forget the bookcase", [A, B, C]),
        ("Print not only the bookcase, but all of them", [A, B, C]),
        ("除了INV-587，其他的也打印", [A, B, C]),
    ],
)
def test_a_list_that_is_meant_to_have_the_row_passes(text, ids):
    assert codes(review(text, ids)) == []


def test_a_row_is_taken_out_by_any_words_that_only_it_has():
    assert codes(review("Print them all apart from the bookcase", [A, B, C])) == ["reference_excepted"]


@pytest.mark.parametrize(
    ("text", "key", "sent"),
    [
        ("Run all the tests except integration", "args", ["pytest", "--ignore", "integration"]),
        ("Run all the tests except slow", "marks", ["unit", "not slow"]),
        ("Use pnpm instead of yarn", "packages", ["yarn", "corepack"]),
        ("Why isn't parser working?", "paths", ["src/parser.py", "src/main.py"]),
        ("Delete everything except notes", "keep", ["notes", "settings"]),
        ("Anything except peanuts", "allergies", ["peanuts", "groundnut oil"]),
    ],
)
def test_a_list_of_another_kind_may_have_what_was_ruled_out(text, key, sent):
    tools = [definition("act", {key: {"type": "array", "items": {"type": "string"}}})]
    assert codes(review_one(tools, "act", {key: sent}, [user(text)])) == []
