"""A required value was left out, and the conversation or the application's context has one.

What only the conversation has is suggested to the model, and never filled in. A key of the context with the parameter's
name is a default: it gives way to anything else that was named, since a support desk also works on other customers.
"""

from collections.abc import Iterator
from typing import Any

from toolmend.checks.base import PendingCall, Stage, check
from toolmend.core.finding import Finding, Kind
from toolmend.core.policy import Effect
from toolmend.rules.context import supplied
from toolmend.schema.parameters import Parameter, context_keys, root_of
from toolmend.seen import Seen
from toolmend.seen.choices import Choices
from toolmend.seen.references.fields import ReferenceParameter
from toolmend.seen.references.resolve import latest
from toolmend.seen.tables import argument_columns, result_columns
from toolmend.text.identifiers import CODE, shape_of
from toolmend.text.pointers import LONGEST_REQUEST
from toolmend.text.words import stems_of

_MOST_SUGGESTED = 5


@check(Stage.SUPPLY, applies=lambda offer: offer.schema.root.required)
def missing_value(call: PendingCall, seen: Seen) -> Iterator[Finding] | None:
    return None if call.arguments.keys() >= call.offer.schema.root.required else _findings(call, seen)


def _findings(call: PendingCall, seen: Seen) -> Iterator[Finding]:
    offer, root = call.offer, call.offer.schema.root
    for name in root.properties:
        if name not in root.required or name in call.arguments or (name,) in context_keys(offer):
            continue
        parameter, default = root_of(offer).child(name), seen.context.get(name)
        options = _suggestions(parameter, call, seen)
        # `delete_user` with no `user_id` must not fall on whoever is signed in.
        is_target = offer.effect is not Effect.READ and stems_of(offer.tool.name)[-1:] == parameter.stems[:1]
        if default is not None and not is_target and not any(_is_rival(one, default) for one in options):
            yield from filter(None, [supplied(offer, (name,), name, seen.context, call.arguments)])
        elif 0 < len(options) <= _MOST_SUGGESTED:
            about = parameter.node.description.rstrip(".。")
            yield Finding(
                "missing_value_seen", Kind.FAULT, (name,), f"{name} ({about})" if about else name, options=options
            )


def _is_rival(value: Any, default: Any) -> bool:
    """An error code in the request is no rival to a customer's id."""
    is_alike = not CODE.fullmatch(str(value)) or shape_of(str(value)) == shape_of(str(default))
    return is_alike and str(value) != str(default)


def _suggestions(parameter: Parameter, call: PendingCall, seen: Seen) -> tuple[Any, ...]:
    """What the request has for the parameter, or else what was spoken of last."""
    choices, reference = parameter.derived(Choices), parameter.derived(ReferenceParameter)
    named = (one for one in choices.named_in[seen.request] if one.is_wanted is not False and len(one.word) > 1)
    found = [value for one in named for value in one.values]
    if reference.is_id and not choices.meanings:
        found = [*map(reference.typed, CODE.findall(seen.request[:LONGEST_REQUEST]))]
    if not found and not reference.is_free_text:
        columns = *result_columns(seen, reference.takes), *argument_columns(seen, reference.takes)
        last = latest(seen.conversation, columns)
        # Models copy what they are shown, and an old city or amount is wrong once the user has named another.
        found = [one.value for one in last.referents] if last.sure or reference.identifies else []
    fitting = (one for one in found if parameter.item.accepts(one))
    return tuple(
        {repr(one): one for one in fitting if parameter.item.enum or one not in call.arguments.values()}.values()
    )
