"""The data in a tool's result, whether it is JSON, a Python repr, a table or lines of text."""

import ast
import csv
import json
import re
from collections import Counter
from datetime import UTC, date, datetime
from typing import Any

from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT, Json
from toolmend.languages import patterns, words
from toolmend.reading import decoded
from toolmend.text.identifiers import CODE, shape_of

_LONGEST = 50_000
"""Of a result that is not JSON."""
_LONGEST_HEADING = 400

_OPENS_REPR = LazyPattern(r"[\[({]|\w+\(")
_OPENS_FIELDS = LazyPattern(r"\w+=")
_BETWEEN_FIELDS = LazyPattern(r"""('[^']*'|"[^"]*")|(?<!,) (?=\w+=)""")
_ENUM = LazyPattern(r"<[\w.]+: ([^<>]{1,80})>")
_RULE = LazyPattern(r"(?=.*--)[-:|+ ]+")
_HEADING = LazyPattern(r"[^\W\d][\w #.-]{0,39}")
_BULLET = LazyPattern(r"\A(?:\d{1,3}[.)、]|[-*•])\s*")
_FIELD = LazyPattern(r"(?:\A|[,;|，；] ?)([^\W\d][\w ]{0,29})(?:: |[：=])([^,;|，；]*)")
_NEXT_JSON = LazyPattern(r"\s*(?=\{|\[\s*\{)")
_OPENS_JSON = LazyPattern(r"\A(?:[^{\[]*?[\n:：] *)??(?=\{|\[\s*\{)")
_BARE_WORDS = {"True": True, "False": False, "None": None}
_FAILURE = LazyPattern(patterns(lambda one: one.records.FAILURE_OPENINGS), re.IGNORECASE)
_FIRST_SENTENCE = LazyPattern(r"\W*[^.:：。!！\n]*")
_REFUSAL = LazyPattern(patterns(lambda one: one.records.REFUSAL), re.IGNORECASE)
_ASKS_TO_RETRY = "Fix the errors and try again."
"""How Pydantic AI ends the result of a tool that raised `ModelRetry`."""
_ENVELOPE_FIELDS = words(lambda one: one.records.ENVELOPE_FIELDS)
_ERROR_FIELDS = words(lambda one: one.records.ERROR_FIELDS)
_SUCCESS_FIELDS = words(lambda one: one.records.SUCCESS_FIELDS)
_VERDICT_FIELDS = words(lambda one: one.records.VERDICT_FIELDS)
_STATE_FIELDS = words(lambda one: one.records.STATE_FIELDS)


def data_in(text: str) -> Any:
    """A list or a dict, or None. Text that can be read in no sure way has none.

    It is shared between requests, so nobody may change it.
    """
    return _DATA[text]


def value_in(text: str) -> Any:
    """The same, or else the number, boolean or text that the result is."""
    if (data := _DATA[text]) is not None:
        # MCP servers and Gemini wrap a result in this.
        return data["result"] if type(data) is dict and data.keys() == {"result"} else data
    text = text.strip()
    return _BARE_WORDS.get(text, text) if (value := decoded(text)) is ABSENT else value


def reports_failure(text: str) -> bool:
    """Whether a result says that its call failed."""
    return _FAILURES[text]


def says_no(text: str) -> bool:
    """Whether a call that may have worked gave no for an answer, as in `null` or `{"verified": false}`.

    It is quicker to say so than `reports_failure`: a wrong no holds a call back, but a wrong failure goes uncounted.
    """
    return _REFUSALS[text]


def _is_no(value: Any) -> bool:
    match value:
        case str():
            opening = _FIRST_SENTENCE.match(value, 0, _LONGEST_HEADING)
            return bool(opening and _REFUSAL.search(opening[0])) or value.endswith(_ASKS_TO_RETRY)
        case dict():
            fields = {key.lower().replace("_", "").removeprefix("is"): one for key, one in value.items()}
            if any(fields.get(key, True) in (False, "false") for key in (*_VERDICT_FIELDS, *_SUCCESS_FIELDS)):
                return True
            # In a record, a code or a message is data.
            said = [one for one in fields.values() if one is not None] if fields.keys() <= _ENVELOPE_FIELDS else []
            return any(_is_no(str(one) if type(one) is int else one) for one in said)
        case [False, str()]:
            return True
    return value is None or value is False


def _reports_failure(text: str) -> bool:
    if type(value := value_in(text)) is dict and any(_marks_failure(key.lower(), value[key]) for key in value):
        return True
    return bool(_FAILURE.match((value if type(value) is str else text)[:100].lstrip(" \n[<")))


def _marks_failure(key: str, value: Any) -> bool:
    if key in _STATE_FIELDS:
        return type(value) is str and bool(_FAILURE.fullmatch(value))
    return (key in _ERROR_FIELDS and bool(value) and value != "0") or (key in _SUCCESS_FIELDS and value is False)


def _read(text: str) -> Any:
    opening = text[:100].lstrip()[:1]
    if opening in ("[", "{", '"') and type(value := decoded(text)) in (dict, list, str):
        return _read(value) if type(value) is str else _unwrapped(value)
    if values := _json_values(text):
        return values if len(values) > 1 else _unwrapped(values[0])
    if len(text) > _LONGEST:
        return None
    text = text.strip().encode(errors="replace").decode()
    if _OPENS_REPR.match(text) and (value := _repr(text)):
        return value
    if _OPENS_FIELDS.match(text):
        # How a pydantic model prints: `id='A-1' paid=399`.
        fields = _BETWEEN_FIELDS.sub(lambda found: found[1] or ",", text.replace("\\'", ""))
        if fields != text and (value := _repr(f"row({fields})")) and "='" in text:
            return value
    lines = [line.strip().replace("**", "").replace("`", "") for line in text.splitlines() if line.strip()]
    if sum(bool(_RULE.fullmatch(line)) and "|" in line for line in lines) > 1:
        return None
    return _table(lines) or _records(lines) or _coded(lines)


def _unwrapped(value: Any) -> Any:
    """What an MCP result or a list of text blocks holds, where an application has passed it on whole."""
    match value:
        case {"isError": True}:
            return value
        case {"structuredContent": dict(inner)}:
            return inner
        case {"content": [{"type": "text"}, *_] as blocks} | ([{"type": "text"}, *_] as blocks):
            texts = (block.get("text") for block in blocks if type(block) is dict)
            return _read("\n".join(text for text in texts if type(text) is str)) or value
    return value


def _json_values(text: str) -> list[Any] | None:
    """JSON after a heading or in a fence, or one value after another, which is how an MCP server returns a list."""
    if not (first := _OPENS_JSON.search(text, 0, _LONGEST_HEADING)):
        return None
    values, end, read = [], first.end(), json.JSONDecoder().raw_decode
    try:
        while found := _NEXT_JSON.match(text, end):
            end = read(text, found.end())[1]
            values.append(decoded(text[found.end() : end]))
    except (ValueError, RecursionError):
        return None
    # With a second piece further on, either might be text that the result only quotes.
    return values if ABSENT not in values and text.find("{", end) < 0 else None


def _repr(text: str) -> Any:
    try:
        # A backslash could make the parser warn, and no id has one.
        value = _literal(ast.parse(_ENUM.sub(r"\1", text).replace("\\'", "").replace("\\", "/"), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return value if type(value) in (dict, list) else None


def _literal(node: ast.expr | None) -> Any:
    """Nothing is evaluated: `Order(id=1)` is read as its keywords."""
    match node:
        case ast.Constant(value=str() | int() | float() as value):
            return value
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [*map(_literal, items)]
        case ast.Dict(keys=keys, values=values):
            return {str(_literal(key)): _literal(value) for key, value in zip(keys, values, strict=True)}
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as value)):
            return -value
        case ast.Call(func=ast.Name(id="Decimal" | "UUID"), args=[ast.Constant(value=str(value))]):
            return value
        case ast.Call(func=ast.Attribute(attr="date" | "datetime" as kind), args=parts, keywords=zone):
            return _moment(kind, [*map(_literal, parts)], "".join(map(ast.unparse, zone)))
        case ast.Call(keywords=keywords) if keywords:
            return {str(one.arg): _literal(one.value) for one in keywords}
    return None


def _moment(kind: str, parts: list[Any], zone: str) -> str | None:
    """In ISO form. None for a zone other than UTC, without which it would be another time."""
    is_utc = zone.lower().endswith((".utc", "(utc)", "(0)"))
    try:
        moment = date(*parts) if kind == "date" else datetime(*parts).replace(tzinfo=UTC if is_utc else None)
    except (TypeError, ValueError, OverflowError):
        return None
    return moment.isoformat() if is_utc or not zone else None


def _table(lines: list[str]) -> list[Json] | None:
    """Markdown, or values between commas or tabs, under a line of headings."""
    if barred := [line.strip("|") for line in lines if "|" in line and not _RULE.fullmatch(line)]:
        rows = [line.split("|") for line in barred] if any(map(_RULE.fullmatch, lines)) else []
    else:
        rows = list(csv.reader(lines, delimiter="\t" if lines and "\t" in lines[0] else ","))
    head, *body = [[cell.strip() for cell in row] for row in rows] or [[]]
    is_head = len(head) > 1 and all(
        cell == "#" or (_HEADING.fullmatch(cell) and not CODE.search(cell)) for cell in head
    )
    if is_head and all(len(row) == len(head) for row in body):
        return [dict(zip(head, row, strict=True)) for row in body]
    return None


def _records(lines: list[str]) -> list[Json] | None:
    """`key: value` fields, where a row begins each time that the first of the repeated keys comes round."""
    fields = [(key.strip(), value.strip()) for line in lines for key, value in _FIELD.findall(_BULLET.sub("", line))]
    uses = Counter(key for key, _ in fields)
    first = next((key for key in uses if uses[key] > 1), None)
    if first is None:
        return [dict(fields)] if len(fields) > 1 and not any(map(CODE.search, uses)) else None
    rows: list[Json] = []
    for key, value in fields:
        if key == first:
            rows.append({})
        if rows and rows[-1].setdefault(key, value) != value:
            return None
    return rows if len(uses) > 1 and all(len(row) > 1 for row in rows) else None


def _coded(lines: list[str]) -> list[Json] | None:
    """Unbroken lines that each have a code of one shape in one place, as in `1. SO-17 Lamp`."""
    coded = [(at, found) for at, line in enumerate(lines) if (found := CODE.search(_BULLET.sub("", line)))]
    shapes = {(found.string[: found.start()], shape_of(found[0])) for _, found in coded}
    if len(coded) < 2 or len(shapes) > 1 or coded[-1][0] - coded[0][0] >= len(coded):
        return None
    rests = (re.split(r"[,;|(，；（]| - ", found.string[found.end() :].strip(" :：-–—,，("))[0] for _, found in coded)
    return [
        {"id": found[0].lstrip("#"), "title": rest.strip(" )")} for (_, found), rest in zip(coded, rests, strict=True)
    ]


_DATA = TextMemo(_read)
_FAILURES = TextMemo(_reports_failure)
# An MCP server sends no text for `None`.
_REFUSALS = TextMemo(lambda text: not text.strip() or _is_no(value_in(text)))
