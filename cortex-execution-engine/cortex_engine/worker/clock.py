"""The run's timeout counts work, not waiting."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic


class OutOfTime(Exception):
    pass


class WorkClock:
    """Runs while at least one step is working."""

    def __init__(self, limit: float, spent: float) -> None:
        self.limit = limit
        self._spent = spent
        self._working: set[str] = set()
        self._since = 0.0
        self._alarm: asyncio.TimerHandle | None = None
        self._rang = asyncio.Event()

    @property
    def spent(self) -> float:
        return self._spent + (monotonic() - self._since if self._working else 0)

    @contextmanager
    def working(self, path: str) -> Iterator[None]:
        self.start(path)
        try:
            yield
        finally:
            self.stop(path)

    def start(self, path: str) -> None:
        if not self._working:
            self._since = monotonic()
            left = self.limit - self._spent
            self._alarm = asyncio.get_running_loop().call_later(left, self._rang.set)
        self._working.add(path)

    def stop(self, path: str) -> None:
        if self._working == {path} and self._alarm:
            self._spent = self.spent
            self._alarm.cancel()
        self._working.discard(path)

    async def run_out(self) -> None:
        await self._rang.wait()
        raise OutOfTime
