import pytest

from tests.cases import codes, definition, review_one
from toolmend import Mender, Policy

TOOLS = [definition("mute", {"sender": "string"}), definition("sync", {})]
SENDER = {"sender": "ada"}


@pytest.mark.parametrize(
    "arguments",
    [[SENDER], {"tool_input": SENDER}, {"Args": {"params": SENDER}}, {"type": "object", "properties": SENDER}],
)
def test_wrappers_that_say_nothing_are_removed(arguments):
    call = review_one(TOOLS, "mute", arguments)
    assert (call.verdict, call.arguments) == ("run", SENDER)


@pytest.mark.parametrize(
    "arguments", [[SENDER, SENDER], {"except": SENDER}, {"type": "undo", "args": SENDER}, {"args": {"except": SENDER}}]
)
def test_wrappers_that_may_mean_something_stay(arguments):
    assert review_one(TOOLS, "mute", arguments).verdict == "retry"


@pytest.mark.parametrize("nothing", ["[]", "None", "undefined", '"null"', '{"": ""}', '{"": {}}'])
def test_spellings_of_no_arguments(nothing):
    call = review_one(TOOLS, "sync", nothing)
    assert (call.verdict, call.arguments) == ("run", {})
    assert review_one(TOOLS, "mute", nothing).verdict == "retry"


@pytest.mark.parametrize(
    ("values", "verdict", "code"),
    [
        ('"B7", shelf=3', "run", "arguments_positional"),
        ('{"code": "B7", "shelf": 3}', "run", "arguments_wrapped"),
        # The order of two parameters is only a guess, which a write does not act on.
        ('"B7", 3', "retry", "arguments_positional"),
        ('"B7", 3, 4', "retry", "arguments_unnamed"),
        ('"B7", code="B8"', "retry", "arguments_unnamed"),
    ],
)
def test_values_without_names(values, verdict, code):
    mender = Mender([definition("move_box", {"code": "string", "shelf": "integer"})], Policy(prompted_calls=True))
    (call,) = mender.review(f"[move_box({values})]").calls
    assert (call.verdict, codes(call)) == (verdict, ["call_in_text", code])
    assert call.arguments == (None if code == "arguments_unnamed" else {"code": "B7", "shelf": 3})
