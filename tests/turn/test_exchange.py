"""What particular servers send, on the level of bytes."""

import json

import pytest
from hypothesis import given, strategies as st

from tests.cases import calling, definition, user
from tests.turn.canned import Seen, exchange, sse
from toolmend import CorrectionsExhausted, InputError, Policy
from toolmend.fronts.gateway import Gateway
from toolmend.turn import UpstreamError
from toolmend.wire.sse import ServerSentEvents

TOOLS = [definition("add_note", {"text": "string", "stars": "integer"}, ["text"]), definition("ping", {})]
CHAT = {"model": "m", "messages": [user("Note down hello, 5 stars")], "tools": TOOLS}
STREAM = CHAT | {"stream": True}
GOOD = '{"text": "hello"}'
DECLARATION = {key: TOOLS[0]["function"][key] for key in ("name", "parameters")}
GEMINI = {
    "contents": [{"role": "user", "parts": [{"text": "Note down hello, 5 stars"}]}],
    "tools": [{"functionDeclarations": [DECLARATION]}],
}
RESPONSES = {"model": "m", "input": "Note down hello, 5 stars", "tools": [{"type": "function", **DECLARATION}]}
ANTHROPIC = CHAT | {"tools": [{"name": "add_note", "input_schema": DECLARATION["parameters"]}]}


def whole(*messages, tokens=5):
    finishes = ["tool_calls" if one.get("tool_calls") else "stop" for one in messages]
    choices = [{"index": at, "message": one, "finish_reason": finishes[at]} for at, one in enumerate(messages)]
    return {"id": "c", "choices": choices, "usage": {"completion_tokens": tokens}}


def chunk(delta, finish=None, index=0):
    return {"id": "c", "choices": [{"index": index, "delta": delta, "finish_reason": finish}]}


def fragment(arguments, name=None, **fields):
    return {"tool_calls": [{"index": 0, **fields, "function": {"name": name, "arguments": arguments}}]}


def streamed(*deltas):
    return sse(*map(chunk, deltas), chunk({}, "tool_calls"), done=True)


def calls_in(seen, index=0):
    deltas = [one["delta"] for event in seen.events for one in event["choices"] if one["index"] == index]
    calls = [call for delta in deltas for call in delta.get("tool_calls", ())]
    assert [call["index"] for call in calls] == list(range(len(calls)))
    return [(call["function"]["name"], json.loads(call["function"]["arguments"])) for call in calls]


def completed(*items):
    return {"id": "r", "status": "completed", "output": list(items)}


def candidate(*parts, **fields):
    return {"candidates": [{"content": {"role": "model", "parts": list(parts)}, "finishReason": "STOP", **fields}]}


@given(st.lists(st.sampled_from([b"data: 1", b"\n", b"\r\n", b": x", b"\n\n"])), st.integers(1, 9))
def test_splitting_events_loses_nothing(pieces, size):
    content, splitter = b"".join(pieces), ServerSentEvents().splitter()
    chunks = [content[at : at + size] for at in range(0, len(content), size)]
    assert b"".join(event for one in [*chunks, b""] for event in splitter.feed(one)) == content


@pytest.mark.parametrize(
    "deltas",
    [
        [fragment('{"text"', "add_note", id="a"), fragment(': "hello"}', "add_note", id="a")],
        [fragment('{"text"', "add_note", id="a"), fragment(': "hello"}', id="b")],
        [fragment({"text": "hello"}, "add_note", id="a")],
        [fragment(GOOD, "add_note", id="a", index=None)],
        [fragment(GOOD, "add_note")],
    ],
    ids=["name resent", "id changes", "object", "no index", "no id"],
)
def test_fragments_that_an_sdk_would_misread_are_written_anew(deltas):
    seen = exchange("openai", STREAM, streamed(*deltas))
    assert calls_in(seen) == [("add_note", {"text": "hello"})]
    assert seen.events[0]["choices"][0]["delta"]["tool_calls"][0]["id"]


@pytest.mark.parametrize("ids", [("a", "b"), ("", "")])
def test_parallel_calls_with_one_index_stay_apart(ids):
    seen = exchange(
        "openai", STREAM, streamed(fragment(GOOD, "add_note", id=ids[0]), fragment("{}", "ping", id=ids[1]))
    )
    assert calls_in(seen) == [("add_note", {"text": "hello"}), ("ping", {})]


def test_a_repaired_id_is_recorded_for_its_tool():
    events = []
    exchange("openai", STREAM, streamed(fragment(GOOD, "add_note")), policy=Policy(audit={"callback": events.append}))
    assert [(event.code, event.tool) for event in events] == [("call_id", "add_note")]


def test_a_name_in_pieces_passes_untouched():
    stream = streamed(fragment("", "add_", id="a"), fragment(GOOD, "note"))
    assert exchange("openai", STREAM, stream).content == stream


def test_text_goes_out_before_the_next_event_is_read_even_after_a_call():
    deltas = [{"content": "Noting. "}, fragment(GOOD, "add_note", id="a"), {"content": "More."}, {"content": " End."}]
    seen = exchange("openai", STREAM, streamed(*deltas), piece=1)
    ends = [len(sse(*map(chunk, deltas[: at + 1]))) for at in (0, 2, 3)]
    assert seen.writes[1:4] == [(sse(chunk(deltas[at])), end) for at, end in zip((0, 2, 3), ends, strict=True)]


@pytest.mark.parametrize(
    "delta",
    [
        fragment(GOOD, "add_note", id="a"),
        {"content": f'<tool_call>{{"name": "add_note", "arguments": {GOOD}}}</tool_call>'},
    ],
)
def test_a_stream_that_ends_early_releases_no_call(delta):
    seen = Seen()
    with pytest.raises(UpstreamError):
        exchange("openai", STREAM, sse(chunk(delta)), seen=seen)
    assert b"add_note" not in seen.content


def test_an_error_event_passes_without_the_held_call():
    error = {"error": {"message": "overloaded"}}
    assert exchange("openai", STREAM, sse(chunk(fragment(GOOD, "add_note", id="a")), error)).events == [error]


def test_a_call_that_used_up_the_token_cap_is_cut_whatever_the_server_says():
    closed = whole(calling("add_note", '{"text": "hel"}'), tokens=16)
    seen = exchange("openai", CHAT | {"max_tokens": 16}, closed, whole(calling("add_note", GOOD)))
    assert seen.json["choices"][0]["message"]["tool_calls"][0]["function"]["arguments"] == GOOD
    assert seen.json["usage"] == {"completion_tokens": 21}


def test_a_repair_keeps_every_other_field():
    reply = whole(calling("add_note", '{"text": "hello", "stars": "5"}') | {"reasoning_content": "hm", "new": 1})
    reply["choices"][0]["message"]["tool_calls"][0]["extra_content"] = {"google": {"thought_signature": "s"}}
    seen = exchange("openai", CHAT, reply)
    reply["choices"][0]["message"]["tool_calls"][0]["function"]["arguments"] = '{"text":"hello","stars":5}'
    assert seen.json == reply
    assert seen.headers["x-toolmend-repairs"] == "1"


@pytest.mark.parametrize("body", [CHAT, STREAM])
def test_a_call_that_groq_refused_is_mended_or_corrected(body):
    def refusal(text):
        return 400, {"error": {"code": "tool_use_failed", "failed_generation": text}}

    good = streamed(fragment(GOOD, "add_note", id="a")) if body is STREAM else whole(calling("add_note", GOOD))
    for attempt, requests in [
        (f"<function=add_note>{GOOD}</function>", 1),
        ('{"name": "add_note", "arguments": {}}', 2),
        ("", 2),
    ]:
        seen = exchange("openai", body, refusal(attempt), good)
        assert (seen.status, len(seen.sent)) == (200, requests)
        assert b"hello" in seen.content and b"<function" not in seen.content


def test_other_errors_pass_as_they_are():
    seen = exchange("openai", CHAT, (400, b'{"error": {"code": "context_length_exceeded"}}'))
    assert (seen.status, seen.content) == (400, b'{"error": {"code": "context_length_exceeded"}}')


def test_geminis_malformed_call_is_asked_for_again():
    bad = {"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL", "finishMessage": "Malformed function call: ("}]}
    good = {"functionCall": {"name": "add_note", "args": {"text": "hello"}}}
    seen = exchange("gemini", GEMINI, bad, candidate(good))
    assert seen.json == candidate(good)
    assert "could not be read" in seen.body(1)["contents"][-1]["parts"][0]["text"]
    with pytest.raises(CorrectionsExhausted, match="malformed_call"):
        exchange("gemini", GEMINI, bad, bad, bad)


def test_geminis_continuation_outlasts_a_repair_and_not_a_correction():
    def paused(name, args):
        return candidate(
            {"functionCall": {"name": name, "args": args}}, finishReason="CONTINUATION", continuationToken="b"
        )

    body, good = GEMINI | {"continuationToken": "a"}, paused("add_note", {"text": "hello"})
    assert exchange("gemini", body, paused("addNote", {"text": "hello"})).json == good
    assert "continuationToken" not in exchange("gemini", body, paused("add_note", {}), good).body(1)


def test_geminis_chunks_as_an_array_are_checked_too():
    chunks = [candidate({"functionCall": {"name": "addNote", "args": {"text": "hello"}}})]
    seen = exchange("gemini", GEMINI, chunks, path="/v1beta/models/m:streamGenerateContent")
    assert seen.json[0]["candidates"][0]["content"]["parts"][0]["functionCall"]["name"] == "add_note"


def test_each_choice_is_corrected_by_itself():
    first = whole(calling("add_note", GOOD), calling("add_note", "{}"), calling("addNote", GOOD))
    seen = exchange("openai", CHAT | {"n": 3}, first, whole(calling("add_note", GOOD)))
    assert "n" not in seen.body(1)
    choices = [(one["index"], one["message"]["tool_calls"][0]["function"]) for one in seen.json["choices"]]
    calls = [(at, call["name"], json.loads(call["arguments"])) for at, call in choices]
    assert calls == [(at, "add_note", {"text": "hello"}) for at in range(3)]
    assert seen.json["usage"] == {"completion_tokens": 10}


def test_each_streamed_choice_is_corrected_by_itself():
    starts = [chunk(fragment(text, "add_note", id="a"), index=at) for at, text in enumerate([GOOD, "{}"])]
    first = sse(*starts, chunk({}, "tool_calls"), chunk({}, "tool_calls", 1), done=True)
    seen = exchange("openai", STREAM | {"n": 2}, first, streamed(fragment(GOOD, "add_note", id="b")))
    assert calls_in(seen, 0) == calls_in(seen, 1) == [("add_note", {"text": "hello"})]
    assert seen.content.count(b"[DONE]") == 1 and seen.content.endswith(b"[DONE]\n\n")


@pytest.mark.parametrize("asked", [{"tool_choice": "none"}, {"response_format": {"type": "json_object"}}])
def test_text_is_no_call_where_the_request_rules_it_out(asked):
    reply = whole({"role": "assistant", "content": f'{{"name": "add_note", "arguments": {GOOD}}}'})
    prompted = Policy(prompted_calls=True)
    assert exchange("openai", CHAT | asked, reply, policy=prompted).json == reply
    assert exchange("openai", CHAT, reply, policy=prompted).json["choices"][0]["message"]["tool_calls"]


@pytest.mark.parametrize("choice", ["none", {"type": "function", "function": {"name": "ping"}}])
def test_a_call_outside_the_tool_choice_does_not_run(choice):
    with pytest.raises(CorrectionsExhausted):
        exchange("openai", CHAT | {"tool_choice": choice}, *[whole(calling("add_note", GOOD))] * 3)


def test_forbidden_names_go_out_and_come_back_and_hints_stay_here():
    body = CHAT | {"tools": [definition("notes.add", {"name": "string"}, effect="read")]}
    body["tool_choice"] = {"type": "function", "function": {"name": "notes.add"}}
    seen = exchange("openai", body, whole(calling("notes_add", '{"name": "hello"}')))
    assert seen.body(0)["tools"] == [
        {"type": "function", "function": body["tools"][0]["function"] | {"name": "notes_add"}}
    ]
    assert seen.body(0)["tool_choice"]["function"]["name"] == "notes_add"
    assert seen.json["choices"][0]["message"]["tool_calls"][0]["function"]["name"] == "notes.add"


def test_a_name_that_the_provider_takes_is_left_alone():
    body = GEMINI | {"tools": [{"functionDeclarations": [DECLARATION | {"name": "notes.add"}]}]}
    reply = candidate({"functionCall": {"name": "notes.add", "args": {"text": "hello"}}})
    seen = exchange("gemini", body, reply)
    assert (seen.body(0), seen.json) == (body, reply)


@pytest.mark.parametrize(
    ("form", "body", "reply"),
    [
        (
            "anthropic",
            ANTHROPIC | {"tools": [{"type": "bash_20250124", "name": "bash"}, {"type": "browser_toolset"}]},
            {
                "content": [
                    {"type": "tool_use", "id": "a", "name": "bash", "input": {"x": "5"}},
                    {"type": "tool_use", "id": "b", "name": "click", "input": {}, "toolset_name": "browser"},
                ],
                "stop_reason": "tool_use",
            },
        ),
        (
            "responses",
            RESPONSES | {"tools": [{"type": "custom", "name": "sql"}, {"type": "local_shell"}]},
            completed(
                {"type": "custom_tool_call", "call_id": "a", "name": "sql", "input": "{'"}, {"type": "local_shell_call"}
            ),
        ),
        (
            "gemini",
            GEMINI | {"tools": [*GEMINI["tools"], {"computerUse": {}}]},
            candidate({"functionCall": {"name": "click_at"}}),
        ),
    ],
)
def test_tools_without_a_schema_pass_untouched(form, body, reply):
    assert exchange(form, body, reply).content == json.dumps(reply, indent=1).encode()


def test_a_built_in_action_is_held_with_its_bad_sibling():
    def output(arguments, *more):
        return completed({"type": "function_call", "call_id": "a", "name": "add_note", "arguments": arguments}, *more)

    seen = exchange("responses", RESPONSES, output("{}", {"type": "local_shell_call", "call_id": "s"}), output(GOOD))
    assert b"local_shell_call" not in seen.content + seen.sent[1]


def test_a_servers_conversation_gets_each_item_once():
    def output(number, arguments):
        call = {"type": "function_call", "call_id": f"c{number}", "name": "add_note", "arguments": arguments}
        return completed(call) | {"id": f"r{number}"}

    body, gateway = RESPONSES | {"conversation": "conv_1"}, Gateway(Policy(loop={"corrections": 1}))
    seen, text = Seen(), {"id": "r", "output": []}
    with pytest.raises(CorrectionsExhausted):
        exchange("responses", body, output(1, "{}"), output(2, '{"text": []}'), gateway=gateway, seen=seen)
    assert [item["call_id"] for item in seen.body(1)["input"]] == ["c1"]
    closing, asked = exchange("responses", body, text, gateway=gateway).body(0)["input"]
    assert (closing["call_id"], asked["role"]) == ("c2", "user")
    assert exchange("responses", body, text, gateway=gateway).body(0) == body


def test_half_an_emoji_does_not_switch_the_checks_off():
    body = CHAT | {"messages": [user("Note down hello \ud83d")]}
    seen = exchange("openai", body, whole(calling("add_note", "{}")), whole(calling("add_note", GOOD)))
    assert seen.body(1)["messages"][0] == body["messages"][0]


def test_a_role_of_the_servers_own_does_not_switch_the_checks_off():
    seen = exchange(
        "openai", CHAT | {"messages": [{"role": "critic", "content": "hm"}]}, whole(calling("addNote", GOOD))
    )
    assert seen.json["choices"][0]["message"]["tool_calls"][0]["function"]["name"] == "add_note"


def test_calls_in_a_shape_that_cannot_be_read_do_not_pass():
    with pytest.raises(UpstreamError):
        exchange("openai", CHAT, whole({"tool_calls": ["add_note"]}))


def test_a_call_to_a_name_with_two_schemas_is_held_and_other_calls_run(caplog):
    body = CHAT | {"tools": [*TOOLS, definition("add_note", {"other": "string"})]}
    with pytest.raises(CorrectionsExhausted):
        exchange("openai", body, *[whole(calling("add_note", GOOD))] * 3)
    assert exchange("openai", body, whole(calling("ping", "{}"))).headers["x-toolmend-outcome"] == "run"
    assert "two different tools named 'add_note'" in caplog.text


@pytest.mark.parametrize("effects", [("read", "irreversible"), ("irreversible", "read")])
def test_a_tool_that_is_listed_twice_is_checked_with_its_strictest_effect(effects):
    body = CHAT | {"tools": [definition("add_note", {"text": "string"}, ["text"], effect=one) for one in effects]}
    seen = exchange("openai", body, whole(calling("add_note", '{"text": []}')), whole(calling("add_note", GOOD)))
    assert (len(seen.sent), seen.headers["x-toolmend-outcome"]) == (2, "confirm")


def test_a_name_in_two_namespaces_is_checked_by_the_one_that_the_call_names():
    other = {"type": "function", **definition("add_note", {"stars": "integer"}, ["stars"])["function"]}
    groups = {"desk": RESPONSES["tools"], "crm": [other]}
    body = RESPONSES | {"tools": [{"type": "namespace", "name": name, "tools": one} for name, one in groups.items()]}
    item = {"type": "function_call", "call_id": "a", "name": "add_note", "arguments": GOOD}
    seen = exchange(
        "responses", body, *[completed(item | one) for one in ({}, {"namespace": "crm"}, {"namespace": "desk"})]
    )
    assert len(seen.sent) == 3 and seen.json["output"] == [item | {"namespace": "desk"}]


def test_a_requests_hint_cannot_lift_the_confirmation_of_writes():
    body = CHAT | {"tools": [definition("add_note", {"text": "string"}, effect="read")]}
    gateway = Gateway(Policy(approvals={"confirm": "writes"}), trusts_hints=False)
    seen = exchange("openai", body, whole(calling("add_note", GOOD)), gateway=gateway)
    assert seen.headers["x-toolmend-outcome"] == "confirm"


def test_a_shortlist_keeps_tools_of_other_kinds_and_calls_to_the_rest_still_run():
    many = [definition(f"tool_{number}", {}, description=f"Does job {number}.") for number in range(200)]
    body = CHAT | {"tools": [*many, {"type": "web_search"}, TOOLS[0]]}
    seen = exchange("openai", body, whole(calling("tool_199", "{}")), policy=Policy(routing={"shortlist": True}))
    sent = seen.body(0)["tools"]
    assert len(sent) < 100 and sent[0] == {"type": "web_search"} and sent[1]["function"]["name"] == "add_note"
    assert seen.headers["x-toolmend-outcome"] == "run"
    assert len(exchange("openai", body, whole(calling("tool_199", "{}"))).body(0)["tools"]) == 202


@pytest.mark.parametrize(
    ("form", "body"),
    [
        ("openai", CHAT | {"functions": [DECLARATION]}),
        ("responses", RESPONSES | {"background": True}),
        ("gemini", GEMINI | {"toolConfig": {"functionCallingConfig": {"streamFunctionCallArguments": True}}}),
        ("openai", b'{"tools": [], "x": ' + b"[" * 10**5 + b"]" * 10**5 + b"}"),
    ],
    ids=["functions", "background", "partial arguments", "too deep"],
)
def test_a_request_that_cannot_be_checked_passes_only_where_no_tool_is_guarded(form, body):
    assert exchange(form, body, {"id": "r"}).json == {"id": "r"}
    with pytest.raises(InputError, match="cannot be checked"):
        exchange(form, body, policy=Policy(tools={"add_note": {"effect": "irreversible"}}))


@pytest.mark.parametrize(
    ("form", "body", "reply"),
    [
        (
            "responses",
            {"prompt": {"id": "p"}},
            completed({"type": "function_call", "call_id": "a", "name": "add_note", "arguments": GOOD}),
        ),
        ("gemini", {"cachedContent": "c"}, candidate({"functionCall": {"name": "add_note", "args": {}}})),
    ],
)
def test_tools_that_the_server_keeps_do_not_escape_a_guard(form, body, reply):
    assert exchange(form, body, reply, policy=Policy(tools={"other": {"effect": "irreversible"}})).json == reply
    for policy in Policy(tools={"add_note": {"effect": "irreversible"}}), Policy(approvals={"confirm": "writes"}):
        with pytest.raises(CorrectionsExhausted):
            exchange(form, body, *[reply] * 3, policy=policy)


@pytest.mark.parametrize("choice", [{"type": "auto"}, {"type": "function", "name": "add_note"}])
def test_a_tool_choice_in_a_servers_own_form_forbids_nothing_that_it_allows(choice):
    reply = whole(calling("add_note", GOOD))
    assert exchange("openai", CHAT | {"tool_choice": choice}, reply).json == reply


@pytest.mark.parametrize(("form", "body"), [("anthropic", {"tool_choice": "auto"}), ("gemini", {"toolConfig": [1]})])
def test_a_request_without_tools_is_the_providers_to_refuse(form, body):
    assert exchange(form, body, (400, {"error": "no"})).status == 400


def test_any_successful_status_is_checked_and_kept():
    assert exchange("openai", CHAT, (201, whole(calling("add_note", GOOD)))).status == 201
    assert b"addNote" not in exchange("openai", CHAT, (201, whole(calling("addNote", GOOD)))).content


@pytest.mark.parametrize(
    ("form", "body", "content"),
    [
        ("openai", CHAT, json.dumps(whole(calling("add_note", "{}"))).encode("utf-16-le")),
        ("openai", STREAM, streamed(fragment("{}", "add_note", id="a")).replace(b"\n\n", b"\n", 1)),
        ("gemini", GEMINI, [candidate({"functionCall": {"name": "add_note"}}, finishReason=None), {"error": {"a": 1}}]),
    ],
    ids=["UTF-16", "no blank line", "broken array"],
)
def test_what_we_cannot_read_and_a_client_might_does_not_pass(form, body, content):
    seen = Seen()
    with pytest.raises(UpstreamError):
        exchange(form, body, content, seen=seen)
    assert b"add_note" not in seen.content


def test_a_streamed_item_that_the_last_event_leaves_out_does_not_pass_unreviewed():
    item = {"type": "function_call", "call_id": "a", "name": "add_note", "arguments": '{"text": "hel'}
    response = {"id": "r", "status": "incomplete", "output": [{"type": "reasoning", "id": "rs"}]}
    done = {"type": "response.output_item.done", "item": item}
    seen = exchange(
        "responses", RESPONSES | {"stream": True}, sse(done, {"type": "response.incomplete", "response": response})
    )
    assert b"add_note" not in seen.content and seen.events[-1]["type"] == "response.incomplete"


def test_a_question_is_whole_after_text_that_groq_took_back():
    attempt = f"<function=add_note>{GOOD}</function>"
    stream = sse(
        chunk({"content": "One moment."}), {"error": {"code": "tool_use_failed", "failed_generation": attempt}}
    )
    seen = exchange("openai", STREAM, stream, policy=Policy(approvals={"confirm": "writes"}))
    text = "".join(event["choices"][0]["delta"].get("content", "") for event in seen.events)
    assert text.startswith("One moment.\n\nPlease confirm")


def test_a_yes_releases_nothing_to_a_request_that_forbids_calls():
    gateway = Gateway(Policy(approvals={"confirm": "writes"}))
    question = exchange("openai", CHAT, whole(calling("add_note", GOOD)), gateway=gateway).json["choices"][0]["message"]
    agreed = CHAT | {"messages": [*CHAT["messages"], question, user("yes")]}
    title = whole({"role": "assistant", "content": "A note"})
    assert exchange("openai", agreed | {"tool_choice": "none"}, title, gateway=gateway).json == title
    assert exchange("openai", agreed, gateway=gateway).headers["x-toolmend-outcome"] == "approved"


@pytest.mark.parametrize("name", ["add_note", "AddNote"])
def test_a_mended_call_keeps_digits_that_a_float_would_lose(name):
    tools = [definition("add_note", {"stars": "integer", "fees": {"type": "array", "items": {"type": "number"}}})]
    reply = whole(calling(name, '{"stars": "5", "fees": [0.5, -1.123456789012345678]}'))
    body = CHAT | {"tools": tools, "messages": [user("5 stars, with fees of 0.5 and -1.123456789012345678")]}
    (made,) = exchange("openai", body, reply).json["choices"][0]["message"]["tool_calls"]
    assert made["function"]["arguments"] == '{"stars":5,"fees":[0.5,-1.123456789012345678]}'


@pytest.mark.parametrize("words", ["", "On it."])
def test_thoughts_among_the_content_outlive_a_call_that_is_read_from_it(words):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "A note, then."}]}
    text = {"type": "text", "text": f"{words}[TOOL_CALLS]add_note[ARGS]{GOOD}"}
    seen = exchange("openai", CHAT, whole({"role": "assistant", "content": [thought, text]}))
    message = seen.json["choices"][0]["message"]
    assert message["content"] == [thought, *[text | {"text": words}] * bool(words)] and message["tool_calls"]


@pytest.mark.parametrize(("name", "is_passed"), [("add_note", False), ("ping", True)])
def test_leaving_the_tools_out_lifts_no_guard(name, is_passed):
    earlier = calling("add_note", GOOD)
    answer = {"role": "tool", "tool_call_id": earlier["tool_calls"][0]["id"], "content": "noted"}
    body = {"model": "m", "messages": [user("Note down hello"), earlier, answer]}
    replies = whole(calling(name, GOOD)), whole({"role": "assistant", "content": "Done."})
    seen = exchange("openai", body, *replies, policy=Policy(tools={"add_note": {"effect": "irreversible"}}))
    assert ("tool_calls" in seen.json["choices"][0]["message"]) == is_passed


def test_what_we_do_not_know_of_a_stream_outlives_a_repair():
    early, late = {"annotations": [1], "images": [2]}, {"annotations": [3], "extra_content": {"signature": "s"}}
    end = chunk({}, "tool_calls") | {"timings": {"ms": 1}}
    end["choices"][0]["stop_reason"] = 7
    events = [chunk(early), chunk(fragment(GOOD, "AddNote", id="a") | late), end, {"choices": [], "moderation": {}}]
    *_, rest, _, last = exchange("openai", STREAM, sse(*events, done=True)).events
    assert rest["choices"][0]["delta"] == {"role": "assistant"} | late
    assert (last["timings"], last["moderation"], last["choices"][0]["stop_reason"]) == ({"ms": 1}, {}, 7)


@pytest.mark.parametrize(("count", "reasoning", "requests"), [(700, 680, 1), (700, 600, 2), (100, 80, 2), (101, 80, 2)])
def test_reasoning_that_the_token_cap_does_not_count_cuts_no_call(count, reasoning, requests):
    usage = {"completion_tokens": count, "completion_tokens_details": {"reasoning_tokens": reasoning}}
    reply = whole(calling("add_note", GOOD))
    assert len(exchange("openai", CHAT | {"max_tokens": 100}, reply | {"usage": usage}, reply).sent) == requests


@pytest.mark.parametrize("head", [{"type": "additional_tools"}, {"type": "tool_search_output", "execution": "client"}])
def test_tools_that_a_history_defines_are_checked(head):
    body = {"model": "m", "input": [user(RESPONSES["input"]), head | {"tools": RESPONSES["tools"]}]}
    item = {"type": "function_call", "call_id": "a", "name": "add_note", "arguments": GOOD}
    seen = exchange("responses", body, completed(item | {"arguments": "{"}), completed(item | {"name": "AddNote"}))
    assert (seen.json["output"][0]["name"], len(seen.sent)) == ("add_note", 2)


@pytest.mark.parametrize(
    ("key", "entry", "outcome"),
    [
        ("add_nte", {"effect": "irreversible"}, "confirm"),
        ("AddNote", {"confirm": True}, "confirm"),
        ("add_notes", {"rules": ["count > 0"]}, "run"),
        ("add_task", {"confirm": True}, "run"),
    ],
)
def test_a_misspelt_guard_holds_and_a_neighbours_rule_does_not(key, entry, outcome):
    seen = exchange("openai", CHAT, whole(calling("add_note", GOOD)), policy=Policy(tools={key: entry}))
    assert seen.headers["x-toolmend-outcome"] == outcome


@pytest.mark.parametrize("stream", [False, True])
def test_a_gemini_call_in_snake_case_is_checked_too(stream):
    reply = candidate({"function_call": {"name": "AddNote", "args": {"text": "hello"}}})
    path, alt = ("/v1beta/models/m:streamGenerateContent", "sse") if stream else (None, None)
    seen = exchange("gemini", GEMINI, sse(reply) if stream else reply, path=path, alt=alt)
    assert b'{"functionCall":{"name":"add_note"' in seen.content and b"AddNote" not in seen.content


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1beta/interactions", RESPONSES),
        ("/v2/chat", CHAT),
        ("/v1/messages/batches", {"requests": [{"custom_id": "a", "params": ANTHROPIC}]}),
        ("/v1beta/models/m:batchGenerateContent", {"batch": {"requests": [{"request": GEMINI}]}}),
        ("/model/m/invoke", ANTHROPIC),
        ("/v1/threads/runs", {"assistant_id": "a", "tools": TOOLS}),
    ],
)
@pytest.mark.parametrize("guard", [{"tools": {"add_*": {"confirm": True}}}, {"approvals": {"confirm": "writes"}}])
def test_tools_pass_to_an_unknown_api_only_where_none_is_guarded(path, body, guard):
    seen = exchange("", body, {"id": "i"}, path=path)
    assert (seen.json, seen.headers["x-toolmend-outcome"]) == ({"id": "i"}, "unchecked")
    with pytest.raises(InputError, match="does not know its API"):
        exchange("", body, path=path, policy=Policy(**guard))


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/embeddings", {"input": ["tools"], "name": "tools"}),
        ("/v1/assistants", {"name": "Ann", "tools": [{"type": "file_search"}]}),
        ("/v1/messages/count_tokens", ANTHROPIC),
        ("/v1/responses/compact", RESPONSES),
    ],
)
def test_a_request_that_can_get_no_call_passes_under_a_guard(path, body):
    seen = exchange("", body, {"id": "i"}, path=path, policy=Policy(approvals={"confirm": "writes"}))
    assert (seen.body(0), seen.json) == (body, {"id": "i"})


@pytest.mark.parametrize(
    ("form", "aside"),
    [
        ("anthropic", {"compaction": {"type": "summarize"}}),
        ("anthropic", {"max_tokens": 0}),
        ("responses", {"prompt_cache_options": {"prewarm": True}}),
    ],
)
def test_a_yes_waits_for_a_request_that_asks_for_a_reply(form, aside):
    gateway = Gateway(Policy(tools={"add_note": {"confirm": True}}))
    use = {"type": "tool_use", "id": "a", "name": "add_note", "input": {"text": "hello"}}
    item = {"type": "function_call", "call_id": "a", "name": "add_note", "arguments": GOOD}
    body, key, said = (ANTHROPIC, "messages", "content") if form == "anthropic" else (RESPONSES, "input", "output")
    reply = {"content": [use], "stop_reason": "tool_use"} if form == "anthropic" else completed(item)
    asked = exchange(form, body, reply, gateway=gateway).json[said]
    question = [{"role": "assistant", "content": asked}] if form == "anthropic" else asked
    agreed = body | {key: [*CHAT["messages"], *question, user("yes")]}
    assert exchange(form, agreed | aside, {said: []}, gateway=gateway).json == {said: []}
    assert exchange(form, agreed, gateway=gateway).headers["x-toolmend-outcome"] == "approved"


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("homes", "sent", "namespace"),
    [
        (["desk"], {"name": "AddNote"}, "desk"),
        (["desk"], {"name": "AddNote", "namespace": "functions"}, "desk"),
        (["desk", "crm", ""], {"name": "crm.add_note"}, "crm"),
        (["desk"], {"name": "AddNote", "namespace": "other"}, "other"),
        ([""], {"name": "AddNote"}, None),
    ],
)
def test_a_mended_name_gets_the_one_namespace_that_fits(homes, sent, namespace, stream):
    groups = [{"type": "namespace", "name": home, "tools": RESPONSES["tools"]} for home in homes if home]
    tools = [*groups, *RESPONSES["tools"] * ("" in homes), {"type": "namespace", "name": "other", "tools": []}]
    item = {"type": "function_call", "call_id": "a", "arguments": GOOD, **sent}
    reply = completed(item)
    if stream:
        reply = sse(
            {"type": "response.output_item.done", "item": item}, {"type": "response.completed", "response": reply}
        )
    policy = Policy(tools={"add_note": {"effect": "read"}})
    seen = exchange("responses", RESPONSES | {"tools": tools, "stream": stream}, reply, policy=policy)
    (made,) = (seen.events[-1]["response"] if stream else seen.json)["output"]
    assert (made["name"], made.get("namespace")) == ("add_note", namespace)
