"""Finding, stopping and deleting executions."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal
from uuid import UUID, uuid4

from cortex_core.db.connection import Database
from cortex_core.db.paging import page_of, read_cursor
from cortex_core.errors import CortexError, NotFound
from cortex_core.schema import Page
from cortex_engine.events import ExecutionError
from cortex_engine.executions import checkpoints, repository, topics
from cortex_engine.executions.append import Entry, append
from cortex_engine.executions.models import Execution, Search
from cortex_memory.interface import MemoryService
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

    async def open(self, user_id: UUID, execution_id: UUID) -> Execution:
        """A run is visible to the person who started it."""
        execution = await repository.by_id(self.db, user_id, execution_id)
        if execution is None:
            raise NotFound("run")
        return execution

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
        pending = 0
        with suppress(CortexError):
            pending = (await self.memory.verdicts(execution_id, wait=0)).pending
        async with self.db.acquire() as conn, conn.transaction():
            run = await repository.lock_unfinished(conn, execution_id, topics.stop_of(execution_id))
            if run is None:
                return
            done = await checkpoints.load(conn, execution_id)
            summary = checkpoints.summarize(done.values(), run.started_at, pending)
            last = ExecutionError(code=code, message=message, summary=summary)
            await append(conn, uuid4(), [Entry(execution_id, run.attempt, [last])])

    async def canvases_with_subject(self, user_id: UUID, pool_id: UUID, subject: str) -> set[UUID]:
        """Where a subject has been run against a pool."""
        return await repository.canvases_with_subject(self.db, user_id, pool_id, subject)

    async def delete_subject(self, user_id: UUID, pool_id: UUID, subject: str) -> int:
        """Delete a subject's runs, and the files that only they used."""
        deleted = await repository.delete_with_subject(self.db, user_id, pool_id, subject)
        await self.release_files(await self._clear_after(deleted), subject)
        return len(deleted)

    async def delete_all(self, canvas_id: UUID) -> set[UUID]:
        """Returns the files that they used, to release once the canvas is gone too."""
        return await self._clear_after(await repository.delete_on_canvas(self.db, canvas_id))

    async def release_files(self, ids: Collection[UUID], subject: str | None = None) -> None:
        if ids:
            unused = set(ids) - await repository.still_attached(self.db, set(ids))
            await self.attachments.release(unused, subject)

    async def _clear_after(self, deleted: Sequence[repository.Deleted]) -> set[UUID]:
        for run in deleted:
            if run.comparison_id:  # Its scratch pool has the run's id.
                await self.memory.erase_pool(run.user_id, run.id)
        return {file for run in deleted for file in run.attachment_ids}
