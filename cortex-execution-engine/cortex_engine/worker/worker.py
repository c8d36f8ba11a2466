"""Claims runs and works on them."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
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
from cortex_engine.worker.decisions import Decisions
from cortex_engine.worker.files import Files
from cortex_engine.worker.journal import Fenced, Journal, JournalWriter
from cortex_engine.worker.run import Run
from cortex_engine.worker.segment import Segment
from cortex_memory.interface import MemoryService
from cortex_workspace.attachments.service import Attachments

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
    attachments: Attachments
    writer: JournalWriter

    async def run_segment(self, execution_id: UUID, workflow_id: str) -> None:
        # DBOS treats an error from here as final, so an absent database is waited out instead.
        job = await until_reachable(
            lambda: queue.claim(self.db, execution_id, workflow_id, self.executor_id)
        )
        if job is None:
            return
        decisions = Decisions(self.db, job.id)
        journal = Journal(self.writer, job.id, job.attempt)
        # A fenced worker only returns. Cancelling the workflow would kill its replacement.
        with (
            self.notifications.subscribe(topics.stop_of(job.id), journal.probe),
            self.notifications.subscribe(topics.decisions_of(job.id), decisions.changed),
            suppress(Fenced),
        ):
            run = await until_reachable(lambda: self._prepare(job, journal, decisions))
            if not await Segment(run).work():
                await until_reachable(lambda: self._park(run))
        if job.batch_id:
            await until_reachable(partial(self._admit, job.batch_id))

    async def sweep(self) -> None:
        """See to it that no run stays unfinished with nobody working on it."""
        while True:
            try:
                await until_reachable(self._revive_stranded)
                for batch_id in await queue.batches_in_line(self.db):
                    await self._admit(batch_id)
            except Exception:
                log.exception("Looking for stranded runs failed")
            await asyncio.sleep(SWEEP_SECONDS)

    async def _prepare(self, job: Job, journal: Journal, decisions: Decisions) -> Run:
        done = {}
        if job.last_seq:
            done = await checkpoints.load(self.db, job.id)
            await decisions.load()
        local = (await self.gateway.providers.current()).kind == "local"
        clock = WorkClock(
            limit=self.settings.run_timeout or (LOCAL_TIMEOUT if local else HOSTED_TIMEOUT),
            spent=max((checkpoint.worked_seconds for checkpoint in done.values()), default=0),
        )
        graphs = {job.canvas_id: job.graph, **job.pipelines}
        contents = await self.attachments.contents(job.attachment_ids) if job.attachment_ids else {}
        missing = len(job.attachment_ids) - len(contents)
        return Run(
            job=job,
            plans={canvas_id: make_plan(graph, canvas_id) for canvas_id, graph in graphs.items()},
            done=done,
            earlier=await checkpoints.load(self.db, job.retry_of) if job.retry_of else {},
            files=Files(contents, missing, job.graph.trigger_config.number_lines),
            decisions=decisions,
            journal=journal,
            clock=clock,
            gateway=self.gateway,
            memory=self.memory,
            db=self.db,
        )

    async def _park(self, run: Run) -> None:
        until = min(run.postponed.values(), default=None)
        awaited = [path for path in run.decisions.asked if path not in run.done]
        async with self.db.acquire() as conn, conn.transaction():
            await queue.park(conn, run.job, until, awaited)

    async def _admit(self, batch_id: UUID) -> None:
        async with self.db.acquire() as conn, conn.transaction():
            await queue.admit(conn, batch_id)

    async def _revive_stranded(self) -> None:
        async with self.db.acquire() as conn, conn.transaction():
            revived = await queue.revive_stranded(conn)
        for execution_id, revivals in revived.items():
            if revivals > MOST_REVIVALS:
                message = "The run kept breaking off. The server's log has the cause."
                executions = Executions(self.db, self.memory, self.attachments)
                await executions.stop(execution_id, "failed", message)
