import pytest

from toolmend.seen.mentions import amount_facts, may_take_back, mentions_in
from toolmend.text.clauses import clause_at, clauses, sentences
from toolmend.text.direction import direction_of
from toolmend.text.identifiers import is_identifier
from toolmend.text.negation import is_negated, is_ruled_out
from toolmend.text.words import terms_of, words_in


def span(text, part):
    return text.index(part), text.index(part) + len(part)


def test_words_keep_their_offsets():
    found = [(word.text, word.start, word.end) for word in words_in("İt's ２ 订单")]
    assert found == [("it's", 0, 4), ("2", 5, 6), ("订", 7, 8), ("单", 8, 9)]
    assert terms_of("Please listOpenOrders 帮我查订单") == ["list", "open", "order", "查订", "订单"]


def test_clauses_and_sentences():
    text = "Dr. Oh paid 1,200.50 but left. 好的，再见"
    assert [text[a:b] for a, b in clauses(text)] == ["Dr. Oh paid 1,200.50", "but left", "好的", "再见"]
    assert [text[a:b] for a, b in sentences(text)] == ["Dr. Oh paid 1,200.50 but left", "好的，再见"]
    assert text[slice(*clause_at(text, *span(text, "left")))] == "but left"
    assert len(clauses("Ship SO-17")) == 1


@pytest.mark.parametrize(
    "text",
    [
        "not on the X",
        "instead of X",
        "rather than X",
        "all except X",
        "it isn't X",
        "X was wrong",
        "不是X",
        "X除外",
        "而非X",
    ],
)
def test_what_is_ruled_out(text):
    assert is_ruled_out(text, *span(text, "X")) and may_take_back(text)


def test_a_negation_further_off_negates_but_rules_nothing_out():
    text = "I can't find X, so use Y"
    assert is_negated(text, *span(text, "X")) and not is_ruled_out(text, *span(text, "X"))
    assert not is_negated(text, *span(text, "Y"))
    assert is_negated("we cant do X", 11, 12) and not is_negated("不良的X", 3, 4)
    assert not is_negated("分别查X", 3, 4)


@pytest.mark.parametrize(
    ("text", "standing"),
    [
        *((f"40 {words} 55", [55]) for words in ("sorry", ", no,", "I meant", "make that", "oops", "wait", "actually")),
        *((f"40{words}55", [55]) for words in ("，等一下，", "，不对，", "，写错了，", "改为", "换成", "，算了，")),
        ("40 and 70. Sorry, 55", [40, 70, 55]),
        ("$40. Sorry, it takes 2 hours", [40, 2]),
    ],
)
def test_a_correction_takes_back_the_one_value_before_it(text, standing):
    assert [one.value for one in mentions_in(text) if one.stands] == standing
    assert may_take_back(text)


def test_mentions():
    text = 'Send "Q3 plan" and AB-12 to Ann Lee, ann@corp.io, on Friday, the 2nd copy for $5'
    assert [(one.kind, one.value) for one in mentions_in(text)] == [
        *[("quoted", "Q3 plan"), ("code", "AB-12"), ("name", "Ann Lee"), ("email", "ann@corp.io")],
        *[("ordinal", 2), ("number", 5)],
    ]


def test_only_the_ends_of_a_long_text_are_read():
    text = f"Pay 12 {'for 999 ' * 2000}and 34"
    assert [text[one.start : one.end] for one in mentions_in(text) if one.value != 999] == ["12", "34"]


def test_facts_are_for_amounts_that_are_not_in_plain_digits():
    assert [(one.words, one.meaning) for one in amount_facts("订20份，给四千六，用两个小时")] == [
        ("四千六", "4600"),
        ("两个小时", "2 (hour)"),
    ]


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("from my savings account X", "from"),
        ("发往X", "to"),
        ("to Y and X", None),
        ("to see what is new about X", None),
    ],
)
def test_direction(text, direction):
    assert direction_of(text, text.index("X")) == direction


def test_which_names_are_identifiers():
    assert all(map(is_identifier, ["iban", "phone", "claim_no", "orderIds", "email_address", "订单号"]))
    assert not any(map(is_identifier, ["page_number", "country_code", "address", "title", ""]))
