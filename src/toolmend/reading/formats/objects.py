"""Calls as JSON: Hermes, Qwen, Llama, early Mistral, Granite, Command R, and copies of a provider's wire form."""

from typing import Any

from toolmend.core.call import Proposal
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT, Json
from toolmend.reading.arguments import read_arguments
from toolmend.reading.formats.written import NAME, Written
from toolmend.reading.proposals import as_findings, faulty, with_findings
from toolmend.reading.strict import strict_value
from toolmend.reading.tolerant import Scanner
from toolmend.reading.tools import KnownTools
from toolmend.reading.unreadable import CUT, Unreadable
from toolmend.schema.toolset import Offer

_NAMES = ("name", "function", "tool", "tool_name", "toolName", "function_name", "func_name", "recipient_name", "action")
_ARGUMENTS = ("arguments", "parameters", "params", "args", "input", "tool_input", "action_input", "kwargs")
_HOLDERS = ("tool_calls", "tool_uses", "function_calls", "tool_call", "function_call", "functionCall", "function")
_BESIDE = frozenset({"type", "id", "index", "call_id", "tool_call_id", "role", "content", "thought", "reasoning"})
CALL_KEYS = _BESIDE.union(_NAMES, _ARGUMENTS, _HOLDERS)
PARALLEL = frozenset({"multi_tool_use.parallel", "multi_tool_use_parallel", "functions.multi_tool_use.parallel"})

_START = LazyPattern(rf"""[\[(\s]{{0,200}}+(?:\{{|(?<=[\[(\s])["']{NAME}["']\s*+,\s*+\{{)""")
_BETWEEN_TAGS = LazyPattern(r"(?:(?<=>)|(?<=>\n))[^<]++")
_NAMED = LazyPattern(rf"""["'“](?:{"|".join(_NAMES)})["'”]\s*+[:：]\s*+["'“]({NAME})["'”]""")
_HAS_ARGUMENTS = LazyPattern(rf"""["'“](?:{"|".join(_ARGUMENTS)})["'”]\s*+[:：]""")
_DEFINITION = LazyPattern(
    r"""["']parameters["']\s*+:\s*+\{\s*+["'](?:type["']\s*+:\s*+["'](?:object|dict)|properties)"""
)
_FIRST_WORD = LazyPattern(rf"""[\[({{\s]++["'](?:name["']\s*+:\s*+["'])?+({NAME})["']""")
_GLANCE = 1000


def read_objects(text: str, at: int, tools: KnownTools, marked: bool) -> Written | None:
    if text[at] not in "{[" or not _START.match(text, at):
        return None
    if (tagged := _BETWEEN_TAGS.match(text, at)) and (calls := _strict_calls(tagged[0], tools, marked)):
        return Written(calls, at + len(tagged[0].rstrip()))
    scanner = Scanner(text, at)
    try:
        value = scanner.container()
    except Unreadable as error:
        glance = at, at + _GLANCE
        named = _NAMED.search(text, *glance)
        if named and (marked or (_HAS_ARGUMENTS.search(text, *glance) and not _DEFINITION.search(text, *glance))):
            error.name = named[1]
        elif error.code == CUT and (first := _FIRST_WORD.match(text, at)) and _is_identifier(first[1], marked):
            error.name = "" if _DEFINITION.search(text, *glance) else first[1]
        raise
    calls = calls_in(value, tools, marked)
    if calls is None:
        raise Unreadable("call_broken", scanner.at)
    if scanner.repairs:
        written = text[at : scanner.at]
        calls = [
            with_findings(call, as_findings(scanner.repairs, written, call.arguments, len(calls))) for call in calls
        ]
    return Written(calls, scanner.at)


def _strict_calls(text: str, tools: KnownTools, marked: bool) -> list[Proposal] | None:
    """Where tags show the end of the JSON, the strict parser can read it, at ten times the scanner's speed."""
    try:
        return calls_in(strict_value(text), tools, marked)
    except Unreadable:
        return None


def calls_in(value: Any, tools: KnownTools, marked: bool) -> list[Proposal] | None:
    """The calls that a value spells out, or None if it is other data. Beside a call, other data is a fault."""
    if type(value) is dict:
        return _object_calls(value, tools, marked)
    if type(value) is not list:
        return None
    if len(value) == 2 and type(value[0]) is str and type(value[1]) is dict:
        return [Proposal(value[0], value[1])]
    parts = [calls_in(item, tools, marked) for item in value]
    calls = [call for part in parts for call in part or ()]
    return [*calls, faulty("", "call_broken")] if calls and None in parts else calls or None


def _object_calls(value: Json, tools: KnownTools, marked: bool) -> list[Proposal] | None:
    keys = value.keys() - _BESIDE
    if len(keys) == 1:
        (only,) = keys
        if only in _HOLDERS and type(value[only]) in (dict, list):
            return calls_in(value[only], tools, marked)
        if len(value) == 1 and type(value[only]) is dict and _is_identifier(only, marked) and tools(only):
            return [Proposal(only, value[only])]
    name_key = next((key for key in _NAMES if type(value.get(key)) is str), None)
    if name_key is None:
        return None
    name, key = value[name_key], next((key for key in _ARGUMENTS if key in value), None)
    if key is None:
        flat = {other: item for other, item in value.items() if other != name_key}
        offer = tools(name) if _is_identifier(name, marked) else None
        if (
            flat
            and offer
            and name_key not in (declared := offer.schema.root.properties)
            and flat.keys() <= declared.keys()
        ):
            return [Proposal(name, flat)]
        if not marked:
            return None
    arguments = value.get(key or "", ABSENT)
    is_schema = type(arguments) is dict and "properties" in arguments and arguments.get("type") in ("object", "dict")
    if not marked and key == "parameters" and (is_schema or "description" in value):
        return None
    if keys - {name_key, key} or (key is None and "content" in value) or _has_strayed(value, arguments, tools(name)):
        return [faulty(name, "call_broken")]
    if name in PARALLEL and not tools(name):
        return calls_in(arguments, tools, marked)
    if type(arguments) is not str:
        return [Proposal(name, arguments)]
    try:
        values, repairs = read_arguments(arguments)
    except Unreadable as error:
        return [Proposal(name, ABSENT, (error.finding,))]
    return [Proposal(name, one, as_findings(repairs, arguments, one, len(values))) for one in values or [ABSENT]]


def _has_strayed(call: Json, arguments: Any, offer: Offer | None) -> bool:
    """Whether an `id` or a `content` beside the arguments may be one of them. A provider's own form has a `type`."""
    if len(call) <= 2 or offer is None or type(arguments) is not dict or call.get("type") in ("function", "tool_use"):
        return False
    return any(key in call and key not in arguments for key in _BESIDE.intersection(offer.schema.root.properties))


def _is_identifier(key: str, marked: bool) -> bool:
    """`{"weather": {...}}` is as good an answer as a call; `{"get_weather": {...}}` is not."""
    return marked or not key.isalpha()
