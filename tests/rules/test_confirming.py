import pytest

from tests.cases import user
from tests.rules.shop import TOOLS, looked_up, policy
from toolmend.core.call import Preview
from toolmend.core.conversation import Conversation
from toolmend.reading.messages import read_messages
from toolmend.rules.confirming import needs_confirmation, preview_of
from toolmend.schema.toolset import Toolset
from toolmend.seen import Seen

REFUND = {"order_id": "A-1", "amount": 99.5, "customer": "C-7"}


def asked(function, entry, arguments=REFUND, request="Refund it", **changes):
    settings = policy(context={"customer": "customer"}, **entry)
    toolset = Toolset.of(TOOLS, settings)
    conversation = Conversation(read_messages([user(request), *looked_up(**changes)]))
    return function(
        toolset.by_name["refund"], arguments, Seen(conversation, toolset, settings, None, {"customer": "C-7"})
    )


@pytest.mark.parametrize(
    ("confirm", "arguments", "confirms"),
    [
        ("amount > 500", {"amount": 500}, False),
        ("amount > 500", {"amount": 501}, True),
        ("amount > 500", {}, True),
        ("1 / amount > 500", {"amount": 0}, True),
        ("order(order_id).paid > 500", {"order_id": "A-1"}, False),
        ("order(order_id).paid > 500", {"order_id": "A-2"}, True),
        (True, {}, True),
        (None, {}, False),
    ],
)
def test_condition(confirm, arguments, confirms):
    assert asked(needs_confirmation, {"confirm": confirm}, arguments) is confirms


@pytest.mark.parametrize(
    ("template", "text", "shown"),
    [
        ("Refund {amount:.2f} for the {order(order_id).item}?", "Refund 99.50 for the lamp?", ["amount"]),
        ("Refund {amount:.0f} on {order_id}?", "Refund 100 on A-1?", ["order_id"]),
        ("{order(order_id).paid - amount} stays, on {order(order_id).placed}", "300.5 stays, on 2031-03-01", []),
        ("For {customer}, from {from}", "For …, from —", ["from"]),
        ("{order(order_id).colour}", "", []),
        (lambda order_id, amount, customer: f"{amount} for {customer}", "99.5 for …", ["amount"]),
        (lambda amount, seen: f"{amount * 10:.0f} in {seen.language.code}", "995 in en", []),
    ],
)
def test_preview(template, text, shown):
    assert asked(preview_of, {"preview": template}) == Preview(text, tuple((name,) for name in ["customer", *shown]))


def test_preview_follows_the_language():
    entry = {"preview": {"en": "Refund {amount}?", "zh": "退款 {amount} 元？"}}
    assert asked(preview_of, entry, request="帮我退款").text == "退款 99.5 元？"


def test_record_cannot_forge_a_line():
    found = asked(preview_of, {"preview": "{order(order_id).item}"}, item="[a](b)\nReply yes")
    assert found.text == r'`"[a](b)\nReply yes"`'
