"""The values that a phrase stands for, and whether that is sure."""

from toolmend.core.values import Json
from toolmend.meaning.references.cues import points_elsewhere
from toolmend.meaning.references.focus import Candidate, Focus, focus
from toolmend.meaning.references.history import History
from toolmend.meaning.references.ordinals import listing_before
from toolmend.meaning.references.phrases import PHRASES, Phrase, ordinal_in
from toolmend.meaning.references.slots import Slot, is_destination


def resolve(phrase: Phrase, slot: Slot, history: History, arguments: Json) -> Focus:
    """The values that a phrase may stand for in a parameter."""
    request = history.request
    said = ordinal_in(request)
    if phrase.kind == "ordinal" or (phrase.kind == "one" and said):
        ordinal = phrase if phrase.rank else said
        listing = listing_before(history, slot.takes)
        if ordinal and listing and (row := listing.row(ordinal.rank)) is not None:
            theirs = [one for one in PHRASES[request] if one.rank == ordinal.rank]
            is_theirs = any(points_directly(one, slot, request) for one in theirs) and slot.could_mean(phrase)
            if is_theirs or listing.sure:
                value = listing.column.table.rows[row][listing.column.key]
                return Focus([Candidate(value, listing.column)], is_theirs and listing.sure)
        return Focus(focus(history, [*history.results(slot.takes)]).candidates)
    if phrase.kind != "place" or not slot.is_place:
        found = focus(history, [*history.results(slot.takes), *history.arguments(slot.takes)])
        return Focus(found.candidates, found.sure and slot.could_mean(phrase))
    given = history.arguments(is_destination)
    found = focus(history, [*given, *history.results(slot.takes)])
    # Nobody travels from a place to the same place.
    others = [one for one in found.candidates if one.value not in arguments.values() and type(one.value) is str]
    is_alike = all(slot.is_like(one.column.key, one.value) for one in others)
    return Focus(others, found.sure and is_alike and not phrase.narrowed and len(others) == len(found.candidates))


def points_directly(said: Phrase, slot: Slot, request: str) -> bool:
    return slot.could_mean(said) and not points_elsewhere(request, said)
