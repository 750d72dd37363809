"""One irreversible tool, and short ways to look into a store."""

from contextlib import contextmanager

from sqlalchemy import text

from tests.cases import calling, definition
from toolmend import Mender, Policy
from toolmend.core.approval import Owner
from toolmend.languages import LANGUAGES
from toolmend.store import Store
from toolmend.store.database import open_database

CANCEL = definition("cancel_order", {"order_id": "integer", "note": "string"}, ["order_id"], "irreversible")
MENDER = Mender([CANCEL])
ANN = Owner("ann", "chat-1")


def store_at(url, **settings):
    return Store(Policy(store=url, **settings))


def ask(store, order_id=1004, owner=ANN, mender=MENDER, **arguments):
    calls = mender.review(calling("cancel_order", {"order_id": order_id, **arguments})).calls
    return store.approvals.ask(calls, mender.toolset, owner, LANGUAGES["en"], "some-model")


def claim(store, approval, owner=ANN, mender=MENDER, **options):
    return store.approvals.claim(getattr(approval, "id", approval), mender.toolset, owner, **options)


@contextmanager
def connected(url):
    with open_database(url).transaction(write=True) as connection:
        yield connection


def sql(url, statement, **values):
    with connected(url) as connection:
        result = connection.execute(text(statement), values)
        return [tuple(row) for row in result] if result.returns_rows else None


def steps(url):
    return [code for (code,) in sql(url, "SELECT code FROM toolmend_events WHERE kind = 'approval' ORDER BY time")]
