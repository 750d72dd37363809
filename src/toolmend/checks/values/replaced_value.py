"""A value that the user took back or ruled out, while the one that replaced it is in no call.

"Send 200. Sorry, I mean 300" with `amount: 200`. The replacement may also come a message later.
"""

from collections.abc import Iterable
from itertools import islice

from toolmend.checks.base import PendingCall
from toolmend.checks.values.wrong_number import DAYS_AND_HOURS
from toolmend.core.finding import Finding
from toolmend.core.memo import TextMemo
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import leaves
from toolmend.languages import patterns
from toolmend.schema.parameters import Argument, ValueKind
from toolmend.seen import Seen
from toolmend.seen.mentions import ValueMention, are_alike, fact_of, may_take_back, mentions_in
from toolmend.seen.sources import LONGEST_VALUE
from toolmend.seen.unused import Unused
from toolmend.text.clauses import clause_at
from toolmend.text.negation import has_correction
from toolmend.text.words import bare, fold, lowered, terms_of

_EARLIER_MESSAGES, _MOST_VALUES, _SHORT_ANSWER, _NEAR = 2, 50, 60, 24
_BREAKS_OFF = LazyPattern(rf"\s*[^\w\s]\W*(?:\w\w?\W*)?{patterns(lambda one: one.grammar.CORRECTING)}")
"""A clause that opens with a correction, perhaps after "oh"."""
_BARE = TextMemo(bare, budget=2**18)


def replaced_value(argument: Argument, call: PendingCall, seen: Seen) -> Finding | None:
    _, parameter, value = argument
    if parameter.kind is ValueKind.TIME or len(str(value)) > LONGEST_VALUE:
        return None
    if type(value) is str and not value.isdigit() and fold(value.partition(", ")[0]) not in seen.sources.text("user"):
        return None
    said = _naming(value, seen.mentions) if may_be_taken_back(value, seen.request) else []
    if said and not said[-1].stands:
        rivals = _rivals(said[-1], seen)
    elif len(said) > 1 and said[-2].is_retracted and _next_to(said[-2], seen) is said[-1]:
        # It may be said once more on the way: "200. Wait, 200 is too many, send 120".
        rivals = [one for one in _rivals(said[-1], seen) if one.start > said[-1].start]
    elif said and (replacement := _replacement(said[-1], seen)):
        rivals = [replacement]
    elif (rivals := _later_rivals(value, call, seen)) and (said := _naming(value, seen.mentions)):
        rivals = [one for one in rivals if one.start > said[-1].start]
    if len(rivals) != 1:
        return None
    return argument.contradiction("value_replaced", fact_of(rivals[0], parameter.unit), rivals[0].value)


def may_be_taken_back(value: object, request: str) -> bool:
    """A quick test. Only a number can stand in the request in other letters than its own."""
    if not may_take_back(request):
        return False
    text = bare(str(value).partition(", ")[0])
    return type(value) is not str or text.isdigit() or text in _BARE[request]


def _replacement(said: ValueMention, seen: Seen) -> ValueMention | None:
    """Among several values, a correction is about the last, if no call has what follows it: "A to B, sorry, C"."""
    after, request = _next_to(said, seen), seen.request
    if not after or after.start - said.end > _NEAR or not _BREAKS_OFF.match(lowered(request[said.end : after.start])):
        return None
    # In "Sorry, Dave is away" the value opens a remark of its own.
    is_alone = not terms_of(request[after.end : clause_at(request, after.start, after.end)[1]])
    return after if is_alone and after in _rivals(said, seen) else None


def _next_to(mention: ValueMention, seen: Seen) -> ValueMention | None:
    return next((one for one in seen.mentions if one.start > mention.start), None)


def _later_rivals(value: object, call: PendingCall, seen: Seen) -> list[ValueMention]:
    """What the request puts in place of a value from one of the user's last messages."""
    is_short = len(seen.request) <= _SHORT_ANSWER
    if (
        seen.sources.have_new_results
        or not (is_short or has_correction(seen.request))
        or not seen.derived(Unused).mentions
    ):
        return []
    earlier = map(mentions_in, islice(seen.sources.parts("user"), 1, 1 + _EARLIER_MESSAGES))
    mentions = next((some for some in earlier if _naming(value, some)), ())
    if not mentions:
        return []
    old = _naming(value, mentions)[-1]
    # Where the call took several such values from that message, a correction is most often about the last.
    carried = (one for _, item in islice(leaves(call.arguments), _MOST_VALUES) for one in _naming(item, mentions))
    if any(one.start > old.start and are_alike(one, old) for one in carried):
        return []
    rivals = [one for one in _rivals(old, seen) if not _naming(one.value, mentions)]
    if has_correction(seen.request):
        return rivals
    # Without such a word, only a short answer to a question about the value corrects it.
    asked = next(seen.sources.parts("assistant"), "")
    is_answer = asked.rstrip().endswith(("?", "？")) and old.text in asked
    return [one for one in rivals if is_answer and one.kind != "name" and one.value not in DAYS_AND_HOURS]


def _rivals(mention: ValueMention, seen: Seen) -> list[ValueMention]:
    return [one for one in seen.derived(Unused).of(mention.kind) if are_alike(one, mention)]


def _naming(value: object, mentions: Iterable[ValueMention]) -> list[ValueMention]:
    """Those of `mentions` that are `value`, be it in cents."""
    if isinstance(value, int | float):
        return [one for one in mentions if one.kind == "number" and value in (one.value, round(one.value * 100))]
    text = bare(str(value)[:LONGEST_VALUE].partition(", ")[0])
    return [one for one in mentions if bare(str(one.value)) == text]
