"""Finishing erasures, and pruning token events, DBOS's rows, old runs and unused uploads."""

import asyncio
from datetime import UTC, datetime, timedelta

from dbos import DBOS

from cortex_core.outages import tried_again_later
from cortex_engine.executions import retention
from cortex_engine.proposals.service import Proposals
from cortex_engine.subjects.erasure import Erasures
from cortex_engine.worker.worker import Worker
from cortex_workspace.attachments.unused import on_no_canvas

LOOK_SECONDS = 5.0
EVERY = timedelta(minutes=15)
WORKFLOWS_KEPT = timedelta(hours=1)  # Nothing reads them but an operator after an incident.
WORKFLOWS_AT_ONCE = 1_000
ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
FILES_AT_ONCE = 200


async def clean_up(worker: Worker, erasures: Erasures) -> None:
    while True:
        await asyncio.sleep(LOOK_SECONDS)
        with tried_again_later("Cleaning up"):
            await erasures.finish_interrupted()
            if await retention.take_turn(worker.db, EVERY):
                await _prune(worker)


async def _prune(worker: Worker) -> None:
    db, settings = worker.db, worker.settings
    while await retention.drop_tokens(db, timedelta(hours=settings.token_retention_hours)):
        pass
    while workflows := await _ended_workflows():
        await DBOS.delete_workflows_async(workflows)
    await Proposals(db, worker.memory).gather(None)  # Until then, their runs must stay.
    if settings.run_retention_days:
        while await worker.executions.delete_expired(timedelta(days=settings.run_retention_days)):
            pass
    files = await on_no_canvas(db, timedelta(days=settings.upload_retention_days))
    for start in range(0, len(files), FILES_AT_ONCE):
        await worker.executions.release_files(files[start : start + FILES_AT_ONCE])


async def _ended_workflows() -> list[str]:
    found = await DBOS.list_workflows_async(
        status=ENDED,
        end_time=(datetime.now(UTC) - WORKFLOWS_KEPT).isoformat(),
        limit=WORKFLOWS_AT_ONCE,
        load_input=False,
        load_output=False,
    )
    return [workflow.workflow_id for workflow in found]
