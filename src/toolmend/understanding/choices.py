"""Enums, vocabulary and booleans: values that the user gives by naming them."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from toolmend.routing.lexicon import STOP_WORDS
from toolmend.schema.parameters import parameter_at
from toolmend.schema.toolset import Offer
from toolmend.seen.choices import Choices, Named, may_take_back
from toolmend.text.negation import DENYING, LACKING, LEAVING_OUT
from toolmend.understanding.draft import Draft
from toolmend.understanding.fields import Field
from toolmend.understanding.records import Entity
from toolmend.understanding.surroundings import is_corrected, is_taken_back, side_of

_EVERYDAY = STOP_WORDS | {"all", "none", "default", "get", "new", "up", "off", "one", "list", "show", "find", "set"}
_AFFIRMING = frozenset(
    """is has have include includes including with enable enabled use allow allows allowed show flag return need needs
    required only""".split()
)
_DENYING = frozenset("no not exclude avoid skip without ignore disable hide".split())
_STATED = re.compile(
    r"['\"]?\s*(?:[=:]|is|to|as|set to|turned)?\s*['\"]?(?:(true|on|yes|enabled)|false|off|no|disabled)\b"
    r"(?!\s+(?:the|a|my)\b|\s*\d)",
    re.IGNORECASE,
)
_DENIED = re.compile(
    r"\b(?:avoid\w*|disabl\w+|turn\w* off|free of|out)\s+(?:\w+\s+)?$|[关關][闭閉掉]|避[开開免]", re.IGNORECASE
)
_UNCLEAR = re.compile(
    rf"{LEAVING_OUT}|{DENYING}|{LACKING}|\b(?:whether|regardless|optional|either way)\b|是否|都[行可]", re.IGNORECASE
)
_BOUND_BEFORE = re.compile(r"(?:\b(?:above|below|at least|er than) |[高低][于於])$", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,.;!?，。；！？]")


class Choice:
    """A parameter with an enum or a vocabulary."""

    def __init__(self, offer: Offer, field: Field) -> None:
        self.field = field
        self._declared = offer.policy.vocabulary.get(field.name, {})
        self._vocabulary = Choices(parameter_at(offer, field.path), dict(_other_names(field)))

    def mentions(self, draft: Draft) -> list[Named]:
        found = self._vocabulary.named_in[draft.text]
        return [one for one in found if self._is_meant(one, draft)]

    def _is_meant(self, mention: Named, draft: Draft) -> bool:
        text, around = draft.text, _around(mention, draft)
        if around and len(around.text) > mention.end - mention.start + 2 and around.kind not in ("list", "number"):
            return False
        if mention.word in self._declared or not mention.word.isascii():
            return True
        if mention.word.lower() not in _EVERYDAY and len(mention.word) > 2 and not mention.word.isdigit():
            return True
        is_code = mention.word.isupper() and len(mention.word) > 1 and text[mention.start : mention.end] == mention.word
        return (
            is_code or bool(around and around.kind == "quoted") or bool(self.field.label.search(text[: mention.start]))
        )

    def fill(self, draft: Draft, mentions: list[Named]) -> None:
        field, vocabulary = self.field, self._vocabulary
        meant = [
            ((one.is_wanted is False) != vocabulary.excludes, value)
            for one in mentions
            for value in vocabulary.meanings[one.word]
        ]
        unwanted = [value for negated, value in meant if negated]
        wanted = [value for negated, value in meant if not negated] or (
            [*field.item.enum] if not vocabulary.excludes else []
        )
        values = [value for at, value in enumerate(wanted) if value not in unwanted and value not in wanted[:at]]
        is_wide = bool(unwanted) or any(len(vocabulary.meanings[one.word]) > 1 for one in mentions)
        is_hedged = any(one.is_wanted is None for one in mentions)
        is_hedged |= may_take_back(mentions, draft.text) and (
            is_wide or any(_is_unclear(one, draft.text) for one in mentions)
        )
        is_hedged |= is_corrected(mentions[0].end, mentions[-1].start, draft.text)
        is_hedged |= any(is_taken_back(one.end, draft.text) or _is_a_bound(one, field, draft.text) for one in mentions)
        words = [Entity("word", draft.text[one.start : one.end], one.start, list(one.values)) for one in mentions]
        if not values or is_hedged or (len(values) > 1 and not field.takes_list):
            if values or not vocabulary.excludes:
                draft.open[field] = field.item.enum if is_hedged else tuple(values)
            draft.entities = {one.start: one for one in words} | draft.entities
            return
        draft.fill(field, values if field.takes_list else values[0], *words)


def fill_choices(draft: Draft, choices: list[Choice]) -> None:
    found = {choice: choice.mentions(draft) for choice in choices}
    for choice, mentions in found.items():
        rivals = [(other.field, one) for other, theirs in found.items() if other is not choice for one in theirs]
        if own := [one for one in mentions if _is_own(one, choice.field, rivals, draft.text)]:
            choice.fill(draft, own)


def _is_own(mention: Named, field: Field, rivals: list[tuple[Field, Named]], text: str) -> bool:
    """Whether a word that other parameters also know, or know a longer form of, is for this one."""
    before = text[: mention.start]
    for other, theirs in rivals:
        if theirs.start < mention.end and mention.start < theirs.end:
            longer = (mention.end - mention.start) - (theirs.end - theirs.start)
            is_sided = field.side == side_of(before) != 0 and other.side != field.side
            if longer < 0 or not (longer or is_sided or field.label.search(before)):
                return False
    return True


class Switch:
    """A boolean, which the user sets by naming what it turns on."""

    def __init__(self, offer: Offer, field: Field) -> None:
        self.field = field
        own = field.words
        self._denies = own[0] in _DENYING
        core = " ".join(word for word in own if word not in _AFFIRMING | _DENYING)
        chinese = re.fullmatch(r"是否(?:需要|包含|[为為要])?([\u3400-\u9fff]{2,6})\W*", field.about)
        names = {core, core.removesuffix("s"), f"{core}s"} if len(core) > 2 or not core.isascii() else set()
        names |= {f"of {core[3:]}"} if core.startswith("in ") else set()
        self._lexicon = Choices(
            parameter_at(offer, field.path), dict.fromkeys(names | ({chinese[1]} if chinese else set()), True)
        )

    def fill(self, draft: Draft) -> None:
        text = draft.text
        mentions = [one for one in self._lexicon.named_in[text] if not _around(one, draft)]
        if not mentions:
            return
        mention = mentions[0]
        is_denied = mention.is_wanted is False or bool(_DENIED.search(text[max(0, mention.start - 20) : mention.start]))
        stated = _STATED.match(text, mention.end)
        end = stated.end() if stated else mention.end
        is_queried = text.startswith(("?", "？"), end) and bool(text[end + 1 :].strip())
        if len(mentions) > 1 or is_queried or is_taken_back(end, text) or (not stated and _is_unclear(mention, text)):
            draft.open[self.field] = (True, False)
        elif stated or is_denied or not self._denies:
            value = bool(stated[1]) if stated else is_denied == self._denies
            draft.fill(self.field, value, Entity("switch", text[mention.start : end], mention.start, value))


def _around(mention: Named, draft: Draft) -> Entity | None:
    inside = (one for one in draft.entities.values() if one.start <= mention.start and mention.end <= one.end)
    return next((one for one in inside if one.kind not in ("word", "switch", "reference")), None)


def _is_a_bound(mention: Named, field: Field, text: str) -> bool:
    """Words like "above warning" and "high or above" mean other members than the one named."""
    is_bound = _BOUND_BEFORE.search(text, max(0, mention.start - 12), mention.start) or side_of(
        "", text[mention.end :][:20]
    )
    return bool(is_bound) and not field.side and not any(word in field.about.lower() for word in ("least", "minimum"))


def _is_unclear(mention: Named, text: str) -> bool:
    """Whether the word's clause has a negation that does not touch it, or two that do."""
    clause = _CLAUSE_END.split(text[: mention.start])[-1] + " " + _CLAUSE_END.split(text[mention.end :])[0]
    return len(_UNCLEAR.findall(clause)) > (mention.is_wanted is False)


def _other_names(field: Field) -> Iterator[tuple[str, Any]]:
    """Plurals, identifiers as words, and what the description calls a member: `paid(已支付)`, `2 for ironing`."""
    members: Mapping[str, Any] = {str(one): one for one in field.item.enum if one is not None}
    taken = {name.lower() for name in members}
    for name, member in members.items():
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
        forms = (
            [spaced, f"{name}s", name.removesuffix("s"), re.sub("(?<=[sxh])es$", "", name)]
            if name[-1:].isalpha() and name.isascii() and len(name) > 3
            else []
        )
        quoted = rf"(?<![0-9A-Za-z_.])['\"]?{re.escape(name)}['\"]?"
        forms += re.findall(
            rf"{quoted}\s*(?:[(（=:：-]|表示|代表)\s*([\u3400-\u9fff]{{2,8}})(?!\w)", field.node.description
        )
        if type(member) is int:
            forms += re.findall(
                rf"{quoted}(?:\s*[=:]| for| represents| means) "
                r"'?([A-Za-z][A-Za-z -]{2,30}?)'?(?=[,.;)]| and | or |$)",
                field.node.description,
            )
        if field.item.accepts(member):
            yield from (
                (form, [member]) for form in forms if form.lower() not in taken and form.lower() not in _EVERYDAY
            )
