from uuid import UUID

import asyncpg

from cortex_core.db.connection import Connection, Queries
from cortex_core.db.cursors import Position
from cortex_engine.batches.models import Batch
from cortex_engine.executions import mishaps

LATEST = """
    SELECT DISTINCT ON (batch_row) {} FROM cortex.executions run
    WHERE batch_id = {} ORDER BY batch_row, created_at DESC
"""
RESULT = f"""
    CASE WHEN status <> 'completed' THEN status
        WHEN EXISTS (SELECT FROM {mishaps.REJECTED}) THEN 'rejected'
        WHEN EXISTS (SELECT FROM {mishaps.FAILED}) THEN 'partly_failed' ELSE status
    END AS result
"""
# For the batch called `batch`, joined with `canvas_access` as `access`.
VISIBLE = """
    access.user_id = $1 AND (for_org OR batch.user_id = $1 AND NOT EXISTS (
        -- Its table shows what its runs said, so it is out of reach when any of them is.
        SELECT id FROM cortex.executions WHERE batch_id = batch.id
        EXCEPT SELECT id FROM cortex.run_access WHERE batch_id = batch.id AND viewer_id = $1))
"""
SHOWN = f"""
    SELECT batch.id, canvas_id, canvas.name AS canvas_name, batch.name, batch.created_at, role,
        tally.rows, coalesce(counts, '{{}}') AS counts, coalesce(results, '{{}}') AS results
    FROM cortex.batches batch JOIN cortex.canvas_access access USING (canvas_id)
    JOIN cortex.canvases canvas ON canvas.id = canvas_id, LATERAL (
        SELECT coalesce(sum(count), 0)::integer AS rows,
            jsonb_object_agg(status, of_status) AS counts,
            jsonb_object_agg(result, count) AS results
        FROM (
            SELECT status, result, count(*), sum(count(*)) OVER (PARTITION BY status) AS of_status
            FROM ({LATEST.format(f"status, {RESULT}", "batch.id")}) latest GROUP BY status, result
        ) each
    ) tally
    WHERE {VISIBLE} AND batch.id NOT IN (SELECT id FROM cortex.evaluations)
"""


async def insert(
    conn: Connection,
    batch_id: UUID,
    canvas_id: UUID,
    user_id: UUID,
    name: str,
    concurrency: int,
    for_org: bool,
) -> None:
    await conn.execute(
        """
        INSERT INTO cortex.batches (id, canvas_id, user_id, name, concurrency, for_org)
        VALUES ($1, $2, $3, $4, $5, $6)
        """,
        batch_id,
        canvas_id,
        user_id,
        name,
        concurrency,
        for_org,
    )


async def by_id(db: Queries, user_id: UUID, batch_id: UUID) -> Batch | None:
    row = await db.fetchrow(f"{SHOWN} AND batch.id = $2", user_id, batch_id)
    return None if row is None else Batch(**row)


async def open_to(
    db: Queries,
    user_id: UUID,
    canvas_id: UUID | None,
    before: Position | tuple[None, None],
    limit: int,
) -> list[Batch]:
    rows = await db.fetch(
        f"""
        {SHOWN} AND ($2::uuid IS NULL OR canvas_id = $2)
            AND ($3::timestamptz IS NULL OR (batch.created_at, batch.id) < ($3, $4))
        ORDER BY batch.created_at DESC, batch.id DESC LIMIT $5
        """,
        user_id,
        canvas_id,
        *before,
        limit,
    )
    return [Batch(**row) for row in rows]


async def latest_runs(db: Queries, batch_id: UUID, after: int, limit: int) -> list[asyncpg.Record]:
    columns = f"""
        batch_row AS row, label, subject, id AS execution_id, status, output, error,
        (summary ->> 'tokens')::integer AS tokens, {RESULT}, {mishaps.COLUMNS}
    """
    query = LATEST.format(columns, "$1 AND batch_row > $2")
    return await db.fetch(f"{query} LIMIT $3", batch_id, after, limit)
