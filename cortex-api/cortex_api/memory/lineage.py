"""From a memory to the runs that wrote and read it, and from a run to its memories."""

from fastapi import APIRouter

from cortex_api.access import (
    Author,
    Caller,
    EditableExecution,
    Editing,
    VisibleExecution,
    VisibleMemory,
)
from cortex_api.http.pages import Cursor
from cortex_api.memory import audit_entries
from cortex_api.services import Cortex
from cortex_engine.executions.service import StillRunning
from cortex_memory.reports import Lineage, RunMemory
from cortex_memory.scopes import Scope

router = APIRouter(tags=["lineage"])

UNNAMED = {"node_id": "", "name": "A private or deleted run"}


@router.get("/memory/{memory_id}/lineage")
async def get_lineage(
    memory: VisibleMemory, caller: Caller, cortex: Cortex, reads_cursor: Cursor = None
) -> Lineage:
    """Of someone else's private run, it tells only that the run read this, and when."""
    lineage = await cortex.memory.lineage(memory.id, reads_cursor)
    runs = await cortex.executions.visible(caller.id, {it.execution_id for it in lineage.reads})
    seen = {run.id: {"canvas_name": run.canvas_name, "subject": run.subject} for run in runs}
    reads = [it.model_copy(update=seen.get(it.execution_id)) for it in lineage.reads]
    if Scope.of_key(memory.scope).owner_id != caller.id:
        hidden = {it.execution_id: it for it in reads if it.execution_id not in seen}
        reads = [it for it in reads if it.execution_id in seen]
        reads += [it.model_copy(update=UNNAMED) for it in hidden.values()]
    return lineage.model_copy(update={"reads": sorted(reads, key=lambda it: it.at, reverse=True)})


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
    for scope in {message.scope for message in learned.messages}:
        if Scope.of_key(scope).pool_id != execution.id:
            await editing.pool_of(scope, "memory")
    await cortex.memory.undo_run(execution.id, author)
    await audit_entries.record(editing, written, "undid", f"Run {execution.id}, which wrote {{}}")
    return await cortex.memory.run_memory(execution.id)
