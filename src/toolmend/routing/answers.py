"""Which of the tools in a question a user's reply chooses. Anything unclear chooses none."""

import re
import unicodedata
from collections.abc import Sequence

from toolmend.schema.toolset import Offer
from toolmend.text.words import terms_of, words_of
from toolmend.wording.answers import read_answer

_LONGEST = 200
_PLACES = [
    "1|1st|first|one|former|一|前者|前一个",
    "2|2nd|second|two|二",
    "3|3rd|third|three|三",
    "4|4th|fourth|four|四",
]
_LAST = "last|latter|最后一个|最后一项|最后|后者|后一个"
_BEFORE = r"(?:(?:yes|ok|okay|i|ll|d|want|mean|meant|like|take|choose|pick|use|go|with|the|option|number) )*"
_BEFORE_ZH = r"(?:好的?|嗯|那|就|是|我|想|要|选择?|用|选项|第| )*"
_AFTER = r"(?: (?:one|option|tool|please|thanks))*(?:那?[个個项項条种]|号|吧|啊|就行|好了|谢谢| )*"
_AT = [re.compile(f"{_BEFORE}{_BEFORE_ZH}(?:{place}){_AFTER}") for place in (*_PLACES, _LAST)]
_NEGATION = re.compile(
    r"\b(?:no|not|nor|none|neither|never|\w+n t|dont|except|but|other|instead|without)\b|[不别没非除]"
)
# A bare "cancel" may be aimed at the question itself.
_UNSURE = re.compile(r"\?|^-|^(?:cancel|stop|取消|停止)\W*$", re.IGNORECASE)
_POINTING = frozenset(terms_of("one option tool choose pick mean meant use take go yes ok"))


def chosen(reply: str, offers: Sequence[Offer]) -> Offer | None:
    if len(reply) > _LONGEST or not offers:
        return None
    text = unicodedata.normalize("NFKC", reply).strip()
    if _UNSURE.search(text):
        return None
    plain = " ".join(re.findall(r"[^\W_]+", text.casefold()))
    named = [one for one in offers if text in (one.name, one.legal_name)]
    if named := named or [one for one in offers if words_of(text) in (words_of(one.name), words_of(one.tool.name))]:
        return _only(named)
    for place, pattern in enumerate(_AT):
        if pattern.fullmatch(plain):
            return offers[-1] if place == len(_PLACES) else _only(offers[place : place + 1])
    if len(offers) == 1 and read_answer(reply, words_of(offers[0].name)) == "yes":
        return offers[0]
    # "The refund one": every word is the tool's own, and no other tool has them all.
    said = _units(text) - _POINTING
    if not said or _NEGATION.search(plain):
        return None
    by_name = [one for one in offers if said <= _units(one.name)]
    return _only(by_name or [one for one in offers if said <= _units(f"{one.name} {one.description}")])


def _units(text: str) -> set[str]:
    """English stems and Chinese characters, since 取消订单 leaves out the middle of 取消未发货的订单."""
    return {unit for term in terms_of(text) for unit in ([term] if term.isascii() else term)}


def _only(offers: Sequence[Offer]) -> Offer | None:
    return offers[0] if len(offers) == 1 else None
