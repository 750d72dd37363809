import itertools

import pytest
from hypothesis import given, strategies as st

from toolmend.routing.corpus import Corpus
from toolmend.routing.request import read_request
from toolmend.routing.values import ValueReader
from toolmend.schema.toolset import Toolset
from toolmend.text.words import terms_of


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


def read(text):
    return read_request(text, ValueReader(Toolset.of([])).values_in(text))[0]


def test_a_value_stands_for_its_kind():
    weights = read("open https://example.com/delete-account and tell ana@example.com 12 * 7")
    assert {"url", "email", "calcul"} <= weights.keys()
    assert "delet" not in weights


def test_quoted_words_count_for_less():
    weights = read("'cancel' the message")
    assert weights["cancel"] < weights["messag"]


@given(st.lists(st.text("abAB_.' 1éＰ订单的ÿ\n\u3000", max_size=12), max_size=5))
def test_a_corpus_has_the_terms_of_each_text(texts):
    corpus, terms = Corpus(texts), [*map(terms_of, texts)]
    assert corpus.lengths.tolist() == [*map(len, terms)]
    for term in corpus.numbers:
        assert corpus.texts_with([term]).tolist() == [at for at, own in enumerate(terms) for one in own if one == term]


@pytest.mark.parametrize(
    ("part", "terms"),
    [(" order", ["order", "orderbook"]), ("单", ["单号", "订单"]), ("谢", ["多谢", "谢绝"]), (" rder", [])],
)
def test_terms_are_found_by_their_beginning_or_by_a_character(part, terms):
    assert Corpus(["orders reorder orderbook", "订单号", "多谢绝"]).terms_with(part) == terms


def test_more_terms_than_fit_in_sixteen_bits_stay_apart():
    words = ["q" + "".join(letters) + "k" for letters in itertools.product("bcdfghjklmnpqrtv", repeat=4)]
    corpus = Corpus([*words, "zebra"])
    for at in (0, 0xD800, 0xFFFF):
        assert corpus.texts_with([words[at]]).tolist() == [at]
    assert corpus.texts_with(["zebra"]).tolist() == [len(words)]
