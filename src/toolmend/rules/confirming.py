"""Whether a call waits for the user, and what the user is asked."""

import logging
import re

from msgspec import Struct

from toolmend.core.values import Json, Path
from toolmend.rules.context import without_context
from toolmend.rules.declarations import Declared
from toolmend.rules.function import OwnFunction
from toolmend.rules.scope import Scope
from toolmend.schema.toolset import Offer
from toolmend.seen import Seen
from toolmend.text.quoting import sentence

_log = logging.getLogger("toolmend")


class Preview(Struct, frozen=True):
    text: str = ""
    """One line, inert as Markdown. Empty if the tool has no preview, or it failed."""
    shown: tuple[Path, ...] = ()
    """The arguments that stand in it in full."""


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


def preview(offer: Offer, arguments: Json, seen: Seen) -> Preview:
    """In the user's language. One that fails is left out, and the question then shows the whole call."""
    try:
        declared, scope = offer.derived(Declared).preview, Scope(offer, arguments, seen)
        if isinstance(declared, OwnFunction):
            return _of_function(declared, scope)
        text, shown = declared.fill(scope) if declared else ("", [])
        return Preview(text, tuple(shown))
    except Exception as error:
        _log.error("the preview of %r failed with %s", offer.name, type(error).__name__)
        return Preview()


def _of_function(function: OwnFunction, scope: Scope) -> Preview:
    """An argument counts as shown if the function takes it, and its value stands in the text."""
    arguments = scope.arguments
    text = without_context(function.call(scope, arguments) or "", scope.offer, arguments, scope.seen.context)
    shown = [(name,) for name, value in arguments.items() if function.takes(name) and _stands_in(value, text)]
    return Preview(sentence(text), tuple(shown))


def _stands_in(value: object, text: str) -> bool:
    if type(value) not in (str, int, float) or value == "":
        return False
    spelt = re.escape(str(value).removesuffix(".0") if type(value) is float else str(value))
    return bool(re.search(rf"(?<![0-9A-Za-z.]){spelt}(?:\.0+)?(?![0-9A-Za-z]|[.,][0-9])", text))
