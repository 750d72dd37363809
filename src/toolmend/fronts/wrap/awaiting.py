"""What synchronous and asynchronous clients do alike is written once, as a coroutine.

With a synchronous client nothing in it ever suspends, so it runs to its end with no event loop.
"""

from collections.abc import AsyncGenerator, Awaitable, Coroutine, Generator
from typing import Any, TypeVar

Value = TypeVar("Value")


async def awaited(returned: Any) -> Any:
    """What a call to either kind of client comes to."""
    return await returned if isinstance(returned, Awaitable) else returned


def completed(coroutine: Coroutine[Any, Any, Value]) -> Value:
    try:
        coroutine.send(None)
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]
    raise TypeError("a synchronous client has returned something to await")


async def first_of(output: Generator[Any] | AsyncGenerator[Any]) -> Any:
    """A driver's first output. Unless a stream follows, that is all, and the driver is closed."""
    first = await anext(output) if isinstance(output, AsyncGenerator) else next(output)
    if first.content is not None:
        await output.aclose() if isinstance(output, AsyncGenerator) else output.close()
    return first
