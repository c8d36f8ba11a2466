"""How workers know that each other, and the database, are there."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

from cortex_core.db.connection import Database
from cortex_core.readiness import promptly
from cortex_engine.executions import topics
from cortex_engine.worker.clock import WorkClock

log = logging.getLogger(__name__)

BEAT_SECONDS = 1.0


class Heartbeat:
    def __init__(self, db: Database, executor_id: str, timeout: float) -> None:
        self._db = db
        self._executor_id = executor_id
        self._timeout = timeout
        self._unbroken_since = self._last = monotonic()
        self._clocks: set[WorkClock] = set()
        self._outage: ExitStack | None = None  # Holds the clocks' pauses.

    async def beat(self) -> None:
        await self._db.execute(
            "INSERT INTO cortex.workers VALUES ($1) ON CONFLICT (id) DO UPDATE SET seen_at = now()",
            self._executor_id,
        )
        if monotonic() - self._last > self._timeout / 2:
            self._unbroken_since = monotonic()
        self._last = monotonic()

    async def run(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            late = asyncio.get_running_loop().call_later(BEAT_SECONDS, self._begin_outage, "slow")
            try:
                await promptly(self.beat(), self._timeout / 2)
            except Exception as error:
                self._unbroken_since = monotonic()
                self._begin_outage(type(error.__cause__ or error).__name__)
            else:
                self._end_outage()
            finally:
                late.cancel()

    @contextmanager
    def excusing(self, clock: WorkClock) -> Iterator[None]:
        """Stop this clock whenever the database is away."""
        self._clocks.add(clock)
        try:
            yield
        finally:
            self._clocks.discard(clock)

    async def bury_the_silent(self) -> None:
        """After an outage every heartbeat is stale, so judge only after a whole timeout without."""
        now = monotonic()
        if now - self._last < self._timeout / 2 and now - self._unbroken_since > self._timeout:
            rows = await self._db.fetch(
                """
                DELETE FROM cortex.workers WHERE seen_at < now() - make_interval(secs => $1)
                RETURNING id
                """,
                self._timeout,
            )
            for row in rows:
                log.warning("Worker %s has been silent for %g seconds", row["id"], self._timeout)

    async def leave(self) -> None:
        """Have the other workers take this one's runs now."""
        await self._db.execute(
            "DELETE FROM cortex.workers WHERE id = $1 RETURNING pg_notify('cortex', $2)",
            self._executor_id,
            topics.WORKER_LEFT,
        )

    def _begin_outage(self, cause: str) -> None:
        if self._outage is None:
            log.warning("The database is not answering (%s); runs wait for it", cause)
            self._outage = ExitStack()
            for clock in self._clocks:
                self._outage.enter_context(clock.paused())

    def _end_outage(self) -> None:
        if self._outage is not None:
            log.info("The database is back")
            self._outage.close()
            self._outage = None
