"""Reading a run's events from any position, finished or live."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from functools import partial
from uuid import UUID

from cortex_core.db.connection import Database
from cortex_core.db.notifications import Notifications
from cortex_core.outages import OutageWait
from cortex_engine.events import ApprovalRequested, ExecutionEvent, LastEvent
from cortex_engine.executions import topics
from cortex_engine.executions.stored_events import Body, from_bodies
from cortex_engine.executions.tail import NewEvents, Tail
from cortex_memory.interface import MemoryService

MAX_SEQ = 2**31 - 1
LONGEST_ANSWER_SECONDS = 55
LOOK_ANYWAY_SECONDS = 5.0
OUTAGE_SECONDS = 30.0  # A reader who is kept waiting longer had better try another replica.


class Feed:
    def __init__(self, db: Database, notifications: Notifications, memory: MemoryService) -> None:
        self._db = db
        self._notifications = notifications
        self._memory = memory
        self._tail = Tail(db)

    async def read(self, execution_id: UUID, after: int, limit: int) -> list[ExecutionEvent]:
        rows = await self._db.fetch(
            """
            SELECT seq, body FROM cortex.events
            WHERE execution_id = $1 AND seq > $2 ORDER BY seq LIMIT $3
            """,
            execution_id,
            after,
            limit,
        )
        return await self._events(execution_id, {row["seq"]: row["body"] for row in rows})

    async def follow(self, execution_id: UUID, after: int) -> AsyncGenerator[ExecutionEvent, None]:
        """Yield each event once and in order, through the last. The reader sets the pace."""
        news = asyncio.Event()
        with self._notifications.subscribe(topics.events_of(execution_id), news.set):
            while True:
                news.clear()
                events, new = await OutageWait(OUTAGE_SECONDS)(
                    partial(self._next, execution_id, after)
                )
                for event in events:
                    yield event
                    if isinstance(event, LastEvent):
                        return
                    after = event.seq
                if new.over:
                    return
                if not new.more:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(LOOK_ANYWAY_SECONDS):
                            await news.wait()

    async def _next(self, execution_id: UUID, after: int) -> tuple[list[ExecutionEvent], NewEvents]:
        new = await self._tail.after(execution_id, after)
        return await self._events(execution_id, new.bodies), new

    async def _events(self, execution_id: UUID, bodies: dict[int, Body]) -> list[ExecutionEvent]:
        whole = [{**body, "execution_id": execution_id, "seq": seq} for seq, body in bodies.items()]
        return await from_bodies(whole, self._memory)

    async def wait_a_while(self, execution_id: UUID) -> None:
        """Until the run ends or asks a person, or a proxy would soon hang up."""
        with suppress(TimeoutError):
            events = self.follow(execution_id, 0)
            async with asyncio.timeout(LONGEST_ANSWER_SECONDS), aclosing(events):
                async for event in events:
                    if isinstance(event, ApprovalRequested) and await self._is_open(event):
                        return

    async def _is_open(self, asked: ApprovalRequested) -> bool:
        query = "SELECT status = 'pending' FROM cortex.approvals WHERE id = $1"
        return bool(await self._db.fetchval(query, asked.approval.id))
