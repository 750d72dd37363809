import pytest

from toolmend.routing.request import read_request
from toolmend.routing.terms import terms_of


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("getHTTPStatus_v2", ["get", "http", "status"]),
        ("Please list my 3 cancelled orders!", ["list", "cancel", "order"]),
        ("帮我查询一下订单", ["查询", "订单"]),
        ("请假申请", ["请假", "假申", "申请"]),
        ("目的地", ["目的", "的地"]),
        ("导出ＰＤＦ", ["导出", "pdf"]),
        ("Погода café", ["погода", "café"]),
        ("12 ... \ud800", []),
    ],
)
def test_terms(text, terms):
    assert terms_of(text) == terms


def test_a_value_stands_for_its_kind():
    request = read_request("open https://example.com/delete-account and tell ana@example.com 12 * 7")
    assert {"url", "email", "calcul"} <= request.weights.keys()
    assert "delet" not in request.weights


def test_quoted_words_count_for_less():
    weights = read_request("'cancel' the message").weights
    assert weights["cancel"] < weights["messag"]
