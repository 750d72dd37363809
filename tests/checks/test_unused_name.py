import pytest

from tests.cases import codes, definition, review_one, user

TOOLS = [definition("staff", {"team": "string", "office": "string"}, effect="read")]
FIRM = {"role": "system", "content": "You work for Vandelay."}


def review(text, sent):
    return review_one(TOOLS, "staff", sent, [FIRM, user(text)])


def test_a_search_leaves_out_a_name_that_it_has_a_parameter_for():
    (problem,) = review("Who is in Legal at the Ghent office?", {"team": "Legal"}).problems
    assert (problem.code, problem.path, problem.evidence) == ("request_uncarried", ("office",), "Ghent")


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("Who is in Legal at the Ghent office?", {"team": "Legal", "office": "Ghent"}),
        ("Who is in Legal at Vandelay?", {"team": "Legal"}),
        ("Who is in Legal, but not in Ghent?", {"team": "Legal"}),
        ("Who was in Legal on Feb 3?", {"team": "Legal"}),
        ("Who is in Human Resources?", {"team": "HR"}),
        ("Who is in Legal? Thanks, Tom", {"team": "Legal"}),
        ("Hey Robin, tell me who is in Legal", {"team": "Legal"}),
        ("List who is in Legal as a Markdown table", {"team": "Legal"}),
        ("List who is in Legal and send it to Priya", {"team": "Legal"}),
        ("Show All Staff", {}),
    ],
)
def test_a_name_that_may_be_carried_or_needless_passes(text, sent):
    assert codes(review(text, sent)) == []


def test_a_lookup_by_name_may_leave_another_name_for_the_next_call():
    tools = [definition("find_person", {"name": "string", "office": "string"}, effect="read")]
    assert codes(review_one(tools, "find_person", {"name": "Ines"}, [user("Hand the Initech deal to Ines")])) == []
