"""DBOS delivers queued runs to the worker, and delivers them again after a crash."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from uuid import UUID

from dbos import DBOS, DBOSPortableJSONSerializer

from cortex_core.tasks import in_background
from cortex_engine.executions import topics
from cortex_engine.executions.queue import QUEUE, WORKFLOW
from cortex_engine.worker.worker import Worker

# DBOS strands workflows of other versions. A workflow here is one step whose state is in
# Cortex's tables, so this changes only if that shape does.
APPLICATION_VERSION = "1"
CONCURRENT_RUNS = 256
MOST_RECOVERIES = 10
# DBOS records a workflow's end just after the step returns; only then is its slot free.
SLOT_RELEASE_SECONDS = 0.02


@asynccontextmanager
async def dispatching(worker: Worker, database_url: str) -> AsyncIterator[None]:
    """Work on runs until the block ends. Those cut short go on at the next start."""
    loop = asyncio.get_running_loop()
    segments: set[asyncio.Task[None]] = set()
    accepting = True

    def wake() -> None:
        if accepting:
            DBOS.wake_queue(QUEUE)

    def finished(task: asyncio.Task[None]) -> None:
        segments.discard(task)
        if len(segments) > CONCURRENT_RUNS / 2:  # Others may be queued for its slot.
            loop.call_later(SLOT_RELEASE_SECONDS, wake)

    @DBOS.step(name="work", preemptible=True)
    async def work(execution_id: str, workflow_id: str) -> None:
        if accepting:
            task = asyncio.create_task(worker.run_segment(UUID(execution_id), workflow_id))
            segments.add(task)
            task.add_done_callback(finished)
            try:
                await task
                return
            except asyncio.CancelledError:
                if accepting:
                    raise
        # Stopping. A step that never returns stays pending, and DBOS resumes it at the next start.
        await asyncio.Event().wait()

    @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=MOST_RECOVERIES)
    async def segment(execution_id: str) -> None:
        await work(execution_id, str(DBOS.workflow_id))

    DBOS(
        config={
            "name": "cortex",
            "system_database_url": database_url,
            "application_version": APPLICATION_VERSION,
            "executor_id": worker.executor_id,
            "serializer": DBOSPortableJSONSerializer(),
            "sys_db_pool_size": 5,
            "max_executor_threads": 32,
            "log_level": "WARNING",
            "enable_otlp": False,
        }
    )
    async with in_background(worker.writer.run()):
        try:
            DBOS.launch()  # On the event loop, so that DBOS runs workflows on it.
            await DBOS.register_queue_async(QUEUE, worker_concurrency=CONCURRENT_RUNS)
            with worker.notifications.subscribe(topics.QUEUE, wake):
                async with in_background(worker.sweep()):
                    yield
        finally:
            accepting = False
            for task in segments:
                task.cancel()
            await asyncio.gather(*segments, return_exceptions=True)
            await _destroy_dbos()


async def _destroy_dbos() -> None:
    # Off the loop, because DBOS's threads may be waiting for the loop as it joins them.
    loop = asyncio.get_running_loop()
    threads = ThreadPoolExecutor()
    await loop.run_in_executor(threads, lambda: DBOS.destroy(destroy_registry=True))
    loop.set_default_executor(threads)  # DBOS had put its own there, and has now closed it.
