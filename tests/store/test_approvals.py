import logging
import time
from datetime import date

import pytest

from tests.cases import calling, definition
from tests.store.orders import ANN, CANCEL, MENDER, ask, claim, sql, steps, store_at
from toolmend import Mender, Policy, tool
from toolmend.core.approval import Owner, Standing
from toolmend.languages import LANGUAGES
from toolmend.store import ledger


def test_the_stored_call_is_granted_once(store_url):
    approval = ask(store_at(store_url), note="订单 \x00 😀")
    granted = claim(store_at(store_url), approval, shown=f"One moment.\r\n\r\n{approval.question}\n")
    assert granted.standing is Standing.GRANTED
    assert granted.approval == approval
    assert granted.approval.calls[0].arguments == {"order_id": 1004, "note": "订单 \x00 😀"}
    replayed = claim(store_at(store_url), approval)
    assert (replayed.standing, replayed.approval) == (Standing.UNKNOWN, None)


def test_a_finished_approval_gives_its_outcome_and_no_call(store_url):
    store = store_at(store_url)
    approval = ask(store)
    claim(store, approval)
    store.approvals.finish(approval.id, ANN, "已取消")
    again = claim(store, approval)
    assert (again.standing, again.outcome, again.approval) == (Standing.DONE, "已取消", None)
    assert store.approvals.look(approval.id, ANN) == again
    assert [step for step in steps(store_url) if step != "refused"] == ["asked", "claimed", "done"]
    store.flush()
    assert sorted(steps(store_url)) == ["asked", "claimed", "done", "refused"]


def test_a_released_approval_cannot_be_replayed_and_keeps_no_values(store_url):
    store = store_at(store_url)
    approval = ask(store, note="private")
    assert claim(store, approval, release=True).standing is Standing.GRANTED
    assert claim(store, approval, release=True).standing is Standing.RELEASED
    held = repr(sql(store_url, "SELECT * FROM toolmend_approvals") + sql(store_url, "SELECT * FROM toolmend_events"))
    assert not any(word in held for word in ("private", "'ann'", "chat-1"))


def test_an_expired_approval_is_refused(store_url):
    store = store_at(store_url, approvals={"expires_after": 0.01})
    approval = ask(store)
    time.sleep(0.02)
    assert store.approvals.pending(approval.id, ANN) is None
    assert store.approvals.look(approval.id, ANN).standing is Standing.EXPIRED
    assert claim(store, approval).standing is Standing.EXPIRED
    assert steps(store_url) == ["asked", "expired"]


def test_only_its_owner_can_use_or_withdraw_an_approval(store_url):
    store = store_at(store_url)
    approval = ask(store)
    for other in Owner("bob", "chat-1"), Owner("ann", "chat-2"), Owner("annchat-1", ""), Owner():
        assert claim(store, approval, other).standing is Standing.REFUSED
        assert store.approvals.withdraw(approval.id, other) is Standing.REFUSED
        assert store.approvals.pending(approval.id, other) is None
    assert claim(store, "\x00").standing is Standing.REFUSED
    assert store.approvals.look(approval.id, ANN) is None
    assert store.approvals.pending(approval.id, ANN) == approval
    assert claim(store, approval).standing is Standing.GRANTED


def test_an_altered_approval_is_refused_for_good(store_url):
    store = store_at(store_url)
    question, stored, extended, schema, gone = (ask(store) for _ in range(5))
    ((body,),) = sql(store_url, "SELECT body FROM toolmend_approvals WHERE id = :id", id=stored.id)
    changed = body.replace(b": 1004", b": 1005")
    sql(store_url, "UPDATE toolmend_approvals SET body = :body WHERE id = :id", body=changed, id=stored.id)
    sql(store_url, "UPDATE toolmend_approvals SET expires = expires + 60 WHERE id = :id", id=extended.id)
    other_schema = Mender([definition("cancel_order", {"order_id": "string"}, effect="irreversible")])
    claims = [
        claim(store, question, shown=question.question.replace("1004", "1005")),
        claim(store, stored),
        claim(store, extended),
        claim(store, schema, mender=other_schema),
        claim(store, gone, mender=Mender([])),
        claim(store, question, shown=question.question),
    ]
    assert {(one.standing, one.approval) for one in claims} == {(Standing.ALTERED, None)}


def test_withdrawing_stops_a_pending_approval_and_cannot_undo_a_claim(store_url):
    store = store_at(store_url)
    pending, claimed = ask(store), ask(store)
    store.approvals.finish(pending.id, ANN)
    claim(store, claimed)
    assert store.approvals.withdraw(pending.id, ANN) is Standing.WITHDRAWN
    assert claim(store, pending).standing is Standing.WITHDRAWN
    assert store.approvals.withdraw(claimed.id, ANN) is Standing.UNKNOWN


def test_siblings_are_held_but_not_shown():
    mender = Mender([CANCEL, definition("list_orders", {}, effect="read")])
    reply = calling("list_orders", {})
    reply["tool_calls"] += calling("cancel_order", {"order_id": 7}, "call_2")["tool_calls"]
    approval = store_at(None).approvals.ask(
        mender.review(reply).calls, mender.toolset, ANN, LANGUAGES["en"], carry="signed"
    )
    held = claim(store_at(None), approval, mender=mender).approval
    assert [(call.id, call.name) for call in held.calls] == [("call_1", "list_orders"), ("call_2", "cancel_order")]
    assert held.carry == "signed"
    assert held.idempotency_key(0) != held.idempotency_key(1)
    assert "list_orders" not in held.question


def test_memory_is_bounded_and_drops_settled_approvals_first(monkeypatch):
    monkeypatch.setattr(ledger, "MEMORY_APPROVALS", 20)
    store = store_at(None)
    sql(None, "DELETE FROM toolmend_approvals")
    waiting = ask(store)
    for number in range(60):
        claim(store, ask(store, number), release=True)
    assert len(sql(None, "SELECT id FROM toolmend_approvals")) <= 20
    assert sql(None, "SELECT * FROM toolmend_events") == []
    assert claim(store, waiting).standing is Standing.GRANTED


@pytest.mark.parametrize(
    ("preview", "shown"),
    [
        ("取消订单 {order_id}（{note}）？", "> 取消订单 1004（—）？\n"),
        ("Refund {order_id:.2f}?", "> Refund 1004.00?\n"),
        (lambda order_id: f"Cancel {order_id} (¥50)?", "> Cancel 1004 (¥50)?\n"),
        (lambda **values: f"{len(values)}\nline", "> `1\\nline`\n"),
        (lambda: None, "Please confirm"),
    ],
)
def test_previews(preview, shown):
    mender = Mender([CANCEL], Policy(tools={"cancel_order": {"preview": preview}}))
    assert ask(store_at(None), mender=mender).question.startswith(shown)


def test_a_preview_function_gets_real_values():
    @tool(effect="irreversible", preview=lambda day: f"Close on {day:%d %B}?")
    def cancel_order(order_id: int, day: date): ...

    assert "> Close on 14 March?" in ask(store_at(None), mender=Mender([cancel_order]), day="2026-03-14").question


def test_a_failing_preview_leaves_the_call_in_view_and_its_error_out_of_the_log(caplog):
    mender = Mender([CANCEL], Policy(tools={"cancel_order": {"preview": lambda note: int(note)}}))
    with caplog.at_level(logging.INFO, "toolmend"):
        assert ask(store_at(None), mender=mender, note="hunter2").summary.startswith("Please confirm")
    assert "ValueError" in caplog.text
    assert "hunter2" not in caplog.text


def test_large_integers_survive_the_store():
    approval = ask(store_at(None), 10**30)
    assert claim(store_at(None), approval, mender=MENDER).approval.calls[0].arguments == {"order_id": 10**30}
