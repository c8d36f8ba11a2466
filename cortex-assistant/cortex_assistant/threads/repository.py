from datetime import timedelta
from typing import Any
from uuid import UUID

from cortex_assistant.plan import Plan, Routing
from cortex_assistant.roles import LOCAL_PATIENCE_SECONDS
from cortex_assistant.threads.models import StoredThread, StoredTurn
from cortex_core.db.connection import Queries
from cortex_core.db.cursors import Position
from cortex_core.db.rows import update_row

# A turn that is still without a run by now lost its server.
ABANDONED_AFTER = timedelta(seconds=LOCAL_PATIENCE_SECONDS + 60)


async def touch(db: Queries, user_id: UUID, name: str, title: str) -> StoredThread:
    """The thread is made if it is new."""
    row = await db.fetchrow(
        """
        INSERT INTO cortex.conversations (user_id, name, title) VALUES ($1, $2, $3)
        ON CONFLICT (user_id, name) WHERE canvas_id IS NULL
        DO UPDATE SET updated_at = clock_timestamp() RETURNING *
        """,
        user_id,
        name,
        title,
    )
    assert row is not None
    return StoredThread(**row)


async def by_name(db: Queries, user_id: UUID, name: str) -> StoredThread | None:
    query = (
        "SELECT * FROM cortex.conversations WHERE user_id = $1 AND name = $2 AND canvas_id IS NULL"
    )
    row = await db.fetchrow(query, user_id, name)
    return None if row is None else StoredThread(**row)


async def newest(
    db: Queries, user_id: UUID, before: Position | tuple[None, None], limit: int
) -> list[StoredThread]:
    rows = await db.fetch(
        """
        SELECT * FROM cortex.conversations
        WHERE user_id = $1 AND canvas_id IS NULL
            AND ($2::timestamptz IS NULL OR (updated_at, id) < ($2, $3))
        ORDER BY updated_at DESC, id DESC LIMIT $4
        """,
        user_id,
        *before,
        limit,
    )
    return [StoredThread(**row) for row in rows]


async def rename(db: Queries, thread_id: UUID, title: str) -> None:
    await db.execute("UPDATE cortex.conversations SET title = $2 WHERE id = $1", thread_id, title)


async def delete(db: Queries, thread_id: UUID) -> None:
    await db.execute("DELETE FROM cortex.conversations WHERE id = $1", thread_id)


async def add_turn(db: Queries, thread_id: UUID, text: str | None) -> int:
    turn_id: int = await db.fetchval(
        "INSERT INTO cortex.turns (thread_id, text) VALUES ($1, $2) RETURNING id", thread_id, text
    )
    return turn_id


async def change_turn(db: Queries, turn_id: int, **columns: Any) -> None:
    values = {
        name: value.model_dump(mode="json") if isinstance(value, Plan | Routing) else value
        for name, value in columns.items()
    }
    await update_row(db, "turns", turn_id, values)


async def turns_before(db: Queries, thread_id: UUID, before: int, limit: int) -> list[StoredTurn]:
    """Newest first."""
    return await _turns(
        db, "thread_id = $1 AND id < $2 ORDER BY id DESC LIMIT $3", thread_id, before, limit
    )


async def turn(db: Queries, thread_id: UUID, turn_id: int) -> StoredTurn | None:
    return next(iter(await _turns(db, "thread_id = $1 AND id = $2", thread_id, turn_id)), None)


async def of_run(db: Queries, execution_id: UUID) -> list[StoredTurn]:
    """The one that planned it comes first."""
    return await _turns(db, "execution_id = $1 ORDER BY id", execution_id)


async def unsettled(db: Queries, thread_id: UUID) -> list[StoredTurn]:
    abandoned = "reply IS NULL AND created_at < now() - $2::interval"
    return await _turns(
        db, f"thread_id = $1 AND (open OR {abandoned}) ORDER BY id", thread_id, ABANDONED_AFTER
    )


async def take(db: Queries, turn: StoredTurn) -> bool:
    """Close the turn, unless someone else has moved it on since it was read."""
    taken = await db.fetchval(
        """
        UPDATE cortex.turns SET open = false
        WHERE id = $1 AND open = $2 AND (reply IS NULL) = $3 RETURNING true
        """,
        turn.id,
        turn.open,
        turn.reply is None,
    )
    return bool(taken)


async def continue_run(db: Queries, turn_id: int, execution_id: UUID, routing: Routing) -> None:
    """What the run does next is for this turn to tell, and no longer for the one that asked."""
    await db.execute(
        """
        WITH asked AS (
            UPDATE cortex.turns SET open = false WHERE execution_id = $2 AND reply IS NOT NULL
        )
        UPDATE cortex.turns SET execution_id = $2, routing = $3 WHERE id = $1
        """,
        turn_id,
        execution_id,
        routing.model_dump(mode="json"),
    )


async def _turns(db: Queries, condition: str, *values: object) -> list[StoredTurn]:
    rows = await db.fetch(f"SELECT * FROM cortex.turns WHERE {condition}", *values)
    return [StoredTurn(**row) for row in rows]
