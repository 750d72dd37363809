"""A key that the tool would ignore, sent again after its correction."""

import pytest

from tests.cases import calling, definition, result, user
from toolmend import Mender, Policy


@pytest.mark.parametrize(
    ("effect", "sent", "verdict"),
    [
        ("write", {"only": "drafts"}, "retry"),
        ("write", {"where": "drafts", "why": "tidying"}, "run"),
        ("read", {"only": "drafts"}, "run"),
    ],
)
def test_a_write_is_held_while_the_key_may_stand_for_a_parameter_that_is_left_out(effect, sent, verdict):
    mender = Mender([definition("purge", {"where": "string"}, effect=effect)])
    history, reply = [user("Purge the drafts")], calling("purge", sent)
    (first,) = mender.review(reply, history).calls
    assert mender.review(reply, [*history, reply, result(first.correction)]).calls[0].verdict == verdict


def test_it_does_not_get_past_a_rule_that_skips_what_is_absent():
    tools = [definition("refund", {"order": "string", "amount": "number"})]
    mender = Mender(tools, Policy(tools={"refund": {"rules": ["amount < 5"]}}))
    history, reply = [user("Refund 7 on order A-1")], calling("refund", {"order": "A-1", "total": 7})
    (first,) = mender.review(reply, history).calls
    assert mender.review(reply, [*history, reply, result(first.correction)]).calls[0].verdict == "retry"


@pytest.mark.parametrize(
    ("inner", "kind"),
    [
        ({"type": "object", "properties": {"shelf": {}}}, "fault"),
        ({"properties": {"shelf": {"type": "string"}}}, "fault"),
        ({"properties": {"shelf": {"description": "Where to purge"}}}, "fault"),
        ({"properties": {"shelf": {"not": {}}}}, "doubt"),
        ({"properties": {"shelf": {}}, "dependentRequired": {"shelf": ["room"]}}, "doubt"),
    ],
)
def test_a_key_that_is_named_only_to_constrain_it_is_no_parameter_left_out(inner, kind):
    mender = Mender([definition("purge", {"where": inner})])
    (call,) = mender.review(calling("purge", {"where": {"aisle": 4}})).calls
    assert [problem.kind for problem in call.problems] == [kind]
