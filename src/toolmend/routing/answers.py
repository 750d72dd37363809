"""Which of the tools in a question a user's reply chooses. Anything unclear chooses none."""

import re
import unicodedata
from collections.abc import Sequence

from toolmend.core.words import words_of
from toolmend.routing.terms import terms_of
from toolmend.schema.toolset import Offer

_LONGEST = 200
_PLACES = [
    "1|1st|first|one|former|一|前者|前一个",
    "2|2nd|second|two|二",
    "3|3rd|third|three|三",
    "4|4th|fourth|four|四",
]
_LAST = "last|latter|最后一个|最后一项|最后|后者|后一个"
_BEFORE = r"(?:(?:yes|ok|okay|i|ll|d|want|mean|meant|like|take|choose|pick|use|go|with|the|option|number|no(?= \d)) )*"
_BEFORE_ZH = r"(?:好的?|嗯|那|就|是|我|想|要|选择?|用|选项|第| )*"
_AFTER = r"(?: (?:one|option|tool|please|thanks))*(?:那?[个個项項条种]|号|吧|啊|就行|好了|谢谢| )*"
_AT = [re.compile(f"{_BEFORE}{_BEFORE_ZH}(?:{place}){_AFTER}") for place in (*_PLACES, _LAST)]
_YES = re.compile(r"(?:(?:yes|yeah|yep|y|ok|okay|sure|right|correct|exactly|please|是的?|对的?|好的?|嗯|没错|可以) ?)+")
_NEGATION = re.compile(
    r"\b(?:no|not|nor|none|neither|never|\w+n t|dont|except|but|other|instead|without)\b|[不别没非除]"
)
_POINTING = frozenset(terms_of("one option tool choose pick mean meant use take go yes ok"))


def chosen(reply: str, offers: Sequence[Offer]) -> Offer | None:
    if len(reply) > _LONGEST or not offers:
        return None
    text = unicodedata.normalize("NFKC", reply)
    plain = " ".join(re.findall(r"[^\W_]+", text.casefold()))
    named = [one for one in offers if text.strip() in (one.name, one.legal_name)]
    if named := named or [one for one in offers if words_of(text) in (words_of(one.name), words_of(one.tool.name))]:
        return _only(named)
    for place, pattern in enumerate(_AT):
        if pattern.fullmatch(plain):
            return offers[-1] if place == len(_PLACES) else _only(offers[place : place + 1])
    if len(offers) == 1 and _YES.fullmatch(plain):
        return offers[0]
    # "The refund one": every word is the tool's own, and no other tool has them all.
    said = set(terms_of(text)) - _POINTING
    if not said or _NEGATION.search(plain) or "?" in text:
        return None
    by_name = [one for one in offers if said.issubset(terms_of(one.name))]
    return _only(by_name or [one for one in offers if said.issubset(terms_of(f"{one.name} {one.description}"))])


def _only(offers: Sequence[Offer]) -> Offer | None:
    return offers[0] if len(offers) == 1 else None
