from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from cortex_core.db.connection import Connection, Queries
from cortex_workspace.accounts.models import User

SHOWN = """
    id, email, name, is_admin, toured, password_hash IS NOT NULL AS has_password,
    EXISTS (SELECT FROM cortex.identities WHERE user_id = users.id) AS has_sso
"""


@dataclass(frozen=True)
class Account:
    user: User
    password_hash: str | None
    epoch: int  # Sessions from an earlier one are over.


async def lock_signup(conn: Connection) -> None:
    await conn.execute("SELECT pg_advisory_xact_lock(hashtextextended('cortex.signup', 0))")


async def count(db: Queries, most: int) -> int:
    query = "SELECT count(*) FROM (SELECT FROM cortex.users WHERE NOT deleted LIMIT $1) some_users"
    return int(await db.fetchval(query, most))


async def count_ever_made(db: Queries) -> int:
    return int(await db.fetchval("SELECT count(*) FROM cortex.users"))


async def has_other_admin(db: Queries, user_id: UUID) -> bool:
    query = "SELECT true FROM cortex.users WHERE is_admin AND id <> $1 LIMIT 1"
    return bool(await db.fetchval(query, user_id))


async def insert(
    conn: Connection, email: str, name: str | None, password_hash: str | None, is_admin: bool
) -> Account | None:
    """Return None when the address is taken."""
    user_id = await conn.fetchval(
        """
        INSERT INTO cortex.users (email, name, password_hash, is_admin)
        VALUES ($1, $2, $3, $4)
        ON CONFLICT (email) DO NOTHING
        RETURNING id
        """,
        email,
        (name or "").strip() or None,
        password_hash,
        is_admin,
    )
    return await by_id(conn, user_id) if user_id else None


async def by_id(db: Queries, user_id: UUID) -> Account | None:
    return await _one(db, "id = $1", user_id)


async def by_session(db: Queries, user_id: UUID, fingerprint: bytes) -> Account | None:
    """None also when that session has been signed out."""
    going_on = "NOT EXISTS (SELECT FROM cortex.ended_sessions WHERE fingerprint = $2)"
    return await _one(db, f"id = $1 AND {going_on}", user_id, fingerprint)


async def by_email(db: Queries, email: str) -> Account | None:
    return await _one(db, "email = $1", email)


async def by_identity(db: Queries, issuer: str, subject: str) -> Account | None:
    linked = "id = (SELECT user_id FROM cortex.identities WHERE issuer = $1 AND subject = $2)"
    return await _one(db, linked, issuer, subject)


async def link(db: Queries, user_id: UUID, issuer: str, subject: str) -> None:
    await db.execute(
        """
        INSERT INTO cortex.identities (issuer, subject, user_id) VALUES ($1, $2, $3)
        ON CONFLICT DO NOTHING
        """,
        issuer,
        subject,
        user_id,
    )


async def update(db: Queries, user: User) -> None:
    query = "UPDATE cortex.users SET name = $2, toured = $3 WHERE id = $1"
    await db.execute(query, user.id, user.name, user.toured)


async def make_admin(db: Queries, user_id: UUID) -> None:
    await db.execute("UPDATE cortex.users SET is_admin = true WHERE id = $1", user_id)


async def end_session(db: Queries, fingerprint: bytes, expires_at: datetime) -> None:
    """A day's grace covers a database whose clock is ahead of the API's."""
    await db.execute(
        """
        WITH expired AS (
            DELETE FROM cortex.ended_sessions WHERE expires_at < now() - interval '1 day'
        )
        INSERT INTO cortex.ended_sessions (fingerprint, expires_at) VALUES ($1, $2)
        ON CONFLICT DO NOTHING
        """,
        fingerprint,
        expires_at,
    )


async def end_sessions(db: Queries, user_id: UUID, password_hash: str | None = None) -> None:
    """Links for a new password end with them."""
    await db.execute(
        """
        WITH links AS (DELETE FROM cortex.password_resets WHERE user_id = $1)
        UPDATE cortex.users
        SET epoch = epoch + 1, password_hash = coalesce($2, password_hash)
        WHERE id = $1
        """,
        user_id,
        password_hash,
    )


async def erase(db: Queries, user_id: UUID) -> None:
    """The row stays, without anything personal, because an org's runs and files refer to it."""
    await db.execute(
        """
        WITH keys AS (DELETE FROM cortex.api_keys WHERE user_id = $1),
            identities AS (DELETE FROM cortex.identities WHERE user_id = $1),
            links AS (DELETE FROM cortex.password_resets WHERE user_id = $1),
            pools AS (DELETE FROM cortex.named_pools WHERE owner_id = $1),
            files AS (DELETE FROM cortex.attachments WHERE owner_id = $1 AND org_ids = '{}')
        UPDATE cortex.users
        SET deleted = true, email = id::text, name = 'A former member', password_hash = NULL,
            is_admin = false
        WHERE id = $1
        """,
        user_id,
    )


async def _one(db: Queries, condition: str, *values: object) -> Account | None:
    query = f"SELECT {SHOWN}, password_hash, epoch FROM cortex.users WHERE NOT deleted AND "
    row = await db.fetchrow(query + condition, *values)
    return None if row is None else Account(User(**row), row["password_hash"], row["epoch"])
