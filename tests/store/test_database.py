import socket
import sqlite3
import stat
import threading
import time
from contextlib import contextmanager, suppress

import psycopg
import pytest
from sqlalchemy import make_url

from tests.cases import calling
from tests.store.orders import ANN, MENDER, ask, claim, connected, sql, store_at
from toolmend import DefinitionError
from toolmend.core.approval import Owner, Standing
from toolmend.store import StoreError, conversations, database, ledger, tables
from toolmend.store.database import open_database

REVIEW = MENDER.review(calling("cancel_order", {"order_id": 1}))


@pytest.fixture(autouse=True)
def no_rest(monkeypatch):
    """A store that fails slowly, as any may on a busy machine, would be left alone for a while."""
    monkeypatch.setattr(conversations, "_REST", 0)


def assert_stops_only_approvals(store, approval):
    assert ask(store) is None
    assert claim(store, approval).standing is Standing.UNAVAILABLE
    store.audit.review(REVIEW)
    store.flush()
    store.conversations.save(ANN, "goes on", store.conversations.load(ANN))
    assert store.conversations.load(ANN).data == "goes on"


def assert_recovers(store, url, approval):
    assert claim(store, approval).standing is Standing.GRANTED
    store.flush()
    assert sql(url, "SELECT count FROM toolmend_events WHERE kind = 'call'") == [(1,)]
    saved = store.conversations.load(ANN)
    store.conversations.save(ANN, f"{saved.data} and on", saved)
    assert store_at(url).conversations.load(ANN).data == "goes on and on"


def test_files_are_the_owners_alone(tmp_path):
    ask(store_at(f"sqlite:///{tmp_path}/new folder/数据 #1.db"))
    folder = tmp_path / "new folder"
    modes = {path.suffix: stat.S_IMODE(path.stat().st_mode) for path in [folder, *folder.iterdir()]}
    assert modes == {"": 0o700, ".db": 0o600, ".db-wal": 0o600, ".db-shm": 0o600}


def test_a_newer_format_is_refused_also_by_a_running_process(store_url):
    store = store_at(store_url)
    approval = ask(store)
    sql(store_url, "INSERT INTO toolmend_format VALUES (99)")
    with pytest.raises(StoreError, match=r"format is 99.*upgrade toolmend"):
        store.check()
    assert claim(store, approval).standing is Standing.UNAVAILABLE


def test_a_migration_that_fails_leaves_nothing_behind(store_url, monkeypatch):
    def broken(connection):
        connection.exec_driver_sql("NOT SQL")

    with monkeypatch.context() as patch:
        patch.setattr(tables, "MIGRATIONS", [*tables.MIGRATIONS, broken])
        with pytest.raises(StoreError, match="syntax error"):
            store_at(store_url).check()
    with pytest.raises(StoreError, match="no toolmend records"), open_database(store_url).reading():
        pass
    assert ask(store_at(store_url))


def test_retention(store_url, monkeypatch):
    monkeypatch.setattr(ledger, "_PRUNE_ROWS", 1)
    store = store_at(store_url, audit={"retention_days": 1})
    used, _ = ask(store), ask(store, note="private")
    claim(store, used)
    store.conversations.save(ANN, "old", store.conversations.load(ANN))
    later = time.time() + 2 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    store.check()
    store.check()
    assert sql(store_url, "SELECT state, body FROM toolmend_approvals") == [("expired", b"")]
    assert sql(store_url, "SELECT code FROM toolmend_events") == [("expired",)]
    assert store.conversations.load(ANN).data == ""
    assert claim(store, used).standing is Standing.REFUSED


def test_a_locked_store(store_url, impatient, caplog, monkeypatch):
    if is_sqlite := store_url.startswith("sqlite"):
        holder = sqlite3.connect(make_url(store_url).database)
    else:
        holder = psycopg.connect(store_url)
    store = store_at(store_url)
    approval = ask(store)
    holder.execute("BEGIN IMMEDIATE" if is_sqlite else "LOCK toolmend_format")
    assert_stops_only_approvals(store, approval)
    assert "lock" in caplog.text
    holder.close()
    assert_recovers(store, store_url, approval)


def test_a_full_store(tmp_path, caplog):
    url = f"sqlite:///{tmp_path}/store.db"
    store = store_at(url)
    store.check()
    sql(url, "PRAGMA max_page_count = 1")
    assert ask(store, note="private" * 10_000) is None
    saved = store.conversations.save(ANN, "private" * 10_000, store.conversations.load(ANN))
    assert store.conversations.load(ANN) == saved
    assert "disk is full" in caplog.text
    assert "private" not in caplog.text


def test_a_check_fails_on_a_store_that_can_be_read_but_is_full(tmp_path):
    url = f"sqlite:///{tmp_path}/store.db"
    sql(url, "PRAGMA max_page_count = 1")
    with pytest.raises(StoreError, match="disk is full"):
        store_at(url).check()


def test_a_vanished_file(tmp_path, caplog):
    url = f"sqlite:///{tmp_path}/here/store.db"
    store = store_at(url)
    approval = ask(store)
    (tmp_path / "here").rename(tmp_path / "away")
    assert_stops_only_approvals(store, approval)
    assert "vanished" in caplog.text
    (tmp_path / "away").rename(tmp_path / "here")
    assert_recovers(store, url, approval)


def test_a_server_that_goes_away_and_comes_back(postgres_server, postgres_url):
    store, name = store_at(postgres_url), make_url(postgres_url).database
    approval = ask(store)
    with psycopg.connect(postgres_server, autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", [name])
        assert_stops_only_approvals(store, approval)
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert_recovers(store, postgres_url, approval)


def test_a_conversation_begun_without_the_store_does_not_replace_the_stored_one(tmp_path):
    url = f"sqlite:///{tmp_path}/here/store.db"
    earlier, later = store_at(url).conversations, store_at(url).conversations
    earlier.save(ANN, "long history", earlier.load(ANN))
    (tmp_path / "here").rename(tmp_path / "away")
    later.save(ANN, "stopgap", later.load(ANN))
    (tmp_path / "away").rename(tmp_path / "here")
    assert later.load(ANN).data == "long history"
    assert later.load(Owner("bob", "chat-1")).data == ""


@pytest.mark.parametrize("shape", ["postgresql://ann:hunter2@{}/db", "postgres://ann@{}/db?password=hunter2"])
def test_errors_hold_no_password(shape):
    with socket.socket() as closed, pytest.raises(StoreError, match="refused") as error:
        closed.bind(("127.0.0.1", 0))
        store_at(shape.format(f"127.0.0.1:{closed.getsockname()[1]}")).check()
    assert "hunter2" not in str(error.value)
    assert error.value.__suppress_context__


@pytest.mark.parametrize(
    "url",
    [
        "store.db",
        "sqlite://store.db",
        "sqlite://data/store.db",
        "mysql://ann:hunter2@db/x",
        "postgresql://ann:x@hunter2@db/x",
    ],
)
def test_a_bad_url_is_the_developers_mistake(url):
    with pytest.raises(DefinitionError, match="sqlite:///FILE") as error:
        store_at(url)
    assert "hunter2" not in str(error.value)


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("my notes " * 100)
    with pytest.raises(StoreError, match="not a database"), connected(f"sqlite:///{tmp_path}/notes.txt"):
        pass
    assert (tmp_path / "notes.txt").read_text() == "my notes " * 100


@contextmanager
def relayed(url):
    """Yields a URL that leads to the same server, and an event that is set while bytes get through."""
    target, flowing = make_url(url), threading.Event()

    def pump(source, sink):
        with suppress(OSError), sink:
            while data := source.recv(2**16):
                flowing.wait()
                sink.sendall(data)

    def accept():
        with suppress(OSError):
            while True:
                ends = port.accept()[0], socket.create_connection((target.host, target.port or 5432))
                for pair in ends, ends[::-1]:
                    threading.Thread(target=pump, args=pair, daemon=True).start()

    flowing.set()
    with socket.create_server(("127.0.0.1", 0)) as port:
        threading.Thread(target=accept, daemon=True).start()
        yield target.set(host="127.0.0.1", port=port.getsockname()[1]).render_as_string(False), flowing


def test_a_server_that_stops_answering_is_given_up(postgres_url, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE", 2)
    with relayed(postgres_url) as (url, flowing):
        store = store_at(url)
        approval = ask(store)
        with pytest.raises(StoreError, match="has not answered"), connected(url):
            flowing.clear()
        flowing.set()
        store.check()
        flowing.clear()
        assert claim(store, approval).standing is Standing.UNAVAILABLE
        flowing.set()
        assert claim(store, approval).standing is Standing.GRANTED


def test_a_report_may_take_longer_than_other_queries(postgres_url, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE", 2)
    store_at(postgres_url).check()
    with open_database(postgres_url).reading() as connection:
        assert connection.exec_driver_sql("SELECT 1 FROM pg_sleep(5)").scalar() == 1
