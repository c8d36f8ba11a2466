"""DBOS delivers queued runs to the worker, and delivers them again after a crash."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from functools import partial
from uuid import UUID

from dbos import DBOS, DBOSPortableJSONSerializer

from cortex_core.errors import Away
from cortex_core.readiness import promptly
from cortex_core.tasks import in_background
from cortex_engine.executions import topics
from cortex_engine.executions.queue import BACKLOG, QUEUE, WORKFLOW
from cortex_engine.subjects.erasure import Erasures
from cortex_engine.triggers.loops import TriggerLoops
from cortex_engine.worker.queue.cleanup import clean_up
from cortex_engine.worker.queue.dbos_backoff import ShortBackoff
from cortex_engine.worker.queue.recovery import sweep
from cortex_engine.worker.worker import Worker

# DBOS strands workflows of other versions. A workflow here keeps its state in Cortex's tables,
# so this changes only if its name or its argument does.
APPLICATION_VERSION = "1"
CLOCK = "clock"
MOST_RECOVERIES = 10
# DBOS records a workflow's end just after it returns; only then is its slot free.
SLOT_RELEASE_SECONDS = 0.02
FROZEN_SECONDS = 10.0  # How long a frozen worker can hold the queue's rows.
ACTION_SECONDS = 5.0  # How long a stop waits for a mail that is being sent.
FAREWELL_SECONDS = 2.0


async def prepare_queue(database_url: str) -> None:
    """Create DBOS's tables, so that runs can be accepted before any worker has started."""
    await asyncio.to_thread(DBOS.migrate, database_url)


@asynccontextmanager
async def dispatching(
    worker: Worker, triggers: TriggerLoops, erasures: Erasures, database_url: str
) -> AsyncIterator[None]:
    """Work on runs until the block ends. Those cut short go on elsewhere, or at the next start."""
    loop, settings = asyncio.get_running_loop(), worker.settings
    per_user = min(settings.user_runs, settings.worker_runs)
    segments: dict[asyncio.Task[None], UUID] = {}
    accepting, backoff = True, ShortBackoff()

    def wake(name: str) -> None:
        if accepting:
            DBOS.wake_queue(name)

    def finished(task: asyncio.Task[None]) -> None:
        for name, slots in ((QUEUE, settings.worker_runs), (BACKLOG, per_user)):
            if len(segments) > slots / 2:  # Others may be queued for its slot.
                loop.call_later(SLOT_RELEASE_SECONDS, wake, name)
        del segments[task]

    # It has no steps: each would cost two statements to record what the run's rows say already.
    @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=MOST_RECOVERIES)
    async def segment(execution_id: str) -> None:
        workflow_id = str(DBOS.workflow_id)
        if accepting:
            task = asyncio.create_task(worker.run_segment(UUID(execution_id), workflow_id))
            segments[task] = UUID(execution_id)
            task.add_done_callback(finished)
            try:
                await task
                return
            except asyncio.CancelledError:
                if accepting:
                    raise
        # Stopping. A workflow that never returns stays pending, which is what recovery looks for.
        await asyncio.Event().wait()

    # One clock for all schedules. Their times are in Cortex's own rows, which a backup holds.
    @DBOS.workflow(name=CLOCK)
    async def clock(_at: datetime, _context: object) -> None:
        if accepting:
            await triggers.tick()

    DBOS(
        config={
            "name": "cortex",
            "system_database_url": database_url,
            "application_version": APPLICATION_VERSION,
            "executor_id": worker.executor_id,
            "serializer": DBOSPortableJSONSerializer(),
            "sys_db_pool_size": 5,
            "db_engine_kwargs": {"pool_pre_ping": False},  # DBOS retries on a lost connection.
            "sys_db_idle_transaction_timeout_sec": FROZEN_SECONDS,
            "max_executor_threads": 32,
            "log_level": "WARNING",
            "enable_otlp": False,
        }
    )
    async with in_background(worker.writer.run()):
        try:
            await worker.heartbeat.beat()  # Before it takes a run, or others would take that away.
            DBOS.launch()  # On the event loop, so that DBOS runs workflows on it.
            await DBOS.register_queue_async(QUEUE, worker_concurrency=settings.worker_runs)
            await DBOS.register_queue_async(
                BACKLOG,
                worker_concurrency=settings.worker_runs,
                partition_worker_concurrency=per_user,
            )
            await DBOS.apply_schedules_async(
                [{"schedule_name": CLOCK, "workflow_fn": clock, "schedule": "* * * * *"}]
            )
            with (
                worker.notifications.subscribe(topics.QUEUE + QUEUE, partial(wake, QUEUE)),
                worker.notifications.subscribe(topics.QUEUE + BACKLOG, partial(wake, BACKLOG)),
            ):
                async with (
                    in_background(worker.heartbeat.run()),
                    in_background(sweep(worker)),
                    in_background(clean_up(worker, erasures)),
                    in_background(triggers.run()),
                ):
                    yield
        finally:
            accepting = False
            await asyncio.gather(*(_interrupt(worker, *it) for it in segments.items()))
            backoff.give_up()
            # DBOS stops taking runs at once, but needs a second or two to end its threads.
            await asyncio.gather(_destroy_dbos(), _hand_over(worker))


async def _interrupt(worker: Worker, segment: asyncio.Task[None], execution_id: UUID) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(ACTION_SECONDS):
            await worker.actions.until_none(execution_id)
    segment.cancel()
    await asyncio.wait([segment])


async def _hand_over(worker: Worker) -> None:
    with suppress(Away):  # Its silence will tell the others.
        await promptly(worker.heartbeat.leave(), FAREWELL_SECONDS)


async def _destroy_dbos() -> None:
    # Off the loop, because DBOS's threads may be waiting for the loop as it joins them.
    loop = asyncio.get_running_loop()
    threads = ThreadPoolExecutor()
    await loop.run_in_executor(threads, lambda: DBOS.destroy(destroy_registry=True))
    loop.set_default_executor(threads)  # DBOS had put its own there, and has now closed it.
