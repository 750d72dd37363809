"""The verdict table, and the policy's say in it."""

import pytest

from tests.cases import assistant, calling, definition, result, review_one, user
from toolmend import DefinitionError, Finding, Kind, Mender, Policy, Tool
from toolmend.checks.base import Check, Stage
from toolmend.languages.marks import NOTE
from toolmend.review import pipeline

ASKED = [user("Set the oven to 180")]


def tools(effect="write"):
    return [definition("heat", {"degrees": "integer"}, effect=effect)]


def finding(kind):
    return lambda call, seen: Finding("too_hot", kind, ("degrees",), message="That seems too hot.")


def verdicts(kind, effect, **policy):
    """On a first try, on the same call after its correction, and on the same once the user has been asked."""
    policy, messages, found = Policy(checks=[finding(kind)], **policy), list(ASKED), []
    while len(found) < 3:
        found.append(call := review_one(tools(effect), "heat", {"degrees": 180}, messages, policy))
        if call.question:
            messages += [assistant(call.question), user("180, as I said")]
        elif call.correction:
            messages += [calling("heat", {"degrees": 180}), result(call.correction)]
    return " ".join(call.verdict for call in found)


@pytest.mark.parametrize(
    ("kind", "effect", "caution", "expected"),
    [
        (Kind.DOUBT, "read", "careful", "retry run run"),
        (Kind.DOUBT, "write", "standard", "retry run run"),
        (Kind.DOUBT, "write", "careful", "retry ask run"),
        (Kind.DOUBT, "irreversible", "careful", "retry confirm confirm"),
        (Kind.CONTRADICTION, "read", "standard", "retry run run"),
        (Kind.CONTRADICTION, "write", "standard", "retry ask run"),
        (Kind.CONTRADICTION, "irreversible", "standard", "retry confirm confirm"),
        (Kind.FAULT, "read", "standard", "retry retry retry"),
    ],
)
def test_the_table(kind, effect, caution, expected):
    assert verdicts(kind, effect, caution=caution) == expected


@pytest.mark.parametrize(
    ("overall", "for_tool", "verdict", "observed"),
    [
        ({"too_hot": "shadow"}, {}, "run", ["too_hot"]),
        ({"too_hot": "off"}, {}, "run", []),
        ({"doubt": "shadow"}, {}, "run", ["too_hot"]),
        ({"doubt": "off", "too_hot": "enforce"}, {}, "retry", []),
        ({"too_hot": "off"}, {"doubt": "enforce"}, "retry", []),
    ],
)
def test_a_doubt_can_be_shadowed_or_switched_off(overall, for_tool, verdict, observed):
    policy = Policy(checks=[finding(Kind.DOUBT)], findings=overall, tools={"heat": {"findings": for_tool}})
    call = review_one(tools(), "heat", {"degrees": 180}, ASKED, policy)
    assert (call.verdict, [one.code for one in call.observed]) == (verdict, observed)


def test_a_fault_cannot():
    assert verdicts(Kind.FAULT, "write", findings={"too_hot": "off"}) == "retry retry retry"


@pytest.mark.parametrize("handling", ["off", "shadow"])
def test_a_call_goes_back_without_the_repair_that_it_needs(handling):
    call = review_one(tools(), "heat", {"degrees": "180"}, ASKED, Policy(findings={"value_type": handling}))
    assert (call.verdict, call.repairs) == ("retry", ())


@pytest.mark.parametrize(("handling", "withheld"), [("off", 0), ("shadow", 1)])
def test_text_stays_text_where_reading_it_is_not_enforced(handling, withheld):
    text = '<tool_call>{"name": "heat", "arguments": {"degrees": 180}}</tool_call>'
    review = Mender(tools(), Policy(findings={"call_in_text": handling})).review(text, ASKED)
    assert (review.calls, review.text, len(review.withheld)) == ((), text, withheld)


@pytest.mark.parametrize(
    ("code", "told"), [("value_tipe", "value_type"), ("fault", "always"), ("context_filled", "always")]
)
def test_a_mistake_under_findings_is_an_error(code, told):
    with pytest.raises(DefinitionError, match=rf"tools\.heat\.findings.*{told}"):
        Policy(tools={"heat": {"findings": {code: "off"}}})


def test_no_check_can_overwrite_a_valid_value(monkeypatch):
    guess = Finding("guess", Kind.INFERRED, ("degrees",), before=180, after=18, message="Surely 18.")
    monkeypatch.setattr(pipeline, "built_in", lambda: [Check(lambda call, seen: [guess], Stage.RESOLVE)])
    call = review_one(tools("read"), "heat", {"degrees": 180}, ASKED)
    assert (call.verdict, call.arguments, call.problems[0].kind) == ("retry", {"degrees": 180}, Kind.CONTRADICTION)


@pytest.mark.parametrize(("given", "own"), [("abort", None), ("stop", "length"), ("some_new_reason", "stop")])
def test_only_a_normal_end_releases_the_last_call(given, own):
    reply = {"choices": [{"message": calling("heat", {"degrees": 180}), "finish_reason": own}]}
    for offered in tools(), [Tool("heat")]:
        assert Mender(offered).review(reply, ASKED, finish_reason=given).calls[0].verdict == "retry"


def test_a_call_that_cannot_be_checked_says_so_and_gets_past_no_rule():
    assert [one.code for one in review_one([Tool("shell")], "shell", "ls").observed] == ["unchecked"]
    ruled = Policy(tools={"shell": {"rules": [lambda: True]}})
    assert review_one([Tool("shell")], "shell", "ls", policy=ruled).verdict == "retry"


def test_a_schema_that_does_not_compile_lets_no_guarded_call_by():
    broken = [definition("heat", {"degrees": {"type": "integer", "minimum": "cold"}}, effect="irreversible")]
    with pytest.raises(DefinitionError):
        Mender(broken, lenient=True).review(calling("heat", {"degrees": 180}))


@pytest.mark.parametrize(
    ("kind", "effect", "expected"),
    [
        (Kind.CONTRADICTION, "read", "ask"),
        (Kind.CONTRADICTION, "write", "ask"),
        (Kind.CONTRADICTION, "irreversible", "confirm"),
        (Kind.DOUBT, "read", "retry"),
    ],
)
def test_a_second_draft_with_another_contradiction_goes_to_the_user(kind, effect, expected):
    policy = Policy(checks=[finding(kind)])
    first = review_one(tools(effect), "heat", {"degrees": 18}, ASKED, policy)
    messages = [*ASKED, calling("heat", {"degrees": 18}), result(first.correction), user(f'{NOTE}"180" = 180')]
    assert review_one(tools(effect), "heat", {"degrees": 180}, messages, policy).verdict == expected
