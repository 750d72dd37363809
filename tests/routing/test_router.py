import subprocess
import sys

import pytest
from hypothesis import given, strategies as st

from tests.cases import definition
from tests.routing.shop import CHINESE, ENGLISH, LARGE
from toolmend import DefinitionError, InputError, Mender, Plugin, Policy, Router, tool


@pytest.mark.parametrize(
    ("tools", "text", "name"),
    [
        (ENGLISH, "cancel order 1042", "cancel_order"),
        (ENGLISH, "show my orders from last week", "query_orders"),
        (ENGLISH, "where has my order got to?", "query_orders"),
        (ENGLISH, "list refunded orders", "query_orders"),
        (ENGLISH, "I'd like to get a refund", "refund_order"),
        (ENGLISH, "don't cancel order 12, refund it", "refund_order"),
        (CHINESE, "帮我查一下上周的订单", "query_orders"),
        (CHINESE, "查一下已取消的订单", "query_orders"),
        (CHINESE, "取消订单1042", "cancel_order"),
        (CHINESE, "不要取消，我要退款", "refund_order"),
        (ENGLISH, "cancel my purchase", "cancel_order"),
        (ENGLISH, "cancel the second one", "cancel_order"),
        (ENGLISH, "cancel 1042, it is too slow", "cancel_order"),
        (CHINESE, "把那笔取消吧", "cancel_order"),
        (CHINESE, "不想要了，取消好了", "cancel_order"),
        (LARGE, "please export the October invoice", "export_invoice"),
    ],
)
def test_picks(tools, text, name):
    route = Router(tools).route(text)
    assert (route.decision, route.name, route.question) == ("pick", name, None)


@pytest.mark.parametrize(
    ("tools", "text"),
    [
        (ENGLISH[1:], "which orders were cancelled yesterday?"),
        (ENGLISH[1:], "what is the status of my refund"),
        (ENGLISH[:1], "cancel order 12"),
        (CHINESE[1:], "查一下已取消的订单"),
        (CHINESE[1:], "订单退款了吗"),
        (CHINESE[:1], "删除订单"),
    ],
)
def test_never_picks_a_tool_that_does_another_kind_of_thing(tools, text):
    assert Router(tools).route(text).decision != "pick"


@pytest.mark.parametrize(
    ("tools", "text"),
    [
        (ENGLISH, "cancel my gym membership"),
        (ENGLISH, "Cancel dinner with Bob"),
        (ENGLISH[1:], "I don't want to cancel my order"),
        (CHINESE, "取消我的健身房会员"),
        (CHINESE, "把会议取消"),
        (CHINESE[1:], "不要取消订单"),
    ],
)
def test_never_picks_a_write_for_another_thing_or_a_refusal(tools, text):
    assert Router(tools).route(text).decision != "pick"


@pytest.mark.parametrize("text", ["", "hello", "will it snow tonight", "1042"])
@pytest.mark.parametrize("tools", [[], ENGLISH[:1], ENGLISH, LARGE], ids=len)
def test_nothing_fits(tools, text):
    route = Router(tools).route(text)
    assert (route.decision, route.name, len(route.ranked)) == ("none", None, min(10, len(tools)))


def test_a_common_verb_alone_is_no_reason_to_ask():
    assert Router(ENGLISH).route("sing a lullaby").decision == "none"


def test_asks_with_descriptions_in_the_users_language():
    route = Router(CHINESE).route("订单1042")
    assert route.decision == "ask"
    heading, *lines = route.question.splitlines()
    descriptions = {one["function"]["name"]: one["function"]["description"] for one in CHINESE}
    assert heading == "您想要的是哪一项？"
    assert lines == [f"{number}. {descriptions[name]}" for number, name in enumerate(route.options, 1)]
    assert Router(CHINESE, Policy(language="en")).route("订单1042").question.startswith("Which")


def test_twins_are_told_apart_by_name_and_a_description_stays_text():
    twins = [definition(name, {}, description="Send [a](b)\nfax. More.") for name in ("fax_home", "fax_office")]
    assert Router(twins).route("send a fax").question.splitlines()[1:] == [
        "1. `Send [a](b) fax.` (fax_home)",
        "2. `Send [a](b) fax.` (fax_office)",
    ]


def test_the_margin_and_the_least_confidence_are_the_policys():
    def decision(**routing):
        return Router(ENGLISH, Policy(routing=routing)).route("order 1042").decision

    assert decision(pick_above=0) == "ask"
    assert decision(pick_above=0, margin=0) == "pick"
    assert decision(margin=0) == "ask"
    assert decision(none_below=1) == "none"
    with pytest.raises(DefinitionError, match="margin"):
        decision(margin=15)


@pytest.mark.parametrize("text", ["取消订单", "取消 order 这个订单吧", "отмени заказ"])
def test_abstains_in_another_language(text):
    route = Router(ENGLISH).route(text)
    assert (route.decision, route.basis) == ("none", "nothing")
    assert {one.confidence for one in route.ranked} == {0}


def test_examples_and_vocabulary_count():
    policy = Policy(
        tools={
            "refund_order": {"examples": ["I want my money back", "把钱退给我"]},
            "query_orders": {"vocabulary": {"status": {"outstanding": "pending"}}},
        }
    )
    router = Router(ENGLISH, policy)
    assert router.route("money back for order 7").name == "refund_order"
    assert router.route("把钱退回来").name == "refund_order"
    assert router.route("outstanding orders").name == "query_orders"


def test_kindred_words_and_parameter_text_count():
    units = {"anyOf": [{"$ref": "#/$defs/Unit"}]}
    tools = [
        definition("forecast", {}, description="Weather for a city."),
        definition("measure", {"unit": units}, **{"$defs": {"Unit": {"enum": ["furlong"]}}}),
        *ENGLISH,
    ]
    assert Router(tools).route("will it rain?").ranked[0].name == "forecast"
    assert Router(tools).route("in furlongs").ranked[0].name == "measure"


def test_takes_plugins_and_a_menders_toolset():
    @tool(examples=["wake me at seven"])
    def ring(at: str):
        """Sound a bell."""

    tools = [Plugin("home", [ring]), *ENGLISH]
    assert Router(tools).route("wake me at nine").name == "home-ring"
    assert Router(Mender(tools).toolset).route("wake me at nine").name == "home-ring"


def test_search_leaves_out_what_does_not_match():
    assert {one.name.partition("_")[2] for one in Router(LARGE).search("webhook")} == {"webhook"}


def test_a_request_after_a_long_document_is_read():
    assert Router(ENGLISH).route("lorem " * 500_000 + "Now cancel the order").ranked[0].name == "cancel_order"


def test_bad_input_is_named():
    with pytest.raises(InputError, match="must be text"):
        Router(ENGLISH).route(None)
    with pytest.raises(DefinitionError, match="load_embedder"):
        Router(ENGLISH, embedder="a/model")


ROUTER = Router(LARGE + CHINESE)


@given(st.lists(st.text(max_size=12) | st.sampled_from(["export", "invoice", "订单", "don't", "'", "a@b.c"])))
def test_confidences_are_ordered_probabilities(words):
    confidences = [one.confidence for one in ROUTER.route(" ".join(words)).ranked]
    assert confidences == sorted(confidences, reverse=True)
    assert confidences[-1] >= 0 and sum(confidences) <= 1 + 1e-9


def test_only_a_router_imports_numpy():
    program = "import sys, toolmend.routing; toolmend.Mender([{'name': 'ab'}]); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


@pytest.mark.parametrize("text", ["export the invoice", "export", "webhook", "nonsense"])
def test_a_longer_ranking_starts_with_the_shorter_one(text):
    short, whole = ([one.name for one in ROUTER.route(text, limit=limit).ranked] for limit in (10, 1000))
    assert (short, len(whole)) == (whole[:10], len(LARGE + CHINESE))


def test_words_side_by_side_count_for_more():
    tools = [
        definition("one", {}, description="Card, gift, credit."),
        definition("two", {}, description="Gift, credit card."),
    ]
    assert Router(tools).route("credit card").ranked[0].name == "two"


OPERATIONS = Router(
    [
        {"name": "restart_server", "description": "Restart a server. 重启服务器。"},
        {"name": "enable_alerts", "description": "Turn on alerts. 开启告警。"},
        {"name": "lock_user", "description": "Lock a user. 锁定用户。"},
        {"name": "send_invoice", "description": "Send an invoice. 发送发票。"},
    ]
)


@pytest.mark.parametrize(
    "text",
    [
        *["Don't restart the server", "Who restarted the server?", "DON'T SEND the invoice", "Stop sending invoices"],
        *["Turn the alerts off", "Unlock the user", "不要重启服务器", "谁重启了服务器", "别把发票发送", "解除锁定用户"],
    ],
)
def test_never_picks_a_write_that_is_forbidden_asked_about_or_reversed(text):
    assert OPERATIONS.route(text).decision != "pick"


@pytest.mark.parametrize(
    "text",
    [
        *["Don't forget to restart the server", "Why not restart the server", "Don't wait, restart the server"],
        *["别忘了重启服务器", "不用等，重启服务器"],
    ],
)
def test_an_order_may_open_like_a_refusal(text):
    assert OPERATIONS.route(text).name == "restart_server"


@pytest.mark.parametrize("others", [0, 200])
def test_the_values_in_a_request_choose_between_tools_with_the_same_words(others):
    day, code = {"type": "string", "format": "date"}, {"type": "string", "description": "Such as CL-204"}
    router = Router(
        [
            definition("find_claims", {"start_date": day, "end_date": day}, description="Show claims."),
            definition("find_claim", {"claim_id": code}, ["claim_id"], description="Show a claim."),
            *(definition(f"show_rota_{at}", {"day": day}) for at in range(others)),
        ]
    )
    for text, name in (("show the claims of last month", "find_claims"), ("show CL-877", "find_claim")):
        route = router.route(text)
        assert route.ranked[0].name == name
        assert others or route.decision == "pick"


def test_among_many_tools_only_close_rivals_are_read():
    router = Router([definition(f"show_rota_{at}", {"day": "string"}) for at in range(200)])
    router.route("show the rota for tomorrow")
    assert sum("schema" in vars(offer) for offer in router.toolset.offers) == 3


def test_a_question_picks_no_write_however_low_the_bar():
    router = Router(ENGLISH[1:], Policy(routing={"pick_above": 0, "margin": 0, "none_below": 0}))
    assert router.route("why did you cancel order 12?").decision == "ask"


def test_a_tool_with_a_bad_schema_can_still_be_found():
    router = Router([{"name": "find_claim", "parameters": {"properties": {"id": {"type": 7}}}}])
    assert router.route("find claim CL-877").ranked[0].name == "find_claim"
