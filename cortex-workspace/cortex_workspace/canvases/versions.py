"""A canvas's history. Autosave makes many revisions, so older ones are thinned out."""

from datetime import timedelta
from uuid import UUID

from cortex_core.db.connection import Connection, Queries
from cortex_workspace.canvases.models import StoredCanvas, Version, VersionEntry

ALL_KEPT = 200
# Of older revisions, the first stays, and each one that stood this long.
SETTLED_AFTER = timedelta(minutes=10)

SHOWN = """
    revision, version.name, coalesce(jsonb_array_length(graph -> 'nodes'), 0) AS nodes,
    coalesce(person.name, person.email) AS saved_by, saved_at
"""
TABLES = "cortex.canvas_versions version LEFT JOIN cortex.users person ON person.id = saved_by"


async def record(conn: Connection, canvas: StoredCanvas, user_id: UUID) -> None:
    await conn.execute(
        """
        WITH thinned AS (
            DELETE FROM cortex.canvas_versions old USING cortex.canvas_versions next
            WHERE old.canvas_id = $1 AND old.revision = $3 AND old.revision > 1
                AND next.canvas_id = $1 AND next.revision = $3 + 1
                AND next.saved_at - old.saved_at < $4
        ), editor AS (
            INSERT INTO cortex.canvas_editors SELECT id, $2, revision FROM cortex.canvases
            WHERE id = $1
            ON CONFLICT (canvas_id, user_id) DO UPDATE SET revision = excluded.revision
        )
        INSERT INTO cortex.canvas_versions (canvas_id, revision, name, graph, saved_by)
        SELECT id, revision, name, graph, $2 FROM cortex.canvases WHERE id = $1
        """,
        canvas.id,
        user_id,
        canvas.revision - ALL_KEPT,
        SETTLED_AFTER,
    )


async def forget(conn: Connection, canvas_id: UUID) -> None:
    await conn.execute("DELETE FROM cortex.canvas_versions WHERE canvas_id = $1", canvas_id)


async def at(db: Queries, canvas_id: UUID, revision: int) -> Version | None:
    row = await db.fetchrow(
        f"SELECT {SHOWN}, graph FROM {TABLES} WHERE canvas_id = $1 AND revision = $2",
        canvas_id,
        revision,
    )
    return None if row is None else Version(**row)


async def before(db: Queries, canvas_id: UUID, revision: int, limit: int) -> list[VersionEntry]:
    rows = await db.fetch(
        f"""
        SELECT {SHOWN} FROM {TABLES} WHERE canvas_id = $1 AND revision < $2
        ORDER BY revision DESC LIMIT $3
        """,
        canvas_id,
        revision,
        limit,
    )
    return [VersionEntry(**row) for row in rows]
