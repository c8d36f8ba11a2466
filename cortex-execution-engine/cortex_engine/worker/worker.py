"""Claims runs and works on them."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from cortex_core.db.connection import Database, until_reachable
from cortex_core.db.notifications import Notifications
from cortex_core.gateway.gateway import Gateway
from cortex_core.settings import Settings
from cortex_engine.executions import checkpoints, queue, topics
from cortex_engine.executions.models import Job
from cortex_engine.executions.service import Executions
from cortex_engine.graph.plan import make_plan
from cortex_engine.worker.clock import WorkClock
from cortex_engine.worker.journal import Fenced, Journal, JournalWriter
from cortex_engine.worker.run import Run
from cortex_engine.worker.segment import Segment
from cortex_memory.interface import MemoryService

log = logging.getLogger(__name__)

HOSTED_TIMEOUT = 120.0
LOCAL_TIMEOUT = 600.0
SWEEP_SECONDS = 5.0
MOST_REVIVALS = 5


@dataclass(frozen=True)
class Worker:
    executor_id: str
    settings: Settings
    db: Database
    notifications: Notifications
    gateway: Gateway
    memory: MemoryService
    writer: JournalWriter

    async def run_segment(self, execution_id: UUID, workflow_id: str) -> None:
        # DBOS treats an error from here as final, so an absent database is waited out instead.
        job = await until_reachable(
            lambda: queue.claim(self.db, execution_id, workflow_id, self.executor_id)
        )
        if job is None:
            return
        run = await until_reachable(lambda: self._prepare(job))
        # A fenced worker only returns. Cancelling the workflow would kill its replacement.
        with (
            self.notifications.subscribe(topics.stop_of(job.id), run.journal.probe),
            suppress(Fenced),
        ):
            if until := await Segment(run).work():
                await until_reachable(lambda: self._postpone(job, until))

    async def sweep(self) -> None:
        """See to it that no run stays unfinished with nobody working on it."""
        while True:
            try:
                await until_reachable(self._revive_stranded)
            except Exception:
                log.exception("Looking for stranded runs failed")
            await asyncio.sleep(SWEEP_SECONDS)

    async def _prepare(self, job: Job) -> Run:
        done = await checkpoints.load(self.db, job.id) if job.last_seq else {}
        local = (await self.gateway.providers.current()).kind == "local"
        clock = WorkClock(
            limit=self.settings.run_timeout or (LOCAL_TIMEOUT if local else HOSTED_TIMEOUT),
            spent=max((checkpoint.worked_seconds for checkpoint in done.values()), default=0),
        )
        journal = Journal(self.writer, job.id, job.attempt)
        plan = make_plan(job.graph, job.canvas_id)
        return Run(job, plan, done, journal, clock, self.gateway, self.memory)

    async def _postpone(self, job: Job, until: datetime) -> None:
        async with self.db.acquire() as conn, conn.transaction():
            await queue.postpone(conn, job, until)

    async def _revive_stranded(self) -> None:
        async with self.db.acquire() as conn, conn.transaction():
            revived = await queue.revive_stranded(conn)
        for execution_id, revivals in revived.items():
            if revivals > MOST_REVIVALS:
                message = "The run kept breaking off. The server's log has the cause."
                await Executions(self.db, self.memory).stop(execution_id, "failed", message)
