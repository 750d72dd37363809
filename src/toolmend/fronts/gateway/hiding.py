"""A value from the context is the application's, so a request goes to the provider without it."""

from collections.abc import Mapping
from typing import Any

from toolmend.core.conversation import Conversation
from toolmend.core.values import Json, Path, text_of
from toolmend.fronts.guards import offer_named
from toolmend.reading import decoded
from toolmend.review.mender import Mender
from toolmend.wire import Wire


def request_without_context(
    wire: Wire, body: Json, mender: Mender, conversation: Conversation, context: Mapping[str, Any]
) -> Json:
    if declared := _declared(mender, conversation):
        body = wire.without_parameters(body, declared)
    if filled := _filled_by_name(conversation, context):
        # These parameters stay advertised, since the model may give them other values.
        body = body | wire.without_parameters({wire.history_key: wire.history(body)}, filled)
    return body


def _declared(mender: Mender, conversation: Conversation) -> dict[str, list[Path]]:
    """Also for tools that the history calls and the request no longer lists."""
    toolset, policy = mender.toolset, mender.policy
    called = {call.name for message in conversation.messages for call in message.calls}
    unlisted = [offer_named(name, policy) for name in (called | policy.tools.keys()) - toolset.by_name.keys()]
    # Without a schema, a dotted name may be one key or a path.
    return {
        name: [path for key in offer.policy.context for path in {(key,), tuple(key.split("."))}]
        for offer in (*unlisted, *toolset.offers)
        for name in (offer.tool.name, offer.legal_name)
        if offer.policy.context
    }


def _filled_by_name(conversation: Conversation, context: Mapping[str, Any]) -> dict[str, list[Path]]:
    """A missing value is also filled from a key of its own name. Such a one is the context's in every call to its
    tool, and nobody had said it before the first."""
    messages = conversation.messages if context else ()
    is_filled: dict[tuple[str, str], bool] = {}
    for at, call in ((at, call) for at, message in enumerate(messages) for call in message.calls):
        arguments = decoded(call.arguments)
        for key in context.keys() & arguments.keys() if isinstance(arguments, dict) else ():
            value = text_of(arguments[key])
            if value != str(context[key]) and arguments[key] != context[key]:
                is_filled[call.name, key] = False
            elif (call.name, key) not in is_filled:
                is_filled[call.name, key] = not any(value in earlier.text for earlier in messages[: at + 1])
    paths: dict[str, list[Path]] = {}
    for name, key in filter(is_filled.get, is_filled):
        paths.setdefault(name, []).append((key,))
    return paths
