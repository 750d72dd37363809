"""Findings on a value from another row than the one that the user counted to."""

import re
from typing import Any

from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect
from toolmend.core.values import Json, leaves, value_at
from toolmend.meaning.references.ahead import facts_of
from toolmend.meaning.references.cues import asks_more
from toolmend.meaning.references.history import History, other_calls
from toolmend.meaning.references.ordinals import listing_before
from toolmend.meaning.references.phrases import Phrase
from toolmend.meaning.references.resolve import points_directly
from toolmend.meaning.references.slots import Slot
from toolmend.meaning.references.tables import mentioned
from toolmend.meaning.scene import Scene


def wrong_row(scene: Scene, arguments: Json, slot: Slot, said: Phrase) -> list[Finding]:
    """The finding for a value that is another row than the user's ordinal, or the ordinal itself as a number."""
    path, sent, request = slot.path, value_at(arguments, slot.path), scene.conversation.request
    if type(sent) is list and len(sent) == 1:
        path, sent = (*path, 0), sent[0]
    if type(sent) not in (str, int) or not scene.conversation.complete or path[0] in scene.context:
        return []
    history = History(scene.conversation)
    is_direct = points_directly(said, slot, request)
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
    facts = facts_of(said.words, listing.column.key, right)
    doubt = Finding("reference_other_row", Kind.CONTRADICTION, path, said.words, sent, options=(right,), facts=facts)
    if taken is None:
        return [doubt]
    if not is_direct or taken in mentioned(table.details, rest) or _is_covered(scene, history, sent, right):
        return []
    # "The last one" is also the most recent, and "the first" the oldest.
    if asks_more(request, said) or (abs(said.rank) == 1 and taken in table.latest(reverse=said.rank == 1)):
        return [] if scene.offer.effect is Effect.READ else [doubt]
    return [doubt]


def _is_covered(scene: Scene, history: History, sent: Any, right: Any) -> bool:
    """Whether the model has dealt with the user's row elsewhere in this turn, or has just been led to the other."""
    calls = (arguments for name, arguments in other_calls(scene) if _is_peer(scene, name))
    turn = history.messages[history.turn_start + 1 :]
    results = [one.text for one in turn if one.is_result]
    return any(value == right for one in calls for _, value in leaves(one)) or any(str(sent) in one for one in results)


def _is_peer(scene: Scene, name: str) -> bool:
    """Looking the right row up does not excuse writing to another."""
    return scene.offer.effect is Effect.READ or scene.toolset.by_name.get(name) is scene.offer
