"""The request names a member of an enum or a business word, and the call does not follow it.

    "in staging, not prod"    env: "prod"           what was ruled out
    "overdue only"            no status, or "paid"  what was asked for is not there
    "closed tickets"          state: ["solved"]     a part of what the word is declared to mean

The value is never replaced, since the user may mean more than their words show.
"""

from collections.abc import Sequence
from typing import Any

from toolmend.checks.base import PendingCall, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.policy import Effect
from toolmend.core.values import ABSENT, leaves, value_at
from toolmend.languages import patterns
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.seen.choices import (
    Choices,
    Named,
    arguments_in_turn,
    has_loose_negation,
    listed,
    settable,
    terms_beside,
    wish_fact,
    with_vocabulary,
)
from toolmend.text.clauses import clause_at, sentences
from toolmend.text.negation import has_correction, retracted
from toolmend.text.pointers import VERB_BEFORE
from toolmend.text.search import stands_in
from toolmend.text.words import lowered, terms_of

_ONLY = LazyPattern(patterns(lambda one: one.choices.ONLY))
_WIDENING = LazyPattern(patterns(lambda one: f"{one.choices.ADDING}|{one.choices.OPEN}|{one.choices.COMPARING}"))
_AS_IT_IS = LazyPattern(patterns(lambda one: one.choices.AS_IT_IS) + r"\Z")


def _choices(offer: Offer) -> list[Choices]:
    enums = (one.derived(Choices) for one in offer.derived(settable) if one.item.enum)
    return list(dict.fromkeys([*with_vocabulary(offer), *enums]))


@check(applies=lambda offer: offer.derived(_choices))
def wrong_choice(call: PendingCall, seen: Seen) -> list[Finding]:
    findings = []
    for choices in call.offer.derived(_choices):
        sent = value_at(call.arguments, path := choices.parameter.path)
        values = () if sent is ABSENT or sent is None else listed(sent)
        if seen.is_straightforward and not choices.may_name_others(seen.request, values):
            continue
        if not (named := choices.named_in[seen.request]):
            continue
        if found := _ruled_out(named, values, choices) or _unmet(named, values, choices, call, seen):
            code, one = found
            said = seen.request[one.start : one.end]
            facts = (wish_fact(said, bool(one.is_wanted), one.values, seen),)
            findings.append(Finding(code, Kind.CONTRADICTION, path, said, sent, options=one.values, facts=facts))
    return findings


def _ruled_out(named: Sequence[Named], values: Sequence[Any], choices: Choices) -> tuple[str, Named] | None:
    spared = [value for one in named if one.is_wanted is not False for value in one.values]
    for one in () if choices.excludes else filter(choices.is_distinctive, named):
        if any(value in values and value not in spared for value in one.values):
            return "vocabulary_negated" if one.word in choices.declared else "choice_negated", one
    return None


def _unmet(
    named: Sequence[Named], values: Sequence[Any], choices: Choices, call: PendingCall, seen: Seen
) -> tuple[str, Named] | None:
    """What was asked for, if the call lacks it and nothing explains that."""
    request = seen.request
    taken_back = retracted(request, [(one.start, one.end) for one in named])
    standing = [one for one in named if (one.start, one.end) not in taken_back]
    wanted = [one for one in standing if one.is_wanted is not choices.excludes and choices.is_distinctive(one)]
    carried = {
        str(value).lower() for arguments in (call.arguments, *arguments_in_turn(seen)) for _, value in leaves(arguments)
    }
    for one in wanted:
        # "Open the ticket" asks for no state, but "reject the claim" does say what a write should do.
        is_verb = VERB_BEFORE.match(lowered(request), one.end) and (call.effect is Effect.READ or not values)
        if is_verb or one.is_wanted is None or all(str(value).lower() in carried for value in one.values):
            continue
        others = [value for each in standing if each.word != one.word for value in each.values]
        rest = "" if taken_back else f"{request[: one.start]} {request[one.end :]}"
        if part := [value for value in values if value in one.values]:
            is_narrowed = _is_spoken_of(part, rest) or any(value in one.values for value in others)
            if choices.takes_list and not is_narrowed and not has_loose_negation(named, request):
                return "vocabulary_partial", one
        elif choices.takes_list or all(each.values == one.values for each in wanted):
            # A list that has one of the things named should have the others too.
            is_begun = choices.takes_list and any(value in others for value in values)
            is_explained = not is_begun and (any(value in others for value in values) or _is_spoken_of(values, rest))
            is_replaced = any((each.start, each.end) in taken_back and each.values == values for each in named)
            if not is_explained and (is_replaced or _is_asked_for(one, values, choices, call, seen)):
                return "vocabulary_unused" if one.word in choices.declared else "choice_unused", one
    return None


def _is_asked_for(one: Named, values: Sequence[Any], choices: Choices, call: PendingCall, seen: Seen) -> bool:
    """Whether the word is meant for this parameter of this call."""
    request, parameter = lowered(seen.request), choices.parameter
    clause = request[slice(*clause_at(request, one.start, one.end))]
    said = set(terms_of(request[one.start : one.end]))
    is_used = said <= terms_beside(parameter, call.arguments).union(terms_of(parameter.key))
    is_default = not values and any(stands_in(str(value).lower(), parameter.usual) for value in one.values)
    if is_used or is_default or _WIDENING.search(clause):
        return False
    describes = call.effect is not Effect.READ and _AS_IT_IS.search(request, 0, one.start)
    # In a longer message the word may be a part of the story.
    told = sum(bool(terms_of(request[start:end])) for start, end in sentences(request))
    is_brief = told == 1 or has_correction(request) or seen.policy.caution == "careful"
    return bool(_ONLY.search(clause)) or (is_brief and not describes)


def _is_spoken_of(values: Sequence[Any], text: str) -> bool:
    """Whether `text` has a word of the values, in any form: "with a refund" speaks of `refunded`."""
    text = lowered(text)
    return any(term in text for value in values for term in terms_of(str(value)))
