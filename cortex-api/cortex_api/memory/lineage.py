"""From a memory to the runs that wrote and read it, and from a run to its memories."""

from fastapi import APIRouter

from cortex_api.access import Author, OwnExecution, OwnMemory
from cortex_api.http.paging import Cursor
from cortex_api.services import Cortex
from cortex_engine.executions.service import StillRunning
from cortex_memory.reports import Lineage, RunMemory

router = APIRouter(tags=["lineage"])


@router.get("/memory/{memory_id}/lineage")
async def get_lineage(memory: OwnMemory, cortex: Cortex, reads_cursor: Cursor = None) -> Lineage:
    return await cortex.memory.lineage(memory.id, reads_cursor)


@router.get("/execution/{execution_id}/memory")
async def get_run_memory(execution: OwnExecution, cortex: Cortex) -> RunMemory:
    return await cortex.memory.run_memory(execution.id)


@router.post("/execution/{execution_id}/undo-memory")
async def undo_run_memory(execution: OwnExecution, author: Author, cortex: Cortex) -> RunMemory:
    if execution.summary is None:
        raise StillRunning
    await cortex.memory.undo_run(execution.id, author)
    return await cortex.memory.run_memory(execution.id)
