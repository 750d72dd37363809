"""Which of the tools in a question a user's reply chooses. Anything unclear chooses none."""

import unicodedata
from collections.abc import Sequence

from toolmend.core.patterns import LazyPattern
from toolmend.languages import patterns, table, words
from toolmend.schema.toolset import Offer
from toolmend.text.negation import has_negation
from toolmend.text.numbers import number_of
from toolmend.text.words import any_of, terms_of, words_of
from toolmend.wording.answers import read_answer

_LONGEST = 200
_PLACES: dict[str, int] = table(lambda one: one.requests.PLACE_IN_LIST)
_CHOOSING = words(lambda one: one.requests.CHOOSING)
_AFTER = words(lambda one: one.requests.CHOOSING_AFTER)
_CHOICE = LazyPattern(rf"(?:{any_of(_CHOOSING)}|\W)*({any_of(_PLACES)}|\w+?)(?:{any_of(_AFTER)}|\W)*")
_UNCLEAR = LazyPattern(rf"\?|^-|{patterns(lambda one: one.requests.OTHER)}")


def chosen(reply: str, offers: Sequence[Offer]) -> Offer | None:
    if len(reply) > _LONGEST or not offers:
        return None
    text = unicodedata.normalize("NFKC", reply).strip()
    named = [one for one in offers if text in (one.name, one.legal_name)]
    if not named and _UNCLEAR.search(text.lower()):
        return None
    if named := named or [one for one in offers if words_of(text) in (words_of(one.name), words_of(one.tool.name))]:
        return _only(named)
    if place := _place(text.lower()):
        return offers[-1] if place < 0 else _only(offers[place - 1 : place])
    if len(offers) == 1 and read_answer(reply, words_of(offers[0].name)) == "yes":
        return offers[0]
    # "The refund one": every word is the tool's own, and no other tool has them all.
    said = _units(text) - _units(" ".join(filter(str.isascii, _CHOOSING | _AFTER)))
    if not said or has_negation(text):
        return None
    by_name = [one for one in offers if said <= _units(one.name)]
    return _only(by_name or [one for one in offers if said <= _units(f"{one.name} {one.description}")])


def _place(text: str) -> int | None:
    """The place in a list that is all that `text` says. The last is -1."""
    found = _CHOICE.fullmatch(text)
    if found and found[1] in _PLACES:
        return _PLACES[found[1]]
    number = found and number_of(found[1])
    return number.value if number and type(number.value) is int and not number.unit else None


def _units(text: str) -> set[str]:
    """Stems, and single characters where there are no spaces: 取消订单 leaves out the middle of 取消未发货的订单."""
    return {unit for term in terms_of(text) for unit in ([term] if term.isascii() else term)}


def _only(offers: Sequence[Offer]) -> Offer | None:
    return offers[0] if len(offers) == 1 else None
