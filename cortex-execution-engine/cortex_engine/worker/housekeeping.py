"""Finishing erasures, and pruning token events, DBOS's rows, old runs and unused uploads."""

import asyncio
import logging
from datetime import timedelta

from dbos import DBOS

from cortex_core.db.connection import CONNECTION_LOST
from cortex_core.errors import Away
from cortex_engine.executions import pruning
from cortex_engine.proposals.service import Proposals
from cortex_engine.subjects.erasure import Erasures
from cortex_engine.worker.worker import Worker
from cortex_workspace.attachments.unused import on_no_canvas

log = logging.getLogger(__name__)

LOOK_SECONDS = 5.0
EVERY = timedelta(minutes=15)
WORKFLOWS_KEPT = timedelta(hours=1)  # Nothing reads them but an operator after an incident.
FILES_AT_ONCE = 200


async def keep_house(worker: Worker, erasures: Erasures) -> None:
    while True:
        await asyncio.sleep(LOOK_SECONDS)
        try:
            await erasures.finish_interrupted()
            if await pruning.take_turn(worker.db, EVERY):
                await _prune(worker)
        except (Away, *CONNECTION_LOST):
            pass  # The next turn does what this one left.
        except Exception:
            log.exception("Housekeeping failed")


async def _prune(worker: Worker) -> None:
    db, settings = worker.db, worker.settings
    while await pruning.drop_tokens(db, timedelta(hours=settings.token_retention_hours)):
        pass
    while workflows := await pruning.ended_workflows(db, WORKFLOWS_KEPT):
        await DBOS.delete_workflows_async(workflows)
    await Proposals(db, worker.memory).gather(None)  # Until then, their runs must stay.
    if settings.run_retention_days:
        while await worker.executions.delete_expired(timedelta(days=settings.run_retention_days)):
            pass
    files = await on_no_canvas(db, timedelta(days=settings.upload_retention_days))
    for start in range(0, len(files), FILES_AT_ONCE):
        await worker.executions.release_files(files[start : start + FILES_AT_ONCE])
