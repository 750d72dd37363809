"""What holds for every front, in every format, whole and streamed, against a server that refuses as providers do."""

import pytest

from tests.conformance.app import ALL_FORMS, APPS
from tests.conformance.faults import EXPORT, FAULTS, GOOD, HISTORIES, NAME, REQUEST, RIGHT, SYSTEM, changed
from tests.conformance.fronts import FRONTS, Exhausted, Talk
from toolmend import Policy
from toolmend.languages.marks import NOT_RUN
from toolmend.testing import ScriptedModel, call, error, say

VOID = {
    "name": "void_invoice",
    "description": "Void an invoice for good.",
    "parameters": {"type": "object", "properties": {"number": {"type": "integer"}}, "required": ["number"]},
}
POLICY = Policy(tools={"void_invoice": {"effect": "irreversible"}}, loop={"corrections": 1, "fallback": ["spare"]})
UNKNOWN = call("shred_everything")


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture(scope="module")
def policy(request):
    return getattr(request, "param", POLICY)


@pytest.fixture(scope="module", params=FRONTS)
def front(request, model, policy):
    front = FRONTS[request.param](model, policy)
    yield front
    front.close()


@pytest.fixture(params=ALL_FORMS)
def form(request):
    return request.param


@pytest.fixture(params=["whole", "streamed"])
def talk(request, front, form):
    talk = Talk([EXPORT, VOID], SYSTEM, stream=request.param == "streamed")
    talk.say = lambda text: front.say(form, talk, text)
    return talk


def corrects_itself(request):
    return "Done." if "TOOL RAN" in request.results else RIGHT


def test_a_sound_call_runs_with_no_extra_request(model, talk):
    model.script(RIGHT, "Done.")
    assert talk.say(REQUEST) == "Done."
    assert (talk.ran, len(model.requests)) == ([(NAME, GOOD)], 2)
    assert ["TOOL RAN" in result for result in model.requests[1].results] == [True]


def test_every_fault_is_mended_or_corrected(model, form, talk):
    seen, expected = {}, {}
    for name, fault in FAULTS.items():
        model.script(fault.reply, corrects_itself)
        talk.history, talk.ran, talk.name = [], [], f"{talk.name} {name}"
        text = talk.say(REQUEST)
        is_mended = len(model.requests) == 2
        seen[name] = text, [arguments for _, arguments in talk.ran], is_mended
        may_be_either = form in ("gemini", "ollama") and fault.is_syntax and fault.is_mended
        expected[name] = "Done.", list(fault.runs), is_mended if may_be_either else fault.is_mended
    assert seen == expected


def test_broken_histories_are_healed(model, form, talk):
    for name, broken in HISTORIES.items():
        model.script(RIGHT, "Done.")
        talk.history, talk.name = [APPS[form].user("Hello."), *broken(APPS[form])], f"{talk.name} {name}"
        assert talk.say(REQUEST) == "Done.", name
    assert talk.ran == [(NAME, GOOD)] * len(HISTORIES)


def test_a_tool_name_that_providers_forbid_is_mapped_out_and_back(model, talk):
    talk.tools = [EXPORT | {"name": "发票/export"}]
    model.script(lambda request: call(request.tools[0], GOOD), "Done.")
    assert talk.say(REQUEST) == "Done."
    assert talk.ran == [("发票/export", GOOD)]


def test_an_example_in_prose_is_no_call(model, talk):
    prose = f'I could run {NAME}, for example with `{{"max_rows": 5}}`. Shall I?'
    model.script(prose)
    assert (talk.say("Which jobs do you take on?"), talk.ran) == (prose, [])


def test_a_sibling_waits_for_the_correction_and_usage_adds_up(model, talk):
    other = changed(max_rows=4)
    model.script(other + UNKNOWN, RIGHT, "Done.")
    talk.say(REQUEST)
    assert [result.startswith(NOT_RUN) for result in model.requests[1].results] == [True, True]
    assert (talk.ran, talk.output_tokens) == ([(NAME, GOOD)], 15)


def test_signed_reasoning_outlasts_a_correction(model, talk):
    talk.thinks = True
    model.script(
        say(thinking="First.") + UNKNOWN, say(thinking="Second.") + RIGHT, say("Done.", thinking="Third."), "Yes."
    )
    assert [talk.say(REQUEST), talk.say("Was that all?")] == ["Done.", "Yes."]
    assert talk.ran == [(NAME, GOOD)]


def test_a_value_that_only_the_user_has_is_asked_for(model, talk):
    model.script(changed("account_id"), changed("account_id"), RIGHT, "Done.")
    question = talk.say(REQUEST.replace(" for account ac-77", ""))
    assert ("account" in question, question.endswith("?"), talk.ran) == (True, True, [])
    assert talk.say("It is ac-77.") == "Done."
    assert talk.ran == [(NAME, GOOD)]


@pytest.mark.parametrize(
    ("request_text", "yes", "thinks"), [("Void invoice 5120.", "yes", False), ("作废发票5120", "确认", True)]
)
def test_a_yes_runs_the_stored_call_once(model, talk, request_text, yes, thinks):
    talk.thinks = thinks
    model.script(
        say(thinking="Risky." * thinks) + call("void_invoice", {"number": "5120"}), "Voided.", "Anything else?"
    )
    question = talk.say(request_text)
    assert ("5120" in question, yes in question, talk.ran) == (True, True, [])
    assert talk.say(yes) == "Voided."
    assert talk.say(yes) == "Anything else?"
    assert talk.ran == [("void_invoice", {"number": 5120})]


def test_anything_but_a_yes_withdraws_the_call(model, talk):
    model.script(call("void_invoice", {"number": 5120}), "Which one, then?", "Very well.")
    talk.say("Void invoice 5120.")
    assert talk.say("yes, but the one before it") == "Which one, then?"
    assert (talk.say("yes"), talk.ran) == ("Very well.", [])


def test_a_fallback_model_gets_a_try(model, talk):
    model.script(UNKNOWN, UNKNOWN, RIGHT, "Done.")
    assert talk.say(REQUEST) == "Done."
    assert [request.model for request in model.requests[:3]] == ["scripted", "scripted", "spare"]
    assert talk.ran == [(NAME, GOOD)]


def test_a_fallback_that_fails_leaves_the_typed_failure(model, talk):
    model.script(lambda request: error(404) if request.model != "scripted" else UNKNOWN)
    with pytest.raises(Exhausted):
        talk.say(REQUEST)
    assert model.requests[-1].model != "scripted" and not talk.ran


def test_when_corrections_run_out_the_caller_gets_a_failure(model, talk):
    model.script(lambda request: changed(max_rows="many"))
    with pytest.raises(Exhausted):
        talk.say(REQUEST)
    assert (talk.ran, len(model.requests)) == ([], 4)


@pytest.mark.parametrize(
    "steps", [[error(429, "slow down")], [UNKNOWN, error(429, "slow down")]], ids=["first", "later"]
)
def test_the_providers_errors_reach_the_caller(model, talk, steps):
    model.script(*steps)
    with pytest.raises(Exception, match="slow down"):
        talk.say(REQUEST)
    assert talk.ran == []


@pytest.mark.parametrize("talk", ["streamed"], indirect=True)
def test_a_stream_that_breaks_off_runs_nothing(model, form, talk):
    # The arguments are all there, and only the word that the reply has ended is not.
    model.script(lambda request: RIGHT.dropped(after=-2 if form in ("openai", "anthropic", "bedrock") else -1))
    with pytest.raises(Exception, match=r"(?i)connect|incomplete|ended|upstream|payload"):
        talk.say(REQUEST)
    assert talk.ran == []


def test_a_call_is_held_unless_its_reply_is_known_to_have_ended_normally(model, talk):
    model.script(changed("batch_size").ended("abort"), RIGHT, "Done.")
    assert (talk.say(REQUEST), talk.ran) == ("Done.", [(NAME, GOOD)])


def test_silence_after_a_result_is_asked_about_again(model, talk):
    model.script(RIGHT, "", "Done.")
    assert (talk.say(REQUEST), talk.ran) == ("Done.", [(NAME, GOOD)])


def test_a_confirmation_shows_the_doubt_that_the_model_stood_by(model, talk):
    schema = {"type": "object", "properties": {"invoice_id": {"type": "string"}}, "required": ["invoice_id"]}
    talk.tools, invented = [VOID | {"parameters": schema}], {"invoice_id": "inv-77310"}
    model.script(*[call("void_invoice", invented)] * 2, "Voided.")
    question = talk.say("Void invoice inv-5120.")
    assert ('the user said "inv-5120"' in question, len(model.requests), talk.ran) == (True, 2, [])
    assert "ask the user" not in question
    assert (talk.say("yes"), talk.ran) == ("Voided.", [("void_invoice", invented)])


def test_the_same_call_with_the_same_result_is_sent_back(model, talk):
    model.script(lambda request: "Stuck." if any(one.startswith(NOT_RUN) for one in request.results) else RIGHT)
    assert (talk.say(REQUEST), talk.ran) == ("Stuck.", [(NAME, GOOD)] * 3)


@pytest.mark.parametrize("policy", [Policy(mode="shadow", tools=POLICY.tools)], ids=["shadow"], indirect=True)
def test_shadow_mode_neither_corrects_nor_confirms(model, talk):
    model.script(call("void_invoice", {"number": 77310}), "Voided.")
    assert (talk.say("Void invoice 5120."), talk.ran) == ("Voided.", [("void_invoice", {"number": 77310})])


@pytest.mark.parametrize("policy", [Policy(caution="careful")], ids=["careful"], indirect=True)
def test_two_close_intents_are_the_users_choice(model, talk):
    talk.tools = [
        VOID | {"name": name, "description": f"关闭{what}"}
        for name, what in (("close_ticket", "售后工单"), ("close_repair", "维修工单"))
    ]
    model.script(call("close_ticket", {"number": 5120}), call("close_repair", {"number": 5120}), "已关闭。")
    question = talk.say("关闭工单5120")
    assert (question.index("售后工单") < question.index("维修工单"), talk.ran) == (True, [])
    assert (talk.say("第二个"), talk.ran) == ("已关闭。", [("close_repair", {"number": 5120})])
