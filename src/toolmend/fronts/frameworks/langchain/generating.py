"""Mending a chat model's messages, for one whose client `wrap` does not know."""

from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing
from functools import cache
from typing import Any

from langchain_core import messages as lc
from langchain_core.language_models import BaseChatModel
from langchain_core.outputs import ChatGenerationChunk

from toolmend.core.values import Json
from toolmend.fronts import private
from toolmend.fronts.frameworks.langchain.request import ChatModelRequest
from toolmend.fronts.frameworks.subclassing import unguarded


@cache
def generating(kind: type, base: type) -> type:
    """A mixin for `kind`. LangChain tells whether a model can stream by the methods that it overrides."""
    own = [
        method
        for method in (_stream, _astream)
        if getattr(kind, method.__name__) is not vars(BaseChatModel)[method.__name__]
    ]
    # A model's own events would go around these methods. Without them, LangChain makes events of the chunks.
    hidden = dict.fromkeys(private.LANGCHAIN_EVENT_HOOKS)
    return type("Generating", (base,), hidden | {method.__name__: method for method in (_generate, _agenerate, *own)})


def _generate(
    self: Any, messages: list[lc.BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
) -> Any:
    if not _has_tools(self, options):
        return unguarded(self)[0]._generate(messages, stop=stop, run_manager=run_manager, **options)
    request = ChatModelRequest(self, messages, options | {"stop": stop})
    for _ in request.choices():
        for _ in request.driver.pieces(request.ask, request.consult):
            pass
    return request.result


async def _agenerate(
    self: Any, messages: list[lc.BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
) -> Any:
    if not _has_tools(self, options):
        return await unguarded(self)[0]._agenerate(messages, stop=stop, run_manager=run_manager, **options)
    request = ChatModelRequest(self, messages, options | {"stop": stop})
    for _ in request.choices():
        await request.driver.settled(request.aask, request.aconsult)
    return request.result


def _stream(
    self: Any, messages: list[lc.BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
) -> Iterator[Any]:
    if not _has_tools(self, options):
        yield from unguarded(self)[0]._stream(messages, stop=stop, run_manager=run_manager, **options)
        return
    request = ChatModelRequest(self, messages, options | {"stop": stop})
    yield from map(_chunk, request.driver.pieces(request.ask_streamed, request.consult))
    yield request.last_chunk()


async def _astream(
    self: Any, messages: list[lc.BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
) -> AsyncIterator[Any]:
    if not _has_tools(self, options):
        async for chunk in unguarded(self)[0]._astream(messages, stop=stop, run_manager=run_manager, **options):
            yield chunk
        return
    request = ChatModelRequest(self, messages, options | {"stop": stop})
    async with aclosing(request.driver.apieces(request.aask_streamed, request.aconsult)) as pieces:
        async for piece in pieces:
            yield _chunk(piece)
    yield request.last_chunk()


def _has_tools(model: Any, options: Json) -> bool:
    return bool(model._toolmend_tools or options.get("tools"))


def _chunk(piece: Any) -> ChatGenerationChunk:
    return ChatGenerationChunk(message=lc.AIMessageChunk(content=piece) if isinstance(piece, str) else piece)
