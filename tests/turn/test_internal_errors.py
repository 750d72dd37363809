"""A bug of ours costs a check that can be spared, or gives a typed error. It never lets a call by unchecked."""

import openai
import pytest

import toolmend
from tests.cases import calling
from tests.fronts.serving import proxy
from tests.turn.canned import exchange, sse
from tests.turn.test_exchange import CHAT, GOOD, STREAM, chunk, whole
from toolmend import Mender, Policy
from toolmend.testing import ScriptedModel, call
from toolmend.turn import InternalError

MISSPELT = whole(calling("addNote", GOOD))
SECRET = "-".join(["a", "private", "value"])


def broken(*_, **__):
    raise ZeroDivisionError(SECRET)


@pytest.fixture(autouse=True)
def logged_without_values(caplog):
    yield
    log = "".join(record.getMessage() for record in caplog.get_records("call"))
    assert "ZeroDivisionError" in log and SECRET not in log


@pytest.fixture
def meaning_is_broken(monkeypatch):
    review = Mender.review
    monkeypatch.setattr(
        Mender, "review", lambda *given, **options: (broken if given[2].messages else review)(*given, **options)
    )


@pytest.mark.usefixtures("meaning_is_broken")
def test_form_and_confirmations_hold_without_the_conversation():
    events = []
    seen = exchange(
        "openai", CHAT, whole(calling("add_note", "{}")), MISSPELT, policy=Policy(audit={"callback": events.append})
    )
    assert seen.json["choices"][0]["message"]["tool_calls"][0]["function"]["name"] == "add_note"
    assert ("limit", "review_failed") in [(event.kind, event.code) for event in events]
    guarded = Policy(approvals={"confirm": "writes"})
    assert exchange("openai", CHAT, MISSPELT, policy=guarded).headers["x-toolmend-outcome"] == "confirm"


def test_with_no_review_at_all_text_passes_and_calls_do_not(monkeypatch):
    monkeypatch.setattr(Mender, "review", broken)
    text = whole({"role": "assistant", "content": "Noted."})
    assert exchange("openai", CHAT, text).json == text
    with pytest.raises(InternalError):
        exchange("openai", CHAT, MISSPELT)


@pytest.mark.parametrize(
    "step",
    [
        "turn.machine.healed",
        "turn.hints.with_hints",
        "wire.requests.read_messages",
        "fronts.gateway.tool_lists.RequestTools.shortlisted",
    ],
)
def test_a_request_goes_on_without_a_step_that_only_improves_it(monkeypatch, step):
    monkeypatch.setattr(f"toolmend.{step}", broken)
    seen = exchange("openai", CHAT, MISSPELT, policy=Policy(loop={"hints": True}, routing={"shortlist": True}))
    assert seen.headers["x-toolmend-repairs"] == "1"


@pytest.mark.parametrize(
    "step", ["turn.machine.healed", "fronts.gateway.tool_lists.read_tools", "review.mender.Mender.review"]
)
def test_shadow_mode_changes_nothing_whatever_fails(monkeypatch, step):
    monkeypatch.setattr(f"toolmend.{step}", broken)
    assert exchange("openai", CHAT, MISSPELT, policy=Policy(mode="shadow")).json == MISSPELT


def test_text_that_cannot_be_watched_waits_for_the_review(monkeypatch):
    monkeypatch.setattr("toolmend.reading.holdback.Holdback.feed", broken)
    stream = sse(chunk({"content": "One, "}), chunk({"content": "two."}, "stop"), done=True)
    assert [written for written, _ in exchange("openai", STREAM, stream, piece=1).writes if written] == [stream]


@pytest.mark.parametrize("step", ["review.mender.Mender.review", "turn.rounds.Round.released"])
def test_the_sdk_does_not_pay_for_the_same_failure_again(monkeypatch, step):
    monkeypatch.setattr(f"toolmend.{step}", broken)
    with ScriptedModel(lambda request: call("add_note", GOOD)) as model, proxy(model.url) as url:
        with pytest.raises(InternalError):
            toolmend.wrap(model.client(max_retries=2)).chat.completions.create(**CHAT)
        with pytest.raises(openai.InternalServerError, match="toolmend: "):
            model.client(url=url, max_retries=2).chat.completions.create(**CHAT)
        assert len(model.requests) == 2
