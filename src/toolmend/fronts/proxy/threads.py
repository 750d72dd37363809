"""Where the proxy reviews, and uses the store, so that neither holds up its other clients."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import anyio.to_thread

from toolmend.core.policy import Policy

Value = TypeVar("Value")


class Threads:
    """One for each request that wants one, so that none waits behind a slow check or a locked store."""

    def __init__(self, policy: Policy) -> None:
        most = policy.proxy.max_concurrent
        self._pool = ThreadPoolExecutor(most, "toolmend-review")
        # An application's async check finds the event loop only from anyio's threads, which cost more to reach.
        self._limiter = anyio.CapacityLimiter(most) if policy.checks else None

    async def run(self, work: Callable[[], Value]) -> Value:
        """Cancelling does not wait for `work` to end."""
        if self._limiter:
            return await anyio.to_thread.run_sync(work, abandon_on_cancel=True, limiter=self._limiter)
        return await asyncio.get_running_loop().run_in_executor(self._pool, work)

    def close(self) -> None:
        self._pool.shutdown(wait=False)
