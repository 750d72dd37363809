import pytest

from tests.routing.shop import CHINESE, ENGLISH
from toolmend import DefinitionError, Router

OPTIONS = ["query_orders", "cancel_order", "refund_order"]


@pytest.mark.parametrize(
    "reply",
    [
        *["第二个", "第2个。", "就第二个吧", "我要第二项", "２", "选2", "取消那个", "取消订单"],
        *["2", "#2", "option 2", "The second one, please", "I'll take the 2nd", "cancel_order", "Cancel order"],
        "the cancel one",
    ],
)
def test_a_place_or_a_name_answers(reply):
    assert Router(CHINESE).answer(OPTIONS, reply) == "cancel_order"


@pytest.mark.parametrize(
    "reply",
    [
        *["不是第二个", "第四个", "第十二个", "都不是", "别取消", "第一个还是第二个", "第二个？", "订单", "好", ""],
        *["not the second", "12", "-2", "1 or 2", "neither", "don't cancel", "cancel?", "cancel order?", "yes"],
        *["no, 2", "cancel", "取消。", "one second", "2 " * 200, "cancel my subscription"],
    ],
)
def test_anything_unclear_does_not(reply):
    assert Router(CHINESE).answer(OPTIONS, reply) is None


def test_the_last_one_and_the_routes_own_order():
    router = Router(ENGLISH)
    route = router.route("order 1042")
    assert router.answer(route, "the last one") == route.options[-1]
    assert router.answer(route, "1") == route.options[0]


def test_yes_answers_a_single_option():
    router = Router(ENGLISH)
    assert [router.answer(["cancel_order"], reply) for reply in ("是的", "no")] == ["cancel_order", None]


def test_an_option_that_is_no_tool_is_an_error():
    with pytest.raises(DefinitionError, match="gone"):
        Router(ENGLISH).answer(["gone"], "1")
