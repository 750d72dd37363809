"""A run whose text is read as it is written. Closing it early, as by leaving its `with` block, cancels it."""

from typing import Any, Self

from toolmend.core.errors import ToolmendError
from toolmend.fronts.agent.drivers import Cursor, drive, drive_async
from toolmend.fronts.agent.effects import RunSteps
from toolmend.fronts.agent.records import RunResult


class _Running:
    def __init__(self, steps: RunSteps[RunResult]) -> None:
        self._cursor = Cursor(steps)

    @property
    def result(self) -> RunResult:
        if not self._cursor.is_done:
            raise ToolmendError("a stream has its result once all its text has been read")
        return self._cursor.result


class RunStream(_Running):
    def __init__(self, steps: RunSteps[RunResult]) -> None:
        super().__init__(steps)
        self._texts = drive(self._cursor)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        return next(self._texts)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()

    def close(self) -> None:
        self._texts.close()


class AsyncRunStream(_Running):
    def __init__(self, steps: RunSteps[RunResult]) -> None:
        super().__init__(steps)
        self._texts = drive_async(self._cursor)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> str:
        return await anext(self._texts)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: Any) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._texts.aclose()
