"""One request to the model: how its options are spelled for each provider, and how its reply is received."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from toolmend.core.errors import ToolmendError
from toolmend.core.values import Json
from toolmend.fronts.agent.clients import Client, error_body
from toolmend.fronts.agent.effects import CallClient, OutOfTime, RunSteps
from toolmend.fronts.agent.records import Options
from toolmend.turn import Send
from toolmend.wire import Reply
from toolmend.wire.requests import ToolChoice
from toolmend.wording.turn import SELF_CORRECTION


class BrokenReply(ToolmendError):
    """The provider's answer was no reply, or its stream ended early. None of its calls was run."""


def request_body(
    client: Client,
    model: str,
    history: list[Json],
    tools: list[Json],
    choice: ToolChoice,
    options: Options,
    stream: bool,
) -> Json:
    wire, parallel, strict = client.wire, options.parallel, options.strict
    body = wire.request(
        model, history, tools, choice=choice, parallel=parallel, strict=strict, stream=stream, host=client.host
    )
    for key, value in options.settings.items():
        if value is None:
            body.pop(key, None)
        else:
            # The provider's own tools, such as its web search, go beside ours.
            body[key] = [*body.get(key, ()), *value] if key == "tools" else value
    return wire.with_system_line(body, f"{options.system}\n\n{SELF_CORRECTION}".lstrip())


def ask(client: Client, send: Send, show: Callable[[str], RunSteps[None]] | None) -> RunSteps[Reply | None]:
    """The reply, or None if its time ran out. With `show` it is streamed, and that gets each piece of text."""
    try:
        if show:
            return (yield from _streamed(client, send, show))
        response = yield CallClient(partial(client.post, send.body, send.model, False), send.seconds)
    except OutOfTime:
        return None
    except Exception as error:
        if refused := client.wire.refused(error_body(error), send.body):
            return refused
        raise
    payload = client.payload(response)
    with suppress(AttributeError, LookupError, TypeError, ValueError):  # It has some other shape.
        reply = client.wire.read(payload, send.body)
        if not payload.get("error") and isinstance(client.wire.usage(reply) or {}, dict):
            return _not_blank(reply)
    raise BrokenReply(f"the provider sent no reply: {response if payload is None else payload!r:.300}")


def _not_blank(reply: Reply) -> Reply:
    """Some gateways send errors with status 200, in shapes of their own. So does Gemini, for a blocked prompt."""
    if not (reply.finish or reply.parts):
        raise BrokenReply(f"the provider sent no reply: {reply.payload!r:.300}")
    return reply


def _streamed(client: Client, send: Send, show: Callable[[str], RunSteps[None]]) -> RunSteps[Reply]:
    begun, assembled = time.monotonic(), client.wire.stream(send.body)

    def wait(start: Callable[..., Any], *arguments: Any) -> CallClient:
        return CallClient(partial(start, *arguments), send.seconds and begun + send.seconds - time.monotonic())

    stream = yield wait(client.post, send.body, send.model, True)
    try:
        while (item := (yield wait(client.next, stream))) is not None:
            yield from show(assembled.add(client.payload(item)).text)
    except GeneratorExit:
        raise
    except BaseException:
        with suppress(Exception):
            yield CallClient(partial(client.close, stream))
        raise
    if not assembled.complete:
        raise BrokenReply(f"the provider's stream ended early: {assembled.error or 'no reason given'!r:.300}")
    return _not_blank(assembled.reply())
