"""Claims runs and works on them."""

from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from uuid import UUID

from cortex_core.db.connection import Database
from cortex_core.db.notifications import Notifications
from cortex_core.errors import Away
from cortex_core.outages import OutageWait, until_reachable
from cortex_core.providers.gateway import Gateway
from cortex_core.settings import Settings
from cortex_engine.executions import checkpoints, queue, topics
from cortex_engine.executions.found_memories import with_found
from cortex_engine.executions.models import Job
from cortex_engine.executions.service import Executions
from cortex_engine.graph.plan import make_plans
from cortex_engine.tools.registry import Registry
from cortex_engine.worker.attempt.clock import WorkClock
from cortex_engine.worker.attempt.decisions import Decisions
from cortex_engine.worker.attempt.journal import Fenced, Journal, JournalWriter
from cortex_engine.worker.attempt.outside_writes import OutsideWrites
from cortex_engine.worker.attempt.run import Run, ZoneOf
from cortex_engine.worker.heartbeat import Heartbeat
from cortex_engine.worker.prompts.files import Files
from cortex_engine.worker.segments.earlier_turns import files_so_far
from cortex_engine.worker.segments.segment import Segment
from cortex_engine.worker.telemetry import Outcome, observed_segment
from cortex_engine.worker.trials.given_results import still_given
from cortex_memory.interface import MemoryService
from cortex_memory.proxy import wrapped
from cortex_workspace.attachments.service import Attachments

HOSTED_TIMEOUT = 120.0
LOCAL_TIMEOUT = 600.0


@dataclass(frozen=True)
class Worker:
    executor_id: str
    settings: Settings
    db: Database
    notifications: Notifications
    gateway: Gateway
    memory: MemoryService
    attachments: Attachments
    tools: Registry
    writer: JournalWriter
    heartbeat: Heartbeat
    zone_of: ZoneOf
    actions: OutsideWrites = field(default_factory=OutsideWrites)
    held: list[str] = field(default_factory=list)  # The workflow of each segment under way.

    @property
    def executions(self) -> Executions:
        return Executions(self.db, self.memory, self.attachments)

    async def run_segment(self, execution_id: UUID, workflow_id: str) -> None:
        self.held.append(workflow_id)
        try:
            # DBOS treats an error from here as final, so an absent database is waited out instead.
            job = await until_reachable(
                lambda: queue.claim(self.db, execution_id, workflow_id, self.executor_id)
            )
            if job is None:
                return
            with observed_segment(job) as report:
                report(await self._work_on(job))
            if job.batch_id:
                await until_reachable(partial(self.admit, job.batch_id))
            elif job.conversation_key:
                await until_reachable(partial(self.executions.admit_turn, job.conversation_key))
        finally:
            self.held.remove(workflow_id)

    async def admit(self, batch_id: UUID) -> None:
        async with self.db.acquire() as conn, conn.transaction():
            await queue.admit(conn, batch_id)

    async def _work_on(self, job: Job) -> Outcome:
        decisions = Decisions(self.db, job.id)
        journal = Journal(self.writer, job.id, job.attempt)
        # A fenced worker only returns. Cancelling the workflow would kill its replacement.
        with (
            self.notifications.subscribe(topics.stop_of(job.id), journal.hurry),
            self.notifications.subscribe(topics.decisions_of(job.id), decisions.changed),
            suppress(Fenced),
        ):
            run = await until_reachable(lambda: self._prepare(job, journal, decisions))
            with self.heartbeat.excusing(run.clock), closing(run.files):
                ended = await Segment(run).work()
            if ended:
                return "completed" if journal.completed else "failed"
            await until_reachable(lambda: self._park(run))
            return "waiting"
        return "taken_away"

    async def _prepare(self, job: Job, journal: Journal, decisions: Decisions) -> Run:
        done = {}
        if job.last_seq:
            done = await checkpoints.load(self.db, job.id)
            await decisions.load()
        graphs = {job.canvas_id: job.graph, **job.pipelines}
        catalog = await self.gateway.providers.catalog()
        named = {node.config.provider for graph in graphs.values() for node in graph.model_users}
        named |= (
            {role.provider for role in catalog.roles.values()}
            if job.canvas_id not in job.pools
            else set()
        )
        local = any(it and it.is_local for it in map(catalog.find, named))
        clock = WorkClock(
            limit=self.settings.run_timeout or (LOCAL_TIMEOUT if local else HOSTED_TIMEOUT),
            spent=max((checkpoint.worked_seconds for checkpoint in done.values()), default=0),
        )
        file_ids = await files_so_far(self.db, job)
        contents = await self.attachments.contents(file_ids) if file_ids else {}
        missing = len(set(job.attachment_ids) - contents.keys())
        memory_wait = OutageWait(self.settings.outage_timeout, (Away,), clock.paused_from_now)
        memory = wrapped(self.memory, lambda _, call: memory_wait(call))
        earlier = await checkpoints.load(self.db, job.retry_of) if job.retry_of else {}
        if job.trial and job.trial.earlier_id:
            earlier = still_given(job, await checkpoints.load(self.db, job.trial.earlier_id))
        return Run(
            job=job,
            plans=make_plans(graphs),
            done={path: await with_found(step, memory) for path, step in done.items()},
            earlier={path: await with_found(step, memory) for path, step in earlier.items()},
            files=Files(contents, missing, job.graph.trigger_config.number_lines),
            decisions=decisions,
            journal=journal,
            clock=clock,
            gateway=self.gateway,
            memory=memory,
            memory_wait=memory_wait,
            db=self.db,
            tools=self.tools,
            actions=self.actions,
            zone_of=self.zone_of,
        )

    async def _park(self, run: Run) -> None:
        until = min(run.postponed.values(), default=None)
        awaited = [path for path in run.decisions.asked if path not in run.done]
        async with self.db.acquire() as conn, conn.transaction():
            await queue.park(conn, run.job, until, awaited)
