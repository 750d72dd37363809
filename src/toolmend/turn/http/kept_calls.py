"""The calls and results of a history that a server holds, as far as they passed through us. Rules need to see them.

Each response has an entry with what it added and the key of the entry before it, so nothing is written twice.
"""

from collections.abc import Iterable
from contextlib import suppress

from toolmend.core.approval import Owner
from toolmend.core.errors import ToolmendError
from toolmend.core.values import Json, text_of
from toolmend.review.context import filled_from_context
from toolmend.schema.parameters import context_keys
from toolmend.turn.inputs import TurnInputs
from toolmend.turn.outcome import Outcome
from toolmend.turn.storage import ConversationStore
from toolmend.wire.codec import decode

MAX_RESPONSES = 512
MAX_TEXT = 4 * 2**20
"""No older entry is read once either is reached."""


def worth_keeping(sent: Iterable[Json], outcome: Outcome | None, inputs: TurnInputs) -> list[Json]:
    """The results in what an application `sent`, and the calls that it is given, without the context's values."""
    wire, shape, kept = inputs.wire, inputs.wire.shape, []
    for item in (one for one in sent if isinstance(one, dict)):
        if shape.functions([item]) or shape.results([item]):
            kept.append(item)
        elif item.get("role") == "user":
            kept.append(wire.said("user", ""))  # Only where the user spoke, which begins a turn.
    kept += shape.functions(wire.items(outcome.reply) if outcome else [])
    called = {function.get("name") for function in shape.functions(kept)}
    offers = (offer for offer in inputs.mender.toolset.whole.offers if offer.tool.name in called)
    hidden = {offer.tool.name: list(context_keys(offer)) for offer in offers}
    for call in outcome.calls if outcome else ():
        hidden.setdefault(call.name, []).extend(filled_from_context(call.repairs))
    return wire.history(wire.without_parameters({wire.history_key: kept}, hidden))


def load_calls(store: ConversationStore, key: str | None) -> list[Json]:
    entries: list[list[Json]] = []
    size = 0
    while key and len(entries) < MAX_RESPONSES and size < MAX_TEXT and (data := store.load(_owner(key)).data):
        key, items = decode(data)
        entries.append(items)
        size += len(data)
    return [item for items in reversed(entries) for item in items]


def keep_calls(store: ConversationStore, key: str, earlier: str | None, items: list[Json], spare_key: str) -> None:
    if key == earlier:
        # A conversation keeps its id, so its latest entry makes room.
        overwrite(store, _owner(earlier := spare_key), store.load(_owner(key)).data)
    if items or earlier:
        overwrite(store, _owner(key), text_of([earlier, items]))


def overwrite(store: ConversationStore, owner: Owner, data: str) -> None:
    with suppress(ToolmendError):  # Two requests at once to one conversation: the server refuses that itself.
        store.save(owner, data, store.load(owner))


def _owner(key: str) -> Owner:
    return Owner(conversation=f"calls:{key}")
