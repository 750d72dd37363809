"""Findings on a reference that the model sent as a value: "that order" in the place of an id."""

import re

from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import Json, Path
from toolmend.meaning.references.ahead import facts_of
from toolmend.meaning.references.focus import Focus
from toolmend.meaning.references.history import History
from toolmend.meaning.references.phrases import Phrase, as_phrase
from toolmend.meaning.references.resolve import resolve
from toolmend.meaning.references.slots import Slot
from toolmend.meaning.scene import Scene

_NAMING = LazyPattern(r"(?:[\"'`“‘「『《]|\b(?:called|named|titled|word)\s+|叫做?|名[为為])$", re.IGNORECASE)
_MOST_LISTED = 10


def left_in(scene: Scene, arguments: Json, slot: Slot, path: Path, value: str) -> list[Finding]:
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
    if len(options) == 1 and slot.node.accepts(value):
        facts = facts_of(phrase.words, fitting[0].column.key, options[0])
        return [
            Finding("reference_other_row", Kind.CONTRADICTION, path, phrase.words, value, options=options, facts=facts)
        ]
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
