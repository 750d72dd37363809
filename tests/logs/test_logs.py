import gzip
import json

import pytest

from toolmend import InputError, Mender
from toolmend.logs import read_logs

SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}
ARGUMENTS = {"city": "Oslo"}
TEXT = json.dumps(ARGUMENTS)
USER = {"role": "user", "content": "Weather in Oslo?"}
FLAT = {"type": "function", "name": "weather", "parameters": SCHEMA}
CHAT_TOOLS = [{"type": "function", "function": {"name": "weather", "parameters": SCHEMA}}]
CHAT_CALL = {"id": "c1", "type": "function", "function": {"name": "weather", "arguments": TEXT}}
CHAT = {"role": "assistant", "content": None, "tool_calls": [CHAT_CALL]}
ITEM = {"type": "function_call", "call_id": "c1", "name": "weather", "arguments": TEXT}
CLAUDE = {"role": "assistant", "content": [{"type": "tool_use", "id": "c1", "name": "weather", "input": ARGUMENTS}]}
GEMINI = {"role": "model", "parts": [{"functionCall": {"name": "weather", "args": ARGUMENTS}}]}
BEDROCK = {"role": "assistant", "content": [{"toolUse": {"toolUseId": "c1", "name": "weather", "input": ARGUMENTS}}]}
OLLAMA = {"role": "assistant", "content": "", "tool_calls": [{"function": {"name": "weather", "arguments": ARGUMENTS}}]}
FORMATS = {
    "openai": ({"messages": [USER], "tools": CHAT_TOOLS}, CHAT, {"choices": [{"message": CHAT}]}),
    "responses": ({"input": [USER], "tools": [FLAT]}, ITEM, {"output": [ITEM], "status": "completed"}),
    "anthropic": (
        {"messages": [USER], "system": "Be brief.", "tools": [{"name": "weather", "input_schema": SCHEMA}]},
        CLAUDE,
        CLAUDE | {"stop_reason": "tool_use"},
    ),
    "gemini": (
        {
            "contents": [{"role": "user", "parts": [{"text": USER["content"]}]}],
            "tools": [{"functionDeclarations": [{"name": "weather", "parameters": SCHEMA}]}],
        },
        GEMINI,
        {"candidates": [{"content": GEMINI, "finishReason": "STOP"}]},
    ),
    "bedrock": (
        {
            "messages": [{"role": "user", "content": [{"text": USER["content"]}]}],
            "toolConfig": {"tools": [{"toolSpec": {"name": "weather", "inputSchema": {"json": SCHEMA}}}]},
        },
        BEDROCK,
        {"output": {"message": BEDROCK}, "stopReason": "tool_use"},
    ),
    "ollama": ({"messages": [USER], "tools": CHAT_TOOLS}, OLLAMA, {"message": OLLAMA, "done": True}),
}
REQUEST = FORMATS["openai"][0]
WHOLE = REQUEST | {"messages": [USER, CHAT]}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def read(tmp_path):
    def read(text, complain=pytest.fail):
        (tmp_path / "log.jsonl").write_text(text)
        return list(read_logs([tmp_path / "log.jsonl"], complain))

    return read


def assert_has_the_call(transcript, tools=None):
    (reply,) = transcript.replies
    conversation = transcript.before(reply)
    (call,) = Mender(tools or transcript.tools).review(reply.message, conversation).calls
    assert (call.verdict, call.name, call.arguments) == ("run", "weather", ARGUMENTS)
    assert conversation.request == USER["content"]


@pytest.mark.parametrize("form", FORMATS)
def test_pairs_and_whole_conversations_in_each_format(read, form):
    request, message, response = FORMATS[form]
    key = next(iter(request))
    as_text = {"request": json.dumps(request), "response": {"status": 200, "body": json.dumps(response)}}
    whole = request | {key: [*request[key], message]}
    pair, *others = read(lines({"request": request, "response": response}, as_text, whole))
    assert (pair.wire.form, len(others)) == (form, 2)
    for transcript in pair, *others:
        assert_has_the_call(transcript)


def test_a_response_may_be_a_bare_message_or_a_stream(read):
    delta = {"role": "assistant", "tool_calls": [CHAT_CALL | {"index": 0}]}
    events = [{"choices": [{"index": 0, "delta": delta, "finish_reason": "tool_calls"}]}]
    stream = f"data: {json.dumps(events[0])}\n\ndata: [DONE]\n\n"
    transcripts = read(lines(*({"request": REQUEST, "response": one} for one in (CHAT, events, stream))))
    assert len(transcripts) == 3
    for transcript in transcripts:
        assert_has_the_call(transcript)


def test_only_the_response_of_a_pair_is_reviewed(read):
    history = [USER, CHAT, {"role": "tool", "tool_call_id": "c1", "content": "4 degrees"}]
    response = {"choices": [{"message": {"role": "assistant", "content": "Cold."}}], "created": 1_800_000_000}
    (transcript,) = read(lines({"request": REQUEST | {"messages": history, "model": "m"}, "response": response}))
    assert [(reply.at, reply.message.text) for reply in transcript.replies] == [(3, "Cold.")]
    assert (transcript.new_from, transcript.model, transcript.time) == (1, "m", 1_800_000_000)
    assert not transcript.now.local


def test_the_items_of_one_reply_in_responses_are_reviewed_together(read):
    (transcript,) = read(lines({"input": [USER, ITEM, ITEM | {"call_id": "c2"}], "tools": [FLAT]}))
    assert [[call.id for call in reply.message.calls] for reply in transcript.replies] == [["c1", "c2"]]


@pytest.mark.parametrize("layout", [json.dumps, lambda all: lines(*all), lambda all: lines(all, all)])
@pytest.mark.parametrize("dump", ["messages_to_dict", "dumpd", "model_dump"])
def test_langchain_dumps(read, dump, layout):
    messages, load = pytest.importorskip("langchain_core.messages"), pytest.importorskip("langchain_core.load")
    call = {"name": "weather", "args": ARGUMENTS, "id": "c1"}
    history = [messages.HumanMessage(USER["content"]), messages.AIMessage("", tool_calls=[call])]
    each = {"messages_to_dict": messages.message_to_dict, "dumpd": load.dumpd}.get(dump, lambda one: one.model_dump())
    assert_has_the_call(read(layout([each(one) for one in history]))[-1], CHAT_TOOLS)


def test_opentelemetry_spans(read):
    part = {"type": "tool_call", "id": "c1", "name": "weather", "arguments": ARGUMENTS}
    attributes = {
        "gen_ai.request.model": "m",
        "gen_ai.system_instructions": json.dumps([{"type": "text", "content": "Be brief."}]),
        "gen_ai.tool.definitions": json.dumps([FLAT]),
        "gen_ai.input.messages": json.dumps(
            [{"role": "user", "parts": [{"type": "text", "content": USER["content"]}]}]
        ),
        "gen_ai.output.messages": json.dumps([{"role": "assistant", "parts": [part], "finish_reason": "tool_call"}]),
    }
    typed = [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]
    spans = [{"name": "GET /", "attributes": []}, {"attributes": typed, "startTimeUnixNano": "1800000000000000000"}]
    of_an_agent = {"attributes": attributes | {"gen_ai.operation.name": "invoke_agent"}}
    otlp, printed = read(
        lines({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}, {"attributes": attributes}, of_an_agent)
    )
    assert (otlp.time, otlp.model, otlp.messages[0].text) == (1_800_000_000, "m", "Be brief.")
    assert_has_the_call(otlp)
    assert_has_the_call(printed)


def test_indented_objects_one_after_another_as_a_console_exporter_prints_them(read):
    assert len(read("\n".join([json.dumps(WHOLE, indent=4)] * 3))) == 3


def test_a_message_on_each_line_from_users_who_talk_at_once(read):
    transcripts = read(lines(*(message | {"session_id": name} for message in (USER, CHAT) for name in "ab")))
    assert [len(one.messages) for one in transcripts] == [2, 2]


@pytest.mark.parametrize("logged", [REQUEST, [USER]])
def test_input_and_output_as_tracing_tools_name_them(read, logged):
    assert_has_the_call(*read(lines({"input": logged, "output": CHAT})), CHAT_TOOLS)


def test_the_last_requests_tool_choice_says_nothing_of_a_whole_conversation(read):
    forbidding = {"tool_choice": "none"}
    whole, pair = read(lines(WHOLE | forbidding, {"request": REQUEST | forbidding, "response": CHAT}))
    assert (whole.allowed, pair.allowed) == (None, [])


def test_folders_arrays_and_gzip(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "a.jsonl.gz").write_bytes(gzip.compress(lines(WHOLE, WHOLE).encode()))
    (tmp_path / "b.json").write_text(json.dumps([WHOLE], indent=1), "utf-8-sig")
    (tmp_path / "notes.txt").write_text("not a log")
    assert len(list(read_logs([tmp_path, tmp_path / "b.json"], pytest.fail))) == 3


def test_a_cut_archive_is_named_and_its_whole_lines_are_read(tmp_path):
    (path := tmp_path / "a.gz").write_bytes(gzip.compress(lines(*[WHOLE] * 200).encode())[:-6])
    complaints = []
    assert len(list(read_logs([path], complaints.append))) > 100
    assert ["cannot be read to its end" in one for one in complaints] == [True]


@pytest.mark.parametrize(
    "bad",
    [
        "{oops\n",
        "7\n",
        lines({"prompt": "hello"}),
        lines({"messages": [{"speaker": "bot"}]}),
        lines({"request": REQUEST}),
        lines({"run_type": "llm", "inputs": 5}),
        lines({"custom_id": "a", "body": REQUEST}),
        "plain\ntext\nlines\n",
        lines({"request": REQUEST, "response": {"result": "?"}}),
        lines({"request": REQUEST, "response": {"choices": 5}}),
        lines({"request": REQUEST, "response": 'data: {"choices": []}\n\n'}),
        lines(WHOLE | {"now": "teatime"}),
        lines({"attributes": {"gen_ai.output.messages": "[cut"}}),
    ],
)
def test_a_bad_line_is_named_and_the_rest_go_on(read, bad):
    complaints = []
    assert len(read(lines(WHOLE) + bad + lines(WHOLE), complaints.append)) == 2
    assert ["log.jsonl:2: " in one for one in complaints] == [True]


@pytest.mark.parametrize("text", ["", "time,level\n", lines({"level": "info"}), lines({"attributes": {"url": "/"}})])
def test_a_log_in_an_unknown_form_is_an_error(read, text):
    with pytest.raises(InputError, match="no conversation"):
        read(text, lambda complaint: None)


RESPONSE = FORMATS["openai"][2]


def test_langsmith_runs_as_langchain_traces_them(read):
    collector = pytest.importorskip("langchain_core.tracers.run_collector")
    model = pytest.importorskip("langchain_core.language_models.fake_chat_models").GenericFakeChatModel
    message = pytest.importorskip("langchain_core.messages").AIMessage
    reply = message("", tool_calls=[{"name": "weather", "args": ARGUMENTS, "id": "c1"}])
    tracer = collector.RunCollectorCallbackHandler(_schema_format="original+chat")
    (model(messages=iter([reply])).bind(tools=CHAT_TOOLS) | str).invoke([USER], {"callbacks": [tracer]})

    def dumped(run):
        return {key: getattr(run, key) for key in ("run_type", "inputs", "outputs", "extra")}

    children = list(map(dumped, tracer.traced_runs[0].child_runs))
    text = json.dumps([*children, {"run_type": "chain", "child_runs": children}], default=str)
    flat, nested = read(text)
    assert_has_the_call(flat)
    assert_has_the_call(nested)


@pytest.mark.parametrize(
    "record",
    [
        {"run_type": "llm", "inputs": REQUEST, "outputs": RESPONSE},
        {
            "call_type": "acompletion",
            "messages": [USER],
            "model_parameters": {"tools": CHAT_TOOLS},
            "response": RESPONSE,
        },
        {
            "schemaType": "ModelInvocationLog",
            "input": {"inputBodyJson": FORMATS["bedrock"][0]},
            "output": {"outputBodyJson": FORMATS["bedrock"][2]},
        },
        {"key": "no batch's", "request": REQUEST, "output": RESPONSE},
        {"custom_id": "no batch's", "input": REQUEST, "response": RESPONSE},
        {"input": REQUEST, "preferred_output": [CHAT], "non_preferred_output": []},
    ],
)
def test_the_records_of_other_tools(read, record):
    assert_has_the_call(*read(lines(record)))


@pytest.mark.parametrize(
    "record",
    [
        {"run_type": "llm", "inputs": WHOLE, "outputs": None, "error": "timeout"},
        {"call_type": "acompletion", "model_parameters": {}, "response": {}, "error_str": "timeout"} | WHOLE,
        {"request": WHOLE, "response": None, "error": "timeout"},
    ],
)
def test_a_failed_request_has_no_reply_to_review(read, record):
    assert [one.replies for one in read(lines(record))] == [[]]


@pytest.mark.parametrize(
    ("asked", "answered"),
    [
        ({"custom_id": "a", "body": REQUEST}, {"custom_id": "a", "response": {"body": RESPONSE}, "error": None}),
        (
            {"custom_id": "a", "params": FORMATS["anthropic"][0]},
            {"custom_id": "a", "result": {"type": "succeeded", "message": FORMATS["anthropic"][2]}},
        ),
        ({"key": "a", "request": FORMATS["gemini"][0]}, {"key": "a", "response": FORMATS["gemini"][2]}),
    ],
)
def test_the_two_files_of_a_batch(tmp_path, asked, answered):
    (first := tmp_path / "in.jsonl").write_text(lines(asked))
    (second := tmp_path / "out.jsonl").write_text(lines(answered))
    assert_has_the_call(*read_logs([first, second], pytest.fail))
    assert_has_the_call(*read_logs([second, first], pytest.fail))


def test_geminis_sdk_has_its_tools_in_config_and_dumps_in_snake_case(read):
    request = FORMATS["gemini"][0]
    request = {"contents": USER["content"], "config": {"tools": request["tools"]}}
    ended, cut = ({"candidates": [{"content": GEMINI, "finish_reason": one}]} for one in ("STOP", "MAX_TOKENS"))
    whole, streamed, short = read(lines(*({"request": request, "response": one} for one in (ended, [ended], cut))))
    assert_has_the_call(whole)
    assert_has_the_call(streamed)
    assert short.replies[0].message.finish_reason == "MAX_TOKENS"


def test_a_stream_tells_its_time_and_model(read):
    event = {"created": 1_800_000_000, "model": "m", "choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}]}
    (transcript,) = read(lines({"request": REQUEST, "response": [event]}))
    assert (transcript.time, transcript.model) == (1_800_000_000, "m")


def test_a_call_that_the_provider_itself_refused_is_reviewed(read):
    error = {"code": "tool_use_failed", "failed_generation": f"<function=weather>{TEXT}</function>"}
    assert_has_the_call(*read(lines({"request": REQUEST, "response": {"error": error}})))


@pytest.mark.parametrize("stamp", [18e8, 18 * 10**11, 18 * 10**14, str(18 * 10**17), "2027-01-15 08:00:00,000"])
def test_a_timestamp_in_any_unit_and_never_a_duration(read, stamp):
    timed, untimed = read(lines(WHOLE | {"time": 1.4, "created_at": stamp}, WHOLE | {"time": 1.4}))
    assert (timed.time, untimed.now) == (18e8, None)
