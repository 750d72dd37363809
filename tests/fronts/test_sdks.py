"""The SDKs' own helpers, and servers that frame their replies in every legal way, through `wrap` and the proxy."""

import asyncio
import zlib

import aiohttp
import anthropic
import openai
import pydantic
import pytest
from aiohttp import web
from openai.lib.responses_tool_runner import RegisteredFunction, ResponsesToolRunner

import toolmend
from tests.cases import definition, user
from tests.conformance.app import APPS, FORMS, ask
from tests.fronts.serving import proxy, running
from toolmend.testing import call, say

TOOL = definition("repeat", {"word": "string", "times": "integer"}, ["word", "times"])
ASKED, RIGHT = "Repeat 好ab 2 times", {"word": "好ab", "times": 2}
BAD, MENDABLE = call("repeat", RIGHT | {"times": "lots"}), call("Repeat", RIGHT | {"times": "2"})
CHAT = {"model": "m", "messages": [user(ASKED)]}
FRAMINGS = {
    "crlf": lambda body: body.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"),
    "comments": lambda body: body.replace(b"\n\n", b"\n\n: still here\n\n: and\n"),
    "mislabelled": lambda body: body,
}


class Repeat(pydantic.BaseModel):
    word: str
    times: int


def repeat(word: str, times: int) -> str:
    """Repeat a word."""
    return word * times


@pytest.fixture(scope="module")
def framer(model):
    """Passes the model's reply on compressed, a few bytes at a time, and framed as `x-framing` says."""

    async def handler(request):
        framing = request.headers.get("x-framing", "crlf")
        async with aiohttp.request("POST", model.url + request.path_qs, json=await request.json()) as answer:
            body, kind = FRAMINGS[framing](await answer.read()), answer.content_type
        headers = {"content-type": "application/json" if framing == "mislabelled" else kind, "content-encoding": "gzip"}
        response, packer = web.StreamResponse(status=answer.status, headers=headers), zlib.compressobj(wbits=31)
        await response.prepare(request)
        for at in range(0, len(body), 61):
            await response.write(packer.compress(body[at : at + 61]) + packer.flush(zlib.Z_SYNC_FLUSH))
            await asyncio.sleep(0)
        await response.write(packer.flush())
        return response

    app = web.Application()
    app.router.add_post("/{path:.*}", handler)
    with running(app) as url:
        yield url


@pytest.fixture(scope="module", params=["wrap", "proxy"])
def connect(request, model, framer):
    if request.param == "wrap":
        yield lambda sdk, **options: toolmend.wrap(model.client(sdk, url=framer, **options))
    else:
        with proxy(framer) as url:
            yield lambda sdk, **options: model.client(sdk, url=url, **options)


# Gemini's SDK takes no comments, with or without us.
@pytest.mark.parametrize(
    ("form", "framing"),
    [(form, one) for form in FORMS for one in FRAMINGS if (form, one) != ("gemini", "comments")],
)
def test_any_framing_of_a_stream(model, connect, form, framing):
    client = connect(form, **{"headers" if form == "gemini" else "default_headers": {"x-framing": framing}})
    model.script(say("好的。", thinking="first") + BAD, say(thinking="second") + MENDABLE, "Done.")
    history = [APPS[form].user(ASKED)]
    received = ask(form, client, history, [TOOL["function"]], stream=True)
    ((call_id, *made),) = received.calls
    assert (made, received.output_tokens) == (["repeat", RIGHT], 10)
    history += received.messages + APPS[form].results((call_id, "repeat", "ok"))
    assert ask(form, client, history, [TOOL["function"]]).text == "Done."


def test_openais_parsing_helpers(model, connect):
    client, tools = connect("openai"), [openai.pydantic_function_tool(Repeat, name="repeat")]
    model.script(*[BAD, MENDABLE] * 4)
    with client.chat.completions.stream(**CHAT, tools=tools) as stream:
        done = [event.parsed_arguments for event in stream if event.type == "tool_calls.function.arguments.done"]
    (chat,) = client.chat.completions.parse(**CHAT, tools=tools).choices[0].message.tool_calls
    (whole,) = client.responses.parse(model="m", input=ASKED, tools=tools).output
    with client.responses.stream(model="m", input=ASKED, tools=tools) as events:
        (streamed,) = events.get_final_response().output
    assert [*done, *(one.parsed_arguments for one in (chat.function, whole, streamed))] == [Repeat(**RIGHT)] * 4


@pytest.mark.parametrize("stream", [False, True])
def test_raw_and_streaming_responses(model, connect, stream):
    completions = connect("openai").chat.completions
    model.script(MENDABLE, MENDABLE)
    raw = completions.with_raw_response.create(**CHAT, tools=[TOOL], stream=stream).parse()
    with completions.with_streaming_response.create(**CHAT, tools=[TOOL], stream=stream) as response:
        lines = "".join(response.iter_lines())
    assert "name='repeat'" in str(list(raw)) and '"name":"repeat"' in lines and "Repeat" not in lines


@pytest.mark.parametrize("options", [{}, {"stream": True, "eager": True}])
def test_openais_tool_runner(model, connect, options):
    model.script(say("Well.", thinking="first") + BAD, say(thinking="second") + MENDABLE, lambda sent: sent.results[0])
    function = RegisteredFunction(
        {"type": "function", "strict": False, **TOOL["function"]}, lambda given: repeat(**given)
    )
    runner = ResponsesToolRunner(functions=[function])
    assert (
        runner.run(connect("openai"), {"model": "m", "input": ASKED}, max_steps=2, **options).output_text == "好ab好ab"
    )


@pytest.mark.parametrize("stream", [False, True])
def test_anthropics_tool_runner(model, connect, stream):
    model.script(say(thinking="first") + BAD, say(thinking="second") + MENDABLE, lambda request: request.results[0])
    runner = connect("anthropic").beta.messages.tool_runner(
        **CHAT, max_tokens=2048, tools=[anthropic.beta_tool(repeat)], stream=stream
    )
    assert runner.until_done().content[0].text == "好ab好ab"


@pytest.mark.parametrize("stream", [False, True])
def test_geminis_chats_with_automatic_calls(model, connect, stream):
    client = connect("gemini")
    chat = client.chats.create(model="gemini-3", config={"tools": [repeat]})
    model.script(BAD, MENDABLE, lambda request: request.results[0], "Bye.")

    def send(text):
        chunks = chat.send_message_stream(text) if stream else [chat.send_message(text)]
        return "".join(part.text or "" for chunk in chunks for part in chunk.parts or ())

    assert "好ab" in send(ASKED) and send("Thanks") == "Bye."
