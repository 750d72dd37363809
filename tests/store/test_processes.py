"""Real processes, racing and dying."""

import itertools
import os
import signal
import subprocess
import sys
import traceback
from collections import Counter

import pytest
from sqlalchemy import Engine, event

from tests.cases import calling
from tests.store.orders import ANN, MENDER, ask, claim, sql, steps, store_at
from toolmend.core.approval import Standing
from toolmend.store import ConversationConflict

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def start(work, *arguments):
    if pid := os.fork():
        return pid
    try:
        work(*arguments)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def exit_code(pid):
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def together(count, work):
    """Run `work(number)` in processes that all begin at the same moment."""
    gate, opener = os.pipe()
    children = [start(lambda number: (os.read(gate, 1), work(number)), number) for number in range(count)]
    os.write(opener, b"." * count)
    assert [exit_code(child) for child in children] == [0] * count
    os.close(gate)
    os.close(opener)


def note(path, text):
    with path.open("a") as file:
        file.write(f"{text}\n")


def test_eight_processes_racing_for_500_approvals_run_each_once(store_url, tmp_path):
    store = store_at(store_url)
    approvals = [ask(store, number) for number in range(500)]

    def race(_):
        for approval in approvals:
            if granted := claim(store, approval).approval:
                note(tmp_path / "runs", granted.calls[0].arguments["order_id"])
                store.approvals.finish(approval.id, ANN)

    together(8, race)
    assert sorted(map(int, (tmp_path / "runs").read_text().split())) == list(range(500))
    assert Counter(steps(store_url))["claimed"] == 500


def test_eight_processes_can_create_one_store(store_url):
    together(8, lambda _: store_at(store_url).check())
    assert sql(store_url, "SELECT version FROM toolmend_format") == [(1,), (2,)]


def test_a_kill_at_every_step_loses_no_approval_and_repeats_no_call(store_url, tmp_path):
    store, endings = store_at(store_url), set()
    store.check()

    def live_until(last_step, asked, runs):
        counter = itertools.count()

        def step(*_):
            if next(counter) == last_step:
                os.kill(os.getpid(), signal.SIGKILL)

        for moment in "after_cursor_execute", "commit", "checkin":
            event.listen(Engine, moment, step)
        approval = ask(store, last_step)
        note(asked, approval.id)
        step()
        assert claim(store, approval).standing is Standing.GRANTED
        step()
        note(runs, "ran")
        step()
        store.approvals.finish(approval.id, ANN, "cancelled")

    for last_step in itertools.count():
        asked, runs = tmp_path / f"asked-{last_step}", tmp_path / f"runs-{last_step}"
        runs.touch()
        code = exit_code(start(live_until, last_step, asked, runs))
        assert code in (0, -signal.SIGKILL)
        if asked.exists():
            standing = claim(store, asked.read_text().strip()).standing
            endings.add((standing, len(runs.read_text().split())))
        if code == 0:
            break
    assert endings == {(Standing.GRANTED, 0), (Standing.UNKNOWN, 0), (Standing.UNKNOWN, 1), (Standing.DONE, 1)}
    states, recorded = Counter(sql(store_url, "SELECT state FROM toolmend_approvals")), Counter(steps(store_url))
    assert recorded["asked"] == states.total()
    assert recorded["claimed"] == states["claimed",] + states["done",]
    assert recorded["done"] == states["done",]


def test_of_eight_writers_to_one_conversation_one_wins(store_url, tmp_path):
    conversations = store_at(store_url).conversations
    first = conversations.save(ANN, "first", conversations.load(ANN))

    def write(number):
        try:
            conversations.save(ANN, f"by {number}", first)
        except ConversationConflict:
            return
        note(tmp_path / "winners", f"by {number}")

    together(8, write)
    assert (tmp_path / "winners").read_text().splitlines() == [conversations.load(ANN).data]


def test_a_child_has_no_copy_of_an_approval_in_memory():
    store = store_at(None)
    approval = ask(store)

    def child():
        assert claim(store, approval).standing is Standing.REFUSED

    assert exit_code(start(child)) == 0
    assert claim(store, approval).standing is Standing.GRANTED


def test_records_that_wait_at_a_fork_are_written_once(store_url):
    store = store_at(store_url, audit={"flush_after": 600})
    review = MENDER.review(calling("cancel_order", {"order_id": 1}))
    store.audit.review(review, "parent")
    assert exit_code(start(lambda: (store.audit.review(review, "child"), store.flush()))) == 0
    store.flush()
    assert sorted(sql(store_url, "SELECT model, count FROM toolmend_events WHERE kind = 'call'")) == [
        ("child", 1),
        ("parent", 1),
    ]


def test_records_are_written_at_exit_and_by_workers(tmp_path):
    url = f"sqlite:///{tmp_path}/store.db"
    program = f"""
import multiprocessing, toolmend
from toolmend.core.event import Event
from toolmend.store import Store
store = Store(toolmend.Policy(store={url!r}, audit={{"flush_after": 3600}}))
store.audit.record(Event("history", "parent"))
worker = multiprocessing.get_context("fork").Process(target=store.audit.record, args=[Event("history", "worker")])
worker.start()
worker.join()
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
    assert sorted(sql(url, "SELECT code FROM toolmend_events")) == [("parent",), ("worker",)]


def test_sqlalchemy_is_not_imported_until_something_is_confirmed():
    program = """
import sys, toolmend
from toolmend.core.approval import Owner
from toolmend.store import Store
store = Store(toolmend.Policy())
store.audit.review(toolmend.Mender([]).review({"role": "assistant", "tool_calls": [{"name": "f", "arguments": "{}"}]}))
store.conversations.save(Owner(), "text", store.conversations.load(Owner()))
store.check(), store.flush()
assert "sqlalchemy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
