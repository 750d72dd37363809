"""Values that the model left out: filled from the application's context, or suggested from the conversation."""

from collections.abc import Mapping
from typing import Any

import msgspec

from toolmend.core.errors import InputError
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect, Policy
from toolmend.core.values import ABSENT, Json, Path, value_at
from toolmend.meaning.identifiers import CODE, shape_of, stems
from toolmend.meaning.references.focus import focus
from toolmend.meaning.references.history import History
from toolmend.meaning.references.slots import Slot
from toolmend.meaning.scene import Check, Scene
from toolmend.meaning.vocabulary.mentions import LONGEST_MESSAGE, Lexicon
from toolmend.repair.scalars import retype
from toolmend.schema.parameters import context_keys
from toolmend.schema.toolset import Offer

_MOST_SUGGESTED = 5


def plan(offer: Offer, policy: Policy) -> Check:
    root = offer.schema.root
    declared = context_keys(offer)
    required = root.required

    def check(scene: Scene, arguments: Json) -> list[Finding]:
        context = scene.context
        if not declared and arguments.keys() >= required:
            return []
        found = [_from_context(offer, path, key, context, arguments) for path, key in declared.items()]
        lacking = (name for name in root.properties if name in required and name not in arguments)
        found += [_stand_in(scene, name, arguments) for name in lacking if (name,) not in declared]
        return [one for one in found if one]

    return check


def _stand_in(scene: Scene, name: str, arguments: Json) -> Finding | None:
    """An undeclared key of the context is only a default, since a support desk also works on other customers."""
    offer, value = scene.offer, scene.context.get(name)
    seen = _suggestion(scene, name, arguments)
    has_rival = seen and any(str(one) != str(value) and _is_alike(one, value) for one in seen.options)
    # `delete_user` with no `user_id` must not fall on whoever is signed in.
    is_target = offer.effect is not Effect.READ and stems(offer.tool.name)[-1:] == stems(name)[:1]
    if value is None or has_rival or is_target:
        return seen
    return _from_context(offer, (name,), name, scene.context, arguments)


def _is_alike(seen: Any, value: Any) -> bool:
    """An error code in the request is no rival to a customer's id."""
    return not CODE.fullmatch(str(seen)) or shape_of(str(seen)) == shape_of(str(value))


def _from_context(offer: Offer, path: Path, key: str, context: Mapping[str, Any], arguments: Json) -> Finding | None:
    """Another value is never just replaced: the call would then do to this customer what was asked for another."""
    if key not in context:
        return Finding("context_absent", Kind.FAULT, path)
    sent, node = value_at(arguments, path), offer.schema.at(path)
    try:
        value = msgspec.to_builtins(context[key])
    except TypeError as error:
        raise InputError(f"context[{key!r}] is not a JSON value: {error}") from None
    if not node.accepts(value) and (repair := retype(value, node, path)):
        value = repair.after
    if sent == value and type(sent) is type(value):
        return None
    parents = (value_at(arguments, path[:end]) for end in range(1, len(path)))
    is_blank = sent is ABSENT or sent is None or sent == ""
    if not (is_blank or str(sent) == str(value)) or any(one is not ABSENT and type(one) is not dict for one in parents):
        return Finding("context_mismatch", Kind.FAULT, path, before=sent)
    if value is None and sent is ABSENT:
        return None
    return Finding("context_filled", Kind.FORM, path, key, sent, ABSENT if value is None else value)


def _suggestion(scene: Scene, name: str, arguments: Json) -> Finding | None:
    slot = Slot(scene.offer, (name,), scene.offer.policy.sources.get(name, ""))
    history = History(scene.conversation)
    found = _said(slot, history, scene.offer.policy.vocabulary.get(name, {}))
    if not found and not slot.is_free_text:
        columns = [*history.results(slot.takes), *history.arguments(slot.takes)]
        latest = focus(history, columns)
        # Models copy what they are shown, and an old city or amount is wrong once the user has named another.
        found = [one.value for one in latest.candidates] if latest.sure or slot.identifies else []
    found = [
        value for value in found if slot.node.accepts(value) and (slot.node.enum or value not in arguments.values())
    ]
    if not 0 < len(found) <= _MOST_SUGGESTED:
        return None
    about = scene.offer.schema.at((name,)).description.rstrip(".。")
    return Finding("missing_value_seen", Kind.FAULT, (name,), f"{name} ({about})" if about else name, options=(*found,))


def _said(slot: Slot, history: History, vocabulary: Mapping[str, Any]) -> list[Any]:
    """What the user's latest message has for the parameter: one of its words, or something like an id."""
    request = history.request
    if meanings := {one: one for one in slot.node.enum if type(one) is str and len(one.strip()) > 1} | dict(vocabulary):
        meant = (meanings[one.word] for one in Lexicon(meanings).read(request).mentions if not one.negated)
        values = [value for one in meant for value in (one if isinstance(one, (list, tuple)) else [one])]
        return [value for at, value in enumerate(values) if value not in values[:at]]
    codes = dict.fromkeys(CODE.findall(request[:LONGEST_MESSAGE]) if slot.is_id else ())
    return [int(code) if code.isdigit() and "string" not in slot.node.types else code for code in codes]
