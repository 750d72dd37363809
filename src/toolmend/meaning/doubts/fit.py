"""Signs that the tool, or an option set on it, is not what the user asked for."""

from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from toolmend.languages import ENGLISH, Language, language_of
from toolmend.meaning.doubts.signs import Sign
from toolmend.meaning.doubts.slots import Role, Slot, Value
from toolmend.meaning.doubts.sources import Sources
from toolmend.meaning.doubts.text import Stems, stems_of
from toolmend.meaning.scene import Scene
from toolmend.routing.lexicon import KINDRED, VAGUE
from toolmend.schema.toolset import Offer
from toolmend.text.search import stands_in

_LONGEST = 2000
_MOST_RIVALS = 200


@cache
def vague() -> Stems:
    """Words that may count as a match, but whose absence says nothing."""
    return stems_of(" ".join(VAGUE) + " calculate compute search check api")


class Purpose(Struct, frozen=True):
    """The words in which a tool is described."""

    language: Language
    name: Stems
    summary: Stems
    """The name, the description and the operator's example requests."""
    everything: Stems
    """Those with the parameters."""


def purpose_of(offer: Offer) -> Purpose:
    described = " ".join([offer.description[:_LONGEST], *offer.policy.examples])
    properties = (offer.tool.parameters or {}).get("properties", {})
    language = language_of(described)
    # An English name says nothing about a Chinese request.
    name = offer.tool.name if language is ENGLISH else ""
    summary = stems_of(f"{name} {described}")
    parameters = stems_of(" ".join(_texts(properties))[: 10 * _LONGEST])
    return Purpose(language, stems_of(name), summary, summary | parameters)


def fit_signs(scene: Scene, root: Slot, carried: Stems, sources: Sources) -> Iterator[Sign]:
    """`carried` are the words of the reply's arguments, which fit any tool that they are passed to."""
    purpose = scene.offer.derived(purpose_of)
    if purpose.language != sources.language or (_is_general(root) and len(scene.toolset.offers) > 1):
        return
    asked = sources.dialogue_stems
    topic = asked - vague()
    shared = (purpose.summary - vague() | purpose.name) & asked
    if topic and not shared and not _are_kin(purpose.summary, topic) and topic.isdisjoint(purpose.everything):
        yield Sign("tool_unfit")
    # Later on, what is wanted is spread over many turns, and only a complete stranger stands out.
    if not sources.opening:
        return
    if (name := purpose.name - vague()) and 2 * len(name & asked) < len(name):
        yield Sign("tool_unfit/name")
    if len(shared - carried) < 2:
        yield Sign("tool_unfit/description")
    if not shared - carried:
        yield Sign("tool_unfit/only_values")
    called = {scene.toolset.by_name.get(one.name) for one in scene.proposals} | {scene.offer}
    if len(carried & asked) + len(sources.numbers) < 2:
        yield Sign("tool_unfit/few_values")
    if len(scene.toolset.offers) <= _MOST_RIVALS:
        others = (offer for offer in scene.toolset.offers if offer not in called)
        best = max(others, key=lambda offer: _overlap(offer, topic), default=None)
        if best and _overlap(best, topic) > _overlap(scene.offer, topic) + 1:
            yield Sign("tool_outranked", evidence=best.legal_name)


def choice_signs(values: list[Value], known: Stems, carried: Stems, sources: Sources) -> Iterator[Sign]:
    """Booleans and enum members that no word of the dialogue calls for."""
    if sources.language is not ENGLISH:
        return
    asked = sources.dialogue_stems
    for path, slot, value in values:
        text = str(value).lower()
        if slot.role is not Role.CHOICE or type(value) not in (bool, str) or stands_in(text, slot.usual):
            continue
        if text in ("true", "false"):
            changed = text == "true" or "true" in slot.usual
            if changed and not slot.required and asked.isdisjoint(stems_of(slot.key) | stems_of(slot.stated) - known):
                yield Sign("choice_unasked/flag", path, value)
        elif text.isascii() and (words := stems_of(text)) and asked.isdisjoint(words):
            if stands_in(text, sources.recent) or _are_kin(words, asked):
                continue
            if named := members_named(slot, sources.wish_stems, carried):
                yield Sign("choice_other", path, value, options=named)
            else:
                yield Sign("choice_unasked" if slot.required else "choice_unasked/optional", path, value)


def members_named(slot: Slot, said: Stems, taken: Stems) -> tuple[str, ...]:
    """The members of an enum whose words were all said, and are not already `taken` by something else."""
    taken |= stems_of(slot.key)
    members = (member for member in slot.node.enum[:_MOST_RIVALS] if type(member) is str)
    return tuple(member for member in members if (words := stems_of(member)) <= said and not words <= taken)


def _overlap(offer: Offer, topic: Stems) -> int:
    purpose = offer.derived(purpose_of)
    return len(purpose.summary & topic) + len(purpose.name & topic)


def _is_general(root: Slot) -> bool:
    """A shell, a search or a notepad takes only the model's own text, and can serve a request on any subject."""
    return {root.child(key).role for key in root.node.required} == {Role.OWN}


def _are_kin(some: Stems, others: Stems) -> bool:
    rows = _rows()
    subjects = {row for stem in some for row in rows.get(stem, ())}
    return any(row in subjects for stem in others for row in rows.get(stem, ()))


@cache
def _rows() -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, words in enumerate(KINDRED):
        for stem in stems_of(" ".join(words)) - vague():
            rows.setdefault(stem, []).append(row)
    return rows


def _texts(properties: object) -> Iterator[str]:
    for key, schema in properties.items() if isinstance(properties, dict) else ():
        yield key
        if isinstance(schema, dict):
            yield f"{schema.get('description', '')} {schema.get('enum', '')}"
