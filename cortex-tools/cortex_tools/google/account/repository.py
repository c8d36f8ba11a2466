from dataclasses import dataclass, field
from uuid import UUID, uuid4

from cortex_core.db.connection import Queries
from cortex_tools.google.account.grants import Grant

FLOW_SECONDS = 600
MOST_FLOWS = 10
COLUMNS = """
    id, email, granted, access_token, refresh_token, broken,
    expires_at < now() + interval '1 minute' AS expiring
"""


@dataclass(frozen=True)
class Stored:
    id: UUID
    email: str | None
    granted: list[Grant]
    access_token: str = field(repr=False)  # Both are sealed.
    refresh_token: str | None = field(repr=False)
    broken: bool
    expiring: bool


async def begin_flow(db: Queries, user_id: UUID, state_hash: bytes, verifier: str) -> None:
    await db.execute(
        """
        WITH stale AS (
            DELETE FROM cortex.google_flows WHERE expires_at < now() OR state_hash IN (
                SELECT state_hash FROM cortex.google_flows WHERE user_id = $2
                ORDER BY expires_at DESC OFFSET $5 - 1
            )
        )
        INSERT INTO cortex.google_flows VALUES ($1, $2, $3, now() + make_interval(secs => $4))
        """,
        state_hash,
        user_id,
        verifier,
        FLOW_SECONDS,
        MOST_FLOWS,
    )


async def take_flow(db: Queries, user_id: UUID, state_hash: bytes) -> str | None:
    """The sealed verifier, once."""
    verifier: str | None = await db.fetchval(
        """
        DELETE FROM cortex.google_flows
        WHERE state_hash = $1 AND user_id = $2 AND expires_at > now() RETURNING verifier
        """,
        state_hash,
        user_id,
    )
    return verifier


async def find(db: Queries, user_id: UUID) -> Stored | None:
    query = f"SELECT {COLUMNS} FROM cortex.google_connections WHERE user_id = $1"
    row = await db.fetchrow(query, user_id)
    return None if row is None else Stored(**row)


async def connect(
    db: Queries,
    user_id: UUID,
    email: str | None,
    granted: list[Grant],
    access: str,
    refresh: str | None,
    seconds: float,
) -> None:
    """Without a new refresh token, the stored one stays if it is for the same account."""
    await db.execute(
        """
        INSERT INTO cortex.google_connections AS was
        VALUES ($1, $2, $3, $4, $5, $6, now() + make_interval(secs => $7))
        ON CONFLICT (user_id) DO UPDATE
        SET id = $2, email = $3, granted = $4, access_token = $5, broken = false,
            refresh_token = coalesce($6, CASE WHEN was.email = $3 THEN was.refresh_token END),
            expires_at = excluded.expires_at
        """,
        user_id,
        uuid4(),
        email,
        granted,
        access,
        refresh,
        seconds,
    )


async def renew(
    db: Queries,
    user_id: UUID,
    connection_id: UUID,
    granted: list[Grant] | None,
    access: str,
    refresh: str | None,
    seconds: float,
) -> None:
    await db.execute(
        """
        UPDATE cortex.google_connections
        SET granted = coalesce($3, granted), access_token = $4,
            refresh_token = coalesce($5, refresh_token),
            expires_at = now() + make_interval(secs => $6)
        WHERE user_id = $1 AND id = $2
        """,
        user_id,
        connection_id,
        granted,
        access,
        refresh,
        seconds,
    )


async def mark_broken(db: Queries, user_id: UUID, connection_id: UUID) -> None:
    query = "UPDATE cortex.google_connections SET broken = true WHERE user_id = $1 AND id = $2"
    await db.execute(query, user_id, connection_id)


async def forget(db: Queries, user_id: UUID) -> Stored | None:
    row = await db.fetchrow(
        f"""
        WITH flows AS (DELETE FROM cortex.google_flows WHERE user_id = $1)
        DELETE FROM cortex.google_connections WHERE user_id = $1 RETURNING {COLUMNS}
        """,
        user_id,
    )
    return None if row is None else Stored(**row)
