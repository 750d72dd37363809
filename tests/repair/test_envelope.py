import pytest

from tests.cases import definition, review_one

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
