"""How workers know that each other, and the database, are there."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from math import inf
from time import monotonic

from cortex_core.db.connection import Database
from cortex_core.readiness import promptly
from cortex_engine.executions import topics
from cortex_engine.worker.attempt.clock import WorkClock

log = logging.getLogger(__name__)

BEAT_SECONDS = 1.0


class Heartbeat:
    def __init__(self, db: Database, executor_id: str, timeout: float) -> None:
        self._db = db
        self._executor_id = executor_id
        self._timeout = timeout
        self._last = -inf
        self._silences: dict[tuple[str, datetime], float] = {}  # Seconds, by worker and last beat.
        self._clocks: set[WorkClock] = set()
        self._outage: ExitStack | None = None  # Holds the clocks' pauses.
        self._reported = False

    async def beat(self) -> None:
        """Record that this worker is alive, and remove those that have missed beats for too long.

        Missed time counts only while this worker can reach the database itself, so that an outage
        does not make every worker look dead.
        """
        last, self._last = self._last, -inf  # It stays so if this beat fails.
        others = await self._db.fetch(
            """
            WITH own AS (
                INSERT INTO cortex.workers VALUES ($1)
                ON CONFLICT (id) DO UPDATE SET seen_at = now())
            SELECT id, seen_at FROM cortex.workers WHERE id <> $1
            """,
            self._executor_id,
        )
        self._last = monotonic()
        witnessed = gap if (gap := self._last - last) <= self._timeout / 2 else 0
        self._silences = {
            beat: self._silences[beat] + witnessed if beat in self._silences else 0
            for beat in ((row["id"], row["seen_at"]) for row in others)
        }
        for beat, seconds in self._silences.items():
            if seconds > self._timeout:
                await self._remove(*beat)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            late = asyncio.get_running_loop().call_later(BEAT_SECONDS, self._pause_clocks)
            try:
                await promptly(self.beat(), self._timeout / 2)
            except Exception as error:
                self._pause_clocks()
                self._report(type(error.__cause__ or error).__name__)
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

    async def _remove(self, executor_id: str, seen_at: datetime) -> None:
        if await self._db.fetch(
            """
            DELETE FROM cortex.workers WHERE id = $1 AND seen_at = $2
            RETURNING pg_notify('cortex', $3)
            """,
            executor_id,
            seen_at,
            topics.WORKER_LEFT,
        ):
            log.warning("Worker %s has been silent for %g seconds", executor_id, self._timeout)

    async def leave(self) -> None:
        """Have the other workers take this one's runs now."""
        await self._db.execute(
            "DELETE FROM cortex.workers WHERE id = $1 RETURNING pg_notify('cortex', $2)",
            self._executor_id,
            topics.WORKER_LEFT,
        )

    def _pause_clocks(self) -> None:
        if self._outage is None:
            self._outage = ExitStack()
            for clock in self._clocks:
                self._outage.enter_context(clock.paused())

    def _report(self, cause: str) -> None:
        """A beat that is only late, as on a busy disk, is not worth a warning."""
        if not self._reported:
            log.warning("The database is not answering (%s); runs wait for it", cause)
            self._reported = True

    def _end_outage(self) -> None:
        if self._reported:
            log.info("The database is back")
            self._reported = False
        if self._outage is not None:
            self._outage.close()
            self._outage = None
