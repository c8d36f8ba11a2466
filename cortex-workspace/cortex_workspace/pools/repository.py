from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.db.paging import Position
from cortex_workspace.pools.models import Pool

POOLS = """(
    SELECT id, 'canvas' AS kind, name, owner_id, created_at FROM cortex.canvases
    UNION ALL
    SELECT id, 'named', name, owner_id, created_at FROM cortex.named_pools
) pools"""


async def by_id(db: Queries, pool_id: UUID) -> Pool | None:
    row = await db.fetchrow(f"SELECT * FROM {POOLS} WHERE id = $1", pool_id)
    return None if row is None else Pool(**row)


async def owned_by(
    db: Queries, owner_id: UUID, before: Position | tuple[None, None], limit: int
) -> list[Pool]:
    rows = await db.fetch(
        f"""
        SELECT * FROM {POOLS}
        WHERE owner_id = $1 AND ($2::timestamptz IS NULL OR (created_at, id) < ($2, $3))
        ORDER BY created_at DESC, id DESC LIMIT $4
        """,
        owner_id,
        *before,
        limit,
    )
    return [Pool(**row) for row in rows]


async def insert(db: Queries, owner_id: UUID, name: str) -> Pool:
    (row,) = await db.fetch(
        "INSERT INTO cortex.named_pools (owner_id, name) VALUES ($1, $2) RETURNING *",
        owner_id,
        name,
    )
    return Pool(**row, kind="named")


async def rename(db: Queries, pool_id: UUID, name: str) -> None:
    await db.execute("UPDATE cortex.named_pools SET name = $2 WHERE id = $1", pool_id, name)


async def delete(db: Queries, pool_id: UUID) -> None:
    await db.execute("DELETE FROM cortex.named_pools WHERE id = $1", pool_id)
