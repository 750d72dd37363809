from uuid import UUID

import pytest

from tests.cases import assistant, calling, codes, definition, result, review_one, user
from toolmend import DefinitionError, Mender, Policy

INVOICES = [definition("invoices", {"customer": "string", "city": "string"}, effect="write")]
BOUND = Policy(tools={"invoices": {"context": {"customer": "signed_in"}}})


@pytest.mark.parametrize("sent", [{}, {"customer": None}, {"customer": ""}, {"customer": "C-7"}])
def test_context_fills(sent):
    call = review_one(INVOICES, "invoices", sent, [user("My invoices")], BOUND, context={"signed_in": "C-7"})
    assert (call.verdict, call.arguments) == ("run", {"customer": "C-7"})


@pytest.mark.parametrize(("value", "filled"), [(7, "7"), (UUID(int=1), str(UUID(int=1)))])
def test_context_takes_the_parameters_type(value, filled):
    assert review_one(INVOICES, "invoices", {}, (), BOUND, context={"signed_in": value}).arguments == {
        "customer": filled
    }


@pytest.mark.parametrize("sent", [{"customer": "C-8"}, {"Customer": "C-8"}, {"customer": ["C-7", "C-8"]}])
def test_another_customer_never_runs_even_if_the_model_insists(sent):
    messages = [user("Invoices of C-8")]
    for _ in range(3):
        call = review_one(INVOICES, "invoices", sent, messages, BOUND, context={"signed_in": "C-7"})
        assert call.verdict == "retry"
        assert "C-7" not in call.correction
        messages += [calling("invoices", sent), result(call.correction)]


@pytest.mark.parametrize("sent", [{}, {"customer": "C-8"}])
def test_declared_context_that_is_not_supplied_blocks(sent):
    assert "context_absent" in codes(review_one(INVOICES, "invoices", sent, (), BOUND))


def test_none_in_the_context_means_no_value():
    assert review_one(INVOICES, "invoices", {}, (), BOUND, context={"signed_in": None}).verdict == "run"
    assert (
        review_one(INVOICES, "invoices", {"customer": "C-8"}, (), BOUND, context={"signed_in": None}).verdict == "retry"
    )


def test_undeclared_key_is_only_the_default_of_a_required_parameter():
    tools = [definition("invoices", {"customer_id": "string", "owner": "string"}, ["customer_id"])]
    context = {"customer_id": "C-7", "owner": "ann"}
    assert review_one(tools, "invoices", {}, [user("I got error E502")], context=context).arguments == {
        "customer_id": "C-7"
    }
    other = [user("The invoices of C-8")]
    assert codes(review_one(tools, "invoices", {"customer_id": "C-8"}, other, context=context)) == []
    assert codes(review_one(tools, "invoices", {}, other, context=context)) == ["missing_value_seen"]


def test_undeclared_key_never_becomes_the_target_of_a_write():
    tools = [definition("delete_user", {"user_id": "string"}, ["user_id"])]
    call = review_one(tools, "delete_user", {}, [user("Delete Bob")], context={"user_id": "U-1"})
    assert codes(call) == ["missing_value"]


def test_nested_parameter():
    tools = [definition("invoices", {"filter": {"type": "object", "properties": {"owner": {"type": "string"}}}})]
    policy = Policy(tools={"invoices": {"context": {"filter.owner": "me"}}})
    assert review_one(tools, "invoices", {}, (), policy, context={"me": "u"}).arguments == {"filter": {"owner": "u"}}
    assert review_one(tools, "invoices", {"filter": 3}, (), policy, context={"me": "u"}).verdict == "retry"


def test_misspelt_parameter_is_refused():
    with pytest.raises(DefinitionError, match="custmer"):
        Mender(INVOICES, Policy(tools={"invoices": {"context": {"custmer": "signed_in"}}}))


PARCEL = [
    definition(
        "track", {"parcel_id": "string", "carrier": {"enum": ["post", "courier"]}}, ["parcel_id", "carrier"], "read"
    )
]
EARLIER = [user("Send it"), calling("send", {}), result({"parcel_id": "P-31"}), assistant("Sent.")]


@pytest.mark.parametrize(
    ("messages", "sent", "suggested"),
    [
        ([user("Where is P-52?")], {"carrier": "post"}, "P-52"),
        ([user("查一下P-52到哪了")], {"carrier": "post"}, "P-52"),
        ([*EARLIER, user("Where is it?")], {"carrier": "post"}, "P-31"),
        ([user("P-52 went by courier, not by post")], {"parcel_id": "P-52"}, "courier"),
    ],
)
def test_value_in_the_conversation_is_suggested_and_then_asked_for(messages, sent, suggested):
    first = review_one(PARCEL, "track", sent, messages)
    assert (first.verdict, first.arguments, first.problems[0].options) == ("retry", sent, (suggested,))
    second = review_one(
        PARCEL, "track", sent, [*messages, calling("track", sent, "c2"), result(first.correction, "c2")]
    )
    assert second.verdict == "ask"
    assert suggested in second.question


def test_nothing_is_suggested_from_nothing():
    assert codes(review_one(PARCEL, "track", {"carrier": "post"}, [user("Where is my parcel?")])) == ["missing_value"]
