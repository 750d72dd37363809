"""Signs that the user said something which the tool could take, and no call of the reply carries."""

import re
from collections.abc import Iterator

from toolmend.core.values import Json
from toolmend.meaning.doubts.fit import members_named, purpose_of, vague
from toolmend.meaning.doubts.signs import Sign
from toolmend.meaning.doubts.slots import Role, Slot
from toolmend.meaning.doubts.sources import Sources
from toolmend.meaning.doubts.text import stems_of
from toolmend.meaning.numbers import follows_from, is_among, numbers_in
from toolmend.meaning.scene import Scene
from toolmend.text.search import stands_in

# Not an exponent, a part of a name, a clock time, a date or the number of a list's item.
_FIGURE = re.compile(
    r"(?<![a-z\d_.,:/^-])\d{1,15}(?:[.,]\d{1,15}){0,4}"
    r"(?![\d:/)-]|\. |st\b|nd\b|rd\b|th\b|d\b| ?[ap]\.?m\b|[年月日号號点點])"
    r"(?: ?(?:k|m|million|billion|thousand)\b|[万萬千亿億])?"
)
_QUOTED = re.compile(r"""(?<![a-z\d])['"“「]([^'"“”「」\n]{2,40})['"”」](?![a-z\d])""")
_MOST_FIGURES = 12


def omission_signs(scene: Scene, arguments: Json, root: Slot, carried: str, sources: Sources) -> Iterator[Sign]:
    """`carried` is the text of all the reply's arguments, folded."""
    request, said = sources.wish, sources.wish_stems
    taken = stems_of(carried) | scene.offer.derived(purpose_of).name
    unused = [root.child(key) for key in root.node.properties if key not in arguments]
    for slot in unused:
        if named := [one for one in members_named(slot, said, taken) if not stands_in(one.lower(), slot.usual)]:
            yield Sign("request_uncarried", (slot.key,), evidence=named[0])
        elif slot.role is Role.CHOICE and not slot.node.enum and "true" not in slot.usual:
            words = stems_of(slot.key) - taken
            if (
                words & said
                and words - vague() <= said
                and not any(_sets(one.arguments, slot) for one in scene.proposals)
            ):
                yield Sign("request_uncarried/flag", (slot.key,), evidence=" ".join(slot.words))
    if figure := _figure_left(request, carried, unused):
        has_room = any(not slot.node.types.isdisjoint(("integer", "number")) for slot in unused)
        yield Sign("request_uncarried/number" if has_room else "request_uncarried/number_no_room", evidence=figure)
    if any("string" in slot.node.types for slot in unused):
        for quoted in _QUOTED.findall(request):
            if stems_of(quoted) - taken and not any(quoted in slot.usual for slot in unused):
                yield Sign("request_uncarried/quoted", evidence=quoted)
                break


def _figure_left(request: str, carried: str, unused: list[Slot]) -> str:
    figures = _FIGURE.findall(request)
    if not figures or len(figures) > _MOST_FIGURES:
        return ""
    numbers = numbers_in(" ".join([carried, *(slot.usual for slot in unused)])) | {0, 1}
    for figure in figures:
        readings = numbers_in(figure)
        if not (
            figure in carried or any(is_among(one, numbers) or follows_from(one, numbers, request) for one in readings)
        ):
            return str(figure)
    return ""


def _sets(arguments: object, slot: Slot) -> bool:
    return isinstance(arguments, dict) and slot.key in arguments
