import io
import sys

from examples import order_assistant
from toolmend.testing import ScriptedModel, call


def test_the_demonstration_mends_corrects_and_confirms(capsys):
    shop = order_assistant.demonstrate()
    shown = capsys.readouterr().out
    assert "找到以下订单：\n- 1002 龙井茶 tea 2026-03-11 ¥128 completed\n" in shown
    assert shown.index("#1004 雨伞 umbrella, 2026-03-15, ¥50") < shown.index("> 确认") < shown.index("已取消")
    assert [order.id for order in shop.orders("status = 'cancelled'")] == [1004]


def test_it_talks_to_a_client_from_the_environment(capsys, monkeypatch):
    with ScriptedModel(call("orders-cancel_order", {"order_id": 1001}), lambda request: request.results[0]) as model:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        monkeypatch.setattr(sys, "argv", ["order_assistant.py", "--model", "scripted"])
        monkeypatch.setattr(sys, "stdin", io.StringIO("Cancel order 1001.\n\nyes\n"))
        order_assistant.main()
    assert "there is no pending order 1001" in capsys.readouterr().out
