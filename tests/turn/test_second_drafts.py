"""What follows a contradiction, and what a yes is held to, through each official SDK, whole and streamed."""

import pytest

from tests.turn.test_machine import ERASE, GOOD, GUARDED, talk  # noqa: F401
from toolmend import CorrectionsExhausted, Fact, Finding, Kind
from toolmend.languages.marks import NOT_RUN, NOTE
from toolmend.testing import call, say

# ruff: noqa: F811 - `talk` is a fixture.

ASKED, WRONG, OTHER = "Erase the page after 6, not page 9 or 8", call("erase", {"page": 9}), call("erase", {"page": 8})
FACT = '"the page after 6" = 7'


def next_page(call, seen):
    if call.name == "erase" and (page := call.arguments["page"]) != 7:
        facts = (Fact("the page after 6", "7"),)
        yield Finding("other_page", Kind.CONTRADICTION, ("page",), before=page, facts=facts, message="That is not 7.")


def use(talk, effect="write", checks=(next_page,), **policy):
    others = {"doubt": "off", "contradiction": "off", "other_page": "enforce"}
    talk.use(checks=checks, findings=others, tools={"erase": {"effect": effect}}, **policy)


def test_the_model_is_asked_afresh_with_the_facts_and_without_its_call(model, talk):
    use(talk)
    model.script(say(thinking="first") + WRONG, say(thinking="second") + ERASE, "Done.")
    assert talk.say(ASKED).calls == [("erase", {"page": 7})]
    first, second = model.requests
    assert NOTE not in str(first.body) and not second.results
    assert second.user.startswith(ASKED) and FACT in second.user
    assert talk.say().text == "Done." and NOTE not in str(model.requests[-1].body)


def test_sound_traffic_gets_no_note(model, talk):
    use(talk)
    model.script(ERASE)
    assert talk.say(ASKED).calls and len(model.requests) == 1 and NOTE not in str(model.requests[0].body)


def test_a_read_that_is_repeated_runs_as_sent(model, talk):
    use(talk, "read")
    model.script(WRONG, WRONG)
    assert talk.say(ASKED).calls == [("erase", {"page": 9})]
    assert talk.recorded("doubt") == ["other_page"]


def test_a_write_that_is_repeated_becomes_one_question(model, talk):
    use(talk)
    model.script(WRONG, WRONG, WRONG)
    asked = talk.say(ASKED)
    assert not asked.calls and "That is not 7." in asked.text
    assert talk.say("Page 9 is right after all").calls == [("erase", {"page": 9})]
    assert len(model.requests) == 3


def test_an_irreversible_call_that_is_repeated_shows_the_doubt_in_its_confirmation(model, talk):
    use(talk, "irreversible")
    model.script(WRONG, WRONG)
    asked = talk.say(ASKED)
    assert "That is not 7." in asked.text and "(confirmation " in asked.text
    assert talk.say("yes").calls == [("erase", {"page": 9})]


@pytest.mark.parametrize("effect", ["read", "write"])
def test_a_second_draft_with_another_contradiction_becomes_a_question(model, talk, effect):
    use(talk, effect)
    model.script(WRONG, OTHER, ERASE)
    asked = talk.say(ASKED)
    assert not asked.calls and "That is not 7." in asked.text and len(model.requests) == 2


def test_facts_are_given_once_and_later_faults_are_corrected(model, talk):
    def with_a_new_fact(call, seen):
        if call.arguments["page"] == 8:
            yield Finding("other_page", Kind.CONTRADICTION, ("page",), facts=(Fact("page 8", "8"),), message="Not 8.")

    use(talk, checks=[next_page, with_a_new_fact], loop={"corrections": 3})
    model.script(WRONG, call("erase", {"page": "many"}), OTHER, ERASE)
    assert talk.say(ASKED).calls == [("erase", {"page": 7})]
    for request in model.requests[2:]:
        assert str(request.body).count(NOTE) == 1 and request.results[-1].startswith(NOT_RUN)


def test_a_second_draft_follows_the_results_of_the_turn(model, talk):
    use(talk)
    model.script(GOOD, WRONG, ERASE, "Done.")
    talk.say(f"Save hello. {ASKED}")
    assert talk.say().calls == [("erase", {"page": 7})]
    assert len(model.requests[2].results) == 1 and NOTE in str(model.requests[2].body)
    assert talk.say().text == "Done."


def test_a_model_that_gives_up_on_a_fault_of_form_yields_to_the_fallback(model, talk):
    talk.use(loop={"fallback": ["larger"]})
    model.script(call("save", {"text": "hello", "copies": "many"}), "Sorry, I cannot.", GOOD)
    assert talk.say("Save hello").calls == [("save", {"text": "hello"})]
    assert model.requests[-1].model == "larger" and talk.recorded("fallback") == ["gave_up"]


def test_a_model_that_asks_for_a_missing_value_has_not_given_up(model, talk):
    talk.use(loop={"fallback": ["larger"]})
    model.script(call("save", {}), "What shall I save?")
    assert talk.say("Save it").text == "What shall I save?" and len(model.requests) == 2


def test_an_empty_reply_after_a_result_is_asked_for_once_more(model, talk):
    model.script(GOOD, "", "Saved.")
    talk.say("Save hello")
    assert talk.say().text == "Saved." and talk.recorded("correction") == ["answer_missing"]


def test_with_no_tries_a_contradicted_call_does_not_run(model, talk):
    use(talk, loop={"corrections": 0})
    model.script(WRONG)
    with pytest.raises(CorrectionsExhausted):
        talk.say(ASKED)


def test_a_rule_that_stops_holding_bars_the_yes_for_good(model, talk):
    locked = set()
    talk.use(tools={"erase": GUARDED["erase"] | {"rules": [lambda page: page not in locked]}})
    model.script(ERASE)
    talk.say("Erase page 7")
    asked = list(talk.history)
    locked.add(7)
    assert "no longer" in talk.say("yes").text
    locked.clear()
    talk.history = asked
    assert not talk.say("yes").calls and len(model.requests) == 1


def test_a_yes_that_repeats_another_action_withdraws_the_call(model, talk):
    talk.use(tools=GUARDED)
    model.script(ERASE, "Send what?")
    talk.say("Erase page 7")
    assert talk.say("yes, send it").text == "Send what?" and "withdrawn" in talk.recorded("approval")
