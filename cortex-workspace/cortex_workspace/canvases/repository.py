from uuid import UUID

from cortex_core.db.connection import Connection, Queries
from cortex_core.db.cursors import Position
from cortex_workspace.canvases.models import CanvasEntry, Drawing, StoredCanvas

OPEN_TO = """
    cortex.canvases JOIN cortex.canvas_access ON canvas_id = id WHERE user_id = $1 AND NOT hidden
"""


async def insert(
    db: Queries, canvas_id: UUID, user_id: UUID, org_id: UUID | None, name: str, graph: Drawing
) -> None:
    await db.execute(
        """
        INSERT INTO cortex.canvases (id, owner_id, org_id, name, graph) VALUES ($1, $2, $3, $4, $5)
        """,
        canvas_id,
        None if org_id else user_id,
        org_id,
        name,
        graph,
    )


async def hidden(db: Queries, user_id: UUID, name: str) -> UUID:
    """The person's one canvas that holds runs but cannot be opened. It is made on first use."""
    canvas_id: UUID = await db.fetchval(
        """
        INSERT INTO cortex.canvases (owner_id, name, graph, hidden) VALUES ($1, $2, '{}', true)
        ON CONFLICT (owner_id) WHERE hidden DO UPDATE SET name = $2 RETURNING id
        """,
        user_id,
        name,
    )
    return canvas_id


async def by_id(db: Queries, user_id: UUID, canvas_id: UUID) -> StoredCanvas | None:
    row = await db.fetchrow(f"SELECT * FROM {OPEN_TO} AND id = $2", user_id, canvas_id)
    return None if row is None else StoredCanvas(**row)


async def open_to(
    db: Queries,
    user_id: UUID,
    space: UUID | None,
    before: Position | tuple[None, None],
    limit: int,
) -> list[CanvasEntry]:
    rows = await db.fetch(
        f"""
        SELECT {", ".join(CanvasEntry.model_fields)} FROM {OPEN_TO}
            AND ($2::uuid IS NULL OR coalesce(org_id, user_id) = $2)
            AND ($3::timestamptz IS NULL OR (created_at, id) < ($3, $4))
        ORDER BY created_at DESC, id DESC LIMIT $5
        """,
        user_id,
        space,
        *before,
        limit,
    )
    return [CanvasEntry(**row) for row in rows]


async def lock(conn: Connection, canvas_id: UUID) -> None:
    await conn.execute("SELECT FROM cortex.canvases WHERE id = $1 FOR NO KEY UPDATE", canvas_id)


async def replace(conn: Connection, canvas_id: UUID, name: str, graph: Drawing) -> None:
    await conn.execute(
        """
        UPDATE cortex.canvases
        SET name = $2, graph = $3, revision = revision + 1, updated_at = now()
        WHERE id = $1
        """,
        canvas_id,
        name,
        graph,
    )


async def move(conn: Connection, canvas_id: UUID, org_id: UUID) -> None:
    query = "UPDATE cortex.canvases SET owner_id = NULL, org_id = $2 WHERE id = $1"
    await conn.execute(query, canvas_id, org_id)


async def delete(db: Queries, canvas_id: UUID) -> None:
    await db.execute("DELETE FROM cortex.canvases WHERE id = $1", canvas_id)
