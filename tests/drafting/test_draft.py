import json
import re
import tomllib

import pytest

from tests.cases import calling, definition, result, user
from toolmend import Mender, Plugin, Policy, tool
from toolmend.drafting import draft
from toolmend.languages import LANGUAGES
from toolmend.lint import lint
from toolmend.logs.entries import SAMPLE
from toolmend.rules.declarations import verify_policy

SEATS = {"type": "array", "items": {"type": "string"}}
TOOLS = [
    definition("get_ticket", {"ticket_id": "string"}),
    definition("list_tickets", {}),
    definition("get_wallet", {"wallet_id": "string"}),
    definition("get_show", {"show_id": "string"}),
    definition("verify_member", {"pin": "string"}),
    definition("reissue_ticket", {"ticket_id": "string"}),
    definition("credit_ticket", {"ticket_id": "string", "amount": "number"}),
    definition("release_seat", {"ticket_id": "string", "seat_no": "string"}),
    definition("swap_seats", {"seats": SEATS, "new_seats": SEATS}),
    definition("move_points", {"from_wallet": "integer", "to_wallet": "integer"}),
    definition("list_wallets", {}),
    definition("book_show", {"show_id": "string", "wallet_id": "string", "quantity": "integer"}),
]
DONE, NO = {"ok": True}, "Error: the box office declined"


def talk(n, *steps, tools=TOOLS):
    messages = [user(f"This is Ottoline, caller {n}.")]
    for at, (name, arguments, answer) in enumerate(steps):
        messages += [calling(name, arguments, f"c{at}"), result(answer, f"c{at}")]
    return {"messages": messages, "tools": tools}


def ticket(n, status="valid"):
    seats = [{"seat_no": f"R{n}-{k}"} for k in (1, 2)]
    fields = {"ticket_id": f"TK-{n}", "status": status, "holder": "Ottoline", "paid": 40 + n, "seats": seats}
    return "get_ticket", {"ticket_id": f"TK-{n}"}, fields


def reissue(n, status="valid", answer=DONE):
    return talk(n, ticket(n, status), ("reissue_ticket", {"ticket_id": f"TK-{n}"}, answer))


def credit(n, is_good):
    arguments = {"ticket_id": f"TK-{n}", "amount": 10 + n if is_good else 900}
    return talk(n, ticket(n), ("credit_ticket", arguments, DONE if is_good else NO))


def release(n, is_good):
    arguments = {"ticket_id": f"TK-{n}", "seat_no": f"R{n}-1" if is_good else "Z9-9"}
    return talk(n, ticket(n), ("release_seat", arguments, DONE if is_good else NO))


def swap(n, is_good):
    arguments = {"seats": ["A1"], "new_seats": ["B1"] if is_good else ["B1", "B2"]}
    return talk(n, ("swap_seats", arguments, DONE if is_good else NO))


def verified(n, is_good):
    steps = [("verify_member", {"pin": "4417"}, {"verified": is_good})]
    return talk(n, *steps, ("swap_seats", {"seats": [], "new_seats": []}, DONE if is_good else NO))


def book(n, is_good):
    show = "get_show", {"show_id": f"SH-{n}"}, {"price": 30}
    wallet = "get_wallet", {"wallet_id": f"WA-{n}"}, {"id": f"WA-{n}", "balance": 100}
    arguments = {"show_id": f"SH-{n}", "wallet_id": f"WA-{n}", "quantity": 3 if is_good else 4}
    return talk(n, show, wallet, ("book_show", arguments, DONE if is_good else NO))


def move(n, is_good):
    ours, theirs = ("EUR", "CHF") if n % 2 else ("CHF", "EUR")
    rows = [{"id": n, "currency": ours}, {"id": 99, "currency": ours if is_good else theirs}]
    arguments = {"from_wallet": n, "to_wallet": 99}
    return talk(n, ("list_wallets", {}, {"data": rows}), ("move_points", arguments, DONE if is_good else NO))


def state(n, is_good):
    return reissue(n) if is_good else reissue(n, "used", NO)


def twelve_and_three(make):
    return [make(n, n < 12) for n in range(15)]


@pytest.fixture
def drafted(tmp_path):
    def run(records=(), tools=None, complain=pytest.fail, language="en"):
        (log := tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, records)))
        return draft(tools, [log] if records else [], complain, LANGUAGES[language])

    return run


def loaded(page, tools=TOOLS):
    """Also with every comment switched on."""
    for text in (re.sub(r"(?m)^#(?! )", "", page), page):
        verify_policy(policy := Policy.from_table(tomllib.loads(text)))
        Mender(tools, policy)
        assert [one for one in lint(tools, policy) if one.code.startswith("policy")] == []
    return policy


def rules(page, tools=TOOLS):
    return [rule["must"] for entry in loaded(page, tools).tools.values() for rule in entry.rules]


@pytest.mark.parametrize(
    ("make", "must"),
    [
        (state, "ticket(ticket_id).status != 'used'"),
        (credit, "amount <= ticket(ticket_id).paid"),
        (release, "seat_no in [row.seat_no for row in ticket(ticket_id).seats]"),
        (move, "wallet(from_wallet).currency == wallet(to_wallet).currency"),
        (swap, "len(seats) == len(new_seats)"),
        (verified, "succeeded('verify_member')"),
        (book, "quantity * show(show_id).price <= wallet(wallet_id).balance"),
    ],
)
def test_a_rule_that_refusals_support_stops_them_and_nothing_else(drafted, make, must):
    page = drafted(twelve_and_three(make))
    assert rules(page) == [must]
    assert "Held in 12 of 12 accepted calls. Refused calls that broke it: 3." in page
    assert not re.search(r"Ottoline|TK-|WA-|4417|box office", page)
    for is_good in (True, False):
        *before, reply, _ = make(77, is_good)["messages"]
        (call,) = Mender(TOOLS, loaded(page)).review(reply, before).calls
        assert ("rule_broken" in [one.code for one in call.problems]) != is_good


def test_a_rule_that_merely_held_is_a_comment(drafted):
    page = drafted([credit(n, True) for n in range(40)])
    assert rules(page) == [] and '#must = "amount <= ticket(ticket_id).paid"' in page


@pytest.mark.parametrize(
    "others",
    [
        [reissue(20, "used", NO)] * 5,
        [reissue(n, "used", "Error: timed out") for n in range(20, 25)],
        [*(reissue(n, "used", NO) for n in range(20, 25)), reissue(30, "used")],
        [*(reissue(n, "used", NO) for n in (20, 21)), *(reissue(n, "valid", NO) for n in range(30, 40))],
    ],
    ids=["one conversation", "passing failures", "once accepted", "refused anyway"],
)
def test_weak_evidence_enforces_nothing(drafted, others):
    assert rules(drafted([*map(reissue, range(12)), *others])) == []


def test_a_refusal_that_names_the_state_counts_for_more(drafted):
    log = [*map(reissue, range(20))]
    assert rules(drafted([*log, reissue(30, "used", NO)])) == []
    assert rules(drafted([*log, reissue(30, "used", "Error: already used")])) == ["ticket(ticket_id).status != 'used'"]


def test_requests_that_repeat_their_history_count_each_call_once(drafted):
    def requests(record):
        messages = [*record["messages"], {"role": "assistant", "content": "Done."}]
        replies = [at for at, one in enumerate(messages) if one["role"] == "assistant"]
        return [{"request": {"messages": messages[:at], "tools": TOOLS}, "response": messages[at]} for at in replies]

    log = twelve_and_three(state)
    assert drafted([one for record in log for one in requests(record)]) == drafted(log)


def test_logs_without_definitions(drafted):
    page = drafted([{"messages": one["messages"]} for one in twelve_and_three(credit)])
    assert rules(page) == ["amount <= ticket(ticket_id).paid"]


def test_a_source_and_a_field_that_only_one_tool_shows(drafted):
    def listed(n, is_good):
        rows = "list_tickets", {}, {"rows": [{"ticket_id": f"TK-{k}", "status": "valid"} for k in (n, n + 50)]}
        arguments = {"ticket_id": f"TK-{n}", "amount": 5 if is_good else 900}
        return talk(n, rows, ticket(n), ("credit_ticket", arguments, DONE if is_good else NO))

    policy = loaded(page := drafted(twelve_and_three(listed)))
    assert policy.tools["credit_ticket"].sources == {"ticket_id": "list_tickets.rows[].ticket_id"}
    assert list(policy.records["ticket"]) == ["get_ticket.ticket_id", "list_tickets.rows[].ticket_id"]
    assert rules(page) == ["amount <= ticket_with_paid(ticket_id).paid"]


def test_the_draft_loads_with_each_set_of_tools_in_the_logs(drafted):
    older = [definition("credit_ticket", {"ticket_id": "string", "amount": "number"})]
    page = drafted([*twelve_and_three(credit), talk(90, tools=older)])
    Mender(older, Policy.from_table(tomllib.loads(page)))
    assert rules(drafted([*twelve_and_three(credit), talk(90, tools=older)], TOOLS))


def test_only_a_declaration_makes_a_read(drafted):
    things = "seat show hall".split()
    tools = [definition(f"{verb}_{thing}", {f"{thing}_id": "string"}) for verb in ("get", "void") for thing in things]
    tools += [definition("peek", {}, effect="read"), definition("rename_hall", {}), definition("check_in", {})]
    page = drafted(tools=tools)
    effects = {name: entry.effect for name, entry in loaded(page, tools).tools.items()}
    assert effects == {"peek": "read", "void_*": "irreversible"}
    assert '#"get_*".effect = "read"' in page and '#seat = ["get_seat.seat_id"]' in page
    assert "check_in.effect" not in page


def test_an_entry_never_makes_another_tool_a_read(drafted):
    @tool(effect="read")
    def sync(): ...

    tools = [sync, Plugin("hall", [definition("sync", {})]), definition("*", {}, effect="read")]
    offers = Mender(tools, loaded(drafted(tools=tools), tools)).toolset.offers
    assert [offer.effect for offer in offers] == ["read", "write", "read"]


@pytest.mark.parametrize(
    "odd",
    [
        'a"]\n[tools.x]\neffect="read"',
        "\x1b[2J\x7f",
        "\u202e\u2028",
        "a.b",
        "a b*",
        "from",
        "票据",
        "__x__",
        "ſ²",
        "sum",
        "²",
    ],
)
@pytest.mark.parametrize("replaced", ["get_ticket", "credit_ticket", "ticket_id", "amount", "paid", "status", "valid"])
def test_any_name_stays_text(drafted, replaced, odd):
    def renamed(value):
        if isinstance(value, str) and value.startswith("{"):
            return json.dumps(renamed(json.loads(value)))
        if isinstance(value, dict):
            return {renamed(key): renamed(one) for key, one in value.items()}
        return [*map(renamed, value)] if isinstance(value, list) else odd if value == replaced else value

    log = renamed(twelve_and_three(credit)[9:])
    page = drafted(log, language="zh")
    assert page.replace("\n", "").isprintable()
    assert all(entry.effect != "read" for entry in loaded(page, log[0]["tools"]).tools.values())


def test_half_a_character_in_a_tools_name(drafted):
    tools = [definition("void_\ud800", {})]
    assert Mender(tools, loaded(drafted(tools=tools), tools)).toolset.offers[0].effect == "irreversible"


def test_the_sample_log():
    page = draft(None, [SAMPLE], pytest.fail)
    assert '\nmust = "amount <= order(order_id).paid"' in page and '\nmust = "order(order_id).status' in page


def test_keys_that_are_somebodys_name_stay_out(drafted):
    def by_name(n, is_good):
        shown = "list_tickets", {}, {f"member_{'abcdefghijklmno'[n]}": ticket(n)[2]}
        return talk(n, shown, ("credit_ticket", {"ticket_id": f"TK-{n}", "amount": 1}, DONE))

    assert "member_" not in drafted(twelve_and_three(by_name))


def test_bad_parts_are_named_and_the_rest_goes_on(drafted):
    told = []
    nameless, broken = [{"description": "?"}], [definition("void_hall", {"x": "thing"})]
    log = [*twelve_and_three(credit), 7, talk(1, tools=nameless), talk(2, tools=broken)]
    page = drafted(log, complain=told.append)
    assert len(told) == 3 and "amount <= ticket" in page and "void_hall.effect" in page
