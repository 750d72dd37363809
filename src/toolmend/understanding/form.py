"""One tool's parameters, filled from a message as far as that can be proved."""

import re
from collections.abc import Iterator, Sequence

from toolmend.core.conversation import Conversation
from toolmend.core.policy import Effect
from toolmend.routing.lexicon import FILLERS, KINDRED, VAGUE
from toolmend.schema.parameters import context_keys
from toolmend.schema.toolset import Offer
from toolmend.seen.references.fields import reference_parameters
from toolmend.seen.references.resolve import resolve
from toolmend.seen.times.named import times_in
from toolmend.text.identifiers import THINGS
from toolmend.text.pointers import pointers_in
from toolmend.text.words import terms_of
from toolmend.understanding.choices import Choice, Switch, fill_choices
from toolmend.understanding.command import Command, is_harmless
from toolmend.understanding.days import Dates, Present, date_parameter
from toolmend.understanding.draft import Draft
from toolmend.understanding.fields import Field, fields_of
from toolmend.understanding.matching import fill_values
from toolmend.understanding.records import Entity
from toolmend.understanding.units import DIMENSION

_COMMON = [
    *VAGUE,
    *"all on out over under below cheaper ones excluding except".split(),
    *"不到 只要 只看 只 不要 所有 全部 哪些 多少 有 给 下".split(),
]
_KINDRED = [(group, terms_of(" ".join(group))) for group in KINDRED]
_FILLER = re.compile("|".join([f"(?:{'|'.join(THINGS)})(?!的)", *FILLERS]))
_WORD = re.compile(r"[\u3400-\u9fff]{2,}|[^\W\d\u3400-\u9fff]+")
_NUMERAL = re.compile(r"[0-9][0-9.,a-z]*|[二两三四五六七八九十][一二三四五六七八九十百千万几块]+")
_DIGITS = re.compile(r"\d+")
_MOST_WORDS, _LONGEST_QUOTE = 6, 60


class Form:
    """What depends on the tool alone, worked out once."""

    def __init__(self, offer: Offer) -> None:
        supplied = context_keys(offer)
        self.fields = [field for field in fields_of(offer) if field.path not in supplied]
        about = [
            offer.name,
            offer.description,
            *offer.policy.examples,
            *(f"{one.name} {one.about}" for one in self.fields),
        ]
        own = {*terms_of(" ".join([*about, "get search"]))}
        known = [*_COMMON, *(word for group, terms in _KINDRED if not own.isdisjoint(terms) for word in group)]
        self._known = own.union(terms_of(" ".join(known)))
        self._chinese = sorted({word for word in known if not word.isascii()}, key=len, reverse=True)
        self._is_read = offer.effect is Effect.READ
        self.command = None if is_harmless(offer) else Command(offer, self.fields)
        self._dated = {field: found for field in self.fields if (found := date_parameter(field))}
        self._choices = [
            Choice(offer, one) for one in self.fields if one.item.enum or one.name in offer.policy.vocabulary
        ]
        self._switches = [Switch(offer, one) for one in self.fields if one.node.is_boolean]
        by_path = {field.path: field for field in self.fields}
        self._slots = [(slot, by_path[slot.path]) for slot in reference_parameters(offer) if slot.path in by_path]

    def fill(self, conversation: Conversation, entities: Sequence[Entity], present: Present) -> Draft:
        draft = Draft(conversation, self.fields, entities)
        Dates(draft, self._dated, present, looks_back=self._is_read).fill()
        fill_choices(draft, self._choices)
        for switch in self._switches:
            switch.fill(draft)
        fill_values(draft, [field for field in draft.vacant if field not in self._dated])
        if len(conversation.messages) > 1 and conversation.complete:
            self._fill_references(draft, conversation)
        return draft

    def leftovers(self, draft: Draft) -> Iterator[tuple[str, list[Field]]]:
        """What the user said that filled nothing, with the vacant parameters that it may have been meant for."""
        vacant, rest = draft.vacant, draft.text
        worded = [
            one for one in vacant if one not in self._dated and (one.is_text or one.item.enum or not one.item.types)
        ]
        for entity in draft.unused:
            if entity.kind == "time":
                yield entity.text, [one for one in vacant if one in self._dated]
            elif entity.kind not in ("reference", "word") and entity.start not in draft.withdrawn:
                yield entity.text, [one for one in vacant if one.is_number] if entity.kind == "number" else worded
        if self._dated and not any(one.kind == "time" for one in draft.entities.values()) and times_in(rest).has_unread:
            yield rest.strip()[:_LONGEST_QUOTE], [one for one in vacant if one in self._dated]
        for entity in draft.entities.values():
            rest = rest.replace(entity.text, " ")
        if (numeric := [one for one in vacant if one.is_number]) and (unread := _NUMERAL.search(rest)):
            yield unread[0], numeric
        if not worded:
            return
        for word in () if rest.isascii() else self._chinese:
            rest = rest.replace(word, " ")
        if words := [
            word
            for word in _WORD.findall(rest if rest.isascii() else _FILLER.sub(" ", rest))
            if not self._known.issuperset(terms_of(word))
        ]:
            yield " ".join(words[:_MOST_WORDS]), worded

    def rivals(self, draft: Draft) -> Iterator[Entity]:
        """Unused values like one that was used, as in "A-1 and then A-2" or "1 hour 30 minutes"."""
        if not (unused := draft.unused):
            return
        used = {_likeness(one) for one in draft.entities.values() if one.parameters} - {None}
        # One that is ruled out, with nothing in its place, is a condition that the call does not meet.
        kinds = {one.kind for one in draft.entities.values() if one.parameters} | {"reference"}
        for one in unused:
            if (one.kind not in kinds) if one.start in draft.withdrawn else (_likeness(one) in used):
                yield one

    def _fill_references(self, draft: Draft, conversation: Conversation) -> None:
        for phrase in pointers_in(draft.text):
            for slot, field in self._slots:
                fits = slot.is_place if phrase.kind == "place" else slot.identifies and slot.could_mean(phrase)
                if not fits or field not in draft.vacant or (phrase.bare and not field.required and not slot.is_place):
                    continue
                found = resolve(phrase, slot, conversation)
                values = [slot.typed(one.value) for one in found.referents if one.value not in draft.arguments.values()]
                is_alone = sum(one.kind == phrase.kind for one in pointers_in(draft.text)) == 1
                if found.sure and len(values) == 1 and is_alone and phrase.kind != "vague":
                    entity = Entity("reference", phrase.words, phrase.start, values[0])
                    draft.fill(field, values if field.takes_list else values[0], entity)
                elif values:
                    draft.open[field] = tuple(values)


def _likeness(entity: Entity) -> str | None:
    if entity.kind == "code":
        return _DIGITS.sub("0", entity.text)
    if entity.kind == "number":
        return DIMENSION.get(entity.unit) or (str(len(entity.text)) if len(entity.text) > 3 else None)
    return entity.kind if entity.kind in ("email", "url") else None
