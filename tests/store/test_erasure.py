"""What is erased is in none of SQLite's files, and after a clean stop the database file alone holds everything."""

import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from tests.store.orders import ANN, ask, claim, sql, store_at
from toolmend.core.event import Event

PRIVATE = "Fjordgata 17"


@pytest.fixture
def url(tmp_path):
    return f"sqlite:///{tmp_path}/store.db"


def is_in_files(folder):
    # In another process, since closing a file here would drop SQLite's locks on it.
    return subprocess.run(["grep", "-rqa", PRIVATE, folder], check=False).returncode == 0


@pytest.mark.parametrize(
    "settle",
    [claim, lambda store, one: store.approvals.withdraw(one.id, ANN), lambda store, _: store.approvals.forget(ANN)],
)
def test_a_settled_approvals_arguments(url, tmp_path, settle):
    store = store_at(url)
    approval = ask(store, note=PRIVATE * 500)
    assert is_in_files(tmp_path)
    settle(store, approval)
    assert not is_in_files(tmp_path)


def test_a_forgotten_conversation(url, tmp_path):
    conversations = store_at(url).conversations
    saved = conversations.save(ANN, PRIVATE, conversations.load(ANN))
    conversations.save(ANN, PRIVATE * 900, saved)
    assert is_in_files(tmp_path)
    conversations.forget(ANN)
    assert not is_in_files(tmp_path)


def test_what_is_past_retention(url, tmp_path, monkeypatch):
    store = store_at(url, audit={"values": True})
    ask(store, note=PRIVATE)
    store.conversations.save(ANN, PRIVATE, store.conversations.load(ANN))
    store.audit.record(Event("repair", "value_type", detail={"before": PRIVATE}))
    store.flush()
    later = time.time() + 31 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    store.check()
    assert not is_in_files(tmp_path)


def test_a_reader_delays_the_purge_but_not_the_answer(url, tmp_path):
    store = store_at(url)
    approval = ask(store, note=PRIVATE)
    with closing(sqlite3.connect(tmp_path / "store.db")) as reader:
        reader.executescript("BEGIN; SELECT * FROM toolmend_approvals")
        assert claim(store, approval).approval
        assert is_in_files(tmp_path)
    deadline = time.monotonic() + 60
    while is_in_files(tmp_path):
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.parametrize("ending", ["", "store.close(); import os; os._exit(0)"])
def test_after_a_clean_stop_the_file_alone_holds_everything(url, tmp_path, ending):
    store_at(url).check()  # This process stays connected, so SQLite itself would keep the log.
    program = f"""
from toolmend import Event, Policy
from toolmend.store import Store
store = Store(Policy(store={url!r}))
store.audit.record(Event("history", "healed"))
{ending}
"""
    subprocess.run([sys.executable, "-c", program], check=True)
    shutil.copy(tmp_path / "store.db", tmp_path / "backup.db")
    assert sql(f"sqlite:///{tmp_path}/backup.db", "SELECT code FROM toolmend_events") == [("healed",)]
