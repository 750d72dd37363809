"""No call is delivered with another number than the model wrote."""

import json
import re
from decimal import Decimal

import pytest

from tests.cases import calling, definition
from tests.conformance.app import APPS, FORMS
from tests.turn.canned import exchange, sse
from tests.turn.test_exchange import CHAT, whole
from toolmend import CorrectionsExhausted, Policy
from toolmend.fronts.gateway import Gateway
from toolmend.testing import Request, call, say
from toolmend.testing.providers.anthropic import Anthropic
from toolmend.testing.providers.chat import Chat
from toolmend.testing.providers.gemini import Gemini
from toolmend.testing.providers.responses import Responses
from toolmend.wire.codec import decode_exactly, encode

PROVIDERS = {"openai": Chat(), "responses": Responses(), "anthropic": Anthropic(), "gemini": Gemini()}
PAY = definition("pay", {"fees": {"type": "array", "items": {"type": "number"}}, "count": "integer"})["function"]
LONG, TWIN, TINY = "-1.123456789012345678", "-1.123456789012345679", "1e-400"


def paying(name, *fees):
    """The scripted providers would round a number themselves, so it travels in a string."""
    return call(name, {"fees": [f"<{fee}>" for fee in fees]})


class Talk:
    def __init__(self, form, stream):
        self.form, self.stream = form, stream
        self.history = [APPS[form].user(f"Pay fees of 0.5, {LONG}, {TWIN} and {TINY}")]

    def ask(self, *replies, gateway=None):
        key, tools = {
            "openai": ("messages", [{"type": "function", "function": PAY}]),
            "responses": ("input", [{"type": "function", **PAY}]),
            "anthropic": ("messages", [{"name": "pay", "input_schema": PAY["parameters"]}]),
            "gemini": ("contents", [{"functionDeclarations": [PAY]}]),
        }[self.form]
        body = {"model": "m", key: self.history, "tools": tools, "stream": self.stream}
        self.given = [self._written(reply, body, number) for number, reply in enumerate(replies)]
        return exchange(self.form, body, *self.given, gateway=gateway)

    def _written(self, reply, body, number):
        provider, request = PROVIDERS[self.form], Request(self.form, "", {}, b"", body, "m", self.stream, number)
        data = json.dumps(provider.whole(reply, request)).encode()
        if self.stream:
            data = sse(*provider.events(reply, request), done=self.form == "openai")
        return re.sub(rb'\\?"<([-0-9.e]+)>\\?"', rb"\1", data)


@pytest.fixture(params=[(form, stream) for form in FORMS for stream in (False, True)], ids=str)
def talk(request, monkeypatch):
    for module in ("chat", "responses", "anthropic"):
        monkeypatch.setattr(f"toolmend.testing.providers.{module}.pieces", lambda text: [text] * bool(text))
    return Talk(*request.param)


def fees_in(seen):
    return [json.loads(one, parse_float=Decimal) for one in re.findall(rb'fees\\?": ?(\[.*?\])', seen.content)][-1]


def test_a_sound_call_passes_as_it_came(talk):
    assert talk.ask(paying("pay", LONG, TWIN)).content == talk.given[0]


def test_a_mended_call(talk):
    assert fees_in(talk.ask(paying("Pay", "0.5", LONG, TINY))) == [Decimal(one) for one in ("0.5", LONG, TINY)]


def test_a_sound_call_beside_a_mended_one_and_after_a_correction(talk):
    seen = talk.ask(call("pay", {"count": "many"}), call("Pay", {"fees": [0.5]}) + paying("pay", LONG, TWIN))
    assert fees_in(seen) == [Decimal(LONG), Decimal(TWIN)]


def test_a_doubted_call_can_be_stood_by(talk):
    doubted = call("pay", {"fees": [f"<{LONG}>"], "hurry": True})
    seen = talk.ask(doubted, doubted)
    assert (fees_in(seen), len(seen.sent)) == ([Decimal(LONG)], 2)


def test_a_call_written_as_text(talk):
    seen = talk.ask(say(f'<tool_call>{{"name": "pay", "arguments": {{"fees": [{LONG}]}}}}</tool_call>'))
    assert fees_in(seen) == [Decimal(LONG)]


def test_numbers_that_one_float_stands_for_go_back_instead_of_being_mended(talk):
    seen = talk.ask(paying("Pay", LONG, TWIN), paying("pay", LONG, TWIN))
    assert fees_in(seen) == [Decimal(LONG), Decimal(TWIN)] and b"would round a number" in seen.sent[1]


@pytest.mark.parametrize("step", [paying("Pay", LONG), paying("pay", LONG, TWIN)], ids=["mended", "sound"])
def test_a_yes_releases_the_digits(talk, step):
    gateway = Gateway(Policy(tools={"pay": {"effect": "irreversible"}}))
    shown = re.search(rb'"(Please confirm.*?[0-9a-f]{16}\))"', talk.ask(step, gateway=gateway).content)
    question = json.loads(b'"%b"' % shown[1])
    assert LONG in question
    said = {"role": "model", "parts": [{"text": question}]}
    talk.history += [said if talk.form == "gemini" else {"role": "assistant", "content": question}]
    talk.history += [APPS[talk.form].user("yes")]
    assert fees_in(talk.ask(gateway=gateway)) == [Decimal(fee[1:-1]) for fee in step.calls[0].value["fees"]]


def test_digits_survive_beside_half_an_emoji():
    data = b'{"text":"\\ud83d","all":[0.10000000000000000001,{"\\ud83d":0.5}]}'
    assert encode(decode_exactly(data)) == data


def test_a_long_cost_reaches_the_application_as_a_float():
    reply = json.dumps(whole(calling("add_note", "{}"), tokens="<>")).replace('"<>"', '5, "cost": 0.10000000000000001')
    with pytest.raises(CorrectionsExhausted) as raised:
        exchange("openai", CHAT, reply.encode(), policy=Policy(loop={"corrections": 0}))
    assert raised.value.usage == {"completion_tokens": 5, "cost": 0.1}
