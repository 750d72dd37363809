"""What a tool does, as far as the words of its name tell."""

from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Effect
from toolmend.languages import patterns
from toolmend.schema.parameters import ValueKind, parameters_of
from toolmend.schema.toolset import Offer
from toolmend.text.identifiers import Vocabulary
from toolmend.text.words import stems_of, words_of

SETTING = Vocabulary(lambda one: one.records.SETTING)
ADDING = Vocabulary(lambda one: one.records.ADDING)
CREATING = Vocabulary(lambda one: one.parameters.CREATING)
BUYING = Vocabulary(lambda one: one.parameters.BUYING)
SPENDING = Vocabulary(lambda one: one.records.SPENDING)
REFUNDING = Vocabulary(lambda one: one.records.REFUNDING)
STEPPING = Vocabulary(lambda one: one.records.STEPPING)
_TAKING = Vocabulary(lambda one: one.records.TAKING)
_ORDERING = Vocabulary(lambda one: one.records.ORDERING)
_RESTOCKING = Vocabulary(lambda one: one.records.RESTOCKING)
READING = Vocabulary(lambda one: one.records.READING)
_NOT_ONLY_READING = LazyPattern(patterns(lambda one: one.records.NOT_ONLY_READING))


def name_of(offer: Offer) -> tuple[str, ...]:
    """The stems of a tool's name, without its plugin's."""
    return stems_of(offer.tool.name.rpartition("__")[2].rpartition(".")[2])


def does(offer: Offer, *actions: Vocabulary) -> bool:
    """By the first word, or by the last where the name begins with its thing, as in `order_refund`."""
    name = name_of(offer)
    verbs = name[-1:] if name and name[0] in offer.derived(_things) else name[:1]
    return any(action.meets(verbs) for action in actions)


def _things(offer: Offer) -> set[str]:
    things = {stem for one in parameters_of(offer) if one.kind is ValueKind.IDENTIFIER for stem in one.stems[:-1]}
    # `refund_order(order_id, refund_id)` has both.
    return things if things.isdisjoint(name_of(offer)[1:]) else set()


def buys(offer: Offer) -> bool:
    """As `book_room`, `create_order` and `add_to_cart` do, but not `create_restock_order`."""
    name = name_of(offer)
    takes = does(offer, BUYING, _TAKING) or (_ORDERING.meets(name) and does(offer, CREATING, _ORDERING))
    return takes and not _RESTOCKING.meets(name)


def is_write(offer: Offer) -> bool:
    """A tool that nobody has declared counts as a write, but `get_order` is no reason for a doubt."""
    return offer.derived(_is_write)


def _is_write(offer: Offer) -> bool:
    if offer.policy.effect is not None:
        return offer.effect is not Effect.READ
    return not does(offer, READING) or bool(_NOT_ONLY_READING.search(" ".join(words_of(offer.tool.name))))
