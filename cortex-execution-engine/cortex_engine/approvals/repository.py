"""Approvals are created with their event, in `executions/append.py`."""

from uuid import UUID

from cortex_core.db.connection import Connection, Queries
from cortex_core.db.cursors import Position
from cortex_engine.approval import Approval
from cortex_engine.approvals.models import ListedApproval
from cortex_engine.executions import mishaps

FIELDS = """
    approval.id, execution_id, node_id, path, approval.name, message, tool, arguments,
    fields, assumptions,
    CASE WHEN approval.status = 'pending' AND run.ended_at IS NOT NULL THEN 'withdrawn'
        ELSE approval.status END AS status,
    edited, decided_by, decided_at, approval.created_at
"""
LISTED = f"""
    SELECT {FIELDS}, canvas_id, canvas.name AS canvas_name, subject, batch_id, role,
        CASE WHEN for_org THEN org_id END AS org_id, CASE WHEN hidden THEN label END AS thread_id,
        {mishaps.COLUMNS}
    FROM cortex.approvals approval
    JOIN cortex.run_access run ON run.id = execution_id
    JOIN cortex.canvases canvas ON canvas.id = canvas_id
"""


async def by_ids(db: Queries, user_id: UUID, ids: list[UUID]) -> list[ListedApproval]:
    rows = await db.fetch(f"{LISTED} WHERE approval.id = ANY($1) AND viewer_id = $2", ids, user_id)
    return [ListedApproval(**row) for row in rows]


async def pending(
    db: Queries,
    user_id: UUID,
    execution_id: UUID | None,
    before: Position | tuple[None, None],
    limit: int,
) -> list[ListedApproval]:
    rows = await db.fetch(
        f"""
        {LISTED}
        WHERE approval.status = 'pending' AND run.ended_at IS NULL AND viewer_id = $1
            AND ($2::uuid IS NULL AND role >= 'editor' OR execution_id = $2)
            AND ($3::timestamptz IS NULL OR (approval.created_at, approval.id) < ($3, $4))
        ORDER BY approval.created_at DESC, approval.id DESC LIMIT $5
        """,
        user_id,
        execution_id,
        *before,
        limit,
    )
    return [ListedApproval(**row) for row in rows]


async def count_pending(db: Queries, user_id: UUID) -> int:
    count: int = await db.fetchval(
        """
        SELECT count(*) FROM cortex.approvals approval
        JOIN cortex.run_access run ON run.id = execution_id
        WHERE approval.status = 'pending' AND run.ended_at IS NULL
            AND viewer_id = $1 AND role >= 'editor'
        """,
        user_id,
    )
    return count


async def of_runs(db: Queries, execution_ids: list[UUID]) -> list[Approval]:
    rows = await db.fetch(
        f"""
        SELECT {FIELDS} FROM cortex.approvals approval
        JOIN cortex.executions run ON run.id = execution_id
        WHERE execution_id = ANY($1) ORDER BY approval.created_at
        """,
        execution_ids,
    )
    return [Approval(**row) for row in rows]


async def decide(conn: Connection, approval: Approval, status: str, by: str) -> bool:
    """Return False when it has been decided already."""
    decided = await conn.fetchval(
        """
        UPDATE cortex.approvals
        SET status = $2, edited = arguments <> $3, arguments = $3, fields = $5,
            decided_by = $4, decided_at = now()
        WHERE id = $1 AND status = 'pending'
        RETURNING true
        """,
        approval.id,
        status,
        approval.arguments,
        by,
        [field.model_dump() for field in approval.fields],
    )
    return bool(decided)
