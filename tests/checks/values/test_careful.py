"""What `careful` adds."""

import pytest
from hypothesis import given, strategies as st

from tests.cases import assistant, calling, codes, definition, result, review_one, user
from toolmend import Mender, Policy

CAREFUL = Policy(caution="careful")
FERRY = definition(
    "book_ferry",
    {
        "harbour": "string",
        "deck": {"type": "string", "enum": ["upper", "lower"]},
        "bicycle": "boolean",
        "seats": "integer",
        "limit": "integer",
        "captain": "string",
        "tax_rate": "number",
        "home": {"type": "string", "description": "The city and state, e.g. Reno, NV."},
    },
    ["harbour"],
    description="Book a ferry crossing to a harbour.",
)
SHELL = definition("bash", {"command": "string"}, ["command"], description="Runs one command in the shell.")


def ferry(said, arguments, policy=CAREFUL):
    return codes(review_one([FERRY], "book_ferry", {"harbour": "Visby"} | arguments, [user(said)], policy))


@pytest.mark.parametrize(
    ("said", "arguments", "code"),
    [
        ("Book a ferry to Visby for 6 people", {}, "request_uncarried"),
        ("Book a ferry to Visby", {"captain": "Ola Berg"}, "text_unsourced"),
        ("Book a ferry crossing", {"harbour": ""}, "value_empty"),
        ("Book a ferry to Visby at a rate of 4%", {"tax_rate": 4}, "scale_unstated"),
        ("Book a ferry to Visby from Salem", {"home": "Salem"}, "value_incomplete"),
    ],
)
def test_careful_doubts_what_standard_lets_run(said, arguments, code):
    assert ferry(said, arguments) == [code]
    assert ferry(said, arguments, Policy()) == []


@pytest.mark.parametrize(
    ("said", "arguments"),
    [
        ("Book a ferry to visby, upper deck, for six with a bicycle", {"deck": "upper", "seats": 6, "bicycle": True}),
        ("Book a ferry to Visby, not on the upper deck, without a bicycle", {}),
        ("Book a ferry to Visby", {"limit": 20}),
        ("Book a ferry to SFO", {"harbour": "San Francisco"}),
        ("Book a ferry to Malmö", {"harbour": "Malmo"}),
        ("帮我订一张去维斯比的船票，要上层", {"deck": "upper"}),
        ("Забронируй паром до Висбю", {}),
        ("Quiero un barco para Gotemburgo", {"harbour": "Gothenburg"}),
    ],
)
def test_careful_passes_what_was_asked_and_what_it_cannot_read(said, arguments):
    assert ferry(said, arguments) == []


def test_standard_doubts_a_value_with_no_source_where_the_request_is_about_something_else():
    named = {"captain": "Ola Berg"}
    assert ferry("Who painted the oldest church in Visby?", named, Policy()) == ["text_unsourced"]
    assert ferry("Who painted the oldest church in Visby?", {}, Policy()) == []


def test_chinese_requests_are_held_against_chinese_tools():
    tools = [definition("get_weather", {"city": "string"}, ["city"], description="查询城市的天气预报")]

    def found(said, city):
        return codes(review_one(tools, "get_weather", {"city": city}, [user(said)], CAREFUL))

    assert found("杭州的天气怎么样", "杭州市") == []
    assert found("杭州的天气怎么样", "成都") == ["text_unsourced"]


def test_general_tools_and_later_steps_need_not_mirror_the_request():
    asked = [user("Why is the login page so slow?")]
    assert codes(review_one([FERRY, SHELL], "bash", {"command": "git log -5"}, asked, CAREFUL)) == []
    working = [*asked, calling("bash", {"command": "cat todo"}), result("get over to Visby")]
    assert codes(review_one([FERRY, SHELL], "book_ferry", {"harbour": "Visby"}, working, CAREFUL)) == []


def test_a_sibling_call_may_carry_what_was_said():
    reply = calling("book_ferry", {"harbour": "Visby"})
    reply["tool_calls"] += calling("book_ferry", {"harbour": "Turku", "deck": "upper"}, "call_2")["tool_calls"]
    said = user("Book a ferry to Visby, and a ferry to Turku on the upper deck")
    assert not Mender([FERRY], CAREFUL).review(reply, [said]).findings


def cancellers(effect="write"):
    things = ("order", "subscription")
    return [
        definition(f"cancel_{one}", {}, effect=effect, description=f"Cancel the customer's {one}.") for one in things
    ]


def test_the_user_chooses_between_two_writes_that_fit_alike_and_is_asked_once():
    asked, reply = [user("I want to cancel")], calling("cancel_order", {})
    call = review_one(cancellers(), "cancel_order", {}, asked, CAREFUL)
    assert (call.verdict, codes(call)) == ("ask", ["tool_ambiguous"])
    assert "Cancel the customer's subscription." in call.question
    for shown in ([reply, result(call.correction)], [assistant(call.question)]):
        answered = [*asked, *shown, user("Cancel the first")]
        assert review_one(cancellers(), "cancel_order", {}, answered, CAREFUL).verdict == "run"


def test_a_tool_with_no_place_for_the_id_is_no_rival():
    def verdict(key):
        order = definition("cancel_order", {"order_id": "string"}, description="Cancel the customer's order.")
        other = definition("cancel_plan", {key: "string"}, description="Cancel the customer's plan.")
        return review_one([order, other], "cancel_order", {"order_id": "K-77"}, [user("Cancel K-77")], CAREFUL).verdict

    assert (verdict("plan_id"), verdict("reason")) == ("ask", "run")


def test_a_number_inside_a_time_is_not_left_over():
    tool = definition("book_sauna", {"start": "string", "minutes": "integer"}, ["start"])
    said, sent = [user("Sauna on 3 May 2031 at quarter past six")], {"start": "2031-05-03T18:15"}
    assert codes(review_one([tool], "book_sauna", sent, said, CAREFUL)) == []


def test_nobody_is_asked_about_a_read_a_clear_request_or_under_standard():
    vague = [user("I want to cancel")]
    assert review_one(cancellers("read"), "cancel_order", {}, vague, CAREFUL).verdict == "run"
    assert review_one(cancellers(), "cancel_order", {}, [user("Cancel my order")], CAREFUL).verdict == "run"
    assert review_one(cancellers(), "cancel_order", {}, vague).verdict == "run"


PIECES = [
    "1,2.3",
    ".",
    "e9",
    "%",
    "万",
    "十",
    "²",
    "٣",
    "<",
    "</parameter>",
    "&amp;",
    "\\u",
    "\\ud800",
    "@",
    " ",
    "a",
    "'",
]
TEXTS = st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
KEYS = st.sampled_from(["id", "amount", "name", "rate", "query", "email", "currency", "date", "7", "城市"])
SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXTS
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=6)


@given(st.dictionaries(KEYS, VALUES, max_size=4), TEXTS, st.sampled_from(["standard", "careful"]))
def test_any_value_gets_a_verdict_and_a_doubt_never_changes_it(arguments, said, caution):
    tools = [definition("act", {key: {} for key in arguments}, arguments, description="Act on the record.")]
    call = review_one(tools, "act", arguments, [user(f"Act on the {said}")], Policy(caution=caution))
    assert call.repairs or call.arguments == arguments
    assert bool(call.correction) == (call.verdict != "run")
