import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from anthropic.types import Message as AnthropicMessage
from google.genai import types as gemini
from openai.types.chat import ChatCompletionMessage

from tests.cases import calling, codes, definition, result, review_one, user
from toolmend import DefinitionError, InputError, Mender, Naming, Plugin, Policy

PROPERTIES = {"count": "integer", "tags": {"type": "array", "items": {"type": "string"}}}


def tools(effect="write"):
    return [definition("pack", PROPERTIES, ["count"], effect)]


@pytest.mark.parametrize(
    ("arguments", "verdicts"),
    [
        ({"count": 2}, "run run confirm"),
        ({"count": "2"}, "run run confirm"),
        ({"count": 2, "tags": "red"}, "run retry retry"),
        ({"count": 2, "fragile": True}, "retry retry retry"),
        ({"count": "lots"}, "retry retry retry"),
    ],
)
def test_the_verdict_table(arguments, verdicts):
    found = [review_one(tools(effect), "pack", arguments).verdict for effect in ("read", "write", "irreversible")]
    assert found == verdicts.split()


def test_a_policy_can_confirm_all_writes():
    policy = Policy(approvals={"confirm": "writes"})
    found = [review_one(tools(effect), "pack", {"count": 2}, (), policy).verdict for effect in ("read", "write")]
    assert found == ["run", "confirm"]


def after_correction(first, second, effect="write", said="Pack 2 red boxes", name="pack"):
    asked = [user(said)]
    told = review_one(tools(effect), name, first, asked).correction
    return review_one(tools(effect), "pack", second, [*asked, calling(name, first), result(told)])


@pytest.mark.parametrize("name", ["pack", "functions.Pack"])
def test_a_doubt_costs_one_model_call_and_stays_on_record(name):
    doubted = {"count": 2, "fragile": True}
    call = after_correction(doubted, doubted, "irreversible", name=name)
    assert (call.verdict, codes(call), call.correction) == ("confirm", ["key_undeclared"], None)


def test_insisting_covers_only_the_value_that_was_doubted():
    assert after_correction({"count": 2, "fragile": True}, {"count": 2, "fragile": False}).verdict == "retry"
    assert after_correction({"count": 2, "tags": "red"}, {"count": 2, "tags": "red"}).verdict == "retry"
    assert after_correction({"count": "lots"}, {"count": "lots"}).verdict == "retry"


@pytest.mark.parametrize(("said", "words"), [("Pack some boxes", "one more detail"), ("帮我打包", "还需要")])
def test_a_value_still_missing_after_a_correction_is_a_question(said, words):
    assert review_one(tools(), "pack", {}, [user(said)]).verdict == "retry"
    call = after_correction({}, {}, said=said)
    assert call.verdict == "ask"
    assert words in call.question
    assert "count" in call.question


def test_a_correction_says_where_and_what_but_echoes_no_long_value():
    schema = {"size": {"enum": ["s", "m"]}, "lines": {"type": "array", "items": {"type": "integer", "minimum": 1}}}
    arguments = {"size": "huge" * 100, "lines": [1, 0]}
    english = review_one([definition("pack", schema)], "pack", arguments).correction
    assert all(part in english for part in ("pack", '"s", "m"', "lines[1]", "minimum: 1", "send it again"))
    assert "huge" not in english
    assert "必须是以下之一" in review_one([definition("pack", schema)], "pack", arguments, [user("打包")]).correction


def test_a_call_cut_before_its_name_is_only_cut():
    assert codes(Mender(tools()).review('<tool_call>{"na').calls[0]) == ["call_cut"]


def test_a_source_must_name_a_tool():
    with pytest.raises(DefinitionError, match="list_boxes"):
        Mender(tools(), Policy(tools={"pack": {"sources": {"count": "list_boxes[].count"}}}))


def test_a_conversation_can_be_just_the_users_text():
    assert "缺少" in review_one(tools(), "pack", {}, "帮我打包 box").correction


def test_empty_arguments():
    def verdict(properties, effect, **options):
        return review_one([definition("act", properties, effect=effect)], "act", "", **options).verdict

    assert verdict({}, "write") == verdict(PROPERTIES, "read") == "run"
    assert verdict(PROPERTIES, "write") == verdict({}, "read", finish_reason="length") == "retry"


def test_shadow_mode_records_and_changes_nothing():
    mender = Mender(tools("irreversible"), Policy(mode="shadow"))
    (call,) = mender.review(calling("Pack", {"count": "2"})).calls
    assert (call.verdict, call.name, call.arguments, call.shadowed) == ("run", "Pack", {"count": "2"}, "confirm")
    assert codes(call) == ["name_form", "value_type"]
    text = '<tool_call>{"name": "pack", "arguments": {"count": 2}}</tool_call>'
    review = mender.review(text)
    assert (review.calls, review.text, len(review.withheld)) == ((), text, 1)


def test_tools_without_a_schema_pass_untouched():
    mender = Mender([{"type": "custom", "custom": {"name": "patch"}}, {"type": "web_search"}])
    reply = {
        "role": "assistant",
        "tool_calls": [{"id": "c", "type": "custom", "custom": {"name": "patch", "input": "{'a"}}],
    }
    (call,) = mender.review(reply).calls
    assert (call.verdict, call.arguments, codes(call)) == ("run", "{'a", [])


def test_a_requests_broken_schema_passes_only_when_lenient():
    mender = Mender([definition("odd", {"v": "thing"}), *tools()], lenient=True)
    assert mender.review(calling("odd", {"v": 1})).calls[0].arguments == {"v": 1}
    assert mender.review(calling("pack", {"count": "2"})).calls[0].arguments == {"count": 2}


USE = {"type": "tool_use", "id": "c", "name": "pack", "input": {"count": "2"}}
USAGE = {"input_tokens": 1, "output_tokens": 1}


@pytest.mark.parametrize(
    "reply",
    [
        ChatCompletionMessage.model_validate(calling("pack", {"count": "2"})),
        AnthropicMessage(id="m", type="message", role="assistant", model="m", content=[USE], usage=USAGE),
        gemini.Content(role="model", parts=[gemini.Part.from_function_call(name="pack", args={"count": "2"})]),
        [{"type": "reasoning", "summary": []}, {"type": "function_call", "name": "pack", "arguments": '{"count":"2"}'}],
        {"choices": [{"message": calling("pack", {"count": "2"}), "finish_reason": "tool_calls"}]},
    ],
)
def test_replies_of_every_provider(reply):
    assert [call.arguments for call in Mender(tools()).review(reply).calls] == [{"count": 2}]


def test_a_whole_response_brings_its_finish_reason():
    reply = {"role": "assistant", "content": [USE], "stop_reason": "max_tokens"}
    assert Mender(tools()).review(reply).calls[0].verdict == "retry"


@pytest.mark.parametrize(
    "options",
    [{"messages": [{"speaker": "me"}]}, {"messages": [5]}, {"now": "soon"}, {"now": 5}],
)
def test_a_developers_bad_input_raises(options):
    with pytest.raises(InputError):
        Mender(tools()).review(calling("pack", {"count": 2}), **options)


def test_ten_megabytes():
    rows = [{"sku": f"row {number}", "Count": str(number)} for number in range(1, 30_000)]
    row = {"type": "object", "properties": {"sku": {"type": "string"}, "count": {"type": "integer"}}}
    schema = {"rows": {"type": "array", "items": row}, "text": "string"}
    call = review_one([definition("load", schema)], "load", json.dumps({"rows": rows, "text": "word " * 2_000_000}))
    assert (call.verdict, call.arguments["rows"][-1]) == ("run", {"sku": "row 29999", "count": 29999})


def test_threads_share_a_mender():
    mender = Mender(tools(), lenient=True)
    with ThreadPoolExecutor(8) as pool:
        reviews = pool.map(lambda count: mender.review(calling("Pack", {"Count": str(count)})), range(2000))
        assert [review.calls[0].arguments for review in reviews] == [{"count": count} for count in range(2000)]


GEMINI_CALL = {"functionCall": {"name": "pack", "args": {"count": 2}}}
ITEM = {"type": "function_call", "call_id": "1", "name": "pack", "arguments": '{"count": 2}'}


@pytest.mark.parametrize(
    ("reply", "verdicts"),
    [
        ({"candidates": [{"content": {"parts": [GEMINI_CALL]}}]}, ["run"]),
        ({"role": "assistant", "content": None, "function_call": ITEM}, ["run"]),
        ({"status": "completed", "output": [ITEM | {"status": "incomplete"}]}, ["retry"]),
        ({"role": "model", "parts": [{"functionCall": {"args": {}}}]}, ["retry"]),
        ([{"type": "tool_use", "id": "1", "name": 5, "input": {}}], ["retry"]),
        ({"promptFeedback": {"blockReason": "SAFETY"}}, []),
    ],
)
def test_unusual_replies(reply, verdicts):
    assert [call.verdict for call in Mender(tools()).review(reply).calls] == verdicts


def test_parallel_calls_that_share_an_id_are_each_told_once():
    mender = Mender(tools())
    calls = [calling("pack", {"count": 2, "box": box}, "same")["tool_calls"][0] for box in "ab"]
    reply = {"role": "assistant", "tool_calls": calls}
    messages = [user("Pack 2 in a and 2 in b")]
    told = [result(call.correction, "same") for call in mender.review(reply, messages).calls]
    assert [call.verdict for call in mender.review(reply, [*messages, reply, *told]).calls] == ["run", "run"]


def test_another_naming_does_not_bring_back_tools_that_were_left_out():
    mender = Mender([Plugin("desk", [definition("show", {}), definition("wipe", {})])]).select(["desk-show"])
    verdicts = [mender.review(calling(name, {}), naming=Naming("short")).calls[0].verdict for name in ("show", "wipe")]
    assert verdicts == ["run", "retry"]


def test_an_output_tool_passes_untouched():
    policy = Policy(
        approvals={"confirm": "writes"}, tools={"answer": {"output": True}, "final_result_x": {"effect": "write"}}
    )
    names = ("final_result", "answer", "final_result_x", "final_results")
    calls = [review_one([definition(name, {"n": "integer"})], name, {"n": "1"}, policy=policy) for name in names]
    assert [(call.verdict, call.arguments["n"]) for call in calls] == [("run", "1")] * 2 + [("confirm", 1)] * 2


def test_a_policy_holds_under_semantic_kernels_name_for_gemini():
    policy = Policy(tools={"desk-wipe": {"effect": "irreversible"}})
    assert review_one([definition("desk__wipe", {})], "desk__wipe", {}, policy=policy).verdict == "confirm"


def test_ids_that_are_not_text():
    messages = [user("Pack 2"), calling("pack", {}, {"n": 1}), result("no", {"n": 1})]
    assert Mender(tools()).review(calling("pack", {"count": 2, "box": 1}, 7), messages).calls[0].id == "7"


@pytest.mark.parametrize("now", ["0001-01-01", "9999-12-31"])
def test_a_present_at_the_edge_of_the_calendar_is_refused(now):
    tool = definition("find", {"day": {"type": "string", "format": "date"}})
    with pytest.raises(InputError, match="years 1000 to 9000"):
        review_one([tool], "find", {"day": "2020-01-01"}, [user("yesterday")], now=now)
