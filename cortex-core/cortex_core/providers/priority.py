"""The local model has one CPU to give, and an agent gets it before memory work does."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any, TypeVar

from cortex_core.tasks import first_of

Result = TypeVar("Result")

BACKGROUND_HEADER = "Cortex-Background"  # Tells `cortex model` that a request can wait.
QUIET_SECONDS = 0.5  # A run's next agent asks sooner than this.


class Priority:
    def __init__(self) -> None:
        self._urgent = 0
        self._quiet_from = 0.0
        self._busy = asyncio.Event()
        self._idle = asyncio.Event()
        self._idle.set()
        self._one_at_a_time = asyncio.Lock()

    @contextmanager
    def urgent(self) -> Iterator[None]:
        self._urgent += 1
        self._idle.clear()
        self._busy.set()
        try:
            yield
        finally:
            self._urgent -= 1
            if not self._urgent:
                self._quiet_from = monotonic() + QUIET_SECONDS
                self._busy.clear()
                self._idle.set()

    async def when_idle(self, call: Callable[[], Coroutine[Any, Any, Result]]) -> Result:
        """An urgent call cancels this one, which is then made again. llama.cpp keeps as much of
        the prompt as it had read."""

        async def answered() -> list[Result]:
            return [await call()]

        async def interrupted() -> list[Result]:
            await self._busy.wait()
            return []

        async with self._one_at_a_time:
            while True:
                await self._idle.wait()
                if (left := self._quiet_from - monotonic()) > 0:
                    await asyncio.sleep(left)
                elif not self._urgent and (found := await first_of(answered(), interrupted())):
                    return found[0]
