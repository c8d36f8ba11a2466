"""SQL for giving one person's runs another canvas, when theirs is taken away."""

from uuid import UUID

from cortex_core.db.connection import Queries

REACHING = "user_id = $1 AND pools ? $2::uuid::text"


async def has_runs(db: Queries, user_id: UUID, canvas_id: UUID) -> bool:
    """Also those that had it as a sub-pipeline, or used its pool."""
    query = f"SELECT EXISTS (SELECT FROM cortex.executions WHERE {REACHING})"
    return bool(await db.fetchval(query, user_id, canvas_id))


async def rehome(db: Queries, user_id: UUID, canvas_id: UUID, copy_id: UUID) -> list[UUID]:
    """Returns the runs that a worker holds, which still know the canvas by its old id."""
    renamed = ", ".join(
        f"{column} = replace({column}::text, $2::uuid::text, $3::uuid::text)::jsonb"
        for column in ("graph", "pipelines", "pools", "consent")
    )
    rows = await db.fetch(
        f"""
        WITH batches AS (
            UPDATE cortex.batches SET canvas_id = $3 WHERE user_id = $1 AND canvas_id = $2
        ), conversations AS (
            UPDATE cortex.conversations SET canvas_id = $3 WHERE user_id = $1 AND canvas_id = $2
        )
        UPDATE cortex.executions
        SET {renamed}, canvas_id = CASE WHEN canvas_id = $2 THEN $3 ELSE canvas_id END
        WHERE {REACHING} RETURNING id, status
        """,
        user_id,
        canvas_id,
        copy_id,
    )
    return [row["id"] for row in rows if row["status"] == "running"]
