"""Values that the application vouches for. They fill arguments, and are shown to nobody."""

import logging
import re
import traceback
from collections.abc import Mapping
from typing import Any

import msgspec

from toolmend.core.errors import InputError
from toolmend.core.finding import Finding, Kind
from toolmend.core.patterns import LazyPattern
from toolmend.core.values import ABSENT, Json, Path, leaves, value_at
from toolmend.repair.scalars import retype
from toolmend.schema.parameters import context_keys
from toolmend.schema.toolset import Offer

HIDDEN = "…"

_DISTINCTIVE = LazyPattern(r"(?s).{6,}|(?=.*\d)(?=.*[^\d.]).{3,}")
"""Text that is unlikely to stand in a sentence by chance, as `en` or `12` would."""
_log = logging.getLogger("toolmend")


def from_context(context: Mapping[str, Any], key: str) -> Any:
    try:
        return msgspec.to_builtins(context[key])
    except TypeError as error:
        raise InputError(f"context[{key!r}] is not a JSON value: {error}") from None


def supplied(offer: Offer, path: Path, key: str, context: Mapping[str, Any], arguments: Json) -> Finding | None:
    """Fills `path`. Another value is never just replaced, or the call would do to one customer what another asked."""
    if key not in context:
        return Finding("context_absent", Kind.FAULT, path)
    sent, node, value = value_at(arguments, path), offer.schema.at(path), from_context(context, key)
    if not node.accepts(value) and (repair := retype(value, node, path)):
        value = repair.after
    if value is not None and not node.accepts(value):
        # The model could not mend it, and a correction would quote it.
        _log.warning("context[%r] does not fit the schema of %r", key, offer.name)
        return Finding("context_absent", Kind.FAULT, path) if path in offer.derived(context_keys) else None
    if sent == value and type(sent) is type(value):
        return None
    parents = (value_at(arguments, path[:end]) for end in range(1, len(path)))
    is_blank = sent is ABSENT or sent is None or sent == ""
    if not (is_blank or str(sent) == str(value)) or any(one is not ABSENT and type(one) is not dict for one in parents):
        return Finding("context_mismatch", Kind.FAULT, path, before=sent)
    if value is None and sent is ABSENT:
        return None
    return Finding("context_filled", Kind.FORM, path, key, sent, ABSENT if value is None else value)


def supplied_paths(offer: Offer, arguments: Json, context: Mapping[str, Any]) -> list[Path]:
    """The declared places, and those that hold what the context has under the same name."""
    defaults = [(name,) for name in context if name in arguments and str(arguments[name]) == str(context[name])]
    return [*offer.derived(context_keys), *defaults]


def scrubbed(text: str, offer: Offer, arguments: Json, context: Mapping[str, Any]) -> str:
    """The text that an operator's function wrote, less what came from the context."""
    values = [value_at(arguments, path) for path in supplied_paths(offer, arguments, context)]
    secrets = {str(value) for _, value in leaves(values) if type(value) in (str, int) and value != ""}
    texts = {value for _, value in leaves(dict(context)) if type(value) is str and _DISTINCTIVE.fullmatch(value)}
    secrets |= texts - {value for _, value in leaves(arguments)}
    for secret in sorted(secrets, key=len, reverse=True):
        text = re.sub(rf"(?<![0-9A-Za-z]){re.escape(secret)}(?![0-9A-Za-z])", HIDDEN, text)
    return text


def log_failure(what: str, offer: Offer, arguments: Json, context: Mapping[str, Any]) -> None:
    """For the exception that is being handled. Its text can hold secrets, so only the operator's log gets it."""
    trace = scrubbed(traceback.format_exc(), offer, arguments, context)
    _log.warning("%s raised on a call to %r\n%s", what, offer.name, trace.rstrip())
