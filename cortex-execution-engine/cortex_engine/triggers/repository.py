from datetime import datetime
from typing import Any
from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.db.cursors import Position
from cortex_core.db.rows import insert_row, update_row
from cortex_engine.executions import mishaps
from cortex_engine.executions.lost_access import MAY_RUN
from cortex_engine.triggers.models import Publication, StoredTrigger, TriggeredRun


async def publication(db: Queries, canvas_id: UUID) -> Publication | None:
    row = await db.fetchrow("SELECT * FROM cortex.publications WHERE canvas_id = $1", canvas_id)
    return None if row is None else Publication(**row)


async def where(db: Queries, condition: str, *values: object) -> list[StoredTrigger]:
    rows = await db.fetch(
        f"""
        SELECT trigger.*, canvas.name AS canvas_name, coalesce(person.name, email) AS owner_name
        FROM cortex.triggers trigger JOIN cortex.canvases canvas ON canvas.id = canvas_id
        JOIN cortex.users person ON person.id = trigger.owner_id
        WHERE {condition} ORDER BY trigger.created_at
        """,
        *values,
    )
    return [StoredTrigger(**row) for row in rows]


async def by_id(db: Queries, trigger_id: UUID) -> StoredTrigger | None:
    return next(iter(await where(db, "trigger.id = $1", trigger_id)), None)


async def in_good_standing(db: Queries, trigger_id: UUID) -> StoredTrigger | None:
    """None also if its owner has lost access."""
    return next(iter(await where(db, f"trigger.id = $1 AND {MAY_RUN}", trigger_id)), None)


async def insert(db: Queries, **columns: Any) -> bool:
    """Return False when the canvas has a webhook already."""
    return await insert_row(db, "triggers", columns)


async def change(db: Queries, trigger_id: UUID, **columns: Any) -> None:
    await update_row(db, "triggers", trigger_id, columns)


async def delete(db: Queries, trigger_id: UUID) -> None:
    await db.execute("DELETE FROM cortex.triggers WHERE id = $1", trigger_id)


async def due(db: Queries, now: datetime) -> list[UUID]:
    query = "SELECT id FROM cortex.triggers WHERE next_at <= $1 ORDER BY next_at"
    return [row["id"] for row in await db.fetch(query, now)]


async def advance(db: Queries, trigger: StoredTrigger, next_at: datetime | None) -> None:
    query = "UPDATE cortex.triggers SET next_at = $3 WHERE id = $1 AND next_at = $2"
    await db.execute(query, trigger.id, trigger.next_at, next_at)


async def note_problem(db: Queries, trigger_id: UUID, problem: str) -> None:
    await db.execute(
        """
        UPDATE cortex.triggers
        SET problem = $2, problem_at = now(), problem_seen = false, problem_mailed = false
        WHERE id = $1
        """,
        trigger_id,
        problem,
    )


async def run_with_key(db: Queries, trigger_id: UUID, key: str, seconds: int | None) -> UUID | None:
    """A key that is older than `seconds` is given up."""
    if seconds is not None:
        await db.execute(
            """
            UPDATE cortex.trigger_runs SET key = NULL
            WHERE trigger_id = $1 AND key = $2 AND created_at < now() - make_interval(secs => $3)
            """,
            trigger_id,
            key,
            seconds,
        )
    query = "SELECT execution_id FROM cortex.trigger_runs WHERE trigger_id = $1 AND key = $2"
    execution_id: UUID | None = await db.fetchval(query, trigger_id, key)
    return execution_id


async def add_run(db: Queries, trigger_id: UUID, execution_id: UUID, key: str | None) -> None:
    """Raises `UniqueViolationError` when the key has just been used."""
    query = "INSERT INTO cortex.trigger_runs (execution_id, trigger_id, key) VALUES ($1, $2, $3)"
    await db.execute(query, execution_id, trigger_id, key)


async def runs(
    db: Queries, trigger_id: UUID, viewer_id: UUID, before: Position | tuple[None, None], limit: int
) -> list[TriggeredRun]:
    rows = await db.fetch(
        f"""
        SELECT fired.*, status, {mishaps.COLUMNS} FROM cortex.trigger_runs fired
        JOIN cortex.run_access run ON run.id = execution_id
        WHERE trigger_id = $1 AND viewer_id = $2
            AND ($3::timestamptz IS NULL OR (fired.created_at, execution_id) < ($3, $4))
        ORDER BY fired.created_at DESC, execution_id DESC LIMIT $5
        """,
        trigger_id,
        viewer_id,
        *before,
        limit,
    )
    return [TriggeredRun(**row) for row in rows]
