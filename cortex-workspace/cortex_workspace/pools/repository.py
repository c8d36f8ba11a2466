from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.db.cursors import Position
from cortex_workspace.pools.models import Pool

TABLES = {"canvas": "cortex.canvases", "named": "cortex.named_pools"}


async def by_id(db: Queries, user_id: UUID, pool_id: UUID) -> Pool | None:
    query = "SELECT * FROM cortex.pool_access WHERE user_id = $1 AND id = $2"
    row = await db.fetchrow(query, user_id, pool_id)
    return None if row is None else Pool(**row)


async def open_to(
    db: Queries,
    user_id: UUID,
    owner_id: UUID | None,
    before: Position | tuple[None, None],
    limit: int,
) -> list[Pool]:
    rows = await db.fetch(
        """
        SELECT * FROM cortex.pool_access
        WHERE user_id = $1 AND ($2::uuid IS NULL OR owner_id = $2)
            AND ($3::timestamptz IS NULL OR (created_at, id) < ($3, $4))
        ORDER BY created_at DESC, id DESC LIMIT $5
        """,
        user_id,
        owner_id,
        *before,
        limit,
    )
    return [Pool(**row) for row in rows]


async def insert(db: Queries, user_id: UUID, org_id: UUID | None, name: str) -> UUID:
    pool_id: UUID = await db.fetchval(
        "INSERT INTO cortex.named_pools (owner_id, org_id, name) VALUES ($1, $2, $3) RETURNING id",
        None if org_id else user_id,
        org_id,
        name,
    )
    return pool_id


async def rename(db: Queries, pool_id: UUID, name: str) -> None:
    await db.execute("UPDATE cortex.named_pools SET name = $2 WHERE id = $1", pool_id, name)


async def set_review(db: Queries, pool: Pool, review: bool) -> None:
    await db.execute(f"UPDATE {TABLES[pool.kind]} SET review = $2 WHERE id = $1", pool.id, review)


async def delete(db: Queries, pool_id: UUID) -> None:
    await db.execute("DELETE FROM cortex.named_pools WHERE id = $1", pool_id)
