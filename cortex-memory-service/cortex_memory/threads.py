"""Threads for blocking work. asyncio's default pool is shared, so slow callers would stall ours."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from contextvars import ContextVar, copy_context
from typing import TypeVar, TypeVarTuple

from cortex_memory.errors import MemoryAway

Result = TypeVar("Result")
Args = TypeVarTuple("Args")

# Work from a queue gets one thread of a pool at a time, so that a recall never waits behind it.
is_queued_work = ContextVar("is_queued_work", default=False)


class Threads:
    def __init__(self, name: str, count: int) -> None:
        self._pool = ThreadPoolExecutor(count, thread_name_prefix=f"memory-{name}")
        self._turn = asyncio.Lock()
        self._closed = False

    async def run(self, work: Callable[[*Args], Result], *args: *Args) -> Result:
        async with self._turn if is_queued_work.get() else nullcontext():
            if self._closed:
                raise MemoryAway("The memory service is stopping. Try again in a moment.")
            context, loop = copy_context(), asyncio.get_running_loop()
            return await loop.run_in_executor(self._pool, lambda: context.run(work, *args))

    async def close(self) -> None:
        """Let the work that was accepted finish."""
        self._closed = True
        await asyncio.to_thread(self._pool.shutdown)
