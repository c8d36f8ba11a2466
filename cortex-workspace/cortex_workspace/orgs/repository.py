from uuid import UUID

from cortex_core.db.connection import Connection, Queries
from cortex_core.db.cursors import Position
from cortex_workspace.access import Role
from cortex_workspace.orgs.models import Member, Org

ORGS = "SELECT * FROM cortex.orgs JOIN cortex.members ON org_id = id WHERE user_id = $1"
MEMBERS = "SELECT * FROM cortex.members JOIN cortex.users ON id = user_id WHERE org_id = $1"


async def insert(conn: Connection, name: str) -> UUID:
    org_id: UUID = await conn.fetchval(
        "INSERT INTO cortex.orgs (name) VALUES ($1) RETURNING id", name
    )
    return org_id


async def lock(conn: Connection, org_id: UUID) -> None:
    await conn.execute("SELECT FROM cortex.orgs WHERE id = $1 FOR NO KEY UPDATE", org_id)


async def by_id(db: Queries, user_id: UUID, org_id: UUID) -> Org | None:
    row = await db.fetchrow(f"{ORGS} AND id = $2", user_id, org_id)
    return None if row is None else Org(**row)


async def joined_by(
    db: Queries, user_id: UUID, before: Position | tuple[None, None], limit: int | None
) -> list[Org]:
    rows = await db.fetch(
        f"""
        {ORGS} AND ($2::timestamptz IS NULL OR (created_at, id) < ($2, $3))
        ORDER BY created_at DESC, id DESC LIMIT $4
        """,
        user_id,
        *before,
        limit,
    )
    return [Org(**row) for row in rows]


async def member(db: Queries, org_id: UUID, user_id: UUID) -> Member | None:
    row = await db.fetchrow(f"{MEMBERS} AND user_id = $2", org_id, user_id)
    return None if row is None else Member(**row)


async def member_at(db: Queries, org_id: UUID, email: str) -> Member | None:
    row = await db.fetchrow(f"{MEMBERS} AND email = $2", org_id, email)
    return None if row is None else Member(**row)


async def members(
    db: Queries, org_id: UUID, before: Position | tuple[None, None], limit: int
) -> list[Member]:
    rows = await db.fetch(
        f"""
        {MEMBERS} AND ($2::timestamptz IS NULL OR (joined_at, user_id) < ($2, $3))
        ORDER BY joined_at DESC, user_id DESC LIMIT $4
        """,
        org_id,
        *before,
        limit,
    )
    return [Member(**row) for row in rows]


async def has_other_owner(db: Queries, org_id: UUID, user_id: UUID) -> bool:
    query = "SELECT true FROM cortex.members WHERE org_id = $1 AND role = 'owner' AND user_id <> $2"
    return bool(await db.fetchval(query, org_id, user_id))


async def add_member(conn: Connection, org_id: UUID, user_id: UUID, role: Role) -> None:
    """Someone who is a member already keeps their role."""
    await conn.execute(
        """
        INSERT INTO cortex.members (org_id, user_id, role) VALUES ($1, $2, $3)
        ON CONFLICT DO NOTHING
        """,
        org_id,
        user_id,
        role,
    )


async def set_role(conn: Connection, org_id: UUID, user_id: UUID, role: Role) -> None:
    query = "UPDATE cortex.members SET role = $3 WHERE org_id = $1 AND user_id = $2"
    await conn.execute(query, org_id, user_id, role)


async def remove_member(conn: Connection, org_id: UUID, user_id: UUID) -> None:
    query = "DELETE FROM cortex.members WHERE org_id = $1 AND user_id = $2"
    await conn.execute(query, org_id, user_id)


async def rename(db: Queries, org_id: UUID, name: str) -> None:
    await db.execute("UPDATE cortex.orgs SET name = $2 WHERE id = $1", org_id, name)


async def delete(db: Queries, org_id: UUID) -> None:
    await db.execute("DELETE FROM cortex.orgs WHERE id = $1", org_id)
