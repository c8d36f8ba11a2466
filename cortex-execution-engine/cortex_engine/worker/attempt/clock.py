"""The run's timeout counts work, not waiting."""

import asyncio
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from math import inf
from time import monotonic


class OutOfTime(Exception):
    pass


class WorkClock:
    """Runs while at least one step is working, and no service that the run needs is away."""

    def __init__(self, limit: float, spent: float) -> None:
        self.limit = limit
        self._spent = spent
        self._working: set[str] = set()
        self._pauses = 0
        self._since = 0.0
        self._alarm: asyncio.TimerHandle | None = None  # Set while it runs.
        self._rang = asyncio.Event()

    @property
    def spent(self) -> float:
        return self._spent + (monotonic() - self._since if self._alarm else 0)

    @contextmanager
    def working(self, path: str) -> Iterator[None]:
        self.start(path)
        try:
            yield
        finally:
            self.stop(path)

    @contextmanager
    def paused(self, back_to: float = inf) -> Iterator[None]:
        """`back_to` is what `spent` read before the wait was known to be one."""
        self._pauses += 1
        self._adjust()
        self._spent = min(self._spent, back_to)
        try:
            yield
        finally:
            self._pauses -= 1
            self._adjust()

    def start(self, path: str) -> None:
        self._working.add(path)
        self._adjust()

    def stop(self, path: str) -> None:
        self._working.discard(path)
        self._adjust()

    async def run_out(self) -> None:
        await self._rang.wait()
        raise OutOfTime

    def _adjust(self) -> None:
        should_run = self._working and not self._pauses
        if should_run and self._alarm is None:
            self._since = monotonic()
            left = self.limit - self._spent
            self._alarm = asyncio.get_running_loop().call_later(left, self._rang.set)
        elif self._alarm and not should_run:
            self._spent = self.spent
            self._alarm.cancel()
            self._alarm = None

    def paused_from_now(self) -> AbstractContextManager[None]:
        """Whenever it is entered, the time since this call does not count either."""
        return self.paused(back_to=self.spent)
