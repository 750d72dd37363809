import json

import pytest

from tests.rules.shop import TOOLS, exchange
from toolmend import Policy
from toolmend.core.conversation import Conversation
from toolmend.reading.messages import read_messages
from toolmend.schema.toolset import Toolset
from toolmend.seen import Seen
from toolmend.seen.records import Records

ONE, OTHER = {"id": 7, "paid": 40}, {"id": 8, "paid": 1}
TEXT = json.dumps(ONE)


def record(paths, messages, *key):
    settings = Policy(records={"order": paths})
    seen = Seen(Conversation(read_messages(messages)), Toolset.of(TOOLS, settings), settings)
    return Records(seen.calls, settings.records).get("order", *key)


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        ("get_order.id", ONE),
        ("get_*.id", ONE),
        ("get_order.id", {"result": ONE}),
        ("get_order.id", json.dumps(TEXT)),
        ("get_order.id", str(ONE)),
        ("get_order.id", f"Found it: {TEXT}"),
        ("get_order.id", f"One order.\n```json\n{TEXT}\n```\nAnything else?"),
        ("get_order.id", [{"type": "text", "text": TEXT}]),
        ("get_order.id", {"content": [{"type": "text", "text": TEXT}]}),
        ("get_order.id", {"content": [{"type": "text", "text": "Done."}], "structuredContent": ONE}),
        ("get_order[].id", [ONE, OTHER]),
        ("get_order[].id", ONE),
        ("get_order[].id", f"{TEXT}\n{json.dumps(OTHER)}"),
        ("get_order[][].id", [[OTHER], [ONE]]),
        ("get_order.data.rows[].id", {"data": {"rows": [ONE, 3, None]}}),
        ("get_order.rows[].id", {"rows": {"a": ONE, "b": OTHER}}),
        ("get_order.rows[].id", {"rows": {"7": {"paid": 40}, "8": {"paid": 1}}}),
        ("get_order.order_id", {"paid": 40}),
    ],
)
def test_found(path, answer):
    assert record([path], exchange("get_order", {"order_id": 7}, answer), "7")["paid"] == 40


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        ("list_orders.id", ONE),
        ("get_order.id", {"related": ONE}),
        ("get_order.id", TEXT[:-1]),
        ("get_order.id", f'Note: {TEXT} was quoted in {{"id": 9}}'),
        ("get_order.order_id", {"error": "no such order"}),
        ("get_order.order_id", {"order_id": 8, "paid": 1}),
        ("get_order[].order_id", [{"paid": 40}, {"paid": 1}]),
    ],
)
def test_not_found(path, answer):
    assert record([path], exchange("get_order", {"order_id": 7}, answer), 7) is None


def test_latest_sighting_wins():
    paths = ["get_order.id", "list_orders[].id"]
    messages = exchange("get_order", {}, ONE | {"hold": True}) + exchange("get_order", {}, ONE | {"state": "new"})
    messages += exchange("list_orders", {}, [{"id": 7, "state": "sent"}])
    assert record(paths, messages, 7) == ONE | {"state": "sent"}


def test_key_of_several_fields():
    messages = exchange("list_orders", {"day": "Mon"}, [ONE]) + exchange("list_orders", {"day": "Tue"}, [OTHER])
    assert record(["list_orders[].id,day"], messages, 7, "Mon") == ONE
    assert record(["list_orders[].id,day"], messages, 7, "Tue") is None
