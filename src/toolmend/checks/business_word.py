"""The call carries a business word in the place of what the operator says it means: "closed" for two states.

The declaration licenses the repair, even where the schema would take the word.
"""

from collections.abc import Iterator
from typing import Any

from toolmend.checks.base import PendingCall, Stage, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.values import value_at
from toolmend.seen import Seen
from toolmend.seen.choices import Choices, listed, with_vocabulary
from toolmend.text.words import is_unspaced, terms_of


@check(Stage.RESOLVE, applies=with_vocabulary)
def business_word(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    for choices in call.offer.derived(with_vocabulary):
        path = choices.parameter.path
        sent = value_at(call.arguments, path)
        if not (words := [one for one in listed(sent) if _meaning(one, choices)]):
            continue
        values = list({repr(one): one for item in listed(sent) for one in _meaning(item, choices) or [item]}.values())
        if choices.takes_list or len(values) == 1:
            yield Finding(
                "vocabulary_word", Kind.FORM, path, words[0], sent, values if choices.takes_list else values[0]
            )
        else:
            yield Finding("vocabulary_several", Kind.FAULT, path, words[0], sent, options=tuple(values))


def _meaning(value: Any, choices: Choices) -> tuple[Any, ...]:
    """That of a declared word, which may have a particle after it. One that is also a value stands for itself."""
    declared = choices.declared
    if type(value) is not str or value in choices.parameter.item.enum or any(value in one for one in declared.values()):
        return ()
    text = value.strip().casefold()
    for word, meant in declared.items():
        if text == word.casefold() or (is_unspaced(text) and text[:-1] == word and not terms_of(text[-1])):
            return meant
    return ()
