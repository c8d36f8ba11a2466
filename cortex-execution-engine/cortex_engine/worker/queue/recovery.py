"""The sweep, which sees to it that no run stays unfinished with nobody working on it."""

import asyncio
import logging
from contextlib import suppress

from dbos import DBOS

from cortex_core.outages import tried_again_later
from cortex_core.telemetry import metrics
from cortex_core.telemetry.logs import about_run
from cortex_engine.executions import queue, topics, turns
from cortex_engine.worker.worker import Worker

log = logging.getLogger(__name__)

SWEEP_SECONDS = 5.0
MOST_REVIVALS = 5


async def sweep(worker: Worker) -> None:
    due = asyncio.Event()
    with worker.notifications.subscribe(topics.WORKER_LEFT, due.set):
        while True:
            due.clear()
            with tried_again_later("Looking for stranded runs"):
                await _sweep_once(worker)
            with suppress(TimeoutError):
                seconds = min(SWEEP_SECONDS, worker.settings.worker_timeout / 3)
                await asyncio.wait_for(due.wait(), seconds)


async def _sweep_once(worker: Worker) -> None:
    if gone := await queue.absent_holders(worker.db):
        recovered = await DBOS.recover_workflows_async(gone)
        metrics.RECOVERED.inc(len(recovered))
        log.info("%d runs of %s are queued again", len(recovered), ", ".join(gone))
        await queue.wake_workers(worker.db)
    await _revive_stranded(worker)
    for batch_id in await queue.batches_in_line(worker.db):
        await worker.admit(batch_id)
    for conversation_key in await turns.conversations_in_line(worker.db):
        await worker.executions.admit_turn(conversation_key)


async def _revive_stranded(worker: Worker) -> None:
    async with worker.db.acquire() as conn, conn.transaction():
        revived = await queue.revive_stranded(conn, worker.executor_id, list(worker.held))
    metrics.RECOVERED.inc(len(revived))
    for execution_id, revivals in revived.items():
        with about_run(execution_id):
            log.warning("The run had nobody working on it (%d times so far)", revivals)
        if revivals > MOST_REVIVALS:
            message = "The run kept breaking off. The server's log has the cause."
            await worker.executions.stop(execution_id, "failed", message)
