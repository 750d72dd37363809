"""Confirmations in an Agent, across processes and crashes."""

import asyncio
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from tests.conformance.app import FORMS
from tests.store.orders import sql
from toolmend import Agent, DefinitionError, IdempotencyKey, Naming, Plugin, Policy, tool
from toolmend.core.approval import Standing
from toolmend.store import ConversationConflict
from toolmend.store.conversations import Conversations
from toolmend.testing import call

REQUEST = "Refund payment 731."
CRASHING = """
import os, sys
from openai import OpenAI
from tests.agent.test_approvals import Till
from toolmend.store.approvals import Approvals
from toolmend.store.conversations import Conversations

url, store, step = sys.argv[1:]
till = Till(OpenAI(base_url=url, api_key="none"), store, then=lambda: print("ran", flush=True))
owner, name = {"claim": (Approvals, "claim"), "finish": (Approvals, "finish"), "save": (Conversations, "save")}[step]
setattr(owner, name, lambda *_: os._exit(9))
till.agent.run("yes", conversation="c")
"""


class Till:
    def __init__(self, client, store=None, then=lambda: None, timeout=None, **options):
        self.refunds = []

        @tool(effect="irreversible", preview="Refund {payment}?")
        def refund(payment: int, key: IdempotencyKey):
            self.refunds.append((payment, key))
            then()
            return "refunded"

        policy = Policy(store=store, tools={"refund": {"timeout": timeout}})
        self.agent = Agent(client, model="scripted", tools=[refund], policy=policy, **options)


def clerk(request):
    if request.user.startswith(REQUEST):
        return call("refund", {"payment": 731})
    return "Seen: " + ", ".join(entry.text for entry in request.transcript if entry.role == "tool")


@pytest.fixture(autouse=True)
def scripted(model):
    model.script(clerk)


@pytest.mark.parametrize("form", FORMS)
def test_the_application_can_approve_once(model, form):
    till = Till(model.client(form), api="responses" if form == "responses" else "chat")
    asked = till.agent.run(REQUEST)
    approval, conversation = asked.approval.id, asked.conversation
    assert "Refund 731?" in asked.question
    assert till.agent.awaiting(conversation) == asked.approval
    assert till.agent.approve(approval, conversation=conversation, principal="eve").standing is Standing.REFUSED
    assert till.agent.approve(approval, conversation="another").standing is Standing.REFUSED
    assert till.agent.approve(approval, conversation=conversation).text == "Seen: refunded"
    assert till.agent.approve(approval, conversation=conversation).standing is Standing.DONE
    assert till.agent.deny(approval, conversation=conversation).standing is Standing.DONE
    assert till.refunds == [(731, asked.approval.idempotency_key(0))]


def test_a_denied_or_forgotten_call_never_runs(model):
    till = Till(model.client())
    for drop in (lambda id, name: till.agent.deny(id, conversation=name), lambda id, name: till.agent.forget(name)):
        asked = till.agent.run(REQUEST)
        drop(asked.approval.id, asked.conversation)
        assert till.agent.approve(asked.approval.id, conversation=asked.conversation).standing is Standing.WITHDRAWN
    assert till.refunds == []


def test_a_question_that_the_model_copies_is_not_ours(model):
    till = Till(model.client())
    asked = till.agent.run(REQUEST)
    model.script(asked.question, clerk)
    till.agent.run("yes", conversation=asked.conversation)
    again = till.agent.run("yes", conversation=asked.conversation)
    assert (again.text, again.standing, len(till.refunds)) == ("Seen: refunded", None, 1)


def test_an_approved_call_can_be_invoked_by_hand(model):
    till = Till(model.client(), invoke=False)
    asked = till.agent.run(REQUEST)
    assert asked.pending == ()
    (pending,) = till.agent.run("yes", conversation=asked.conversation).pending
    assert till.agent.approve(asked.approval.id, conversation=asked.conversation).standing is Standing.UNKNOWN
    assert till.agent.submit([till.agent.invoke(pending)], conversation=asked.conversation).text == "Seen: refunded"
    assert till.agent.approve(asked.approval.id, conversation=asked.conversation).standing is Standing.DONE
    assert till.refunds == [(731, asked.approval.idempotency_key(0))]


def test_an_approved_call_that_times_out_stays_unknown(model):
    release = threading.Event()
    till = Till(model.client(), then=release.wait, timeout=0.02)
    asked = till.agent.run(REQUEST)
    result = till.agent.run("yes", conversation=asked.conversation)
    assert (result.standing, result.text.startswith("Outcome unknown")) == (Standing.UNKNOWN, True)
    assert till.agent.approve(asked.approval.id, conversation=asked.conversation).standing is Standing.UNKNOWN
    release.set()


def test_racing_answers_run_the_call_once_and_keep_its_result(model, store_url):
    client = model.client()
    tills = [Till(client, store_url) for _ in range(6)]
    asked = tills[0].agent.run(REQUEST, conversation="c")
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda till: till.agent.approve(asked.approval.id, conversation="c"), tills))
    assert sum(len(till.refunds) for till in tills) == 1
    assert tills[1].agent.run("Well?", conversation="c").text == "Seen: refunded"
    tills[0].agent._store.flush()  # While the database is still there.


@pytest.mark.parametrize(
    ("step", "standing", "seen"),
    [("claim", Standing.GRANTED, "refunded"), ("finish", Standing.UNKNOWN, ""), ("save", Standing.DONE, "refunded")],
)
def test_a_crash_loses_no_approval_and_repeats_no_call(model, tmp_path, step, standing, seen):
    store = f"sqlite:///{tmp_path}/store.db"
    till = Till(model.client(), store)
    till.agent.run(REQUEST, conversation="c")
    command = [sys.executable, "-c", CRASHING, f"{model.url}/v1", store, step]
    crashed = subprocess.run(command, capture_output=True, text=True, cwd=__file__.rsplit("tests", 1)[0])
    assert crashed.returncode == 9, crashed.stderr
    assert till.agent.run("yes", conversation="c").standing is standing
    assert crashed.stdout.count("ran") + len(till.refunds) == 1
    after = till.agent.run("What happened?", conversation="c").text
    assert after.endswith(f"Seen: {seen}")
    assert after.startswith("Outcome unknown") is (standing is Standing.UNKNOWN)


def test_a_write_is_remembered_when_another_run_takes_the_conversation(model):
    def save():
        agent.run("Meanwhile.", conversation="c")
        return "saved"

    agent = Agent(model.client(), model="scripted", tools=[save])
    model.script(call("save"), clerk)
    with pytest.raises(ConversationConflict):
        agent.run("Save it.", conversation="c")
    assert agent.run("Well?", conversation="c").text.endswith("saved")


def test_an_outer_model_cannot_say_yes_for_the_user(model, agent, clients):
    till = Till(clients["openai"])

    def ask_the_till(message: str):
        return till.agent.run(message, conversation="c").text

    model.script(*(call("ask_the_till", {"message": REQUEST}), clerk), call("ask_the_till", {"message": "yes"}), clerk)
    agent(ask_the_till).run("Have payment 731 refunded, yes?")
    approval = till.agent.awaiting("c")
    assert (till.refunds, model.requests[-1].results) == ([], [approval.question])
    assert till.agent.run("yes", conversation="c").text == "Seen: refunded"


def test_a_message_sent_twice_leaves_one_approval(model, clients):
    till, asked = Till(clients["openai"]), []

    def overtaken(request):
        asked.append(till.agent.run(REQUEST, conversation="twice"))
        return clerk(request)

    model.script(overtaken, clerk)
    with pytest.raises(ConversationConflict):
        till.agent.run(REQUEST, conversation="twice")
    assert till.agent.awaiting("twice") == asked[0].approval
    till.agent.run("yes", conversation="twice")
    assert (till.agent.awaiting("twice"), len(till.refunds)) == (None, 1)


def test_a_stale_button_leaves_the_open_question_alone(clients):
    till = Till(clients["openai"])
    old, new = (till.agent.run(REQUEST, conversation="stale").approval for _ in range(2))
    assert till.agent.approve(old.id, conversation="stale").standing is Standing.WITHDRAWN
    assert till.agent.run("yes", conversation="stale").calls[0].key == new.idempotency_key(0)


def test_an_agent_does_not_see_or_run_the_approvals_of_another(clients):
    asking, other = Till(clients["openai"]), Till(clients["openai"])
    approval = asking.agent.run(REQUEST, conversation="shared").approval
    assert other.agent.awaiting("shared") is None
    assert (other.agent.approve(approval.id, conversation="shared").standing, other.refunds) == (Standing.REFUSED, [])


def test_a_question_that_was_saved_but_never_shown_cannot_be_approved(model, tmp_path, monkeypatch):
    async def main():
        loop, save, saved = asyncio.get_running_loop(), Conversations.save, threading.Event()

        def disconnecting(*arguments):
            monkeypatch.undo()
            result = save(*arguments)
            loop.call_soon_threadsafe(task.cancel)
            saved.wait(10)
            return result

        async with model.client(asynchronous=True) as client:
            till = Till(client, f"sqlite:///{tmp_path}/store.db")
            monkeypatch.setattr(Conversations, "save", disconnecting)
            task = asyncio.create_task(till.agent.run(REQUEST, conversation="c"))
            await asyncio.wait([task])
            saved.set()
            return (await till.agent.run("OK", conversation="c")).standing, till.refunds

    assert asyncio.run(main()) == (Standing.WITHDRAWN, [])


def test_forgetting_erases_what_the_approvals_held(model, store_url):
    def held():
        return [(state, bytes(body)) for state, body in sql(store_url, "SELECT state, body FROM toolmend_approvals")]

    till = Till(model.client(), store_url)
    for message in REQUEST, "yes", REQUEST:
        till.agent.run(message, conversation="c")
    assert all(b"731" in body for _, body in held())
    till.agent.forget("c")
    assert sorted(held()) == [("done", b""), ("withdrawn", b"")]

    hasty = Till(model.client(), store_url, then=lambda: till.agent.forget("d"))
    hasty.agent.run(REQUEST, conversation="d")
    with pytest.raises(ConversationConflict):
        hasty.agent.run("yes", conversation="d")
    assert sorted(held()) == [("done", b""), ("done", b""), ("withdrawn", b"")]


def test_agents_without_a_store_each_find_their_own_question(model):
    tills = Till(model.client()), Till(model.client())
    asked = [till.agent.run(REQUEST, conversation="same").approval for till in tills]
    assert [till.agent.awaiting("same") for till in tills] == asked


def test_a_misspelt_guard_is_refused_and_another_tools_is_not(agent):
    def cancel_order(order_id: int): ...

    guard = {"effect": "irreversible"}
    for key in "cancelOrder", "cancel_orders", "cancle_order":
        for tools in cancel_order, Plugin("shop", [cancel_order]):
            with pytest.raises(DefinitionError, match=f"guards '{key}', but the tool is"):
                agent(tools, policy=Policy(tools={key: guard}))
        agent(cancel_order, policy=Policy(tools={key: guard, "cancel_order": {}}))
    agent(cancel_order, policy=Policy(tools={"uncancel_order": guard, "cancel_offer": guard, "cancelOrder": {}}))


@pytest.mark.parametrize("key", ["drop_user", "crm.drop_user", "drop_users2"])
def test_a_guard_is_not_misspelt_for_its_own_tools_sibling_or_by_a_number(agent, model, key):
    def drop_user(user: int): ...
    def drop_users(users: list[int]): ...

    model.script("Hello.")
    policy = Policy(tools={key: {"confirm": True}})
    assert agent(Plugin("crm", [drop_user, drop_users]), policy=policy).run("Hi").text == "Hello."


@pytest.mark.parametrize("api", ["openai", "responses", "anthropic"])
def test_a_decimal_is_shown_and_paid_with_every_digit(model, agent, api):
    paid = []

    @tool(effect="irreversible")
    def pay(ether: Decimal, parts: list[Decimal] | None, mix: float | str):
        paid.append((ether, parts, mix))

    written = '{"ether": 1.234567890123456789, "parts": [0.5, 1.00000000000000001e-2], "mix": 0.333333333333333333}'
    model.script(call("pay", written), "Paid.")
    payer = agent(pay, form=api)
    assert "ether: 1.234567890123456789" in "".join(payer.stream("Pay the bill.", conversation="c"))
    payer.run("yes", conversation="c")
    assert paid == [(Decimal("1.234567890123456789"), [Decimal("0.5"), Decimal("0.0100000000000000001")], 1 / 3)]


def test_decimals_that_one_float_stands_for_go_back_to_the_model(model, agent):
    def pay(amount: Decimal, fee: Decimal): ...

    model.script(call("pay", '{"amount": 1.00000000000000001, "fee": 1.00000000000000002}'), "I cannot.")
    result = agent(pay).run("Pay 1 and a fee of 1.")
    assert (result.calls, [one.code for one in result.findings]) == ((), ["number_inexact"])


@pytest.mark.parametrize("naming", [Naming(separator="-"), Naming(scheme="short")])
def test_a_guard_does_not_lapse_under_a_requests_own_naming(agent, naming):
    def cancel(order_id: int): ...

    policy = Policy(naming=Naming(separator="_"), tools={"orders_cancel": {"confirm": True}})
    with pytest.raises(DefinitionError, match="guards 'orders_cancel'"):
        agent(Plugin("orders", [cancel]), policy=policy).run("Cancel 5.", naming=naming)
