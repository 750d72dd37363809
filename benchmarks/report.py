"""`toolmend report` on a million records, beside reading the same records and counting them in Python."""

import random
import sqlite3
import tempfile
import time
from collections import Counter
from contextlib import closing
from datetime import UTC

from benchmarks.timing import Row, cpu_seconds
from toolmend import Policy
from toolmend.cli.report.captions import View
from toolmend.cli.report.page import render
from toolmend.store import Store
from toolmend.store.report import make_report

CODES = {"repair": ["key_form", "value_type", "name_form"], "correction": ["missing_value", "not_allowed"]}


def records(count):
    """A week of calls to 200 tools by 8 models, one in five with a finding."""
    chance, start = random.Random(0), time.time() - 7 * 86400
    for number in range(count):
        kind = chance.choices(["call", *CODES], [8, 1, 1])[0]
        code = chance.choice(CODES.get(kind, ["sound"] * 6 + ["mended", "corrected"]))
        path = "" if kind == "call" else f"parameter_{chance.randrange(5)}"
        about = f"model-{chance.randrange(8)}", f"plugin.tool_{chance.randrange(200)}", path
        yield (
            start + number * 7 * 86400 / count,
            kind,
            code,
            *about,
            False,
            1,
            None,
            f"{number:016x}",
            f"{number // 20:016x}",
        )


def measure():
    with tempfile.TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/store.db"
        Store(Policy(store=url)).check()
        with closing(sqlite3.connect(f"{folder}/store.db")) as connection:
            connection.executemany("INSERT INTO toolmend_events VALUES (?,?,?,?,?,?,?,?,?,?,?)", records(1_000_000))
            connection.commit()
            ours, theirs = cpu_seconds(
                lambda: render(View(make_report(url), UTC)),
                lambda: Counter(row[1:7] for row in connection.execute("SELECT * FROM toolmend_events")),
                rounds=1,
            )
    yield Row("report page, 1,000,000 records in SQLite", ours, "only counting them in Python", theirs, None)
