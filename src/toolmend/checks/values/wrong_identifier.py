"""An identifier other than the one that the user typed, or one that appears nowhere in the conversation."""

import re

from toolmend.checks.base import PendingCall
from toolmend.checks.values.placeholder import is_stand_in
from toolmend.core.finding import Finding
from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns
from toolmend.schema.parameters import VERSIONS, Argument, Parameter, ValueKind
from toolmend.schema.stamps import looks_temporal
from toolmend.seen import Seen
from toolmend.seen.actions import CREATING, does
from toolmend.seen.mentions import ValueMention, fact_of
from toolmend.seen.sources import LONGEST_VALUE, Sources
from toolmend.seen.unused import Unused
from toolmend.text.direction import ranges_in
from toolmend.text.identifiers import shape_of
from toolmend.text.search import stands_in
from toolmend.text.words import fold

_TOKEN = LazyPattern(r"[a-z0-9]+")
_DIGITS = LazyPattern(r"[0-9]+")
_PREFIXED = LazyPattern(r"([a-z][a-z_#-]+)([0-9]+)")
_CODE = LazyPattern(r"[A-Z]{1,6}[-_]?[0-9]{2,12}[A-Z]?")
"""In lower case, it is as often a branch, a type or a version: `fix-12`, `int64`, `py312`."""
_SERIAL = LazyPattern(r"(?<!\d)(?!(?:19|20)\d\d(?!\d))\d{4}")
"""Fewer digits, or those of a year, may name a standard or a period that the model knows: H265, FY2023."""
_PREFIX = LazyPattern(r"[a-z]{1,6}[_-]")
_VERSION = LazyPattern(r"(?:^|[_-])v[0-9]+$")
_ONLY_COPIED = LazyPattern(r"(?a)[\w.+-]+@[\w-]+\.[\w.-]+|(?!1\d{12}$|\d+000$)\+?(?:[a-z-]{0,6}\d){11,24}[a-z]?")
"""An email address, or a number as long as a telephone's or a parcel's, whatever its parameter is called."""
_RELATIVE = LazyPattern(patterns(lambda one: one.grammar.RELATIVE))
_SHORTEST_TAIL = 2
_PHONE_DIGITS, _LONGEST_ACRONYM, _SHORTEST_NUMBER, SHORT_REQUEST = 7, 5, 4, 120


def wrong_identifier(argument: Argument, call: PendingCall, seen: Seen) -> Finding | None:
    is_free = not holds_identifier(argument)
    if is_free and not (argument.parameter.derived(may_name_a_thing) and is_code(argument.value)):
        return None
    sources, value = seen.sources, str(argument.value).strip().removesuffix(".0")
    if stands_in(fold(value), sources.request):
        return None
    is_invented = _is_unsourced(value, argument.parameter, sources) and sources.are_binding
    # A long request is about several things, and a result of this turn may lead from one id to another.
    if not is_invented and (len(seen.request) > SHORT_REQUEST or sources.have_new_results):
        return None
    is_listed = is_free and _is_like_listed_codes(value, sources)
    if is_free and not (is_listed or _SERIAL.search(value)):
        return None
    typed = [one for one in seen.derived(Unused).of("code", "number", "email") if _is_like(one, value)]
    if len(typed) == 1 and (is_invented or _is_all_that_is_named(typed[0], value, seen)):
        return argument.contradiction("identifier_other", fact_of(typed[0]), typed[0].value)
    return argument.doubt("identifier_unsourced") if is_invented and (is_listed or not is_free) else None


def may_name_a_thing(parameter: Parameter) -> bool:
    """Whether a code in it may be of something that exists, although its name does not say so: `plan`, `request_id`."""
    is_new = does(parameter.offer, CREATING) or VERSIONS.meets(parameter.stems[:1])
    return parameter.kind in (ValueKind.OWN, ValueKind.FACT) and not is_new


def is_code(value: object) -> bool:
    return type(value) is str and bool(_CODE.fullmatch(value))


def _is_like_listed_codes(value: str, sources: Sources) -> bool:
    """Whether results have several values of its shape."""
    alike = re.findall(rf'"{_DIGITS.sub("[0-9]+", fold(value))}"', sources.text("tool"))
    return len(set(alike)) > 1


def _is_all_that_is_named(typed: ValueMention, value: str, seen: Seen) -> bool:
    if _RELATIVE.search(fold(f"{seen.request[: typed.start]}@{seen.request[typed.end :]}")):
        return False
    # Digits alone do not show that two ids are of one kind of thing.
    is_same_kind = typed.kind != "number" or seen.sources.origin(value) == "user"
    return is_same_kind and sum(_is_like(one, value) for one in seen.mentions if one.stands) == 1


def holds_identifier(argument: Argument) -> bool:
    _, parameter, value = argument
    if type(value) is str and not 0 < len(value) <= LONGEST_VALUE:
        return False
    if parameter.kind is ValueKind.FACT and type(value) is str:
        return bool(_ONLY_COPIED.fullmatch(value.lower())) and not looks_temporal(value)
    return parameter.kind is ValueKind.IDENTIFIER and value != []


def _is_like(mention: ValueMention, value: str) -> bool:
    if mention.kind == "number":
        return mention.text.isdigit() and value.isdigit() and len(mention.text) == len(value) >= _SHORTEST_NUMBER
    return "@" in value if mention.kind == "email" else shape_of(mention.text.upper()) == shape_of(value.upper())


def _is_unsourced(value: str, parameter: Parameter, sources: Sources) -> bool:
    text = fold(value)
    if sources.hold(text) or stands_in(text, parameter.stated):
        return False
    missing = [token for token in _TOKEN.findall(text) if not sources.hold(token)]
    if "@" in text:
        # It may be dictated, or follow a pattern that the instructions give.
        name, _, domain = text.partition("@")
        if is_stand_in(text):
            return False  # `placeholder` has let it pass.
        is_given = sources.origin(f"@{domain}", whole=False) == "system" or not sources.contain(domain)
        return not (is_given and not missing) and not sources.contain(f"{name}%40{domain}")
    digits = "".join(_DIGITS.findall(text))
    if not digits:
        is_a_code = value.isupper() and value.isalpha() and len(value) > _LONGEST_ACRONYM
        return (bool(missing) and is_a_code) or _mimics_a_code(text, sources)
    if is_completed(value, sources):
        return False
    if all(map(str.isalpha, missing)):
        return _is_stub(text, sources)
    return not _is_respelled(text, digits, sources) and (len(text) > 2 or not _is_a_position(text, parameter))


def is_completed(code: str, sources: Sources) -> bool:
    """Whether the user gave only its last digits, which end no known code, and a known one has the rest."""
    for tail in _DIGITS.findall(sources.request):
        if _SHORTEST_TAIL <= len(tail) < len(code) and code.endswith(tail):
            alike = [one for one in sources.tokens if len(one) == len(code)]
            head = code.removesuffix(tail)
            return any(one.startswith(head) for one in alike) and not any(one.endswith(tail) for one in alike)
    return False


def _mimics_a_code(text: str, sources: Sources) -> bool:
    """Words after a prefix that the results have only before digits: `tk_lost_key` beside `tk_90c4e1`."""
    prefix = _PREFIX.match(text)
    real = re.findall(rf'"{prefix[0]}([\w-]+)"', sources.text("tool")) if prefix else []
    return bool(real) and all(_DIGITS.search(one) and not _VERSION.search(one) for one in real)


def _is_stub(text: str, sources: Sources) -> bool:
    """A prefix before a number that was given is the tool's spelling of it, unless the real ones tell otherwise.

    They do if all of them are longer, or if the number was given only as the end of another code.
    """
    if not (parts := _PREFIXED.fullmatch(text)):
        return False
    if not (real := re.findall(rf"{re.escape(parts[1])}([0-9]+)", sources.text("tool"))):
        return False
    is_given = re.search(rf"(?<![\w-]){parts[2]}(?![0-9])", f"{sources.text('user')} {sources.text('tool')}", re.ASCII)
    return not is_given or min(map(len, real)) > len(parts[2]) + 1


def _is_respelled(text: str, digits: str, sources: Sources) -> bool:
    """Typed in groups, with another country code, in words, or as part of a range."""
    if len(digits) >= _PHONE_DIGITS and digits[-_PHONE_DIGITS:] in sources.bare_dialogue:
        return True
    if len(digits) > 15 or not text.endswith(digits):
        return False
    return sources.have_number(int(digits)) or any(int(digits) in span for span in ranges_in(sources.request))


def _is_a_position(text: str, parameter: Parameter) -> bool:
    """Small numbers also count rows, pick a default, or come from a list in the description."""
    return text == "0" or len(parameter.path) > 1 or stands_in(text, parameter.description)
