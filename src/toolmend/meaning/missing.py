"""Values that the model left out: filled from the application's context, or suggested from the conversation."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec

from toolmend.core.errors import InputError
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Policy
from toolmend.core.values import ABSENT, Json, Path, value_at
from toolmend.meaning.declared import declared_path
from toolmend.meaning.references.focus import focus
from toolmend.meaning.references.history import History
from toolmend.meaning.references.slots import Slot, stems
from toolmend.meaning.scene import Check, Scene
from toolmend.meaning.vocabulary.mentions import LONGEST_MESSAGE, Lexicon
from toolmend.repair.scalars import retype
from toolmend.schema.toolset import Offer

_IDENTITIES = frozenset("id uuid customer user username account tenant owner member principal org organization".split())
_CODE = re.compile(r"(?<![\w#-])#?(?:[A-Za-z]+[-_]?\d[\w-]*|\d{4,}(?![-/.:]\d))", re.ASCII)
_MOST_SUGGESTED = 5


def plan(offer: Offer, policy: Policy) -> Check:
    root = offer.schema.root
    declared = {declared_path(offer, "context", name): key for name, key in offer.policy.context.items()}
    required = root.required
    # A key of the context also serves the parameter of its name. One that says who is acting is held to it.
    namesakes = {name for name in root.properties if (name,) not in declared}
    identities = {name for name in namesakes if not _IDENTITIES.isdisjoint(stems(name)[-1:])}

    def check(scene: Scene, arguments: Json) -> list[Finding]:
        context = scene.context
        if not declared and not context and arguments.keys() >= required:
            return []
        absent = [name for name in root.properties if name in required and arguments.get(name) is None]
        bound = declared | {(key,): key for key in context if key in identities or (key in namesakes and key in absent)}
        findings = [one for path, key in bound.items() if (one := _from_context(offer, path, key, context, arguments))]
        lacking = (name for name in absent if name not in arguments and (name,) not in bound)
        return findings + [one for name in lacking if (one := _suggestion(scene, name, arguments))]

    return check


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
    codes = dict.fromkeys(_CODE.findall(request[:LONGEST_MESSAGE]) if slot.is_id else ())
    return [int(code) if code.isdigit() and "string" not in slot.node.types else code for code in codes]
