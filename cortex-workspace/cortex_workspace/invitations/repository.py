from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from cortex_core.db.connection import Connection, Queries
from cortex_core.db.cursors import Position
from cortex_workspace.access import Role
from cortex_workspace.invitations.models import Invitation

SHOWN = """
    SELECT it.id, it.org_id, canvas_id, coalesce(org.name, canvas.name) AS name, role, it.email,
        coalesce(inviter.name, inviter.email) AS invited_by, it.created_at, expires_at,
        ARRAY(
            SELECT email FROM cortex.shares JOIN cortex.users ON users.id = user_id
            WHERE invitation_id = it.id
            UNION SELECT email FROM cortex.members JOIN cortex.users ON users.id = user_id
            WHERE members.org_id = it.org_id AND users.email = it.email
            ORDER BY email
        ) AS accepted_by
    FROM cortex.invitations it
    JOIN cortex.users inviter ON inviter.id = invited_by
    LEFT JOIN cortex.orgs org ON org.id = it.org_id
    LEFT JOIN cortex.canvases canvas ON canvas.id = canvas_id
"""
USABLE = "NOT used AND coalesce(expires_at > now(), true)"


@dataclass(frozen=True)
class Target:
    """One of the two is set."""

    org_id: UUID | None = None
    canvas_id: UUID | None = None

    @property
    def id(self) -> UUID | None:
        return self.org_id or self.canvas_id


async def insert(
    conn: Connection,
    token_hash: bytes,
    target: Target,
    email: str | None,
    role: Role,
    user_id: UUID,
    lifetime: timedelta | None,
) -> None:
    """It takes the place of any that the address has not used yet."""
    await conn.execute(
        """
        WITH replaced AS (
            DELETE FROM cortex.invitations
            WHERE (org_id = $2 OR canvas_id = $3) AND email = $4 AND NOT used
                AND NOT EXISTS (SELECT FROM cortex.shares WHERE invitation_id = id)
        )
        INSERT INTO cortex.invitations
            (token_hash, org_id, canvas_id, email, role, invited_by, expires_at)
        VALUES ($1, $2, $3, $4, $5, $6, now() + $7)
        """,
        token_hash,
        target.org_id,
        target.canvas_id,
        email,
        role,
        user_id,
        lifetime,
    )


async def usable(db: Queries, token_hash: bytes) -> Invitation | None:
    """In a transaction, this also keeps others from using or revoking it."""
    query = f"{SHOWN} WHERE token_hash = $1 AND {USABLE} FOR NO KEY UPDATE OF it"
    row = await db.fetchrow(query, token_hash)
    return None if row is None else Invitation(**row)


async def awaits(db: Queries, email: str) -> bool:
    query = f"SELECT true FROM cortex.invitations WHERE email = $1 AND {USABLE} LIMIT 1"
    return bool(await db.fetchval(query, email))


async def to(
    db: Queries, target: Target, before: Position | tuple[None, None], limit: int
) -> list[Invitation]:
    """Of an org's, only those to people who are not members."""
    rows = await db.fetch(
        f"""
        {SHOWN} WHERE (it.org_id = $1 OR canvas_id = $1)
            AND NOT EXISTS (
                SELECT FROM cortex.members JOIN cortex.users ON users.id = user_id
                WHERE members.org_id = it.org_id AND users.email = it.email)
            AND ($2::timestamptz IS NULL OR (it.created_at, it.id) < ($2, $3))
        ORDER BY it.created_at DESC, it.id DESC LIMIT $4
        """,
        target.id,
        *before,
        limit,
    )
    return [Invitation(**row) for row in rows]


async def guest_to_change(db: Queries, invitation: Invitation) -> UUID | None:
    """The person for whom a new share holds at once. Having joined by a link is no proof of an
    address, so their permission can be lowered this way, but not raised."""
    user_id: UUID | None = await db.fetchval(
        """
        SELECT user_id FROM cortex.shares
        JOIN cortex.users person ON person.id = user_id
        JOIN cortex.invitations held ON held.id = invitation_id
        WHERE canvas_id = $1 AND person.email = $2 AND (held.email = $2 OR role >= $3) LIMIT 1
        """,
        invitation.canvas_id,
        invitation.email,
        invitation.role,
    )
    return user_id


async def add_share(conn: Connection, invitation: Invitation, user_id: UUID) -> None:
    """One by address replaces whatever else gave the person that canvas."""
    await conn.execute(
        """
        WITH replaced AS (
            DELETE FROM cortex.invitations WHERE canvas_id = $3 AND email = $4 AND id <> $1
        ), links AS (
            DELETE FROM cortex.shares USING cortex.invitations link
            WHERE link.id = invitation_id AND link.email IS NULL AND canvas_id = $3
                AND user_id = $2 AND $4::text IS NOT NULL
        )
        INSERT INTO cortex.shares (invitation_id, user_id) VALUES ($1, $2) ON CONFLICT DO NOTHING
        """,
        invitation.id,
        user_id,
        invitation.canvas_id,
        invitation.email,
    )


async def use_up(conn: Connection, invitation_id: UUID) -> None:
    """A link stays usable."""
    query = "UPDATE cortex.invitations SET used = true WHERE id = $1 AND email IS NOT NULL"
    await conn.execute(query, invitation_id)


async def set_role(db: Queries, canvas_id: UUID, invitation_id: UUID, role: Role) -> bool:
    query = (
        "UPDATE cortex.invitations SET role = $3 WHERE canvas_id = $1 AND id = $2 RETURNING true"
    )
    return bool(await db.fetchval(query, canvas_id, invitation_id, role))


async def delete(db: Queries, target: Target, invitation_id: UUID) -> str | None:
    """Returns whom it was for, or None if the target has no such invitation."""
    email: str | None = await db.fetchval(
        """
        DELETE FROM cortex.invitations WHERE id = $2 AND (org_id = $1 OR canvas_id = $1)
        RETURNING coalesce(email, 'anyone with the link')
        """,
        target.id,
        invitation_id,
    )
    return email


async def leave(db: Queries, user_id: UUID, canvas_id: UUID | None) -> None:
    """Give up one shared canvas, or all of them."""
    await db.execute(
        """
        WITH gone AS (
            DELETE FROM cortex.shares USING cortex.invitations it
            WHERE it.id = invitation_id AND user_id = $1 AND ($2::uuid IS NULL OR canvas_id = $2)
            RETURNING it.id, it.email
        )
        DELETE FROM cortex.invitations WHERE id IN (SELECT id FROM gone WHERE email IS NOT NULL)
        """,
        user_id,
        canvas_id,
    )


async def withdraw_from_canvas(conn: Connection, canvas_id: UUID) -> None:
    await conn.execute("DELETE FROM cortex.invitations WHERE canvas_id = $1", canvas_id)


async def withdraw_from_org(conn: Connection, org_id: UUID, user_id: UUID, email: str) -> None:
    """Those from and to a person, either of which could be their way back in."""
    await conn.execute(
        "DELETE FROM cortex.invitations WHERE org_id = $1 AND (invited_by = $2 OR email = $3)",
        org_id,
        user_id,
        email,
    )
