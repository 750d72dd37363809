"""The turn as an application meets it, through each official SDK, whole and streamed."""

import pytest

import toolmend
from tests.cases import definition
from tests.conformance.app import APPS, FORMS, ask
from toolmend import CorrectionsExhausted, Policy
from toolmend.languages.marks import NOT_RUN, NOTE
from toolmend.testing import call, error, hang, say
from toolmend.wording.turn import SELF_CORRECTION

TOOLS = [
    definition("save", {"text": "string", "copies": "integer"}, ["text"])["function"],
    definition("erase", {"page": "integer"}, ["page"])["function"],
]
ASKED = "Save hello, then erase page 7"
GOOD, BAD = call("save", {"text": "hello"}), call("save", {"text": "hello", "copies": "many"})
ERASE = call("erase", {"page": 7})
GUARDED = {"erase": {"effect": "irreversible"}}


class Talk:
    def __init__(self, form, stream, client):
        self.form, self.stream, self.client = form, stream, client
        self.events, self.history = [], []
        self.use()

    def use(self, principal=None, **policy):
        self.wrapped = toolmend.wrap(
            self.client, Policy(audit={"callback": self.events.append}, **policy), principal=principal
        )

    def say(self, text=None, **options):
        self.history += [APPS[self.form].user(text)] if text else []
        received = ask(self.form, self.wrapped, self.history, TOOLS, self.stream, **options)
        self.history += received.messages
        if received.calls:
            self.history += APPS[self.form].results(*((id, name, "ok") for id, name, _ in received.calls))
        received.calls = [(name, arguments) for _, name, arguments in received.calls]
        return received

    def recorded(self, kind):
        return [event.code for event in self.events if event.kind == kind]


@pytest.fixture(params=[(form, stream) for form in FORMS for stream in (False, True)], ids=str)
def talk(request, clients):
    return Talk(*request.param, clients[request.param[0]])


def test_a_correction_is_hidden_and_the_conversation_goes_on(model, talk):
    model.script(say("One moment.", thinking="first") + BAD, say("Again.", thinking="second") + GOOD, "Done.")
    received = talk.say(ASKED)
    assert received.calls == [("save", {"text": "hello"})]
    assert received.text == ("One moment.\n\nAgain." if talk.stream else "Again.")
    assert received.output_tokens == 10
    assert "first" in str(received.messages) or talk.form == "openai"
    assert "second" not in str(received.messages)
    assert talk.say().text == "Done."
    assert talk.recorded("correction") == ["wrong_type"]


def test_a_sound_sibling_is_held(model, talk):
    model.script(ERASE + BAD, ERASE + GOOD)
    assert [name for name, _ in talk.say(ASKED).calls] == ["erase", "save"]
    held, corrected = model.requests[1].results
    assert held.startswith(NOT_RUN) and "another" in held and "copies" in corrected


def test_a_model_may_answer_a_correction_in_words(model, talk):
    model.script(BAD, "How many copies?", "Fine.")
    received = talk.say(ASKED)
    assert (received.text, received.calls) == ("How many copies?", [])
    assert talk.say("Two").text == "Fine."


def test_a_call_written_as_text_leaves_the_words_before_it(model, talk):
    model.script('I will save it.\n<tool_call>{"name": "save", "arguments": {"text": "hello"}}</tool_call>', "Done.")
    received = talk.say(ASKED)
    assert (received.text.strip(), received.calls) == ("I will save it.", [("save", {"text": "hello"})])
    assert talk.say().text == "Done."


def test_text_that_only_looked_like_a_call_arrives_whole(model, talk):
    model.script(text := '{"saved": [1, 2]} is <b>what</b> `save` gives')
    assert talk.say(ASKED).text == text


def test_a_value_that_stays_missing_becomes_a_question(model, talk):
    model.script(call("erase"), call("erase"), ERASE)
    received = talk.say("Erase a page")
    assert "page" in received.text and not received.calls
    assert talk.say("7").calls == [("erase", {"page": 7})]


def test_corrections_run_out(model, talk):
    model.script(lambda request: BAD)
    with pytest.raises(CorrectionsExhausted, match="save: wrong_type") as caught:
        talk.say(ASKED)
    assert caught.value.requests == len(model.requests) == 3
    assert "many" not in str(caught.value)
    assert talk.recorded("limit") == ["corrections"]


def test_a_fallback_starts_from_the_applications_own_history(model, talk):
    talk.use(loop={"corrections": 1, "fallback": ["strong"]})
    model.script(BAD, BAD, BAD, GOOD)
    assert talk.say(ASKED).calls == [("save", {"text": "hello"})]
    assert [(one.model, len(one.results)) for one in model.requests] == [
        ("scripted", 0),
        ("scripted", 1),
        ("strong", 0),
        ("strong", 1),
    ]
    assert talk.recorded("fallback") == ["corrections_exhausted"]


def test_a_fallback_that_fails_gives_way_to_the_next_and_then_to_the_typed_failure(model, talk):
    talk.use(loop={"corrections": 0, "fallback": ["absent", "weak"]})
    model.script(BAD, error(404), BAD)
    with pytest.raises(CorrectionsExhausted):
        talk.say(ASKED)
    assert talk.recorded("limit") == ["corrections", "fallback_failed", "corrections"]


def test_a_correction_that_hangs_runs_out_of_time(model, talk):
    talk.use(loop={"correction_seconds": 0.5})
    model.script(BAD, hang())
    with pytest.raises(CorrectionsExhausted):
        talk.say(ASKED)
    model.release()
    assert talk.recorded("limit") == ["correction_seconds"]


def test_an_error_in_a_correction_round_reaches_the_application(model, talk):
    model.script(BAD, error(429, "slow down"))
    with pytest.raises(Exception, match="slow down"):
        talk.say(ASKED)


def test_a_yes_releases_the_stored_calls_once(model, talk):
    talk.use(tools=GUARDED)
    model.script(say("On it.", thinking="hm") + GOOD + ERASE, "Done.")
    question = talk.say(ASKED)
    assert question.text.startswith("On it.\n\n") and "erase" in question.text and not question.calls
    asked = list(talk.history)
    assert talk.say("yes").calls == [("save", {"text": "hello"}), ("erase", {"page": 7})]
    assert len(model.requests) == 1
    assert talk.say().text == "Done."
    talk.history = asked
    replayed = talk.say("yes")
    assert "already been used" in replayed.text and not replayed.calls


def test_anything_but_a_yes_withdraws_the_call(model, talk):
    talk.use(tools=GUARDED)
    model.script(ERASE, "Which, then?")
    talk.say(ASKED)
    asked = list(talk.history)
    assert talk.say("yes, but page 8").text == "Which, then?"
    talk.history = asked
    assert not talk.say("yes").calls


def test_a_question_that_the_model_copied_is_its_own_to_follow_up(model, talk):
    talk.use(tools=GUARDED)
    model.script(ERASE)
    question = talk.say(ASKED).text
    model.script(question, "I will call it now.")
    talk.say("what?")
    assert talk.say("yes").text == "I will call it now."


def test_another_principals_yes_releases_nothing(model, talk):
    talk.use("ann", tools=GUARDED)
    model.script(ERASE, "Yes to what?")
    talk.say(ASKED)
    talk.use("bob", tools=GUARDED)
    assert talk.say("yes").text == "Yes to what?"


def test_shadow_mode_only_records(model, talk):
    talk.use(mode="shadow", tools=GUARDED)
    model.script(BAD + ERASE)
    assert talk.say(ASKED).calls == [("save", {"text": "hello", "copies": "many"}), ("erase", {"page": 7})]
    assert [(event.code, event.shadow) for event in talk.events] == [("wrong_type", True)]


def test_prompts_get_hints_only_when_the_policy_asks(model, talk):
    model.script(lambda request: "Done.")
    talk.say("Save what I wrote yesterday", system="Be brief.")
    talk.use(loop={"hints": True}, timezone="Asia/Shanghai")
    talk.say("Save what I wrote last week", system="Be brief.")
    plain, hinted = model.requests
    assert (plain.system, plain.user) == ("Be brief.", "Save what I wrote yesterday")
    assert hinted.system.startswith("Be brief.") and hinted.system.endswith(SELF_CORRECTION)
    assert hinted.user.startswith("Save what I wrote last week") and NOTE in hinted.user
