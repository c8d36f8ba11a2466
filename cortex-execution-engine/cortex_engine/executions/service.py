"""Finding, stopping and deleting executions."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal
from uuid import UUID, uuid4

from cortex_core.db.connection import Database
from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.errors import CortexError
from cortex_core.schema import Page
from cortex_engine.events import ExecutionError
from cortex_engine.executions import (
    canvas_copies,
    checkpoints,
    lost_access,
    removal,
    repository,
    topics,
    turns,
)
from cortex_engine.executions.append import RunUpdate, append
from cortex_engine.executions.models import Execution, Search
from cortex_engine.executions.retention import RUNS_AT_ONCE
from cortex_memory.interface import MemoryService
from cortex_workspace.access import Role, granted
from cortex_workspace.attachments.service import Attachments


class StillRunning(CortexError):
    status = 409
    code = "still_running"

    def __init__(self) -> None:
        super().__init__("This run has not ended. Stop it, or wait for it to end.")


@dataclass(frozen=True)
class Executions:
    db: Database
    memory: MemoryService
    attachments: Attachments

    async def open(self, user_id: UUID, execution_id: UUID, need: Role) -> Execution:
        run = granted(await repository.by_id(self.db, user_id, execution_id), need, "run")
        if not run.cited:
            return run
        return run.model_copy(update={"citations": await self.memory.get_passages(run.cited)})

    async def visible(self, user_id: UUID, ids: Collection[UUID]) -> list[Execution]:
        return await repository.visible(self.db, user_id, list(ids))

    async def search(
        self, user_id: UUID, wanted: Search, limit: int, cursor: str | None
    ) -> Page[Execution]:
        rows = await repository.search(self.db, user_id, wanted, read_cursor(cursor), limit + 1)
        return page_of(rows, limit, lambda execution: (execution.created_at, execution.id))

    async def cancel(self, execution_id: UUID) -> None:
        await self.stop(execution_id, "cancelled", "The run was stopped.")

    async def stop(
        self, execution_id: UUID, code: Literal["cancelled", "failed"], message: str
    ) -> None:
        """End a run from outside. It is over once this returns, whatever its worker is doing."""
        learned = None
        with suppress(CortexError):
            learned = await self.memory.learned(execution_id, wait=0)
        async with self.db.acquire() as conn, conn.transaction():
            run = await repository.lock_unfinished(conn, execution_id, topics.stop_of(execution_id))
            if run is None:
                return
            done = await checkpoints.load(conn, execution_id)
            summary = checkpoints.summarize(done.values(), run.started_at, learned)
            last = ExecutionError(code=code, message=message, summary=summary)
            await append(conn, uuid4(), [RunUpdate(execution_id, run.attempt, [last])])
        if run.conversation_key and not run.batch_id:
            await self.admit_turn(run.conversation_key)

    async def admit_turn(self, conversation_key: UUID) -> None:
        async with self.db.acquire() as conn, conn.transaction():
            await turns.admit(conn, conversation_key)

    async def delete_all(self, canvas_id: UUID) -> set[UUID]:
        """Returns the files that they used, to release once the canvas is gone too."""
        return await self._clear_after(await removal.delete_on_canvas(self.db, canvas_id))

    async def delete_private(self, user_id: UUID) -> None:
        await self._clear_after(await removal.delete_private(self.db, user_id))

    async def delete_expired(self, kept: timedelta) -> int:
        """Delete some of the runs that ended longer ago. What they taught a pool stays."""
        deleted = await removal.delete_expired(self.db, kept, RUNS_AT_ONCE)
        await self._clear_after(deleted)
        return len(deleted)

    async def stop_unauthorized(self) -> None:
        """Call this after taking someone's access away. An org's runs go on without them,
        unless a trigger of theirs started them."""
        triggered = await lost_access.switch_off_orphans(self.db)
        for execution_id in {*triggered, *await removal.stranded_by_removal(self.db)}:
            message = "The run was stopped: its starter can no longer use all that it needs."
            await self.stop(execution_id, "cancelled", message)

    async def has_runs(self, user_id: UUID, canvas_id: UUID) -> bool:
        return await canvas_copies.has_runs(self.db, user_id, canvas_id)

    async def rehome(self, user_id: UUID, canvas_id: UUID, copy_id: UUID) -> None:
        """Runs that wait go on, on the copy. Those at work are stopped."""
        for execution_id in await canvas_copies.rehome(self.db, user_id, canvas_id, copy_id):
            message = "The run was stopped: its canvas is no longer shared. Retry it on your copy."
            await self.stop(execution_id, "cancelled", message)

    async def hand_over(self, pool_id: UUID, owner_id: UUID, org_id: UUID) -> None:
        await removal.hand_over(self.db, pool_id, owner_id, org_id)

    async def hold_writes(self, owner_or_pool_id: UUID) -> None:
        """Unfinished runs will keep what they write for it in their scratch."""
        await removal.hold_writes(self.db, owner_or_pool_id)

    async def bar_writes(self, owner_id: UUID | None, pool_id: UUID) -> None:
        """The pool is about to be erased, and no run that has begun may put its words back."""
        await self.memory.bar_runs(await removal.under_way(self.db, owner_id, pool_id))

    async def release_files(self, ids: Collection[UUID], subject: str | None = None) -> None:
        if ids:
            unused = set(ids) - await removal.still_attached(self.db, set(ids))
            await self.attachments.release(unused, subject)

    async def _clear_after(self, deleted: Sequence[removal.Deleted]) -> set[UUID]:
        for run in deleted:
            if run.has_scratch:  # That pool has the run's id.
                await self.memory.erase_all(run.id)
        return {file for run in deleted for file in run.attachment_ids}
