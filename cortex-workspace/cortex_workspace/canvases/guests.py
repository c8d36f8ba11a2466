"""The people with whom a personal canvas is shared, and the copies that they are left with."""

from uuid import UUID, uuid5

import orjson

from cortex_core.db.connection import Connection, Database, Queries
from cortex_workspace.canvases import presence, repository, versions
from cortex_workspace.canvases.models import StoredCanvas


async def of(db: Queries, canvas: StoredCanvas) -> list[UUID]:
    rows = await db.fetch(
        """
        SELECT DISTINCT user_id FROM cortex.shares JOIN cortex.invitations ON id = invitation_id
        WHERE canvas_id = $1
        """,
        canvas.id,
    )
    return [row["user_id"] for row in rows]


async def copy_for(db: Database, guest_id: UUID, canvas: StoredCanvas) -> UUID:
    """Asking again gives the same copy. The guest's canvases that used the original use it now."""
    copy_id = uuid5(canvas.id, str(guest_id))
    async with db.acquire() as conn, conn.transaction():
        await repository.lock(conn, canvas.id)
        if await repository.by_id(conn, guest_id, copy_id) is None:
            await repository.insert(conn, copy_id, guest_id, None, canvas.name, canvas.graph)
            await _record_version(conn, guest_id, copy_id)
            await _carry_edits(conn, guest_id, canvas.id, copy_id)
            await _relink(conn, guest_id, canvas.id, copy_id)
    return copy_id


async def _carry_edits(conn: Connection, guest_id: UUID, canvas_id: UUID, copy_id: UUID) -> None:
    """Other people's edits that the guest has not yet consented to still ask, on the copy."""
    await conn.execute(
        """
        INSERT INTO cortex.canvas_editors (canvas_id, user_id, revision)
        SELECT $3, user_id, 1 FROM cortex.canvas_editors
        WHERE canvas_id = $2 AND user_id <> $1 AND revision > coalesce(
            (SELECT revision FROM cortex.consents WHERE canvas_id = $2 AND user_id = $1), 0)
        """,
        guest_id,
        canvas_id,
        copy_id,
    )


async def _relink(conn: Connection, guest_id: UUID, canvas_id: UUID, copy_id: UUID) -> None:
    rows = await conn.fetch(
        """
        SELECT id, name, graph FROM cortex.canvases
        WHERE owner_id = $1 AND strpos(graph::text, $2) > 0 FOR NO KEY UPDATE
        """,
        guest_id,
        str(canvas_id),
    )
    for row in rows:
        text = orjson.dumps(row["graph"]).decode().replace(str(canvas_id), str(copy_id))
        await repository.replace(conn, row["id"], row["name"], orjson.loads(text))
        await _record_version(conn, guest_id, row["id"])
        await presence.announce(conn, row["id"])


async def _record_version(conn: Connection, guest_id: UUID, canvas_id: UUID) -> None:
    if canvas := await repository.by_id(conn, guest_id, canvas_id):
        await versions.record(conn, canvas, guest_id)
