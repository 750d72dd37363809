"""Calls in XML-like tags: Qwen3-Coder, Seed, Llama's `<function=`, invoke-XML, MiniMax, DSML, Kimi K3, GLM, Hunyuan.

They are not XML. Values stand unescaped between the tags, and only the schema says whether one is text.
"""

import re
from textwrap import dedent
from typing import Any

from toolmend.core.call import Proposal
from toolmend.core.finding import Finding, Kind
from toolmend.core.limits import MAX_DEPTH
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT, Json
from toolmend.reading.formats.headed import read_body
from toolmend.reading.formats.written import CLOSE, END, M3_TOKEN, NAME, OPEN, Written
from toolmend.reading.strict import strict_value
from toolmend.reading.tools import KnownTools, is_advertised
from toolmend.reading.unreadable import CUT, Unreadable
from toolmend.schema.node import ANYTHING, Node

_CALL_TAG = r"(?:invoke|call|(?:function|tool)(?:_call|_use)?)"
_KEY_TAG = r"(?:param(?:eter)?|arg(?:ument)?|value)"
_IDS = r"""(?:\s++(?:id|index)="[^"<>]{0,64}+")*+"""
_CALL = LazyPattern(
    rf"""{OPEN}{_CALL_TAG}(?:[=/]|{_IDS}\s++(?:name|tool)\s*+=\s*+|>(?={NAME}</function>\s*+\{{))"""
    rf"""["']?({NAME})["']?{_IDS}\s*+(?:(/?){END}|(?:</function>|[,(=])?\s*+(?=\{{))\s*+"""
)
_CALL_END = LazyPattern(rf"\s*+{CLOSE}{_CALL_TAG}{END}")
_KEY = LazyPattern(
    rf"""\s*+{OPEN}{_KEY_TAG}(?P<style>=|\s++(?:name|key)\s*+=\s*+)["']?(?P<key>[^<>"'\n]{{1,256}}+)["']?"""
    rf"""(?:\s++(?:string|type)="(?P<type>\w++)")?\s*+{END}"""
)
_VALUE_END = LazyPattern(rf"{CLOSE}{_KEY_TAG}{END}(?=\s*+(?:(?:{OPEN}|{CLOSE})(?:{_KEY_TAG}|{_CALL_TAG})|\Z))")
_NESTED = LazyPattern(rf"{OPEN}(?:(?:parameter|function|invoke)(?:=|\s++name\s*+=)|arg_(?:key|value){END})|<\|open\|>")
_CDATA = LazyPattern(r"<!\[CDATA\[((?:(?!\]\]>).)*+)\]\]>", re.DOTALL)

_HOLDER = r"(?:json|arguments|args|parameters|input)"
_HOLDER_START = LazyPattern(rf"""\s*+{OPEN}{_HOLDER}(?:\stype="object")?{END}\s*+""")
_HOLDER_END = LazyPattern(rf"\s*+{CLOSE}{_HOLDER}{END}")
_NAMED = LazyPattern(rf"(?:<invoke>\s*+)?<((?:tool_|function_)?name|function)>\s*+({NAME})\s*+</\1>")
_ELEMENT = LazyPattern(rf"\s*+({M3_TOKEN})?<({NAME})([\s/][^<>]{{0,1024}}+)?>")
_ELEMENT_END = LazyPattern(rf"\s*+</({NAME})>")

_GLM_NAME = LazyPattern(rf"({NAME})\s*+(?:<tool_sep{END}\s*+)?(?=({OPEN}arg_key{END})|{CLOSE}tool_call{END})")
_GLM_KEY = LazyPattern(rf"\s*+{OPEN}arg_key{END}([^<>]{{1,256}}+){CLOSE}arg_key{END}\s*+{OPEN}arg_value{END}")
_GLM_VALUE_END = LazyPattern(rf"{CLOSE}arg_value{END}(?=\s*+(?:(?:{OPEN}arg_key|{CLOSE}tool_call){END}|\Z))")


def read_tags(text: str, at: int, tools: KnownTools, marked: bool) -> Written | None:
    """A tag that names the tool, around JSON or a tag for each parameter."""
    head = _CALL.match(text, at)
    if head is None:
        return None
    name, at = head[1], head.end()
    if head[2]:
        return Written([Proposal(name, {})], at, marked=True)
    if text.startswith("{", at):
        calls, at = read_body(name, text, at, tools)
        return Written(calls, closed.end() if (closed := _CALL_END.match(text, at)) else at, marked=True)
    calls, at = _parameters(name, text, at, tools) if _KEY.match(text, at) else _held(name, text, at, tools)
    return Written(calls, _closed(name, text, at), marked=True)


def read_named(text: str, at: int, tools: KnownTools, marked: bool) -> Written | None:
    """After a marker, an element with the tool's name and one with its arguments."""
    head = _NAMED.match(text, at) if marked else None
    if head is None:
        return None
    calls, at = _held(head[2], text, head.end(), tools)
    return Written(calls, _closed(head[2], text, at))


def read_element(text: str, at: int, tools: KnownTools, marked: bool) -> Written | None:
    """An element that is named for the tool, with one for each parameter or with JSON inside."""
    head = _ELEMENT.match(text, at)
    # `<search>` may be any markup; `<search_orders>` is a call.
    if head is None or (head[2].isalpha() and not marked) or not is_advertised(name := head[2], tools):
        return None
    calls, at = _contents(name, text, head.end(), tools)
    closed = _ELEMENT_END.match(text, at)
    if head[3] or not closed or closed[1] != name:
        raise Unreadable("call_broken", at, name=name)
    return Written(calls, closed.end())


def read_glm(text: str, at: int, tools: KnownTools, marked: bool) -> Written | None:
    head = _GLM_NAME.match(text, at)
    if head is None or not (marked or head[2]):
        return None
    name, at = head[1], head.end()
    root = _root(name, tools)
    arguments: Json = {}
    while tag := _GLM_KEY.match(text, at):
        value, at = _value(name, text, tag.end(), _GLM_VALUE_END)
        key = tag[1].strip()
        _add(name, arguments, key, _typed(value, key, root), at)
    return Written([Proposal(name, arguments)], _closed(name, text, at), marked=True)


def _parameters(name: str, text: str, at: int, tools: KnownTools) -> tuple[list[Proposal], int]:
    root = _root(name, tools)
    arguments: Json = {}
    findings: tuple[Finding, ...] = ()
    while tag := _KEY.match(text, at):
        value, at = _value(name, text, tag.end(), _VALUE_END)
        key, start = tag["key"].strip(), text.index("<", tag.start())
        if tag["type"] in ("true", "string", "raw"):
            _add(name, arguments, key, value, at)
            continue
        newline = "\r\n" if value[:1] == "\r" and text.endswith("\r\n", 0, start) else "\n"
        if value.endswith((" ", "\t")) and value.startswith(newline):
            body, _, margin = value.rpartition("\n")
            if margin.isspace() and text.endswith(f"\n{margin}", 0, start):
                # The tags are indented, and nothing says how much of the value's own indentation is theirs.
                value, findings = f"{dedent(body)}\n", (Finding("value_indented", Kind.INFERRED),)
        # Templates put a value on lines of its own; those two line breaks are theirs.
        if tag["style"] == "=" or value.startswith(newline):
            value = value.removeprefix(newline).removesuffix(newline)
        _add(name, arguments, key, _typed(value, key, ANYTHING if tag["type"] else root), at)
    return [Proposal(name, arguments, findings)], at


def _held(name: str, text: str, at: int, tools: KnownTools) -> tuple[list[Proposal], int]:
    """The arguments at `at`, which an element such as `<arguments>` may hold."""
    holder, element = _HOLDER_START.match(text, at), _ELEMENT.match(text, at)
    if holder is None or (element and element[2] in _root(name, tools).properties):
        return _contents(name, text, at, tools)
    calls, at = _contents(name, text, holder.end(), tools)
    return calls, _closed(name, text, at, _HOLDER_END)


def _contents(name: str, text: str, at: int, tools: KnownTools) -> tuple[list[Proposal], int]:
    if text[at : at + 80].lstrip().startswith("{"):
        return read_body(name, text, at, tools)
    arguments, at = _elements(name, text, at, _root(name, tools), 1)
    return [Proposal(name, arguments)], at


def _elements(name: str, text: str, at: int, node: Node, depth: int) -> tuple[Any, int]:
    """The list or the object that a run of elements spells, each named for its key."""
    if depth > MAX_DEPTH:
        raise Unreadable("too_deep", at, str(MAX_DEPTH), name=name)
    is_list = "array" in node.types
    members: dict[Any, Any] = {}
    while (tag := _ELEMENT.match(text, at)) and not tag[3]:
        key, closer = len(members) if is_list else tag[2], f"{tag[1] or ''}</{tag[2]}>"
        child = node.child(key)
        if child.types & {"array", "object"} and "string" not in child.types and _ELEMENT.match(text, tag.end()):
            value, inner = _elements(name, text, tag.end(), child, depth + 1)
            if (end := text.find(closer, inner)) < 0 or text[inner:end].strip():
                break
        elif (end := text.find(closer, tag.end())) >= 0:
            value = _typed(text[tag.end() : end].removeprefix("\n").removesuffix("\n"), key, node)
        else:
            break
        # A list's members are not named for keys, so such a name would be lost.
        if is_list and tag[2] in child.properties and type(value) is not dict:
            break
        _add(name, members, key, value, at)
        at = end + len(closer)
    return list(members.values()) if is_list else members, at


def _value(name: str, text: str, at: int, ending: LazyPattern) -> tuple[str, int]:
    end = ending.search(text, at)
    if end is None:
        raise Unreadable("call_broken" if text.rstrip().endswith(">") else CUT, len(text), name=name)
    # An opening tag inside means that this value's own end is missing, and that it has swallowed the next.
    if _NESTED.search(text, at, end.start()):
        raise Unreadable("call_broken", end.end(), name=name)
    return text[at : end.start()], end.end()


def _typed(text: str, key: str | int, parent: Node) -> Any:
    """The value that `text` stands for. Where the schema allows a string, it stays one."""
    text = cdata[1] if (cdata := _CDATA.fullmatch(text)) else text
    types = parent.child(key).types
    if isinstance(key, str):
        if text == "null" and ("null" in types or key not in parent.required):
            return None
        if key not in parent.properties and not parent.invites_keys:
            return text  # The key may yet be respelled to one that takes text.
    opener = text.lstrip()[:1]
    if "string" in types and not (opener == "[" and "array" in types) and not (opener == "{" and "object" in types):
        return text
    value = strict_value(text)
    return text if value is ABSENT else value


def _root(name: str, tools: KnownTools) -> Node:
    return offer.schema.root if (offer := tools(name)) else ANYTHING


def _add(name: str, arguments: dict[Any, Any], key: str | int, value: Any, at: int) -> None:
    if key in arguments:
        raise Unreadable("key_conflict", at, str(key)[:60], name=name)
    arguments[key] = value


def _closed(name: str, text: str, at: int, ending: LazyPattern = _CALL_END) -> int:
    """Without the closing tag, more values may have been on their way."""
    if closed := ending.match(text, at):
        return closed.end()
    raise Unreadable("call_broken" if text.find(">", at) >= 0 else CUT, at, name=name)
