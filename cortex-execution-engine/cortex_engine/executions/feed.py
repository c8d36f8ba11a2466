"""Reading a run's events from any position, finished or live."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import TypeVar
from uuid import UUID

from cortex_core.db.connection import CONNECTION_LOST, Database
from cortex_core.db.notifications import Notifications
from cortex_core.errors import Away, NotFound
from cortex_engine.events import ExecutionEvent, LastEvent
from cortex_engine.executions import topics
from cortex_engine.executions.stored_events import from_bodies
from cortex_memory.interface import MemoryService

MAX_SEQ = 2**31 - 1
READ_SIZE = 200
LOOK_ANYWAY_SECONDS = 5.0
OUTAGE_SECONDS = 30.0  # A reader who is kept waiting longer had better try another replica.
RETRY_SECONDS = 0.5

Result = TypeVar("Result")


@dataclass(frozen=True)
class Feed:
    db: Database
    notifications: Notifications
    memory: MemoryService

    async def read(self, execution_id: UUID, after: int, limit: int) -> list[ExecutionEvent]:
        rows = await self.db.fetch(
            """
            SELECT seq, body FROM cortex.events
            WHERE execution_id = $1 AND seq > $2 ORDER BY seq LIMIT $3
            """,
            execution_id,
            after,
            limit,
        )
        bodies = [{**row["body"], "execution_id": execution_id, "seq": row["seq"]} for row in rows]
        return await from_bodies(bodies, self.memory)

    async def follow(self, execution_id: UUID, after: int) -> AsyncGenerator[ExecutionEvent, None]:
        """Yield each event once and in order, through the last. The reader sets the pace."""
        news = asyncio.Event()
        with self.notifications.subscribe(topics.events_of(execution_id), news.set):
            while True:
                news.clear()
                events = await _patiently(partial(self.read, execution_id, after, READ_SIZE))
                for event in events:
                    yield event
                    if isinstance(event, LastEvent):
                        return
                    after = event.seq
                if not events and await _patiently(partial(self._over, execution_id, after)):
                    return
                if len(events) < READ_SIZE:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(LOOK_ANYWAY_SECONDS):
                            await news.wait()

    async def _over(self, execution_id: UUID, after: int) -> bool:
        over: bool | None = await self.db.fetchval(
            "SELECT ended_at IS NOT NULL AND last_seq <= $2 FROM cortex.executions WHERE id = $1",
            execution_id,
            after,
        )
        if over is None:
            raise NotFound("run")
        return over


async def _patiently(read: Callable[[], Awaitable[Result]]) -> Result:
    began = monotonic()
    while True:
        try:
            return await read()
        except (Away, *CONNECTION_LOST):
            if monotonic() - began > OUTAGE_SECONDS:
                raise
        await asyncio.sleep(RETRY_SECONDS)
