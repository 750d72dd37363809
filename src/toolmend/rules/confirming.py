"""Whether a call waits for the user, and what the user is asked."""

import logging
import re

from toolmend.core.call import Preview
from toolmend.core.values import Json, Path
from toolmend.rules.context import scrubbed
from toolmend.rules.declarations import Declared
from toolmend.rules.function import OwnFunction
from toolmend.rules.scope import Scope
from toolmend.schema.parameters import context_keys
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.text.quoting import sentence

_log = logging.getLogger("toolmend")


def needs_confirmation(offer: Offer, arguments: Json, seen: Seen) -> bool:
    """A condition that cannot be evaluated confirms: a refund with no `amount` may well be a full one."""
    if not offer.needs_confirmation or not isinstance(offer.policy.confirm, str):
        return bool(offer.needs_confirmation)
    try:
        condition = offer.derived(Declared).condition
        return condition is None or bool(condition.value(Scope(offer, arguments, seen)))
    except Exception as error:
        _log.info("the condition of %r confirms, since it failed with %s", offer.name, type(error).__name__)
        return True


def preview_of(offer: Offer, arguments: Json, seen: Seen) -> Preview:
    """In the user's language. One that fails is left out, and the question then lists the whole call."""
    scope, text = Scope(offer, arguments, seen), ""
    shown: list[Path] = []
    try:
        if declared := offer.derived(Declared).preview:
            text, shown = _of_function(declared, scope) if isinstance(declared, OwnFunction) else declared.fill(scope)
    except Exception as error:
        _log.error("the preview of %r failed with %s", offer.name, type(error).__name__)
    # An undeclared default is listed, since the model may have chosen it.
    return Preview(text, (*offer.derived(context_keys), *shown))


def _of_function(function: OwnFunction, scope: Scope) -> tuple[str, list[Path]]:
    """An argument counts as shown if the function takes it, and its value stands in the text."""
    arguments = scope.arguments
    text = scrubbed(function.call(scope, arguments) or "", scope.offer, arguments, scope.seen.context)
    shown: list[Path] = [
        (name,) for name, value in arguments.items() if function.takes(name) and _stands_in(value, text)
    ]
    return sentence(text), shown


def _stands_in(value: object, text: str) -> bool:
    if type(value) not in (str, int, float) or value == "":
        return False
    spelt = re.escape(str(value).removesuffix(".0") if type(value) is float else str(value))
    return bool(re.search(rf"(?<![0-9A-Za-z.]){spelt}(?:\.0+)?(?![0-9A-Za-z]|[.,][0-9])", text))
