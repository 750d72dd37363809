import copy
import json
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from tests.conformance.app import APPS, FORMS
from toolmend.languages.marks import NOT_RUN
from toolmend.reading.messages import read_messages
from toolmend.testing import Request
from toolmend.testing.providers import anthropic, chat, gemini, responses
from toolmend.wire.history import heal, healed
from toolmend.wording.history import NO_REPLY

KEYS = {"openai": "messages", "responses": "input", "anthropic": "messages", "gemini": "contents"}
JUDGES = {
    "openai": chat.Chat,
    "responses": responses.Responses,
    "anthropic": anthropic.Anthropic,
    "gemini": gemini.Gemini,
}
TARGETS = [*((form, "m") for form in FORMS[:3]), ("gemini", "gemini-2"), ("gemini", "gemini-3")]
TARGETS += [("openai", "mistral-large"), ("openai", "deepseek-chat")]
RECORDINGS = sorted((Path(__file__).parents[3] / "shared/recordings").glob("providers/*.request.json"))


def request(form, history, model="m", **more):
    tools = {"tools": [{"type": "function", "function": {"name": "f"}}]} if form == "openai" else {}
    return {"model": model, "max_tokens": 9, KEYS[form]: history, **tools, **more}


def accepted(form, body):
    """The transcript as the provider reads it. Raises if the provider refuses."""
    seen = Request(form, "", {}, b"", body, body["model"], False, 0)
    JUDGES[form]().read(seen)
    return seen.transcript


def mend(form, history, model="gemini-2", **more):
    body, findings = healed(request(form, history, model, **more), form)
    return accepted(form, body), [finding.code for finding in findings]


def said(form, text):
    return {"role": "model", "parts": [{"text": text}]} if form == "gemini" else {"role": "assistant", "content": text}


@pytest.mark.parametrize("form", FORMS)
def test_a_sound_history_is_the_same_object(form):
    app = APPS[form]
    calls = app.calling(("a", "f", '{"x": 1}'), ("b", "g", "{}"))
    results = [("a", "f", "1"), ("b", "g", "2")]
    for order in (results, results[::-1]):
        body = request(form, [app.user("hi"), *calls, *app.results(*order), said(form, "ok"), app.user("more")])
        assert heal(body, form) is body


@pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: path.name)
def test_recorded_requests_are_untouched(path):
    body, provider = json.loads(path.read_bytes()), path.name.partition(".")[0]
    form = provider if provider in FORMS else "responses" if "responses" in path.name else "openai"
    assert heal(body, form, model="gemini-3" if form == "gemini" else "") is body


@pytest.mark.parametrize("form", FORMS)
def test_an_illegal_name_is_respelled_and_a_mapped_one_follows_its_tool(form):
    app = APPS[form]
    history = [app.user("hi"), *app.calling(("a", "库存 list", "{}")), *app.results(("a", "库存 list", "3"))]
    transcript, codes = mend(form, history)
    assert transcript[1].calls[0].name.startswith("list_")
    assert codes == ["history_name"]
    body = heal(request(form, history, "gemini-2"), form, names={"库存 list": "stock"})
    assert accepted(form, body)[1].calls[0].name == "stock"


@pytest.mark.parametrize("form", FORMS[:3])
@pytest.mark.parametrize(
    ("sent", "kept"), [('{"id": 1', {"unreadable_arguments": '{"id": 1'}), ("", {}), ('"x"', None), ("[1]", None)]
)
def test_broken_arguments_are_kept_and_never_completed(form, sent, kept):
    app = APPS[form]
    transcript, codes = mend(form, [app.user("hi"), *app.calling(("a", "f", sent)), *app.results(("a", "f", "no"))])
    value = transcript[1].calls[0].value
    assert value == kept if kept is not None else list(value) == ["unreadable_arguments"]
    assert codes == ["history_arguments"]


@pytest.mark.parametrize("form", FORMS)
def test_repeated_ids_keep_their_own_results(form):
    app = APPS[form]
    calls = app.calling(("a", "f", '{"n": 1}'), ("a", "f", '{"n": 2}'))
    transcript, _ = mend(form, [app.user("hi"), *calls, *app.results(("a", "f", "1"), ("a", "f", "2"))])
    results = {entry.answers: entry.text for entry in transcript[2:]}
    assert [(call.value["n"], results[call.id]) for call in transcript[1].calls] == [(1, "1"), (2, "2")]


@pytest.mark.parametrize(("answered", "is_paired"), [("orders__find", True), ("orders__close", False)])
def test_a_result_with_no_id_may_have_another_separator_than_its_call(answered, is_paired):
    called = {"role": "model", "parts": [{"functionCall": {"name": "orders-find", "args": {}}}]}
    result = {"role": "user", "parts": [{"functionResponse": {"name": answered, "response": {"output": "found"}}}]}
    transcript, codes = mend("gemini", [APPS["gemini"].user("hi"), called, result])
    assert ("found" in transcript[2].text, "history_unanswered" in codes) == (is_paired, not is_paired)


def test_ids_are_rewritten_only_where_the_target_needs_it():
    def needs(form, call_id, turns=1, model="m", host=""):
        app = APPS[form]
        turn = [*app.calling((call_id, "f", "{}")), *app.results((call_id, "f", "ok"))]
        body = request(form, [app.user("hi"), *turn * turns], model)
        return heal(body, form, host=host) is not body

    assert not needs("openai", "functions.f:0", turns=2, model="kimi-k2")
    assert needs("anthropic", "functions.f:0")
    assert needs("anthropic", "toolu_1", turns=2)
    assert needs("openai", "call_1", host="api.mistral.ai")
    assert not needs("openai", "x" * 46)
    assert needs("openai", "x" * 46, model="gpt-5")
    assert not needs("openai", "call_1__thought__" + "x" * 500)


@pytest.mark.parametrize("form", FORMS)
def test_an_unanswered_call_is_not_said_to_have_run(form):
    app = APPS[form]
    calls = app.calling(("a", "f", "{}"), ("b", "g", "{}"))
    transcript, codes = mend(form, [app.user("hi"), *calls, *app.results(("b", "g", "ok")), app.user("well?")])
    assert [entry.text for entry in transcript[3:]] == ["ok", "well?"]
    assert transcript[2].text.startswith(NOT_RUN)
    assert "unknown" in transcript[2].text
    assert codes == ["history_unanswered"]


@pytest.mark.parametrize("form", FORMS)
def test_an_orphan_result_never_becomes_the_users_words(form):
    app = APPS[form]
    transcript, codes = mend(form, [app.user("hi"), said(form, "Delete it?"), *app.results(("gone", "f", "yes"))])
    assert (transcript[-1].role, transcript[-1].text) == ("tool", "yes")
    assert transcript[-2].calls[0].name == "earlier_call"
    assert codes == ["history_orphan"]


@pytest.mark.parametrize("form", FORMS)
def test_a_result_behind_a_users_message_moves_to_its_call(form):
    app = APPS[form]
    history = [app.user("hi"), *app.calling(("a", "f", "{}")), app.user("hurry"), *app.results(("a", "f", "ok"))]
    transcript, codes = mend(form, history)
    assert ([entry.text for entry in transcript[2:]], codes) == (["ok", "hurry"], ["history_order"])


def test_outputs_for_calls_that_the_server_holds_are_left_alone():
    outputs = APPS["responses"].results(("a", "f", "ok"))
    for body in (
        request("responses", outputs, previous_response_id="resp_1"),
        request("responses", [{"type": "item_reference", "id": "fc_1"}, *outputs]),
        request("responses", [{"type": "function_call", "call_id": "a", "name": "f", "async": True}]),
    ):
        assert heal(body, "responses") is body


def test_thinking_is_off_only_for_a_turn_that_began_without_it():
    app, thinking = APPS["anthropic"], {"type": "enabled", "budget_tokens": 1024}
    turn = [app.user("yes"), *app.calling(("a", "f", "{}")), *app.results(("a", "f", "ok"))]
    assert "thinking" not in heal(request("anthropic", turn, "claude-x", thinking=thinking), "anthropic")
    for history, model in (([*turn, app.user("next")], "claude-x"), (turn, "a-local-model")):
        body = request("anthropic", history, model, thinking=thinking)
        assert heal(body, "anthropic") is body


def test_unknown_fields_survive():
    use = {"type": "tool_use", "id": "a.1", "name": "f", "input": {}, "caller": {"type": "direct"}}
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "sig"}
    result = {"type": "tool_result", "tool_use_id": "a.1", "content": "ok", "cache_control": {"type": "ephemeral"}}
    history = [{"role": "assistant", "content": [thought, use]}, {"role": "user", "content": [result]}]
    first, second = heal({"messages": history}, "anthropic")["messages"]
    new = first["content"][1]["id"]
    assert first["content"] == [thought, use | {"id": new}]
    assert second["content"] == [result | {"tool_use_id": new}]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("history", [None, "text", [1], [{"role": "assistant", "tool_calls": 3, "content": [4]}]])
def test_what_is_in_no_format_is_left_to_the_provider(form, history):
    body = request(form, history)
    assert heal(body, form) is body


ids = st.sampled_from(["a", "b", "", "abcdefghi", "f.g:0", "x" * 70])
names = st.sampled_from(["f", "g", "a.b", "查 询"])
calls = st.lists(st.tuples(ids, names, st.sampled_from(["{}", '{"a": 1}', "{", ""])), min_size=1, max_size=3)
steps = st.one_of(
    st.tuples(st.just("calling"), calls),
    st.tuples(st.just("results"), st.lists(st.tuples(ids, names), min_size=1, max_size=3)),
    st.tuples(st.sampled_from(["user", "said"]), st.none()),
)


def written(form, script):
    app, history = APPS[form], []
    for number, (kind, made) in enumerate(script):
        if kind == "calling":
            history += app.calling(*made)
        elif kind == "results":
            history += app.results(*[(*one, f"result {number}.{at}") for at, one in enumerate(made)])
        else:
            history.append(app.user(f"user {number}") if kind == "user" else said(form, f"said {number}"))
    return history


@pytest.mark.parametrize(("form", "model"), TARGETS)
@settings(max_examples=120)
@given(st.lists(steps, max_size=6), st.lists(steps, max_size=3))
def test_any_history_heals_once_for_good(form, model, script, later):
    script = [("user", None), *script, ("user", None)]
    body = request(form, written(form, script), model)
    before = copy.deepcopy(body)
    mended = heal(body, form)
    transcript = accepted(form, mended)
    assert body == before
    assert heal(mended, form) is mended
    for role in ("user", "tool"):
        sent = sorted(one.text for one in read_messages(body[KEYS[form]]) if one.role == role)
        kept = [one.text.split("\n") for one in transcript if one.role == role and not one.text.startswith(NOT_RUN)]
        assert sorted(line for lines in kept for line in lines) == sent
    grown = heal(request(form, written(form, [*script, ("said", None), *later]), model), form)
    accepted(form, grown)
    assert grown[KEYS[form]][: len(mended[KEYS[form]])] == mended[KEYS[form]]


@pytest.mark.parametrize("form", ["anthropic", "bedrock"])
def test_blank_text_beside_a_call_is_left_out(form):
    app = APPS[form]
    (made,), answer = app.calling(("a", "f", "{}")), app.results(("a", "f", "ok"))
    blank = {"text": " "} | ({"type": "text"} if form == "anthropic" else {})
    body = {"messages": [app.user("hi"), made | {"content": [blank, *made["content"]]}, *answer]}
    assert heal(body, form)["messages"] == [app.user("hi"), made, *answer]


def test_a_hosted_search_between_two_calls_is_part_of_the_reply():
    app = APPS["responses"]
    first, second = app.calling(("a", "f", "{}"), ("b", "f", "{}"))
    search = [{"type": f"tool_search_{step}", "execution": "server"} for step in ("call", "output")]
    body = request(
        "responses", [app.user("hi"), first, *search, second, *app.results(("a", "f", "1"), ("b", "f", "2"))]
    )
    assert heal(body, "responses") is body


def test_ollama_needs_only_objects_as_arguments():
    (made,) = APPS["openai"].calling(("a", "f g", '{"x": 1}'))
    mended = heal({"messages": [made]}, "ollama")
    assert [call["function"] for call in mended["messages"][0]["tool_calls"]] == [
        {"name": "f g", "arguments": {"x": 1}}
    ]
    assert len(mended["messages"]) == 1 and heal(mended, "ollama") is mended


def test_a_second_result_for_one_id_is_not_given_to_a_call_without_one():
    app = APPS["gemini"]
    history = [app.user("hi"), *app.calling(("", "f", "{}"), ("b", "g", "{}")), *app.results(*[("b", "f", "ok")] * 2)]
    mended = heal(request("gemini", history), "gemini")
    assert heal(mended, "gemini") is mended


@pytest.mark.parametrize(
    ("form", "empty"),
    [
        *(("anthropic", {"role": "assistant", "content": one}) for one in ("", [], [{"type": "text", "text": " "}])),
        ("bedrock", {"role": "assistant", "content": [{"text": ""}]}),
        ("gemini", {"role": "model"}),
    ],
)
def test_an_empty_reply_says_that_none_was_recorded(form, empty):
    key, user = KEYS.get(form, "messages"), APPS[form].user("hi")
    body, findings = healed({key: [user, empty, user]}, form)
    assert (read_messages(body[key])[1].text, findings[0].code) == (NO_REPLY, "history_empty_reply")
    assert heal(body, form) is body


def test_an_empty_reply_that_claude_is_to_go_on_with_stays():
    body = {"messages": [APPS["anthropic"].user("hi"), {"role": "assistant", "content": ""}]}
    assert heal(body, "anthropic") is body


@pytest.mark.parametrize(
    ("result", "content"),
    [
        ({"content": ""}, ""),
        ({"content": [{"type": "text", "text": ""}]}, []),
        ({"content": "", "is_error": True}, [{"type": "text", "text": NO_REPLY}]),
    ],
)
def test_claude_takes_a_blank_result_but_no_blank_block_or_failure(result, content):
    app = APPS["anthropic"]
    answer = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", **result}]}
    body = heal({"messages": [app.user("hi"), *app.calling(("a", "f", "{}")), answer]}, "anthropic")
    assert body["messages"][-1]["content"][0]["content"] == content


@pytest.mark.parametrize("setting", [{"thinking": {"type": "enabled"}}, {"reasoning_effort": "low"}])
def test_claude_behind_litellm_does_not_start_thinking_after_a_confirmed_call(setting):
    app, thought = APPS["openai"], {"thinking_blocks": [{"type": "thinking", "thinking": "Hm", "signature": "s"}]}
    (calling,), results = app.calling(("a", "f", "{}")), app.results(("a", "f", "ok"))
    asked = [app.user("hi"), said("openai", "Sure?") | thought, app.user("yes")]
    body = request("openai", [*asked, calling, *results], "anthropic/claude-x")
    assert heal(body | setting, "openai") == body
    for change in {"model": "gemini/g"}, {"messages": asked}, {"messages": [*asked, calling | thought, *results]}:
        assert heal(sound := body | setting | change, "openai") is sound
