"""The record of every tool call: the action log, and the guard against acting twice."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from cortex_core.db.connection import Database, Queries
from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.schema import Page, Schema
from cortex_engine.executions.found_memories import lines_of
from cortex_engine.tools.tool import Effect, Receipt
from cortex_memory.interface import MemoryService
from cortex_memory.models import MemoryVersion

Status = Literal["started", "done", "failed", "unknown", "rejected"]
# The run's row is locked, so that a replacement cannot claim it between this check and the write.
STILL_OURS = """
    SELECT FROM cortex.executions WHERE id = $1 AND attempt = $2 AND ended_at IS NULL FOR SHARE
"""


class Result(Receipt):
    """A receipt as it is stored, or why there is none."""

    code: str | None = None  # The error's.
    answer: str | None = None
    left_out: bool = False  # By a trial.
    found: list[MemoryVersion] = []
    added: list[UUID] = []
    said: list[UUID] = []


class ToolCallRecord(Schema):
    id: UUID
    execution_id: UUID
    path: str
    tool: str
    effect: Effect
    asked: str
    arguments: dict[str, Any]
    status: Status
    notes: dict[str, Any] = {}
    receipt: Result | None = None


class Action(Schema):
    id: UUID
    execution_id: UUID
    canvas_id: UUID
    canvas_name: str
    thread_id: str | None  # Set when the assistant made the call.
    path: str
    tool: str
    effect: Effect
    arguments: dict[str, Any]
    status: Status
    receipt: Result | None
    created_at: datetime
    ended_at: datetime | None


async def write(db: Queries, entry: ToolCallRecord, user_id: UUID, attempt: int) -> bool:
    """Return False if the run is no longer that attempt's."""
    written = await db.fetchval(
        f"""
        INSERT INTO cortex.tool_calls (execution_id, id, user_id, path, tool, effect, asked,
            arguments, status, notes, receipt, ended_at)
        SELECT $1, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12,
            CASE WHEN $10 <> 'started' THEN clock_timestamp() END
        WHERE EXISTS ({STILL_OURS})
        ON CONFLICT (id) DO UPDATE
        SET status = $10, notes = $11, receipt = $12, ended_at = excluded.ended_at
        RETURNING true
        """,
        entry.execution_id,
        attempt,
        entry.id,
        user_id,
        entry.path,
        entry.tool,
        entry.effect,
        entry.asked,
        entry.arguments,
        entry.status,
        entry.notes,
        entry.receipt and entry.receipt.model_dump(mode="json", exclude_defaults=True),
    )
    return bool(written)


async def write_late(db: Queries, entry: ToolCallRecord) -> None:
    """What happened outside stays true, though its run was stopped meanwhile."""
    assert entry.receipt is not None
    await db.execute(
        """
        UPDATE cortex.tool_calls SET status = 'done', receipt = $2, ended_at = clock_timestamp()
        WHERE id = $1 AND status IN ('started', 'unknown')
        """,
        entry.id,
        entry.receipt.model_dump(mode="json", exclude_defaults=True),
    )


async def by_id(db: Queries, call_id: UUID) -> ToolCallRecord | None:
    row = await db.fetchrow("SELECT * FROM cortex.tool_calls WHERE id = $1", call_id)
    return None if row is None else ToolCallRecord(**row)


async def outside_writes_of_kin(db: Queries, execution_id: UUID, tool: str) -> list[ToolCallRecord]:
    """Those that happened, or may have, in the run that this one retries and its other retries."""
    rows = await db.fetch(
        """
        WITH RECURSIVE kin AS (
            SELECT id, retry_of FROM cortex.executions WHERE id = $1
            UNION SELECT run.id, run.retry_of FROM cortex.executions run, kin
            WHERE run.id = kin.retry_of OR run.retry_of = kin.id
        )
        SELECT call.* FROM cortex.tool_calls call JOIN kin ON kin.id = execution_id
        WHERE kin.id <> $1 AND tool = $2 AND status IN ('started', 'done', 'unknown')
        ORDER BY status <> 'done', created_at
        """,
        execution_id,
        tool,
    )
    return [ToolCallRecord(**row) for row in rows]


@dataclass(frozen=True)
class ActionLog:
    db: Database
    memory: MemoryService

    async def page(
        self, user_id: UUID, execution_id: UUID | None, limit: int, cursor: str | None
    ) -> Page[Action]:
        """One run's calls, or else all that were made in this person's name. Newest first."""
        rows = await self.db.fetch(
            f"""
            SELECT call.id, execution_id, canvas_id, canvas.name AS canvas_name, path, tool, effect,
                CASE WHEN hidden THEN label END AS thread_id, arguments, receipt,
                CASE WHEN call.status <> 'started' OR run.ended_at IS NULL THEN call.status
                    WHEN effect = 'read' THEN 'failed' ELSE 'unknown' END AS status,
                call.created_at, call.ended_at
            FROM cortex.tool_calls call
            JOIN cortex.run_access run ON run.id = execution_id
            JOIN cortex.canvases canvas ON canvas.id = canvas_id
            WHERE viewer_id = $1 AND {"execution_id" if execution_id else "call.user_id"} = $2
                AND ($3::timestamptz IS NULL OR (call.created_at, call.id) < ($3, $4))
            ORDER BY call.created_at DESC, call.id DESC LIMIT $5
            """,
            user_id,
            execution_id or user_id,
            *read_cursor(cursor),
            limit + 1,
        )
        actions = [await self._worded(Action(**row)) for row in rows]
        return page_of(actions, limit, lambda action: (action.created_at, action.id))

    async def _worded(self, action: Action) -> Action:
        if action.receipt is None or not action.receipt.found:
            return action
        details = await lines_of(action.receipt.found, self.memory)
        receipt = action.receipt.model_copy(update={"details": details})
        return action.model_copy(update={"receipt": receipt})
