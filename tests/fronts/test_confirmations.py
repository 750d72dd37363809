"""Confirmations as an application meets them, through `wrap` and the proxy, in every format."""

import html
import logging
import textwrap
import unicodedata
from contextlib import ExitStack

import pytest

import toolmend
from tests.conformance.app import APPS, FORMS, ask
from tests.fronts.serving import proxy
from tests.store.orders import sql
from toolmend.store import Store
from toolmend.testing import ScriptedModel, call, say

NOTE = "zebra <b>&amp; 斑马 café"
PROPERTIES = {"order_id": {"type": "integer"}, "note": {"type": "string"}}
TOOLS = [{"name": "cancel_order", "parameters": {"type": "object", "properties": PROPERTIES}}]
TALKS = {
    "en": (f"Cancel order 771004, note {NOTE}", "Yes, cancel it"),
    "zh": (f"请帮我取消订单 771004，备注 {NOTE}", "确认"),
}
CHANGES = {
    "en": lambda text: textwrap.fill(html.escape(text), 23),
    "zh": lambda text: unicodedata.normalize("NFKC", text).replace("\n", "\r\n"),
}


def said(form, text):
    return {"role": "model", "parts": [{"text": text}]} if form == "gemini" else {"role": "assistant", "content": text}


@pytest.fixture(scope="module")
def model():
    with ScriptedModel("") as model:
        yield model


@pytest.mark.parametrize(("language", "stream"), [("en", False), ("zh", True)])
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("front", ["wrap", "proxy"])
def test_a_yes_releases_what_was_shown_once_and_leaves_no_value(model, front, form, language, stream, tmp_path, caplog):
    caplog.set_level(logging.DEBUG, "toolmend")
    url = f"sqlite:///{tmp_path}/store.db"
    policy = toolmend.Policy(store=url, tools={"cancel_order": {"effect": "irreversible"}})
    model.script(say("One moment.") + call("cancel_order", {"orderId": "771004", "note": NOTE}), lambda _: "Pardon?")
    app, (request, yes) = APPS[form], TALKS[language]
    with ExitStack() as stack:
        if front == "wrap":
            client = toolmend.wrap(model.client(form), policy=policy)
        else:
            client = model.client(form, url=stack.enter_context(proxy(model.url, policy)))

        def answer(shown, opening=request):
            return ask(form, client, [app.user(opening), said(form, shown), app.user(yes)], TOOLS, stream)

        asked = ask(form, client, [app.user(request)], TOOLS, stream)
        assert asked.calls == []
        assert answer(asked.text, "Another conversation").calls == []
        (released,) = answer(CHANGES[language](asked.text)).calls
        assert released[1:] == ("cancel_order", {"order_id": 771004, "note": NOTE})
        assert answer(asked.text).calls == []
    Store(policy).flush()
    *records, shelved = (
        sql(url, f"SELECT * FROM toolmend_{name}") for name in ("approvals", "events", "conversations")
    )
    assert not any(value in f"{records}{caplog.text}" for value in ("zebra", "'771004", " 771004"))
    # A Responses server may be asked to go on from any of the three replies that it holds otherwise or not at all.
    assert len(shelved) <= 3 * (form == "responses")
    assert not any(request.encode() in bytes(row[-1]) for row in shelved)
