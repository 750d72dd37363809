"""Rules and `understand` beside the usual way to do a part of each."""

import json
from collections.abc import Iterator
from datetime import date, datetime
from itertools import count

from dateparser.search import search_dates
from simpleeval import simple_eval

from benchmarks.review import ASKED as PLAIN, DATED, DAYS, NOW, SMALL, reply, theirs
from benchmarks.timing import Row, compare
from toolmend import Mender, Policy
from toolmend.understanding import Understander

RULE = "start_date <= end_date"
TOOLS = [{"name": "find_parcels", "description": "Find a customer's parcels.", "parameters": DATED}]
ASKED = "Find the packed parcels of customer C-2291 from Monday of last week to yesterday"


def measure() -> Iterator[Row]:
    text, mender = json.dumps(SMALL | DAYS), Mender(TOOLS, Policy(tools={"find_parcels": {"rules": [RULE]}}))
    sent, validate = reply("find_parcels", text), theirs(json.loads, text, DATED)
    asked = [{"role": "user", "content": f"{PLAIN}, from 2027-03-01 to 2027-03-11"}]
    assert mender.review(sent, asked, now=NOW).calls[0].verdict == "run"
    yield compare(
        "review with a rule",
        lambda: mender.review(sent, asked, now=NOW),
        "json + jsonschema + simple_eval",
        lambda: (validate(), simple_eval(RULE, names={name: date.fromisoformat(day) for name, day in DAYS.items()})),
    )
    understander, numbers = Understander(TOOLS), count()
    settings = {"RELATIVE_BASE": datetime.fromisoformat(NOW)}
    assert len(understander.understand(ASKED, now=NOW).arguments) == 4
    yield compare(
        "understand",
        # The message is new each time, so that no cache knows it.
        lambda: understander.understand(f"{ASKED}. Ticket T{next(numbers)}", now=NOW),
        "dateparser, for the dates alone",
        lambda: search_dates(ASKED, ["en"], settings),
    )
