"""Stores that toolmend 0.1.0 wrote, as dumped by SQLite and pg_dump.

In each, an Agent's conversation waits for a yes to cancel order 1004, and a wrapped client for one about 2005.
"""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import make_url

import toolmend
from tests.store.orders import sql, store_at
from tests.store.test_processes import together
from toolmend.store.database import open_database
from toolmend.store.report import make_report
from toolmend.store.tables import format_of
from toolmend.testing import ScriptedModel

FOLDER = Path(__file__).with_name("format_1")
WRITTEN_AT = 1_780_000_000


def backend_of(url):
    return "sqlite" if url.startswith("sqlite") else "postgres"


@pytest.fixture
def released(store_url, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: WRITTEN_AT + 60.0)
    dump = (FOLDER / f"{backend_of(store_url)}.sql").read_text("utf-8")
    if backend_of(store_url) == "sqlite":
        with closing(sqlite3.connect(make_url(store_url).database)) as connection:
            connection.executescript(f"PRAGMA journal_mode = WAL; {dump}")
    else:
        with psycopg.connect(store_url) as connection:
            connection.execute(dump)
    return store_url


def test_an_agents_conversation_goes_on_and_its_approval_runs(released):
    cancelled = []

    @toolmend.tool(effect="irreversible")
    def cancel_order(order_id: int) -> str:
        """Cancel an order."""
        cancelled.append(order_id)
        return "cancelled"

    with ScriptedModel("It is cancelled.") as model:
        agent = toolmend.Agent(model.client(), model="m", tools=[cancel_order], policy=toolmend.Policy(store=released))
        assert agent.run("yes", conversation="chat-1").text == "It is cancelled."
    assert cancelled == [1004]
    assert "I am Ann." in repr(model.requests[-1].body)


def test_a_wrapped_clients_approval_is_released(released):
    parameters = {"type": "object", "properties": {"order_id": {"type": "integer"}}}
    tools = [{"type": "function", "function": {"name": "cancel_order", "parameters": parameters}}]
    question = (FOLDER / f"{backend_of(released)}-question.txt").read_text("utf-8")
    said = [("user", "取消订单 2005"), ("assistant", question), ("user", "确认")]
    policy = toolmend.Policy(store=released, tools={"cancel_order": {"confirm": True}})
    with ScriptedModel("Not asked.") as model:
        reply = toolmend.wrap(model.client(), policy=policy).chat.completions.create(
            model="m", tools=tools, messages=[{"role": role, "content": text} for role, text in said]
        )
    assert "2005" in reply.choices[0].message.tool_calls[0].function.arguments


def test_a_report_reads_it_without_migrating_and_the_same_afterwards(released):
    before = make_report(released)
    assert (before.total.calls, before.total.mended, before.events) == (2, 1, {"approval": {"asked": 2}})
    assert make_report(released, request="r1").first is None
    with open_database(released).reading() as connection:
        assert format_of(connection) == 1
    store_at(released).check()
    assert make_report(released) == before


def test_eight_processes_migrate_it_once(released):
    together(8, lambda _: store_at(released).check())
    assert sql(released, "SELECT version FROM toolmend_format ORDER BY version") == [(1,), (2,)]
    assert sql(released, "SELECT state, request FROM toolmend_approvals") == [("pending", "")] * 2
