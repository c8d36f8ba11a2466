"""From a memory to the runs that wrote and read it, and from a run to its memories."""

from fastapi import APIRouter

from cortex_api.access import (
    Author,
    EditableExecution,
    Editing,
    VisibleExecution,
    VisibleMemory,
)
from cortex_api.http.paging import Cursor
from cortex_api.memory import auditing
from cortex_api.services import Cortex
from cortex_engine.executions.service import StillRunning
from cortex_memory.reports import Lineage, RunMemory

router = APIRouter(tags=["lineage"])


@router.get("/memory/{memory_id}/lineage")
async def get_lineage(
    memory: VisibleMemory, cortex: Cortex, reads_cursor: Cursor = None
) -> Lineage:
    return await cortex.memory.lineage(memory.id, reads_cursor)


@router.get("/execution/{execution_id}/memory")
async def get_run_memory(execution: VisibleExecution, cortex: Cortex) -> RunMemory:
    return await cortex.memory.run_memory(execution.id)


@router.post("/execution/{execution_id}/undo-memory")
async def undo_run_memory(
    execution: EditableExecution, editing: Editing, author: Author, cortex: Cortex
) -> RunMemory:
    if execution.summary is None:
        raise StillRunning
    # Its starter may have lost access to a pool that it wrote to.
    learned = await cortex.memory.run_memory(execution.id)
    written = [m for m in learned.added + learned.repeated if m.pool_id != execution.id]
    await editing.memories([str(memory.id) for memory in written])
    await cortex.memory.undo_run(execution.id, author)
    await auditing.record(editing, written, "undid", f"Run {execution.id}, which wrote {{}}")
    return await cortex.memory.run_memory(execution.id)
