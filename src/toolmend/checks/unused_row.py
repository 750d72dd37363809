"""The request points at one row of a list, and the model searches again although another tool takes that row.

After a list of orders, "where is the second one?" is answered by listing the orders once more.
"""

from collections.abc import Iterator

from toolmend.checks.base import PendingCall, check
from toolmend.core.errors import DefinitionError
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect
from toolmend.core.values import leaves
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.references import referents
from toolmend.seen.references.fields import reference_parameters
from toolmend.seen.tables import Column
from toolmend.text.pointers import ONE_REQUEST

_MOST_TOOLS = 50


def _is_a_search(offer: Offer) -> bool:
    return offer.effect is Effect.READ and not any(one.is_id for one in offer.derived(reference_parameters))


@check(applies=_is_a_search, after_calls=True)
def unused_row(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    # Once the model has begun, or where it sends several calls, this one may be a step on the way.
    if len(seen.proposals) > 1 or seen.conversation.turn or len(seen.request) > ONE_REQUEST:
        return
    last = seen.calls[-1] if seen.calls else None
    if not last or last.offer is not call.offer or len(pointed := referents(seen)) != 1:
        return
    (start, end), referent = pointed.popitem()
    column, said = referent.column, seen.request[start:end]
    cells = {str(value) for value in column.table.rows[referent.row].values()}
    is_carried = any(str(value) in cells for _, value in leaves(call.arguments))
    if is_carried or column.at != last.answered_at or not column.is_list:
        return
    if names := [one.legal_name for one in seen.toolset.offers[:_MOST_TOOLS] if _takes(one, column)]:
        yield Finding("reference_unused", Kind.CONTRADICTION, (), said, options=(*names,), facts=referent.facts(said))


def _takes(offer: Offer, column: Column) -> bool:
    try:
        parameters = offer.derived(reference_parameters)
    except DefinitionError:
        return False  # That is reported when the tool itself is called.
    return any(one.takes(column.tool, column.table.parents, column.key) for one in parameters)
