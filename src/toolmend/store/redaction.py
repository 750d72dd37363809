"""What a record may say. Names come from the tool's definition, never from the model, which can put a value in one."""

import json
import re
from functools import lru_cache, reduce
from itertools import islice
from typing import Any

from toolmend.core.call import Call
from toolmend.core.errors import DefinitionError
from toolmend.core.finding import Finding
from toolmend.core.tool import Tool
from toolmend.core.values import ABSENT, Json, Path, leaves, show_path
from toolmend.languages import ENGLISH, patterns
from toolmend.review.context import without_context
from toolmend.schema.compiled import compile_schema
from toolmend.schema.node import ANYTHING, Node
from toolmend.text.quoting import clip, visible
from toolmend.wording.findings import observe

_HIDDEN = "[hidden]"

_SHORTEST_SECRET = 4
_NAME, _TEXT, _ITEMS, _DEPTH = 128, 200, 8, 3
_SECRET_WORD = re.compile(patterns(lambda one: one.credentials.SECRET), re.IGNORECASE)
# A URL with a user in it, or the start of a well-known kind of key.
_KEY = r"://[^/\s]*@|\b[sprg]k[-_]\w|\bgh[ops]_\w|\beyJ\w{10}"
_KEY_AND_REST = re.compile(rf"(?:{_KEY})[\w.-]*", re.ASCII)
# That, or an unbroken run that is too long for a word, as keys are, but also many ids.
_SECRET_SHAPE = re.compile(_KEY + r"|[A-Za-z0-9+=]{20}|(?=[A-Za-z_-]{0,24}\d)[A-Za-z0-9_-]{24}")
_ESCAPES = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))+')
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_visible = lru_cache(1024)(visible)


def label(name: str) -> str:
    """A name that is safe in a log line and in any database."""
    return _visible(name[:_NAME])


def tool_label(tool: Tool | None) -> str:
    return "" if tool is None else label(tool.full_name)


def root_of(tool: Tool | None) -> Node:
    try:
        return ANYTHING if tool is None or tool.parameters is None else compile_schema(tool.parameters).root
    except DefinitionError:
        return ANYTHING


def path_label(path: Path, node: Node) -> str:
    """`path` without its indexes, and with `*` for each key that the schema does not have."""
    shown = ""
    for step in path:
        if isinstance(step, int):
            shown += "[]"
        else:
            shown += f".{step}" if any(step in one.properties for one in (node, *node.branches)) else ".*"
        node = node.child(step)
    return label(shown.removeprefix("."))


def detail_of(finding: Finding, call: Call, words: str) -> Json:
    """A finding's values, its call and the user's words: shortened, and without credentials or the context."""
    root = root_of(call.tool)
    detail = _values_of(finding, root)
    if any(value == _HIDDEN for _, value in leaves(detail)):
        return detail
    arguments = without_context(call.arguments, None, call.repairs)
    around = {"reason": observe(finding, ENGLISH), "arguments": arguments, "words": words}
    return detail | {key: _cleaned(value, root, _DEPTH) for key, value in around.items() if value}


def secrets_in(call: Call) -> list[str]:
    """The arguments that their names or their schemas mark as credentials."""
    root = root_of(call.tool)
    found = (str(value) for path, value in leaves(call.arguments) if _leads_to_secret(path, root))
    return [text for text in found if len(text) >= _SHORTEST_SECRET]


def masked(text: str, secrets: list[str], limit: int) -> str:
    """The start of `text` without `secrets`, and without what is surely a key. A secret may reach past the cut."""
    text = _without(secrets, text)
    # JSON has many ways to write one secret, so the escapes are undone where they hide one.
    plain = _ESCAPES.sub(lambda found: json.loads(f'"{found[0]}"'), text) if secrets else text
    if any(secret in plain for secret in secrets):
        text = _without(secrets, plain)
    return clip(_KEY_AND_REST.sub(_HIDDEN, text[: limit * 2]), limit)


def unless_secret(unread: str, tool: Tool | None) -> str:
    """For a call whose arguments could not be read, so that its secrets are not known."""
    return _HIDDEN if _may_hold_secret(unread, root_of(tool)) else unread


def _without(secrets: list[str], text: str) -> str:
    for secret in sorted(secrets, key=len, reverse=True):  # One may be the start of another.
        text = text.replace(secret, _HIDDEN)
    return text


def _may_hold_secret(text: str, node: Node) -> bool:
    """Text that failed to parse can hold any of the keys, so one word condemns it."""
    return any(_is_secret(*pair) for pair in node.properties.items()) or _names_secret(text)


def _values_of(finding: Finding, root: Node) -> Json:
    parts = {"path": show_path(finding.path), "evidence": finding.evidence}
    values = {"before": finding.before, "after": finding.after, "options": list(finding.options) or ABSENT}
    detail = {key: text for key, text in parts.items() if text}
    detail |= {key: value for key, value in values.items() if value is not ABSENT}
    if _leads_to_secret(finding.path, root):
        return dict.fromkeys(detail, _HIDDEN)
    node = reduce(Node.child, finding.path, root)
    return {key: _cleaned(value, node, _DEPTH) for key, value in detail.items()}


def _leads_to_secret(path: Path, node: Node) -> bool:
    return any(_is_secret(step, node := node.child(step)) for step in path)


def _cleaned(value: Any, node: Node, depth: int) -> Any:
    if isinstance(value, str):
        head = value[: _TEXT * 2]
        return _HIDDEN if _may_hold_secret(head, node) or _SECRET_SHAPE.search(head) else value[:_TEXT]
    if not isinstance(value, (dict, list)):
        return value
    if not depth:
        return "…"
    if isinstance(value, list):
        return [_cleaned(item, node.items, depth - 1) for item in value[:_ITEMS]]
    # A header or a variable may come as {"name": "Authorization", "value": ...}.
    if any(isinstance(item, str) and _names_secret(item[:_NAME]) for item in value.values()):
        return _HIDDEN
    kept = {}
    for key, item in islice(value.items(), _ITEMS):
        child = node.child(key)
        kept[_cleaned(key, ANYTHING, 0)] = _HIDDEN if _is_secret(key, child) else _cleaned(item, child, depth - 1)
    return kept


def _is_secret(step: str | int, node: Node) -> bool:
    marked = node.format == "password" or node.keywords.get("writeOnly") is True
    return marked or (isinstance(step, str) and _names_secret(step[: _TEXT * 2]))


def _names_secret(text: str) -> bool:
    return bool(_SECRET_WORD.search(_CAMEL.sub("_", text)))
