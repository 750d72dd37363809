"""Calls in XML-like tags: Qwen3-Coder, Seed, Llama's `<function=`, invoke-XML, MiniMax, DeepSeek's DSML, and GLM.

They are not XML. Values stand unescaped between the tags, and only the schema says whether one is text.
"""

import re
from textwrap import dedent
from typing import Any

from toolmend.core.call import Proposal
from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT, Json
from toolmend.reading.formats.headed import read_body
from toolmend.reading.formats.written import NAME, Written
from toolmend.reading.proposals import IN_PROSE, with_findings
from toolmend.reading.strict import strict_value
from toolmend.reading.tools import KnownTools, is_advertised
from toolmend.reading.unreadable import CUT, Unreadable
from toolmend.schema.toolset import Offer

PREFIX = r"(?:[ ]?[|｜]{1,2}[ ]?DSML[ ]?[|｜]{1,2}[ ]?|\w{1,16}:)?"
_CALL_TAG = r"(?:invoke|(?:function|tool)(?:_call|_use)?)"
_KEY_TAG = r"(?:param(?:eter)?|argument)"
_CALL = LazyPattern(
    rf"""<{PREFIX}{_CALL_TAG}(?:[=/]|\s++name\s*+=\s*+|>(?={NAME}</function>\s*+\{{))"""
    rf"""["']?({NAME})["']?\s*+(?:(/?)>|(?:</function>|[,(=])?\s*+(?=\{{))\s*+"""
)
_KEY = LazyPattern(
    rf"""\s*+<{PREFIX}{_KEY_TAG}(=|\s++name\s*+=\s*+)["']?([^<>"'\n]{{1,256}}+)["']?(?:\s++string="(\w++)")?\s*+>"""
)
_VALUE_END = LazyPattern(rf"</{PREFIX}{_KEY_TAG}>(?=\s*+(?:</?{PREFIX}(?:{_KEY_TAG}|{_CALL_TAG})|\Z))")
_NESTED = LazyPattern(rf"<{PREFIX}(?:parameter|function|invoke)(?:=|\s++name\s*+=)|<arg_(?:key|value)>")
_CALL_END = LazyPattern(rf"\s*+</{PREFIX}{_CALL_TAG}>")

_ELEMENT = LazyPattern(rf"\s*+<({NAME})([\s/][^<>]{{0,1024}}+)?>\s*+")
_ELEMENT_END = LazyPattern(rf"\s*+</({NAME})>")

_GLM_NAME = LazyPattern(rf"({NAME})\s*+(?:<tool_sep>\s*+)?(?=<arg_key>|</tool_call>)")
_GLM_KEY = LazyPattern(r"\s*+<arg_key>([^<>]{1,256}+)</arg_key>\s*+<arg_value>")
_GLM_VALUE_END = LazyPattern(r"</arg_value>(?=\s*+(?:<arg_key>|</tool_call>|\Z))")
_CDATA = LazyPattern(r"<!\[CDATA\[((?:(?!\]\]>).)*+)\]\]>", re.DOTALL)


def read_tags(text: str, at: int, tools: KnownTools, marked: bool) -> Written | None:
    head = _CALL.match(text, at)
    if head is None:
        return None
    name, at = head[1], head.end()
    if head[2]:
        return Written([Proposal(name, {})], at, marked=True)
    if text.startswith("{", at):
        calls, at = read_body(name, text, at, tools)
        return Written(calls, closed.end() if (closed := _CALL_END.match(text, at)) else at, marked=True)
    offer = tools(name)
    arguments: Json = {}
    findings: tuple[Finding, ...] = ()
    while tag := _KEY.match(text, at):
        value, at = _value(name, text, tag.end(), _VALUE_END)
        style, key, is_string = tag[1], tag[2].strip(), tag[3]
        if is_string != "true":
            newline = "\r\n" if value[:1] == "\r" and text.endswith("\r\n", 0, text.index("<", tag.start())) else "\n"
            if value.endswith((" ", "\t")) and value.startswith(newline):
                body, _, margin = value.rpartition("\n")
                if margin.isspace() and text.endswith(f"\n{margin}", 0, text.index("<", tag.start())):
                    # The tags are indented, and nothing says how much of the value's own indentation is theirs.
                    value, findings = f"{dedent(body)}\n", (Finding("value_indented", Kind.INFERRED),)
            # Templates put a value on lines of its own; those two line breaks are theirs.
            if style == "=" or value.startswith(newline):
                value = value.removeprefix(newline).removesuffix(newline)
            value = cdata[1] if (cdata := _CDATA.fullmatch(value)) else value
        typed = value if is_string == "true" else _typed(value, key, None if is_string else offer)
        _add(name, arguments, key, typed, at)
    return Written([Proposal(name, arguments, findings)], _closed(name, text, at), marked=True)


def read_element(text: str, at: int, tools: KnownTools, marked: bool) -> Written | None:
    """An element that is named for the tool, with one for each parameter or with JSON inside."""
    head = _ELEMENT.match(text, at)
    # `<search>` may be any markup; `<search_orders>` is a call.
    if head is None or (head[1].isalpha() and not marked) or not is_advertised(name := head[1], tools):
        return None
    at = head.end()
    arguments: Json = {}
    if text.startswith("{", at):
        calls, at = read_body(name, text, at, tools)
    else:
        while (tag := _ELEMENT.match(text, at)) and not tag[2] and (end := text.find(f"</{tag[1]}>", tag.end())) >= 0:
            value = text[tag.end(1) + 1 : end].removeprefix("\n").removesuffix("\n")
            _add(name, arguments, tag[1], _typed(value, tag[1], tools(name)), at)
            at = end + len(tag[1]) + len("</>")
        calls = [Proposal(name, arguments)]
    closed = _ELEMENT_END.match(text, at)
    if head[2] or not closed or closed[1] != name:
        raise Unreadable("call_broken", at, name=name)
    # The same tags could lay out an answer.
    return Written([with_findings(call, IN_PROSE) for call in calls], closed.end())


def read_glm(text: str, at: int, tools: KnownTools, marked: bool) -> Written | None:
    head = _GLM_NAME.match(text, at)
    if head is None or not (marked or text.startswith("<arg_key>", head.end())):
        return None
    name, at = head[1], head.end()
    offer = tools(name)
    arguments: Json = {}
    while tag := _GLM_KEY.match(text, at):
        value, at = _value(name, text, tag.end(), _GLM_VALUE_END)
        key = tag[1].strip()
        _add(name, arguments, key, _typed(value, key, offer), at)
    return Written([Proposal(name, arguments)], _closed(name, text, at), marked=True)


def _value(name: str, text: str, at: int, ending: LazyPattern) -> tuple[str, int]:
    end = ending.search(text, at)
    if end is None:
        raise Unreadable("call_broken" if text.rstrip().endswith(">") else CUT, len(text), name=name)
    # An opening tag inside means that this value's own end is missing, and that it has swallowed the next.
    if _NESTED.search(text, at, end.start()):
        raise Unreadable("call_broken", end.end(), name=name)
    return text[at : end.start()], end.end()


def _typed(text: str, key: str, offer: Offer | None) -> Any:
    """The value that `text` stands for. Where the schema allows a string, it stays one."""
    root = offer.schema.root if offer else None
    types = root.child(key).types if root else frozenset()
    if root and text == "null" and ("null" in types or key not in root.required):
        return None
    if root and key not in root.properties and not root.invites_keys:
        return text  # The key may yet be respelled to one that takes text.
    opener = text.lstrip()[:1]
    if "string" in types and not (opener == "[" and "array" in types) and not (opener == "{" and "object" in types):
        return text
    value = strict_value(text)
    return text if value is ABSENT else value


def _add(name: str, arguments: Json, key: str, value: Any, at: int) -> None:
    if key in arguments:
        raise Unreadable("key_conflict", at, key[:60], name=name)
    arguments[key] = value


def _closed(name: str, text: str, at: int) -> int:
    """Without the closing tag, more values may have been on their way."""
    if closed := _CALL_END.match(text, at):
        return closed.end()
    raise Unreadable("call_broken" if text.find(">", at) >= 0 else CUT, at, name=name)
