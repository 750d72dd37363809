"""What `wrap` does to a client, apart from the turn itself."""

import asyncio
import gc
import json
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor, wait

import anthropic
import httpx
import httpx2
import openai
import pytest

import toolmend
from tests.cases import definition, user
from tests.conformance.app import APPS, ask
from toolmend import CorrectionsExhausted, DefinitionError, InputError, Policy
from toolmend.testing import call, error, say

TOOLS = [definition("save", {"text": "string", "owner": "string"}, ["text"], description="Save a note.")["function"]]
MISSPELT, BAD = call("Save", {"text": "hello"}), call("save", {"text": {"a": 1}})
SDKS = ["openai", "azure", "responses", "anthropic", "gemini"]


def called(sdk, client, stream=False, **options):
    return [call[1:] for call in ask(sdk, client, [APPS[sdk].user("Save hello")], TOOLS, stream, **options).calls]


@pytest.mark.parametrize("sdk", SDKS)
def test_the_original_stays_unwrapped_and_open(model, sdk):
    model.script(lambda request: MISSPELT)
    client = model.client(sdk)
    wrapped = toolmend.wrap(client)
    assert type(wrapped) is type(client)
    assert called(sdk, wrapped) == [("save", {"text": "hello"})]
    del wrapped
    gc.collect()
    assert called(sdk, client) == [("Save", {"text": "hello"})]


@pytest.mark.parametrize("sdk", ["openai", "anthropic", "gemini"])
def test_the_wrapped_client_outlives_the_original(model, sdk):
    model.script(MISSPELT)
    wrapped = toolmend.wrap(model.client(sdk))
    gc.collect()
    assert called(sdk, wrapped) == [("save", {"text": "hello"})]


@pytest.mark.parametrize("sdk", SDKS)
@pytest.mark.parametrize("stream", [False, True])
def test_async_clients(model, sdk, stream):
    model.script(BAD, MISSPELT)
    assert called(sdk, toolmend.wrap(model.client(sdk, asynchronous=True)), stream) == [("save", {"text": "hello"})]


@pytest.mark.parametrize("sdk", ["openai", "anthropic", "gemini"])
@pytest.mark.parametrize("asynchronous", [False, True])
@pytest.mark.parametrize("stream", [False, True])
def test_the_sdk_neither_retries_nor_disguises_the_failure(model, sdk, asynchronous, stream):
    model.script(lambda request: BAD)
    retries = {"retry_options": {"attempts": 3}} if sdk == "gemini" else {"max_retries": 2}
    with pytest.raises(CorrectionsExhausted) as caught:
        called(sdk, toolmend.wrap(model.client(sdk, asynchronous=asynchronous, **retries)), stream)
    assert len(model.requests) == pickle.loads(pickle.dumps(caught.value)).requests == 3


@pytest.mark.parametrize(("sdk", "package"), [("openai", openai), ("anthropic", anthropic)])
def test_settings_are_kept_and_copies_stay_wrapped(model, sdk, package):
    seen = []
    http = httpx2.Client(event_hooks={"request": [seen.append]}, headers={"x-team": "a"})
    wrapped = toolmend.wrap(model.client(sdk, http_client=http, timeout=7, max_retries=1)).with_options(
        default_headers={"x-b": "b"}
    )
    model.script(error(429, headers={"retry-after-ms": "1"}), BAD, MISSPELT, error(401))
    assert called(sdk, wrapped) == [("save", {"text": "hello"})]
    assert [(one.headers["x-team"], one.headers["x-b"]) for one in model.requests] == [("a", "b")] * 3
    assert [request.extensions["timeout"]["read"] for request in seen] == [7] * 3
    with pytest.raises(package.AuthenticationError):
        called(sdk, wrapped)
    wrapped.close()
    assert http.is_closed and wrapped.is_closed()


def test_mounts_and_the_older_httpx_are_kept(model):
    model.script(BAD, MISSPELT)
    reached = []

    def forward(request):
        reached.append(request.url.host)
        return httpx.post(model.url + request.url.path, content=request.content, headers=request.headers)

    http = httpx.Client(mounts={"all://": httpx.MockTransport(forward)})
    client = model.client("gemini", url="http://localhost:1", httpx_client=http)
    assert called("gemini", toolmend.wrap(client)) == [("save", {"text": "hello"})]
    assert reached == ["localhost"] * 2


def test_context_comes_from_a_value_a_function_or_a_header(model):
    model.script(lambda request: call("save", {"text": "hello"}))
    client = toolmend.wrap(
        model.client(), Policy(tools={"save": {"context": {"owner": "user"}}}), context={"user": "a"}
    )
    owners = [
        called("openai", client),
        called("openai", toolmend.wrap(client, context=lambda: {"user": "b"})),
        called("openai", client, extra_headers={"X-Toolmend-Context": '{"user": "c"}'}),
    ]
    assert [arguments["owner"] for ((_, arguments),) in owners] == ["a", "b", "c"]
    assert len(model.requests) == 3 and "x-toolmend-context" not in model.requests[2].headers


def test_a_time_zone_that_does_not_exist_is_named(model):
    with pytest.raises(InputError, match="Mars/Base"):
        called("anthropic", toolmend.wrap(model.client("anthropic"), timezone="Mars/Base"))


def test_a_failing_keyword_function_is_not_taken_for_a_failed_connection(model):
    with pytest.raises(InputError, match="KeyError") as caught:
        called("openai", toolmend.wrap(model.client(max_retries=2), context=lambda: {}["user"]))
    assert isinstance(caught.value.__cause__, KeyError)


def test_an_idempotency_key_is_not_sent_with_a_correction(model):
    model.script(BAD, MISSPELT)
    called("openai", toolmend.wrap(model.client()), extra_headers={"Idempotency-Key": "k"})
    assert [request.headers.get("idempotency-key") for request in model.requests] == ["k", None]


@pytest.mark.parametrize("asynchronous", [False, True])
def test_text_arrives_while_the_model_is_still_writing(model, asynchronous):
    model.script((say("Let me save that for you.") + MISSPELT).stalled(after=2))
    client = toolmend.wrap(model.client(asynchronous=asynchronous))
    tools = [{"type": "function", "function": TOOLS[0]}]
    stream = client.chat.completions.create(model="m", messages=[user("Save hello")], tools=tools, stream=True)

    async def first_text():
        async with await stream as chunks:
            async for chunk in chunks:
                if text := chunk.choices[0].delta.content:
                    return text
        return None

    if asynchronous:
        text = asyncio.run(first_text())
    else:
        with stream:
            text = next(filter(None, (chunk.choices[0].delta.content for chunk in stream)))
    model.release()
    assert text.startswith("Let")


@pytest.mark.parametrize("sdk", ["openai", "responses", "anthropic", "gemini"])
def test_a_dropped_stream_raises(model, sdk):
    model.script((say("Saving it now.") + MISSPELT).dropped(after=-3 if sdk != "gemini" else 1))
    with pytest.raises((httpx2.TransportError, openai.APIError, anthropic.APIError)):
        called(sdk, toolmend.wrap(model.client(sdk)), stream=True)


@pytest.mark.parametrize("asynchronous", [False, True])
def test_a_correction_survives_one_dropped_connection(model, asynchronous):
    model.script(BAD, MISSPELT.dropped(), MISSPELT, BAD, BAD.dropped(), BAD.dropped())
    assert called("openai", toolmend.wrap(model.client(asynchronous=asynchronous))) == [("save", {"text": "hello"})]
    with pytest.raises(openai.APIConnectionError):
        called("openai", toolmend.wrap(model.client(asynchronous=asynchronous)))


def test_azures_fallback_is_another_deployment(model):
    model.script(BAD, MISSPELT)
    called("azure", toolmend.wrap(model.client("azure"), Policy(loop={"corrections": 0, "fallback": ["strong"]})))
    assert "/deployments/strong/" in model.requests[1].path


def test_geminis_own_loop_runs_the_mended_call(model):
    def repeat(word: str, times: int) -> str:
        """Repeat a word."""
        return word * times

    model.script(call("Repeat", {"word": "ab", "times": "2"}), lambda request: request.results[0])
    client = toolmend.wrap(model.client("gemini"))
    assert "abab" in client.models.generate_content(model="m", contents="ab twice", config={"tools": [repeat]}).text


def test_a_raw_response_says_what_was_done(model):
    model.script(MISSPELT)
    request = {"model": "m", "messages": [user("Save hello")], "tools": [{"type": "function", "function": TOOLS[0]}]}
    raw = toolmend.wrap(model.client()).chat.completions.with_raw_response.create(**request)
    assert raw.headers["x-toolmend-repairs"] == "1" and raw.elapsed.total_seconds() > 0


@pytest.mark.parametrize(
    "odd", [{"tag\ud83d": "string"}, {"tag": {"description": "Like \ud83d"}}, {"tag": {"enum": ["\ud83d", "b"]}}]
)
def test_half_an_emoji_in_a_schema_leaves_no_call_unchecked(model, odd):
    body = {"model": "m", "messages": [user("Save hello")], "tools": [definition("save", {"text": "string"} | odd)]}
    model.script(BAD, call("save", {"text": "hello"}))
    # As a client in JavaScript writes it.
    response = toolmend.wrap(model.client()).post(
        "/chat/completions", content=json.dumps(body).encode(), cast_to=object
    )
    assert response["choices"][0]["message"]["tool_calls"][0]["function"]["arguments"] == '{"text": "hello"}'


def test_other_things_are_refused():
    with pytest.raises(DefinitionError, match="not dict"):
        toolmend.wrap({})


def test_our_headers_reach_the_provider_on_no_path():
    seen = []
    transport = httpx2.MockTransport(lambda request: seen.append(request) or httpx2.Response(200, json={"data": []}))
    options = {"http_client": httpx2.Client(transport=transport), "default_headers": {"X-Toolmend-Principal": "ann"}}
    toolmend.wrap(openai.OpenAI(base_url="http://127.0.0.1/v1", api_key="none", **options)).models.list()
    assert "x-toolmend-principal" not in seen[0].headers


@pytest.mark.parametrize("sdk", ["openai", "anthropic"])
def test_a_copy_with_another_http_client_stays_wrapped(model, sdk):
    sent = []
    with httpx2.Client(event_hooks={"request": [sent.append]}) as http:
        client = toolmend.wrap(model.client(sdk)).with_options(timeout=9).copy(http_client=http)
        model.script(MISSPELT)
        assert called(sdk, client) == [("save", {"text": "hello"})] and len(sent) == 1


STALLING = {"model": "m", "messages": [user("Save hello")], "tools": [{"type": "function", "function": TOOLS[0]}]}


def test_a_stream_is_closed_while_another_thread_reads_it(model):
    model.script((say("Wait.") + MISSPELT).stalled(2))
    stream = toolmend.wrap(model.client()).chat.completions.create(**STALLING, stream=True)
    while not next(stream).choices[0].delta.content:
        pass
    with ThreadPoolExecutor(1) as pool:
        rest = pool.submit(list, stream)
        wait([rest], 0.1)
        stream.close()
        model.release()
        assert rest.result() == []


def test_a_stream_is_closed_while_another_task_reads_it(model):
    async def main():
        async with toolmend.wrap(model.client(asynchronous=True)) as client:
            stream = await client.chat.completions.create(**STALLING, stream=True)
            while not (await anext(stream)).choices[0].delta.content:
                pass
            rest = asyncio.ensure_future(anext(stream, None))
            await asyncio.sleep(0.01)
            await stream.close()
            return await rest

    model.script((say("Wait.") + MISSPELT).stalled(2))
    assert asyncio.run(main()) is None
    model.release()


class Session:
    """A type that no schema can be made of."""


@toolmend.tool(name="save", effect="irreversible", rules=["text != 'secret'"])
def save_note(session: Session, text: str) -> None: ...


@pytest.mark.parametrize("sdk", ["openai", "anthropic", "gemini", "ollama", "bedrock"])
def test_a_functions_declarations_hold_for_its_definition(model, sdk):
    model.script(call("save", {"text": "secret"}), MISSPELT)
    client = toolmend.wrap(toolmend.wrap(model.client(sdk), tools=[save_note]), principal="ann")
    assert called(sdk, client) == [] and "secret" in model.requests[1].results[0]


def test_the_policy_wins_over_a_declaration_and_their_rules_add_up_once(model):
    model.script(call("save", {"text": "secret"}), call("save", {"text": "hi"}), MISSPELT)
    policy = Policy(tools={"sa*": {"confirm": False, "rules": ["len(text) > 2"]}})
    client = toolmend.wrap(toolmend.wrap(model.client(), tools=[save_note]), policy)
    assert called("openai", client) == [("save", {"text": "hello"})]
    assert model.requests[2].results[0].count("len(text) > 2") == 1


def test_an_approval_outlasts_a_change_of_the_declared_tools(model):
    model.script(MISSPELT)
    client, history = toolmend.wrap(model.client(), tools=[save_note]), [user("Save hello")]
    history += [*ask("openai", client, history, TOOLS).messages, user("yes")]
    more = toolmend.wrap(client, tools=[toolmend.Tool("load", policy=toolmend.ToolPolicy(effect="read"))])
    assert ask("openai", more, history, TOOLS).calls and len(model.requests) == 1


def test_an_unknown_api_gets_no_guarded_tool_and_uploads_pass():
    seen = []
    transport = httpx2.MockTransport(lambda request: seen.append(request) or httpx2.Response(200, json={}))
    client = anthropic.Anthropic(
        base_url="http://127.0.0.1", api_key="none", http_client=httpx2.Client(transport=transport)
    )
    wrapped = toolmend.wrap(client, tools=[save_note])
    with pytest.raises(InputError, match="does not know its API"):
        wrapped.messages.batches.create(requests=[{"custom_id": "a", "params": {"tools": TOOLS}}])
    wrapped.beta.files.upload(file=("notes.txt", b"hello"))
    assert len(seen) == 1


def test_a_guarded_call_is_not_fetched_by_its_id():
    made = {"type": "function_call", "call_id": "c", "name": "save", "arguments": "{}"}
    transport = httpx2.MockTransport(lambda _: httpx2.Response(200, json={"id": "r", "output": [made]}))
    client = openai.OpenAI(base_url="http://127.0.0.1", api_key="none", http_client=httpx2.Client(transport=transport))
    guarded = toolmend.wrap(client, tools=[save_note])
    for fetch in (guarded.responses.retrieve, guarded.responses.cancel, guarded.files.content):
        with pytest.raises(InputError, match="stored reply holds a call"):
            fetch("r")
    for policy in (Policy(), Policy(tools={"erase": {"confirm": True}})):
        assert toolmend.wrap(client, policy).responses.retrieve("r").output[0].name == "save"


def test_a_guarded_client_opens_no_websocket(model):
    guard = Policy(tools={"save": {"confirm": True}})
    client = toolmend.wrap(model.client(), guard)
    for connect in (client.responses.connect, lambda: client.with_options(timeout=1).realtime.connect(model="m")):
        with pytest.raises(TypeError, match="over a WebSocket cannot be checked"), connect():
            pass
    assert toolmend.wrap(client, Policy()).websocket_base_url is None
    with pytest.raises(InputError, match="over a WebSocket cannot be checked"):
        toolmend.wrap(model.client("gemini"), guard).aio.live.connect(model="m")


def test_a_users_check_blocks_no_event_loop_and_an_async_one_runs_on_it(model):
    places = []

    def blocking(call, seen):
        places.append(threading.current_thread())

    async def waiting(call, seen):
        places.append(threading.current_thread())

    model.script(MISSPELT)
    assert called("openai", toolmend.wrap(model.client(asynchronous=True), Policy(checks=[blocking, waiting])))
    assert [place is threading.current_thread() for place in places] == [False, True]
