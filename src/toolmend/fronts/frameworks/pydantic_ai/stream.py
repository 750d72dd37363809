"""A mended reply as a stream: text and the first round's thinking as they come, and calls at the end."""

import asyncio
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Any, Self

from pydantic_ai import RunContext, messages as pai
from pydantic_ai.models import StreamedResponse

from toolmend.fronts.frameworks.pydantic_ai.request import AgentRequest


class MendedStream(StreamedResponse):
    """A task of its own reads the model, since Pydantic AI opens, reads and cancels a stream from different tasks."""

    def __init__(self, request: AgentRequest, context: RunContext[Any] | None) -> None:
        super().__init__(request.parameters)
        self._request = request
        self._response = pai.ModelResponse([], model_name=request.model.model_name)
        self._is_whole = False
        self._pieces: asyncio.Queue[Any] = asyncio.Queue()
        self._has_begun = asyncio.Event()
        self._reading = asyncio.create_task(self._read(context))

    async def begun(self) -> Self:
        """Raises what fails before there is anything to show, so that a `FallbackModel` can still go on."""
        await self._has_begun.wait()
        if self._reading.done():
            self._reading.result()
        return self

    async def aclose(self) -> None:
        self._reading.cancel()
        await asyncio.gather(self._reading, return_exceptions=True)

    async def _read(self, context: RunContext[Any] | None) -> None:
        request = self._request
        try:
            async for piece in request.driver.apieces(
                lambda send: request.ask_streamed(send, context), request.consult
            ):
                self._pieces.put_nowait(piece)
                self._has_begun.set()
        finally:
            self._pieces.put_nowait(None)
            self._has_begun.set()

    async def _get_event_iterator(self) -> AsyncIterator[pai.ModelResponseStreamEvent]:
        parts = self._parts_manager
        while piece := await self._pieces.get():
            if isinstance(piece, str):
                events = parts.handle_text_delta(vendor_part_id="text", content=piece)
            else:
                events = parts.handle_thinking_delta(vendor_part_id=piece[0], content=piece[1])
            for event in events:
                yield event
        if self._reading.cancelling():
            return
        await self._reading
        response = self._request.response()
        for part in response.parts:
            if not isinstance(part, (pai.TextPart, pai.ThinkingPart)):
                yield parts.handle_part(vendor_part_id=None, part=part)
        self._response, self._usage, self._is_whole = response, response.usage, True

    def get(self) -> pai.ModelResponse:
        return self._response if self._is_whole else super().get()

    async def close_stream(self) -> None:
        await self.aclose()

    @property
    def model_name(self) -> str:
        return self._response.model_name or ""

    @property
    def provider_name(self) -> str | None:
        return self._request.model.system

    @property
    def provider_url(self) -> str | None:
        return self._request.model.base_url

    @property
    def timestamp(self) -> datetime:
        return self._response.timestamp
