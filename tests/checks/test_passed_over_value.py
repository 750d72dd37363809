import pytest

from tests.cases import calling, codes, definition, result, review_one, user
from toolmend import Policy

CAREFUL = Policy(caution="careful")
PARAMETERS = {
    "amount": "number",
    "member": "string",
    "email": "string",
    "plan": {"type": "string", "enum": ["monthly", "yearly"]},
}


def review(said, arguments, policy=CAREFUL, effect="write", earlier=(), later=()):
    tools = [definition("charge_dues", PARAMETERS, effect=effect)]
    return review_one(tools, "charge_dues", arguments, [*earlier, user(said), *later], policy)


@pytest.mark.parametrize(
    ("said", "key", "wrong", "right", "code"),
    [
        ("Charge 85, the dues were 70 before the vote", "amount", 70, 85, "value_in_aside"),
        ("Charge 85 (the board wanted 95)", "amount", 95, 85, "value_in_aside"),
        ("会费收85，上次收的70", "amount", 70, 85, "value_in_aside"),
        ("Charge dues to Okafor (Brandt's partner)", "member", "Brandt", "Okafor", "value_in_aside"),
        (
            "Bill kim@oar.example, lee@oar.example does not work",
            "email",
            "lee@oar.example",
            "kim@oar.example",
            "value_in_aside",
        ),
        ("She had monthly until now. Charge her yearly", "plan", "monthly", "yearly", "value_in_aside"),
        ("He owes 240, charge 60 for now", "amount", 240, 60, "value_not_last"),
    ],
)
def test_the_value_that_is_background_is_doubted_and_the_other_runs(said, key, wrong, right, code):
    assert codes(review(said, {key: wrong})) == [code]
    assert review(said, {key: right}).verdict == "run"
    assert review(said, {key: wrong}, Policy()).verdict == "run"


@pytest.mark.parametrize(
    ("said", "arguments"),
    [
        ("The dues were 70, charge that", {"amount": 70}),
        ("The dues were 70, charge them at half past 10", {"amount": 70}),
        ("The dues were 70, and there are 3 of us", {"amount": 70}),
        ("Charge 90. Hm, it says 80 not 90", {"amount": 80}),
        ("Charge Okafor, he rows with Brandt", {"member": "Okafor"}),
        ("The member was Okafor, Ada", {"member": "Okafor"}),
    ],
)
def test_a_value_without_a_likelier_rival_runs(said, arguments):
    assert review(said, arguments).verdict == "run"


def test_the_order_alone_stops_no_read():
    assert review("He owes 240, try 60", {"amount": 240}, effect="read").verdict == "run"


def test_a_figure_from_a_result_only_says_which_record_is_meant():
    earlier = [user("Who is behind?"), calling("list_dues", {}), result('[{"owes": 240}, {"owes": 15}]')]
    assert review("Charge 60, on the one with 240", {"amount": 60}, earlier=earlier).verdict == "run"


def test_a_contradiction_is_not_hidden():
    assert codes(review("Charge her yearly, not monthly", {"plan": "monthly"})) == ["choice_negated"]


def test_the_user_is_asked_if_the_model_insists():
    said, sent = "He owes 240, charge 60 for now", {"amount": 240}
    again = review(said, sent, later=[calling("charge_dues", sent), result(review(said, sent).correction)])
    assert again.verdict == "ask"
    assert '"60" or 240' in again.question
