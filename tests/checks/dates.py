"""Tools that take dates, and a short way to review a call to one."""

from tests.cases import calling, definition, user
from toolmend import Mender, Policy

NOW = "2026-05-14T10:00:00+08:00"  # a Thursday
DATE = {"type": "string", "format": "date"}
STAMP = {"type": "string", "format": "date-time"}
WINDOW = {"start_date": DATE, "end_date": DATE | {"description": "Inclusive."}}
TOOLS = [
    definition("day", {"date": DATE}, effect="read"),
    definition("book", {"date": DATE}),
    definition("span", WINDOW, effect="read"),
    definition("leave", WINDOW),
    definition("meter", {"since": DATE, "until": DATE | {"description": "Not included."}}, effect="read"),
    definition("mail", {"after": DATE, "before": DATE}, effect="read"),
    definition("hotel", {"check_in": DATE, "check_out": DATE}, effect="read"),
    definition("events", {"start": STAMP, "end": STAMP}, effect="read"),
    definition("meet", {"start": STAMP, "end": STAMP}),
]
KEYS = {tool["function"]["name"]: list(tool["function"]["parameters"]["properties"]) for tool in TOOLS}


def system(text):
    return {"role": "system", "content": text}


def arguments(tool, values):
    """Values with no year are in 2026."""
    return dict(zip(KEYS[tool], (f"2026-{one}" if one[2:3] == "-" else one for one in values.split()), strict=False))


def judged(said, tool, sent, now=NOW, tools=TOOLS, **policy):
    messages = [user(said)] if isinstance(said, str) else said
    sent = arguments(tool, sent) if isinstance(sent, str) else sent
    (call,) = Mender(tools, Policy(**policy)).review(calling(tool, sent), messages, now=now).calls
    return call


def codes(call):
    return [one.code for one in call.repairs + call.problems if one.code.startswith(("date_", "time_"))]


def facts(call):
    return {fact.words: fact.meaning for problem in call.problems for fact in problem.facts}


def one_tool(schema, key="date"):
    return [definition("tool", {key: schema}, effect="read")]


def described(text):
    return {"type": "string", "description": text}
