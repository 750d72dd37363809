import pytest

from tests.cases import calling, codes, definition, result, review_one, user
from toolmend.core.finding import Fact

STAGE = {"enum": ["queued", "in_transit", "lost"], "description": "queued(待揽收) in_transit运输中 lost：已丢失"}
SPEED = {"enum": ["standard", "express", "overnight"], "default": "standard"}
TOOLS = [
    definition("find_parcels", {"stages": {"type": "array", "items": STAGE}, "note": "string"}, effect="read"),
    definition("send_parcel", {"speed": SPEED}),
    definition("decide_claim", {"decision": {"enum": ["accept", "reject"]}}),
]


def review(text, arguments, name="", later=()):
    name = name or ("send_parcel" if "speed" in arguments else "find_parcels")
    return review_one(TOOLS, name, arguments, [user(text), *later])


@pytest.mark.parametrize(
    ("text", "wrong", "right", "code"),
    [
        ("Parcels in transit", {}, {"stages": ["in_transit"]}, "choice_unused"),
        ("It's for the audit. Just the lost ones", {"stages": ["queued"]}, {"stages": ["lost"]}, "choice_unused"),
        ("Lost and queued parcels", {"stages": ["lost"]}, {"stages": ["lost", "queued"]}, "choice_unused"),
        ("丢失的有哪些", {}, {"stages": ["lost"]}, "choice_unused"),
        ("只看运输中的包裹", {}, {"stages": ["in_transit"]}, "choice_unused"),
        ("Send it overnight", {"speed": "express"}, {"speed": "overnight"}, "choice_unused"),
        ("Express. Sorry, I mean overnight", {"speed": "express"}, {"speed": "overnight"}, "choice_unused"),
        ("Express rather than overnight", {"speed": "overnight"}, {"speed": "express"}, "choice_negated"),
        (
            "Parcels that are neither lost nor queued",
            {"stages": ["queued"]},
            {"stages": ["in_transit"]},
            "choice_negated",
        ),
        ("Anything but lost parcels", {"stages": ["lost"]}, {"stages": ["queued", "in_transit"]}, "choice_negated"),
        ("丢失的不用看", {"stages": ["lost"]}, {"stages": ["queued", "in_transit"]}, "choice_negated"),
    ],
)
def test_call_does_not_follow_the_member_that_was_named(text, wrong, right, code):
    call = review(text, wrong)
    assert (codes(call), call.problems[0].kind, call.arguments) == ([code], "contradiction", wrong)
    assert codes(review(text, right)) == []


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("All parcels, including lost ones", {}),
        ("I lost my receipt, which parcels do I have?", {}),
        ("The van got lost. List the parcels", {}),
        ("Parcels marked lost property", {"note": "lost property"}),
        ("I can't find the lost parcels", {"stages": ["lost"]}),
        ("Not queued! Lost", {"stages": ["lost"]}),
        ("Upgrade my express parcel", {"speed": "overnight"}),
        ("Something faster than express", {"speed": "overnight"}),
        ("Express or overnight, whichever is cheaper", {"speed": "express"}),
        ("有没有已丢失的", {"stages": ["lost"]}),
        ("可能丢失的包裹", {"stages": ["in_transit"]}),
        ("怕包裹丢失，都列出来", {}),
    ],
)
def test_member_that_is_named_for_another_reason(text, arguments):
    assert codes(review(text, arguments)) == []


def test_default_need_not_be_sent():
    assert codes(review("Send it standard", {}, "send_parcel")) == []
    assert codes(review("Send it express", {}, "send_parcel")) == ["choice_unused"]


def test_verb_says_what_a_write_should_do():
    assert codes(review("Reject the claim", {"decision": "accept"}, "decide_claim")) == ["choice_unused"]


def test_model_may_look_further_once_it_has_looked_where_it_was_told():
    later = [calling("find_parcels", {"stages": ["lost"]}), result([])]
    assert codes(review("Lost parcels", {}, later=later)) == []


def test_fact_is_about_the_words():
    (problem,) = review("Not the in-transit ones", {"stages": ["in_transit"]}).problems
    assert problem.facts == (Fact("in-transit", '"in_transit", ruled out by the user'),)
