"""A close look at one call: gather its signs, and decide which of them are doubts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice

from toolmend.core.finding import Finding
from toolmend.core.values import Json, Path, leaves
from toolmend.meaning.doubts.fit import choice_signs, fit_signs, purpose_of, vague
from toolmend.meaning.doubts.oddities import oddity_signs
from toolmend.meaning.doubts.omissions import omission_signs
from toolmend.meaning.doubts.origins import origin_signs
from toolmend.meaning.doubts.residue import residue_signs
from toolmend.meaning.doubts.rivals import rival_question
from toolmend.meaning.doubts.signs import CERTAIN, OPENING, SUFFICIENT, Sign
from toolmend.meaning.doubts.slots import Slot, Value, all_values, values_in
from toolmend.meaning.doubts.sources import Sources
from toolmend.meaning.doubts.text import fold, stems_of
from toolmend.meaning.doubts.weights import THRESHOLDS, WEIGHTS
from toolmend.meaning.scene import Scene

_MOST_SIBLINGS = 32
_CARRIED_VALUES, _CARRIED_TEXT = 200, 400


def standard_doubts(scene: Scene, arguments: Json, root: Slot, suspects: list[Value]) -> list[Finding]:
    """`suspects` are the parameters that a glance could not clear. The request is read only if one of them is odd."""
    sources = Sources(scene)
    signs = _value_signs(scene, arguments, values_in(suspects), sources)
    names = {sign.name for sign in signs}
    if names & OPENING and not names & CERTAIN:
        signs = all_signs(scene, arguments, root, sources)
    return _doubts_from(signs, "standard")


def careful_doubts(scene: Scene, arguments: Json, root: Slot) -> list[Finding]:
    sources = Sources(scene)
    if question := rival_question(scene, arguments, sources):
        return [question]
    return _doubts_from(all_signs(scene, arguments, root, sources), "careful")


def all_signs(scene: Scene, arguments: Json, root: Slot, sources: Sources) -> list[Sign]:
    values = all_values(arguments, root)
    signs = _value_signs(scene, arguments, values, sources)
    # Only a model's first step can be expected to mirror the request.
    if not sources.working and sources.binding and len(scene.proposals) <= _MOST_SIBLINGS:
        signs += _request_signs(scene, arguments, root, values, sources)
    return signs


def _doubts_from(signs: list[Sign], caution: str) -> list[Finding]:
    """The signs that suffice alone, or else the main ones among those that weigh enough together."""
    reasons = [sign for sign in signs if sign.name in SUFFICIENT[caution]]
    names = {sign.name for sign in signs}
    if not reasons and weigh(names, caution) >= THRESHOLDS[caution]:
        weights: dict[tuple[str, Path], float] = defaultdict(float)
        for sign in signs:
            weights[sign.code, sign.path] += WEIGHTS.get(sign.name, 0)
        least = max(weights.values()) / 2
        reasons = [sign for sign in signs if weights[sign.code, sign.path] >= least]
    return list({(sign.code, sign.path): sign.as_doubt() for sign in reasons}.values())


def weigh(names: set[str], caution: str, weights: Mapping[str, float] = WEIGHTS) -> float:
    if caution == "standard" and OPENING.isdisjoint(names):
        return 0
    return round(sum(weights.get(name, 0) for name in names), 1)


def _value_signs(scene: Scene, arguments: Json, values: list[Value], sources: Sources) -> list[Sign]:
    return [*residue_signs(scene, arguments, values, sources), *origin_signs(values, sources)]


def _request_signs(scene: Scene, arguments: Json, root: Slot, values: list[Value], sources: Sources) -> Iterator[Sign]:
    sent = [arguments, *([one.arguments, *one.positional] for one in scene.proposals)]
    scalars = (value for call in sent for _, value in islice(leaves(call), _CARRIED_VALUES))
    texts = (value[:_CARRIED_TEXT] if type(value) is str else str(value) for value in scalars)
    carried = fold(" ".join(dict.fromkeys(texts)))
    stems = stems_of(carried)
    yield from fit_signs(scene, root, stems, sources)
    yield from choice_signs(values, scene.offer.derived(purpose_of).summary | vague(), stems, sources)
    yield from omission_signs(scene, arguments, root, carried, sources)
    yield from oddity_signs(values, sources)
