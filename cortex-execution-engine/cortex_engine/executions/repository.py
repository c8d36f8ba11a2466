from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from cortex_core.db.connection import Connection, Queries
from cortex_core.db.paging import Position
from cortex_engine.executions import topics
from cortex_engine.executions.models import Execution

SHOWN = """
    id, canvas_id, status, left(input, 500) AS input_preview, subject, shared_memory, output,
    summary, created_at
"""
WITH_SUBJECT = "user_id = $1 AND $2 = ANY(pool_ids) AND subject = $3"


@dataclass(frozen=True)
class NewExecution:
    id: UUID
    canvas_id: UUID
    user_id: UUID
    graph: dict[str, Any]
    input: str
    subject: str | None
    shared_memory: bool
    pool_ids: list[UUID]
    idempotency_key: str | None
    request_hash: bytes | None
    workflow_id: str


async def insert(conn: Connection, new: NewExecution) -> bool:
    """Return False when the user has used this idempotency key before."""
    inserted = await conn.fetchval(
        """
        INSERT INTO cortex.executions (id, canvas_id, user_id, graph, input, subject,
            shared_memory, idempotency_key, request_hash, workflow_id, pool_ids)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
        ON CONFLICT (user_id, idempotency_key) WHERE idempotency_key IS NOT NULL DO NOTHING
        RETURNING true
        """,
        new.id,
        new.canvas_id,
        new.user_id,
        new.graph,
        new.input,
        new.subject,
        new.shared_memory,
        new.idempotency_key,
        new.request_hash,
        new.workflow_id,
        new.pool_ids,
    )
    return bool(inserted)


async def by_key(db: Queries, user_id: UUID, key: str) -> tuple[UUID, bytes] | None:
    row = await db.fetchrow(
        """
        SELECT id, request_hash FROM cortex.executions
        WHERE user_id = $1 AND idempotency_key = $2
        """,
        user_id,
        key,
    )
    return None if row is None else (row["id"], row["request_hash"])


async def by_id(db: Queries, user_id: UUID, execution_id: UUID) -> Execution | None:
    row = await db.fetchrow(
        f"SELECT {SHOWN} FROM cortex.executions WHERE id = $1 AND user_id = $2",
        execution_id,
        user_id,
    )
    return None if row is None else Execution(**row)


async def on_canvas(
    db: Queries, user_id: UUID, canvas_id: UUID, before: Position | tuple[None, None], limit: int
) -> list[Execution]:
    rows = await db.fetch(
        f"""
        SELECT {SHOWN} FROM cortex.executions
        WHERE canvas_id = $1 AND user_id = $2
            AND ($3::timestamptz IS NULL OR (created_at, id) < ($3, $4))
        ORDER BY created_at DESC, id DESC LIMIT $5
        """,
        canvas_id,
        user_id,
        *before,
        limit,
    )
    return [Execution(**row) for row in rows]


async def seize(conn: Connection, execution_id: UUID) -> tuple[int, datetime | None] | None:
    """Lock an unfinished run and tell its worker to stop. Returns its attempt and start."""
    row = await conn.fetchrow(
        """
        SELECT attempt, started_at, pg_notify('cortex', $2) FROM cortex.executions
        WHERE id = $1 AND ended_at IS NULL FOR NO KEY UPDATE
        """,
        execution_id,
        topics.stop_of(execution_id),
    )
    return None if row is None else (row["attempt"], row["started_at"])


async def canvases_with_subject(
    db: Queries, user_id: UUID, pool_id: UUID, subject: str
) -> set[UUID]:
    query = f"SELECT DISTINCT canvas_id FROM cortex.executions WHERE {WITH_SUBJECT}"
    return {row["canvas_id"] for row in await db.fetch(query, user_id, pool_id, subject)}


async def delete_with_subject(db: Queries, user_id: UUID, pool_id: UUID, subject: str) -> int:
    return await _delete(db, WITH_SUBJECT, user_id, pool_id, subject)


async def delete_on_canvas(db: Queries, canvas_id: UUID) -> None:
    await _delete(db, "canvas_id = $1", canvas_id)


async def _delete(db: Queries, condition: str, *values: object) -> int:
    """The workers and sockets of unfinished runs are told."""
    deleted: int = await db.fetchval(
        f"""
        WITH gone AS (DELETE FROM cortex.executions WHERE {condition} RETURNING id, ended_at)
        SELECT count(*), count(CASE WHEN ended_at IS NULL THEN concat(
            pg_notify('cortex', '{topics.STOP}' || id), pg_notify('cortex', '{topics.EVENTS}' || id)
        ) END) FROM gone
        """,
        *values,
    )
    return deleted
