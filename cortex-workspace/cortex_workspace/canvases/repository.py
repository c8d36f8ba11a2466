from uuid import UUID

from cortex_core.db.connection import Connection, Queries
from cortex_core.db.paging import Position
from cortex_workspace.canvases.models import CanvasEntry, Drawing, StoredCanvas


async def insert(
    db: Queries, canvas_id: UUID, owner_id: UUID, name: str, graph: Drawing
) -> StoredCanvas:
    (row,) = await db.fetch(
        "INSERT INTO cortex.canvases (id, owner_id, name, graph) VALUES ($1, $2, $3, $4) "
        "RETURNING *",
        canvas_id,
        owner_id,
        name,
        graph,
    )
    return StoredCanvas(**row)


async def by_id(db: Queries, canvas_id: UUID) -> StoredCanvas | None:
    row = await db.fetchrow("SELECT * FROM cortex.canvases WHERE id = $1", canvas_id)
    return None if row is None else StoredCanvas(**row)


async def owned_by(
    db: Queries, owner_id: UUID, before: Position | tuple[None, None], limit: int
) -> list[CanvasEntry]:
    rows = await db.fetch(
        """
        SELECT id, name, revision, created_at, updated_at FROM cortex.canvases
        WHERE owner_id = $1 AND ($2::timestamptz IS NULL OR (created_at, id) < ($2, $3))
        ORDER BY created_at DESC, id DESC LIMIT $4
        """,
        owner_id,
        *before,
        limit,
    )
    return [CanvasEntry(**row) for row in rows]


async def lock(conn: Connection, canvas_id: UUID) -> StoredCanvas | None:
    row = await conn.fetchrow(
        "SELECT * FROM cortex.canvases WHERE id = $1 FOR NO KEY UPDATE", canvas_id
    )
    return None if row is None else StoredCanvas(**row)


async def replace(conn: Connection, canvas_id: UUID, name: str, graph: Drawing) -> StoredCanvas:
    (row,) = await conn.fetch(
        """
        UPDATE cortex.canvases
        SET name = $2, graph = $3, revision = revision + 1, updated_at = now()
        WHERE id = $1
        RETURNING *
        """,
        canvas_id,
        name,
        graph,
    )
    return StoredCanvas(**row)


async def delete(db: Queries, canvas_id: UUID) -> None:
    await db.execute("DELETE FROM cortex.canvases WHERE id = $1", canvas_id)
