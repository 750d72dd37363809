"""References held against earlier results and arguments: words that were left in, and the wrong row.

An inferred repair runs unasked on a read, so it needs one candidate and nothing in the conversation that could
mean another. Short of that, a finding is a doubt that gives the model the candidates.
"""

import re
from collections.abc import Sequence
from typing import Any

from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Effect, Policy
from toolmend.core.values import Json, Path, leaves, value_at
from toolmend.meaning.plainness import is_plain
from toolmend.meaning.references.cues import asks_more, points_elsewhere
from toolmend.meaning.references.focus import Candidate, Focus, focus
from toolmend.meaning.references.history import History, other_calls
from toolmend.meaning.references.ordinals import Listing, listing_before
from toolmend.meaning.references.phrases import LONGEST_PHRASE, OPENING, PHRASES, Phrase, as_phrase, ordinal_in
from toolmend.meaning.references.slots import Slot, is_destination, is_name, slots_of
from toolmend.meaning.references.tables import mentioned
from toolmend.meaning.scene import Check, Scene
from toolmend.schema.toolset import Offer

_NAMING = LazyPattern(r"(?:[\"'`“‘「『《]|\b(?:called|named|titled|word)\s+|叫做?|名[为為])$", re.IGNORECASE)
_MOST_ITEMS, _MOST_LISTED = 20, 10


def plan(offer: Offer, policy: Policy) -> Check | None:
    slots = slots_of(offer)
    places = [(slot, slot.path[0], len(slot.path) > 1) for slot in slots]
    identifying = [slot for slot in slots if slot.identifies]

    def check(scene: Scene, arguments: Json) -> list[Finding]:
        findings = []
        for slot, name, nested in places:
            value = value_at(arguments, slot.path) if nested else arguments.get(name)  # type: ignore[arg-type]
            if type(value) is str:
                if len(value) <= LONGEST_PHRASE and OPENING.match(value):
                    findings += _left_in(scene, arguments, slot, slot.path, value)
            elif type(value) is list:
                for at, item in enumerate(value[:_MOST_ITEMS]):
                    if type(item) is str and len(item) <= LONGEST_PHRASE and OPENING.match(item):
                        findings += _left_in(scene, arguments, slot, (*slot.path, at), item)
        conversation = scene.conversation
        if (
            identifying
            and not findings
            and len(conversation.messages) > 2
            and (said := ordinal_in(conversation.request))
        ):
            for slot in identifying:
                findings += _wrong_row(scene, arguments, slot, said)
        return findings

    return check if slots else None


def _left_in(scene: Scene, arguments: Json, slot: Slot, path: Path, value: str) -> list[Finding]:
    phrase = as_phrase(value)
    if phrase is None or not _can_refer(phrase, slot, value):
        return []
    conversation = scene.conversation
    history = History(conversation)
    if _is_literal(value, history) or (phrase.bare and phrase.kind != "place" and not conversation.complete):
        return []
    found = resolve(phrase, slot, history, arguments) if conversation.complete else Focus()
    fitting = [one for one in found.candidates if slot.node.accepts(slot.typed(one.value))]
    options = tuple(slot.typed(one.value) for one in fitting[:_MOST_LISTED])
    if not options:
        # Without a candidate, only what cannot be a real name or code is worth a model call.
        is_words = phrase.kind == "place" or (not phrase.bare and (slot.is_id or not phrase.noun))
        return [Finding("reference_unresolved", Kind.DOUBT, path, before=value)] if is_words else []
    may_be_a_name = phrase.bare and phrase.kind != "place" and not slot.is_id
    if not found.sure or may_be_a_name or phrase.kind == "vague" or len(fitting) < len(found.candidates):
        return [Finding("reference_unsure", Kind.DOUBT, path, before=value, options=options)]
    if len(options) == 1:
        return [Finding("reference_resolved", Kind.INFERRED, path, phrase.words, value, options[0])]
    lines = [f"{number}. {one.label}" for number, one in enumerate(fitting[:_MOST_LISTED], 1)]
    listed = "\n".join(lines + ["…"] * (len(fitting) > len(lines)))
    return [Finding("reference_ambiguous", Kind.QUESTION, path, listed, value, options=options)]


def _can_refer(phrase: Phrase, slot: Slot, value: str) -> bool:
    if slot.describes(value) or not (slot.could_mean(phrase) or (slot.is_id and not phrase.bare)):
        return False
    # "it" is also Italian, and "second" a unit.
    return slot.identifies or not phrase.bare or phrase.kind == "place"


def _is_literal(value: str, history: History) -> bool:
    """Whether these very words are a value: a result has them as one, or the user quoted them or named it so."""
    for message in history.messages:
        if message.is_result and f'"{value}"' in message.text:
            return True
        at = message.text.find(value) if message.role == "user" else -1
        if at > 0 and _NAMING.search(message.text[max(0, at - 12) : at]):
            return True
    return False


def resolve(phrase: Phrase, slot: Slot, history: History, arguments: Json) -> Focus:
    """The values that a phrase may stand for in a parameter."""
    request = history.request
    said = ordinal_in(request)
    if phrase.kind == "ordinal" or (phrase.kind == "one" and said):
        ordinal = phrase if phrase.rank else said
        listing = listing_before(history, slot.takes)
        if ordinal and listing and (row := listing.row(ordinal.rank)) is not None:
            theirs = [one for one in PHRASES[request] if one.rank == ordinal.rank]
            is_theirs = any(_is_direct(one, slot, request) for one in theirs) and slot.could_mean(phrase)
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


def _is_direct(said: Phrase, slot: Slot, request: str) -> bool:
    return slot.could_mean(said) and not points_elsewhere(request, said)


def _wrong_row(scene: Scene, arguments: Json, slot: Slot, said: Phrase) -> list[Finding]:
    """The finding for a value that is another row than the user's ordinal, or the ordinal itself as a number."""
    path, sent, request = slot.path, value_at(arguments, slot.path), scene.conversation.request
    if type(sent) is list and len(sent) == 1:
        path, sent = (*path, 0), sent[0]
    if type(sent) not in (str, int) or not scene.conversation.complete or path[0] in scene.context:
        return []
    history = History(scene.conversation)
    is_direct = _is_direct(said, slot, request)
    # However the user narrowed it down, a position is no id.
    listing = listing_before(history, slot.takes) if is_direct or str(sent) == str(said.rank) else None
    if listing is None or (row := listing.row(said.rank)) is None:
        return []
    table, rest = listing.column.table, request.replace(said.words, " ")
    right = slot.typed(table.rows[row][listing.column.key])
    rows = listing.column.values
    taken = rows.get(str(sent), rows.get(int(sent)) if re.fullmatch(r"[0-9]{1,18}", str(sent)) else None)
    if taken == row or mentioned({str(sent).lower(): True}, rest, short=True) or not slot.node.accepts(right):
        return []
    if said.bare and not said.words.isalpha() and any(re.fullmatch(r"#?\d{1,3}", str(value)) for value in rows):
        return []
    if taken is None and str(sent) not in map(str, (said.rank, listing.order.index(row), listing.order.index(row) + 1)):
        return []
    doubt = Finding("reference_other_row", Kind.DOUBT, path, said.words, sent, options=(right,))
    if taken is None:
        is_sure = is_direct and listing.sure
        return [Finding("reference_number", Kind.INFERRED, path, said.words, sent, right) if is_sure else doubt]
    if not is_direct or taken in mentioned(table.details, rest) or _is_covered(scene, history, sent, right):
        return []
    # "The last one" is also the most recent, and "the first" the oldest.
    if asks_more(request, said) or (abs(said.rank) == 1 and taken in table.latest(reverse=said.rank == 1)):
        return [] if scene.offer.effect is Effect.READ else [doubt]
    may_be_newest = said.rank == -1 and taken == listing.order[0] and not table.latest()
    is_sure = listing.sure and not may_be_newest and not _carries_more(arguments, listing, taken, row)
    if is_sure and is_plain(rest, scene.offer, arguments, table.keys):
        return [Finding("reference_wrong_row", Kind.INFERRED, path, said.words, sent, right)]
    return [doubt]


def _is_covered(scene: Scene, history: History, sent: Any, right: Any) -> bool:
    """Whether the model has dealt with the user's row elsewhere in this turn, or has just been led to the other."""
    calls = (arguments for name, arguments in other_calls(scene) if _is_peer(scene, name))
    turn = history.messages[history.turn_start + 1 :]
    results: Sequence[str] = [one.text for one in turn if one.is_result]
    return any(value == right for one in calls for _, value in leaves(one)) or any(str(sent) in one for one in results)


def _is_peer(scene: Scene, name: str) -> bool:
    """Looking the right row up does not excuse writing to another."""
    return scene.offer.effect is Effect.READ or scene.toolset.by_name.get(name) is scene.offer


def _carries_more(arguments: Json, listing: Listing, taken: int, row: int) -> bool:
    """Whether the call has other fields of the wrong row, which a repair of its id would leave behind."""
    wrong, right = listing.column.table.rows[taken], listing.column.table.rows[row]
    differing = [
        value for key, value in wrong.items() if value != right.get(key) and not (is_name(key) and key in arguments)
    ]
    sent_id = wrong[listing.column.key]
    return any(value in differing and value != sent_id for value in arguments.values())
