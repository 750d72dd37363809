"""How a conversation is kept in a store."""

import json

from sqlalchemy import Engine, event

from tests.agent.conftest import ping
from toolmend import Policy
from toolmend.core.approval import Owner
from toolmend.store import Saved, Store


def said(role, text):
    return {"role": role, "content": text}


def test_a_turn_writes_only_its_own_messages(model, agent, tmp_path):
    policy, written = Policy(store=f"sqlite:///{tmp_path}/db"), []

    def count(connection, cursor, statement, parameters, *_):
        written.extend(len(one) for one in parameters if isinstance(one, (bytes, memoryview)))

    model.script(lambda request: "word " * 2000)
    clerks = [agent(ping, policy=policy, max_turns=8) for _ in range(2)]
    event.listen(Engine, "before_cursor_execute", count)
    try:
        for at in range(30):
            clerks[at % 2].run(f"Step {at}.", conversation="c")
    finally:
        event.remove(Engine, "before_cursor_execute", count)
    history = agent(policy=policy).history("c")
    assert [one["content"].split(".")[0] for one in history[::2]] == [f"Step {at}" for at in range(30)]
    assert len(str(history)) < sum(written) < 3 * len(str(history))


def test_a_conversation_as_the_first_release_wrote_it_goes_on_whole(model, agent, tmp_path):
    policy = Policy(store=f"sqlite:///{tmp_path}/db")
    first, second, shown = ([said("user", text), said("assistant", "Noted.")] for text in ("One.", "Two.", "Three."))
    lines = [{"form": "openai", "history": shown, "waiting": {}}, first, second]
    data = "\n".join(json.dumps(line, separators=(",", ":")) for line in lines)
    Store(policy).conversations.save(Owner("", "c"), data, Saved())
    model.script("Noted.")
    agent(policy=policy).run("Four.", conversation="c")
    assert [entry.text[:5] for entry in model.requests[0].transcript if entry.role == "user"] == ["Three", "Four."]
    assert agent(policy=policy).history("c")[:6] == first + second + shown
