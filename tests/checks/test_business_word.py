import pytest

from tests.cases import calling, codes, definition, result, review_one, user
from toolmend import DefinitionError, Mender, Policy

STATE = {"enum": ["open", "waiting", "solved", "duplicate"]}
STATES = {"type": "array", "items": STATE}
CLOSED = ["solved", "duplicate"]
WORDS = {
    "closed": CLOSED,
    "已关闭": CLOSED,
    "已關閉": CLOSED,
    "on hold": "waiting",
    "挂起": "waiting",
    "关闭中": "open",
}


def review(text, value, *, schema=STATES, name="state", effect="read", words=WORDS, later=(), caution="standard"):
    policy = Policy(caution=caution, tools={"tickets": {"vocabulary": {name: words}}})
    arguments = {} if value is None else {name: value}
    tools = [definition("tickets", {name: schema}, effect=effect)]
    return review_one(tools, "tickets", arguments, [user(text), *later], policy)


@pytest.mark.parametrize(
    ("value", "schema", "meant"),
    [
        (["closed"], STATES, CLOSED),
        (["已關閉", "solved", "open"], STATES, [*CLOSED, "open"]),
        (["已关闭的"], STATES, CLOSED),
        ("On Hold", STATE, "waiting"),
    ],
)
def test_word_sent_as_the_value_is_a_form_repair(value, schema, meant):
    call = review("Go on", value, schema=schema, effect="write")
    assert (call.verdict, call.arguments, codes(call)) == ("run", {"state": meant}, ["vocabulary_word"])


def test_word_with_several_values_does_not_fit_one():
    assert codes(review("Closed tickets", "closed", schema=STATE)) == ["vocabulary_several"]


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("List the closed tickets", ["solved"]),
        ("Only CLOSED ones, please", ["duplicate"]),
        ("closed or on-hold tickets", ["solved", "waiting"]),
        ("closed tickets but not open ones", ["solved"]),
        ("Could you also pull out the closed ones?", ["solved"]),
        ("看看已关闭的工单", ["solved"]),
        ("麻烦把上个月到前天的工单拉一下，仅已关闭的", ["solved"]),
        ("查一下已關閉的工單", ["solved"]),
        ("不要挂起的，只看已关闭的", ["solved"]),
        ("工单列一下，不要已关闭的", ["open", "waiting", "duplicate"]),
        ("已关闭的除外", ["open", "duplicate"]),
        ("Tickets that aren't closed", ["open", "duplicate"]),
    ],
)
def test_partial_reading_goes_back(text, sent):
    call = review(text, sent)
    assert (call.verdict, call.arguments) == ("retry", {"state": sent})
    assert call.problems[0].evidence.lower() in text.lower()
    assert review(text, sent, effect="write").verdict == "retry"


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("List the closed tickets", ["duplicate", "solved"]),
        ("Tickets with enclosed files", ["solved"]),
        ("closed tickets, without duplicates", ["solved"]),
        ("closed tickets, except duplicate", ["solved"]),
        ("closed tickets, I mean really fixed", ["solved"]),
        ("Of the closed tickets show the solved ones", ["solved"]),
        ("The shop is closed. Show my tickets", None),
        ("All tickets, including closed ones", None),
        ("Everything but closed tickets", ["open", "waiting"]),
        ("not closed or on hold", ["open"]),
        ("Don't forget the closed ones", [*CLOSED, "open"]),
        ("closed tickets that are duplicates", ["duplicate"]),
        ("I closed my laptop. Show the repeats", ["duplicate"]),
        ("已关闭的工单，重复的不算", ["solved"]),
        ("已关闭的，不对，是挂起的", ["waiting"]),
        ("不要已关闭的", ["open", "waiting"]),
        ("移除已关闭的工单", CLOSED),
        ("已关闭的不要", ["open", "waiting"]),
        ("挂起和已关闭的都不要", ["open"]),
        ("已关闭以外的工单", ["open", "waiting"]),
        ("除了已关闭的，还要挂起的", [*CLOSED, "waiting"]),
        ("不只是已关闭的", [*CLOSED, "open"]),
        ("是不是已关闭的", CLOSED),
        ("有没有已关闭的工单", CLOSED),
        ("Are there no closed tickets?", CLOSED),
    ],
)
def test_other_readings_are_left_alone(text, sent):
    assert codes(review(text, sent)) == []


@pytest.mark.parametrize(
    ("text", "sent", "code"),
    [
        ("不要已关闭的", CLOSED, "vocabulary_negated"),
        ("Leave out the closed ones", ["solved"], "vocabulary_negated"),
        ("只要已关闭的", None, "vocabulary_unused"),
        ("Just the closed ones", ["open"], "vocabulary_unused"),
    ],
)
def test_contradiction_goes_back_to_the_model(text, sent, code):
    call = review(text, sent)
    assert (call.verdict, codes(call)) == ("retry", [code])


@pytest.mark.parametrize(
    "text",
    [
        "Of the closed ones, which were filed twice?",
        "Successfully closed tickets",
        "closed tickets, one state at a time",
        'The banner says "only closed"; find the repeats',
        "已关闭的工单哪些提了两遍",
    ],
)
def test_word_is_never_widened(text):
    call = review(text, ["duplicate"])
    assert (call.arguments, codes(call)) == ({"state": ["duplicate"]}, ["vocabulary_partial"])


@pytest.mark.parametrize(
    "text",
    [
        "Tickets that are closed for good",
        "Tickets that are just about closed",
        "Closed tickets that I can open",
        "Which closed tickets are on the customer?",
        "可以再打开的已关闭工单",
    ],
)
def test_the_words_of_a_request_may_also_narrow_it(text):
    call = review(text, ["solved"])
    assert (call.verdict, call.arguments) == ("retry", {"state": ["solved"]})


def test_careful_heeds_a_word_in_a_longer_message():
    text = "I am back from leave. Show closed tickets"
    assert codes(review(text, None)) == []
    assert "vocabulary_unused" in codes(review(text, None, caution="careful"))


def test_excluding_parameter_turns_the_sense_round():
    assert codes(review("No closed ones", ["solved"], name="exclude_state")) == ["vocabulary_partial"]


def test_word_may_be_shared_out_over_calls():
    later = [calling("tickets", {"state": ["solved"]}), result([])]
    assert codes(review("Closed tickets", ["duplicate"], later=later)) == []


def test_word_that_is_also_a_value_is_questioned_only_on_the_users_word():
    words = {"solved": CLOSED}
    assert codes(review("The fixed ones", ["solved"], words=words)) == []
    assert codes(review("The solved ones", ["solved"], words=words)) == ["vocabulary_partial"]


@pytest.mark.parametrize(
    "vocabulary", [{"stat": WORDS}, {"state": {"x": "gone"}}, {"state": {"x": []}}, {"state": {"": "open"}}]
)
def test_bad_vocabulary_is_refused(vocabulary):
    with pytest.raises(DefinitionError, match="vocabulary"):
        Mender([definition("tickets", {"state": STATES})], Policy(tools={"tickets": {"vocabulary": vocabulary}}))
