import io
import sys
from datetime import date

import pytest

from examples import order_assistant
from toolmend.testing import ScriptedModel, call

MARCH = call("orders-query_orders", {"start_date": "2026-02-01", "end_date": "2026-03-16"})
VERIFIED = call("orders-verify_phone", {"last_four_digits": "8046"})


def test_the_demonstration_mends_corrects_and_confirms(capsys):
    shop = order_assistant.demonstrate()
    shown = capsys.readouterr().out
    assert "找到以下订单：\n- 1002 龙井茶 tea 2026-03-11 ¥128 completed\n" in shown
    assert shown.index("取消订单 1004（雨伞 umbrella，¥50）？") < shown.index("> 确认") < shown.index("已取消")
    assert shown.count("[toolmend: rule_broken]") == 2
    assert [order.id for order in shop.orders("refunded > 0")] == [1004]


@pytest.mark.parametrize(
    ("steps", "told"),
    [
        ([call("orders-cancel_order", {"order_id": 1003})], "First verify the customer"),
        ([VERIFIED, call("orders-cancel_order", {"order_id": 1001})], "This one is completed."),
        ([VERIFIED, call("orders-cancel_order", {"order_id": 1005})], "order(1005), which no result has shown"),
        ([VERIFIED, call("orders-refund_order", {"order_id": 1001, "amount": 400})], "At most 399"),
    ],
)
def test_the_rules_hold(steps, told, capsys):
    shop = order_assistant.Shop(date(2026, 3, 16))
    with ScriptedModel(MARCH, *steps, lambda request: request.results[-1]) as model:
        agent = order_assistant.assistant(model.client(), "scripted", shop)
        order_assistant.talk(agent, ["My phone ends in 8046. Undo 1001, 1003 and 1005, for 400."], echo=False)
    assert told in capsys.readouterr().out
    assert not shop.orders("refunded > 0")


def test_it_talks_to_a_client_from_the_environment(capsys, monkeypatch):
    with ScriptedModel(VERIFIED, lambda request: f"Verified: {request.results[0]}") as model:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        monkeypatch.setattr(sys, "argv", ["order_assistant.py", "--model", "scripted"])
        monkeypatch.setattr(sys, "stdin", io.StringIO("My phone ends in 8046.\n\n"))
        order_assistant.main()
    assert "Verified: true" in capsys.readouterr().out
