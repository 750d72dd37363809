"""Whichever way a call takes, the provider accepts every request that follows, and the text keeps its source."""

import pytest

from tests.conformance.faults import EXPORT, FAULTS, GOOD, NAME, REQUEST, RIGHT, SYSTEM, changed
from tests.conformance.fronts import FRONTS, Talk
from tests.conformance.test_fronts import UNKNOWN, VOID
from toolmend import Policy
from toolmend.testing import ScriptedModel, call, say

POLICY = Policy(tools={"void_invoice": {"effect": "irreversible"}})
SOURCE = "https://example.com/ledger"
VOIDING, VOIDED = call("void_invoice", {"number": 5120}), ("void_invoice", {"number": 5120})
NO_ACCOUNT = REQUEST.replace(" for account ac-77", "")
A_DAY_OUT = FAULTS["a day out"].reply

PATHS = {
    "sound": ([RIGHT], [REQUEST], [(NAME, GOOD)]),
    "mended": ([changed(max_rows="40")], [REQUEST], [(NAME, GOOD)]),
    "corrected": ([UNKNOWN, RIGHT], [REQUEST], [(NAME, GOOD)]),
    "corrected twice": ([UNKNOWN, changed(max_rows="many"), RIGHT], [REQUEST], [(NAME, GOOD)]),
    "second draft": ([A_DAY_OUT, RIGHT], [REQUEST], [(NAME, GOOD)]),
    "second draft after a result": (
        [call("list_accounts"), A_DAY_OUT, RIGHT],
        [REQUEST],
        [("list_accounts", {}), (NAME, GOOD)],
    ),
    "asked": ([changed("account_id")] * 2 + [RIGHT], [NO_ACCOUNT, "It is ac-77."], [(NAME, GOOD)]),
    "confirmed": ([VOIDING], ["Void invoice 5120.", "yes"], [VOIDED]),
    "corrected and confirmed": ([UNKNOWN, VOIDING], ["Void invoice 5120.", "yes"], [VOIDED]),
    "declined": ([VOIDING], ["Void invoice 5120.", "no"], []),
}
"""What the model sends, what the user says, and what runs."""

STYLES = {
    "thinking": lambda reply: say(thinking="Carefully.") + reply,
    "cited text": lambda reply: say("The ledger is open.", thinking="Carefully.", source=SOURCE) + reply,
    "a program": lambda reply: (say(thinking="In code.") + reply).programmed(),
}
LIST = {"name": "list_accounts", "description": "List accounts.", "parameters": {"type": "object", "properties": {}}}
COMPATIBLE = ("mistral-large", "deepseek-chat", "kimi-k2.5", "gemini-3-pro", "google/gemini-3-pro")
CASES = [(name, form, "scripted") for name in ("wrap", "proxy", "agent") for form in FRONTS[name].forms]
CASES += [(name, "openai", called) for name in ("wrap", "agent") for called in COMPATIBLE]
CASES = [(name, form, "gemini-3-pro" if form == "gemini" else called) for name, form, called in CASES]


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture(scope="module", params=CASES, ids="-".join)
def case(request, model):
    name, form, called = request.param
    front = FRONTS[name](model, POLICY)
    yield front, form, called
    front.close()


def walk(model, case, stream, replies, words):
    front, form, called = case
    talk = Talk([EXPORT, VOID, LIST], SYSTEM, stream, thinks=True, model=called)
    model.script(*replies, say("Done.", thinking="Over."), "Goodbye.")
    shown = [front.say(form, talk, text) for text in (*words, "That is all.")]
    assert (shown[-2].endswith("Done."), shown[-1]) == (True, "Goodbye."), shown
    assert [request.refusal for request in model.requests if request.refusal] == []
    return talk


@pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
def test_every_path_leaves_a_history_that_the_provider_accepts(model, case, stream):
    form, faults = case[1], {}
    for style in STYLES if form in ("anthropic", "responses") else list(STYLES)[:2]:
        for path, (replies, words, runs) in PATHS.items():
            try:
                talk = walk(model, case, stream, list(map(STYLES[style], replies)), words)
                assert talk.ran == runs
                if style == "cited text" and talk.received and form != "ollama":
                    assert SOURCE in repr(talk.received[0])
            except Exception as error:
                faults[path, style] = repr(error)[:300]
    assert not faults, "\n".join(f"{case}: {fault}" for case, fault in faults.items())


@pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
def test_a_call_that_was_read_from_text_is_accepted_back(model, case, stream):
    written = say(thinking="Carefully.") + FAULTS["call in tags"].reply
    assert walk(model, case, stream, [written], [REQUEST]).ran == [(NAME, GOOD)]
