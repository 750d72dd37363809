"""A small shop whose orders rules can look up."""

from tests.cases import calling, definition, result, user
from toolmend import Mender, Policy

TOOLS = [
    definition("authenticate", {"pin": "string"}, effect="read"),
    definition("get_order", {"order_id": "string"}, effect="read"),
    definition("list_orders", {}, effect="read"),
    definition("refund", {"order_id": "string", "amount": "number", "customer": "string", "from": "string"}),
]
RECORDS = {"order": ["get_order.order_id", "list_orders[].order_id"]}
ORDER = {"order_id": "A-1", "paid": 400, "status": "pending", "owner": "C-7", "item": "lamp", "placed": "2031-03-01"}
ASKED = user("Refund orders A-1 and A-2: 100, 150, 250, 300, 400 or 500.")


def exchange(name, arguments, answer):
    return [calling(name, arguments), result(answer)]


def looked_up(**changes):
    return exchange("get_order", {"order_id": "A-1"}, ORDER | changes)


def policy(records=RECORDS, **entry):
    return Policy(records=records, tools={"refund": entry})


def refunds(settings, history, *amounts, **options):
    """The verdicts on one reply with a refund for each amount, or for each set of arguments."""
    listed = [one if isinstance(one, dict) else {"order_id": "A-1", "amount": one} for one in amounts]
    calls = [calling("refund", one, f"new_{at}")["tool_calls"][0] for at, one in enumerate(listed)]
    reply = {"role": "assistant", "tool_calls": calls}
    return Mender(TOOLS, settings).review(reply, [ASKED, *history], **options).calls


def verdicts(*arguments, **options):
    return [call.verdict for call in refunds(*arguments, **options)]
