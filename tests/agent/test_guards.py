"""Second drafts, second opinions, rules and the context, with the Agent running the loop."""

import asyncio
import threading

import pytest

from tests.agent.conftest import echo, ping
from tests.conformance.app import APPS, FORMS
from toolmend import Agent, AsyncAgent, Fact, Finding, Kind, Policy, tool
from toolmend.testing import call, error, say

ORDERS = {"A-1": ("pending", "C-7"), "A-2": ("shipped", "C-7"), "B-1": ("pending", "C-9")}
OWN = ["succeeded('authenticate')", "order(order_id).customer == context.customer"]
SHOP = {
    "records": {"order": ["get_order.order_id"]},
    "findings": {"doubt": "off", "contradiction": "off"},
    "tools": {
        "authenticate": {"effect": "read"},
        "get_order": {"effect": "read"},
        "refund": {"rules": [*OWN, "amount <= order(order_id).paid"]},
        "cancel": {"rules": [*OWN, "order(order_id).status == 'pending'"]},
    },
}
LOGIN = call("authenticate", {"pin": "2468"})
REVIEWED = Policy(second_opinion={"model": "reviewer", "seconds": 30})


def authenticate(pin: str):
    return pin == "2468"


def get_order(order_id: str):
    return {"order_id": order_id, "paid": 400, "status": ORDERS[order_id][0], "customer": ORDERS[order_id][1]}


def refund(order_id: str, amount: float):
    return "refunded"


def cancel(order_id: str):
    return "cancelled"


def book(seat: int):
    return "booked"


def seat_by_the_aisle(call, seen):
    if call.arguments["seat"] != 14:
        yield Finding("other_seat", Kind.CONTRADICTION, ("seat",), facts=(Fact("the aisle", "14"),), message="No.")


def looking(order_id):
    return call("get_order", {"order_id": order_id})


def refunding(order_id, amount):
    return call("refund", {"order_id": order_id, "amount": amount})


def outcome(clerk, stream, text, **options):
    """What the user saw, and the result."""
    if not stream:
        return (result := clerk.run(text, **options)).text, result
    with clerk.stream(text, **options) as running:
        return "".join(running), running.result


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_neither_a_doubted_draft_nor_its_note_is_kept(model, agent, form, stream):
    clerk = agent(book, form=form, policy=Policy(checks=[seat_by_the_aisle]))
    model.script(say(thinking="Hm.") + call("book", {"seat": 9731}), call("book", {"seat": 14}), "Booked.")
    shown, result = outcome(clerk, stream, "Book the aisle of seats 9731 and 14.", conversation="c")
    assert (shown, result.requests, [one.arguments for one in result.calls]) == ("Booked.", 3, [{"seat": 14}])
    assert '"the aisle" = 14' in model.requests[1].user and not model.requests[1].results
    assert (str(clerk.history("c")).count("9731"), "= 14" in str(clerk.history("c"))) == (1, False)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_an_opinion_is_neither_shown_nor_kept_and_is_counted_apart(model, agent, form, stream):
    clerk = agent(book, form=form, policy=REVIEWED)
    model.script(say("One moment.") + call("book", {"seat": 14}), "1: OK, quite right", "Booked.")
    shown, result = outcome(clerk, stream, "Book seat 14.", conversation="c")
    assert shown == ("One moment.\n\nBooked." if stream else "Booked.")
    assert [(one.model, one.stream) for one in model.requests[:2]] == [("scripted", stream), ("reviewer", False)]
    assert result.requests == 2 and result.opinion_usage and "quite right" not in str(clerk.history("c"))


@pytest.mark.parametrize("failure", ["error", "overflow", "silence"])
def test_an_opinion_that_fails_leaves_the_call_standing(model, run, failure):
    release = threading.Event()
    answers = {"error": error(400), "overflow": error(400, "prompt is too long"), "silence": None}

    def reply(request):
        if request.model == "reviewer":
            return answers[failure] or (release.wait(60) and "1: DOUBT Too late.")
        return echo(request) or call("save")

    model.script(reply)
    policy = Policy(second_opinion={"model": "reviewer", "seconds": 0.05 if failure == "silence" else 30})
    result = run(tool(name="save")(lambda: "saved"), policy=policy)
    release.set()
    assert (result.text, result.opinion_usage) == ("saved", None)


@pytest.mark.parametrize(
    ("steps", "ran"),
    [
        ([LOGIN, looking("A-1"), refunding("A-1", 400)], ["refund"]),
        ([LOGIN, looking("A-1"), call("cancel", {"order_id": "A-1"})], ["cancel"]),
        ([LOGIN, looking("A-1"), refunding("A-1", 401)], []),
        ([LOGIN, looking("A-1"), refunding("A-1", 250) + refunding("A-1", 300)], []),
        ([LOGIN, looking("A-1"), refunding("A-1", 250), refunding("A-1", 300)], ["refund"]),
        ([LOGIN, looking("A-2"), call("cancel", {"order_id": "A-2"})], []),
        ([LOGIN, looking("B-1"), refunding("B-1", 10)], []),
        ([LOGIN, refunding("A-1", 10)], []),
        ([call("authenticate", {"pin": "1"}), looking("A-1"), refunding("A-1", 10)], []),
    ],
)
def test_the_four_rules_of_a_shop(model, agent, steps, ran):
    clerk = agent(authenticate, get_order, refund, cancel, policy=Policy(**SHOP), context={"customer": "C-7"})
    model.script(*steps, "That is all.")
    result = clerk.run("Please see to my orders.")
    assert [one.name for one in result.calls if one.name in ("refund", "cancel")] == ran


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_a_value_from_the_context_reaches_only_the_function(model, agent, form, strict):
    got = []

    @tool(effect="irreversible", context={"api_secret": "secret"})
    def close(account: int, api_secret: str):
        got.append(api_secret)

    @tool(effect="read", context={"api_secret": "secret"})
    def find(api_secret: str):
        got.append(api_secret)

    clerk = agent(close, find, form=form, context={"secret": "s3same"}, strict=strict)
    model.script(call("find"), call("close", {"account": "the"}), call("close", {"account": 88}), "Closed.")
    texts = [clerk.run(text, conversation="c").text for text in ("Close account 88.", "yes")]
    assert (got, texts[1]) == (["s3same"] * 2, "Closed.")
    seen = str([texts, clerk.history("c"), [one.body for one in model.requests]])
    assert "s3same" not in seen and "api_secret" not in seen


def test_a_value_from_the_context_is_taken_out_of_a_history_that_was_given(model, agent):
    history = [
        *APPS["openai"].calling(("1", "authenticate", '{"pin": "2468"}')),
        *APPS["openai"].results(("1", "", "ok")),
    ]
    model.script("Hello.")
    agent(authenticate, policy=Policy(tools={"authenticate": {"context": {"pin": "pin"}}})).run("Hi.", history=history)
    assert "authenticate" in str(model.requests[0].body["messages"]) and "2468" not in str(model.requests[0].body)


@pytest.mark.parametrize("by_button", [False, True])
def test_a_rule_is_asked_again_at_the_yes(model, agent, by_button):
    is_open = [True]
    clerk = agent(book, policy=Policy(tools={"book": {"confirm": True, "rules": [lambda seat: is_open[0]]}}))
    model.script(call("book", {"seat": 14}))
    asked = clerk.run("Book seat 14.", conversation="c")
    is_open[0] = False
    result = clerk.approve(asked.approval.id, conversation="c") if by_button else clerk.run("yes", conversation="c")
    assert (result.calls, result.standing) == ((), "barred")


def test_a_check_that_blocks_holds_up_no_other_task_and_an_async_one_runs_on_the_loop(model):
    began, may_end, loops = threading.Event(), threading.Event(), []

    def slow(call, seen):
        if "slowly" in seen.request:
            began.set()
            assert may_end.wait(60)

    async def noting(call, seen):
        loops.append(asyncio.get_running_loop())

    async def main():
        async with model.client(asynchronous=True) as client:
            clerk = AsyncAgent(client, model="m", tools=[ping], policy=Policy(checks=[slow, noting]))
            waiting = asyncio.create_task(clerk.run("Go on slowly."))
            await asyncio.to_thread(began.wait, 60)
            texts = [(await clerk.run("Go on.")).text]
            may_end.set()
            assert ([*texts, (await waiting).text], loops) == (["pong"] * 2, [asyncio.get_running_loop()] * 2)

    model.script(lambda request: echo(request) or call("ping"))
    asyncio.run(main())


def test_the_events_of_a_run_carry_its_id_and_those_of_a_conversation_one_digest(model, agent):
    events = []
    clerk = agent(book, policy=Policy(audit={"callback": events.append}, loop={"max_rounds": 1}))
    model.script(lambda request: call("book", {"seat": "14"}) if request.tools else "Done.")
    first, second = (clerk.run(f"Book seat 14, {day}.", conversation="c").request_id for day in ("please", "again"))
    assert first != second and {one.request for one in events} == {first, second}
    assert [one.kind for one in events if one.request == first] == ["repair", "limit"]
    assert len({one.conversation for one in events}) == 1 and events[0].conversation


@pytest.mark.parametrize(("then", "paid"), [({"member": "M-1"}, ["M-1"]), ({"member": "M-2"}, []), ({}, [])])
def test_a_yes_does_not_run_with_a_default_that_the_context_no_longer_has(model, then, paid):
    ran = []

    @tool(effect="irreversible")
    def pay_fine(fine: int, member: str) -> None:
        ran.append(member)

    model.script(call("pay_fine", {"fine": 7}), "Paid.")
    agent = Agent(model.client(), model="m", tools=[pay_fine])
    agent.run("Pay fine 7", conversation="desk", context={"member": "M-1"})
    agent.run("yes", conversation="desk", context=then)
    assert ran == paid
