"""Rules, the context and the operator's own checks, behind the middleware."""

import json
import threading

import pytest

from tests.agent.test_guards import SHOP, authenticate, get_order
from tests.mcp.hosts import MODERN, raw_host, tools_call
from tests.mcp.test_relay import YES, error_text, tool
from toolmend import Finding, Kind, Policy
from toolmend.fronts.mcp import history, messages

TOOLS = [
    tool("authenticate", pin="string"),
    tool("get_order", order_id="string"),
    tool("refund", order_id="string", amount="number"),
    tool("cancel", order_id="string"),
]
SHAPES = {
    "text": lambda value: {"content": [{"type": "image"}, {"type": "text", "text": json.dumps(value)}]},
    "structured": lambda value: {
        "content": [{"type": "text", "text": "Here you are."}],
        "structuredContent": value if isinstance(value, dict) else {"result": value},
    },
}


def shop(shape="text", refund=None, **policy):
    """Its server leaves each write unanswered."""

    def answer(params):
        function = {"authenticate": authenticate, "get_order": get_order}.get(params["name"])
        return function and SHAPES[shape](function(**params["arguments"]))

    tools = SHOP["tools"] | {"refund": SHOP["tools"]["refund"] | (refund or {})}
    return raw_host(TOOLS, Policy(**SHOP | {"tools": tools} | policy), context={"customer": "C-7"}, answer=answer)


def signed_in(host, order_id="A-1", pin="2468"):
    host.call("authenticate", {"pin": pin})
    host.call("get_order", {"order_id": order_id})


def refunding(amount, request_id, **more):
    return tools_call("refund", {"order_id": "A-1", "amount": amount}, request_id, **more)


def amounts(host):
    return [one["arguments"]["amount"] for one in host.server.calls if one["name"] == "refund"]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("pin", "name", "arguments", "runs"),
    [
        ("2468", "refund", {"order_id": "A-1", "amount": 400}, True),
        ("2468", "cancel", {"order_id": "A-1"}, True),
        ("2468", "refund", {"order_id": "A-1", "amount": 401}, False),
        ("2468", "cancel", {"order_id": "A-2"}, False),
        ("2468", "refund", {"order_id": "B-1", "amount": 10}, False),
        ("1111", "refund", {"order_id": "A-1", "amount": 10}, False),
    ],
)
def test_the_four_rules_of_a_shop(shape, pin, name, arguments, runs):
    with shop(shape) as host:
        signed_in(host, arguments["order_id"], pin)
        host.say(tools_call(name, arguments))
    assert (host.server.calls[-1]["name"] == name) is runs


def test_a_record_that_was_not_seen_is_to_be_looked_up():
    with shop() as host:
        host.call("authenticate", {"pin": "2468"})
        assert "get_order" in error_text(host.ask(refunding(10, 1)))


@pytest.mark.parametrize(("ending", "ran"), [(None, [250]), ({}, [250]), ({"isError": True}, [250, 300])])
def test_a_refund_counts_from_when_it_is_sent_unless_it_fails(ending, ran):
    with shop() as host:
        signed_in(host)
        host.say(refunding("250", 7))
        assert error_text(host.ask(refunding(300, 8)))
        if ending is not None:
            host.server.deliver(messages.write({"id": 7, "result": {"content": []} | ending}))
        host.say(refunding(300, 9))
    assert amounts(host) == ran


def test_a_host_that_uses_an_id_again_frees_no_money():
    with shop() as host:
        signed_in(host)
        host.say(refunding(250, 7))
        assert error_text(host.ask(refunding(300, 7))) and error_text(host.ask(refunding(300, 8)))


def test_a_call_that_comes_again_and_again_is_not_taken_for_a_loop():
    with raw_host(TOOLS, Policy(tools={"cancel": {"confirm": True}})) as host:
        for name in ["get_order"] * 5 + ["refund"] * 5:
            assert "echo" in host.call(name, {"order_id": "A-1"})["result"]


def test_a_sighting_during_a_refund_does_not_start_the_sum_anew():
    with shop() as host:
        signed_in(host)
        host.say(refunding(250, 7))
        host.call("get_order", {"order_id": "A-1"})
        assert error_text(host.ask(refunding(300, 8)))


def test_two_refunds_that_are_reviewed_side_by_side_cannot_both_pass():
    both, waited = threading.Barrier(2), set()

    def together(call, seen):
        if call.name == "refund" and call.arguments["amount"] not in waited:
            waited.add(call.arguments["amount"])
            both.wait(60)

    with shop(checks=[together]) as host:
        signed_in(host)
        host.say(refunding(250, 7))
        assert "paid" in error_text(host.ask(refunding(300, 8)))
    assert len(amounts(host)) == 1


@pytest.mark.parametrize("meta", [{}, {"_meta": MODERN}])
def test_at_a_yes_the_rules_see_what_has_run_since_the_question(meta):
    with shop(refund={"confirm": "amount > 200"}) as host:
        signed_in(host)
        question = host.ask(refunding(250, 7, **meta))
        host.say(refunding(200, 8))
        host.call("get_order", {"order_id": "A-2"})
        if meta:
            state = question["result"]["requestState"]
            assert error_text(host.ask(refunding(250, 9, requestState=state, inputResponses={"toolmend": YES}, **meta)))
        else:
            assert error_text(host.ask({"id": question["id"], "result": YES}))
    assert amounts(host) == [200]


def test_past_the_bound_records_go_and_a_failed_write_stays_failed(monkeypatch):
    monkeypatch.setattr(history, "RECENT_CALLS", 2)
    tools = SHOP["tools"] | {"authenticate": {"effect": "write"}}
    for pin, ran in ("2468", [10]), ("1111", []):
        with shop(tools=tools) as host:
            signed_in(host, pin=pin)
            for order_id in "A-2", "B-1":
                host.call("get_order", {"order_id": order_id})
            assert error_text(host.ask(refunding(10, 7)))
            host.call("get_order", {"order_id": "A-1"})
            host.say(refunding(10, 8))
        assert amounts(host) == ran


def test_a_check_that_blocks_holds_up_no_other_call():
    may_end = threading.Event()
    policy = Policy(checks=[lambda call, seen: call.name != "cancel" or may_end.wait(60)])
    with raw_host(TOOLS, policy) as host:
        host.say(tools_call("cancel", {"order_id": "A-1"}, 7))
        assert host.ask(refunding(10, 8))["id"] == 8
        may_end.set()
        assert "echo" in host.hear()["result"]


def test_a_contradiction_that_is_repeated_is_put_to_the_user_and_then_passes():
    def odd(call, seen):
        yield Finding("odd_amount", Kind.CONTRADICTION, ("amount",), message="That is an odd amount.")

    with raw_host(TOOLS, Policy(checks=[odd])) as host:
        assert "Ask the user before" not in error_text(host.ask(refunding(11, 1)))
        assert "Ask the user before" in error_text(host.ask(refunding(11, 2)))
        assert "echo" in host.ask(refunding(11, 3))["result"]


def test_what_the_context_fills_is_neither_listed_nor_shown():
    policy = Policy(tools={"auth*": {"context": {"pin": "pin"}, "confirm": True}})
    with raw_host(TOOLS, policy, context={"pin": "2468"}) as host:
        host.say({"id": 5, "method": "tools/list"})
        first, *others = host.hear()["result"]["tools"]
        assert ("pin" in str(first), others) == (False, TOOLS[1:])
        question = host.call("authenticate", {})
        assert "2468" not in question["params"]["message"]
        assert host.ask({"id": question["id"], "result": YES})["result"]["echo"]["arguments"] == {"pin": "2468"}


@pytest.mark.parametrize(
    "listed",
    [
        [tool("refund", amount="string"), TOOLS[2]],
        [{"name": "refund", "inputSchema": {"type": "object", "properties": {"amount": {"$ref": "#/x"}}}}],
    ],
)
@pytest.mark.parametrize("entry", [{"confirm": True}, {"rules": ["amount < 100"]}])
def test_a_guarded_tool_that_cannot_be_checked_does_not_run(listed, entry):
    with raw_host(listed, Policy(tools={"ref*": entry})) as host:
        assert "cannot be checked" in error_text(host.ask(refunding(10, 1)))
    with raw_host(listed) as host:
        assert "echo" in host.ask(refunding(10, 1))["result"]


def test_an_answer_of_ours_names_the_id_that_its_events_carry():
    events = []
    with raw_host(TOOLS, Policy(audit={"callback": events.append})) as host:
        ids = [host.ask(refunding("a lot", 1))["result"]["_meta"][messages.REQUEST_ID] for _ in range(2)]
    assert [one.request for one in events] == ids and len(set(ids)) == 2


def test_the_steps_of_a_confirmation_carry_the_id_of_their_call():
    events = []
    with raw_host(TOOLS, Policy(audit={"callback": events.append}, tools={"refund": {"confirm": True}})) as host:
        declined = host.ask({"id": host.ask(refunding(10, 1))["id"], "result": {"action": "decline"}})
    trace = declined["result"]["_meta"][messages.REQUEST_ID]
    assert [(one.code, one.request) for one in events] == [("asked", trace), ("withdrawn", trace)]


@pytest.mark.parametrize("last", [{}, {"nextCursor": ""}])
def test_an_empty_cursor_leads_to_the_next_page(last):
    def page(params):
        return {"result": {"tools": TOOLS[2:]} | last if "cursor" in params else {"tools": TOOLS[:2], "nextCursor": ""}}

    with raw_host(page) as host:
        assert host.ask(refunding("10", 1))["result"]["echo"]["arguments"]["amount"] == 10
