from uuid import UUID

from cortex_core.db.connection import Connection, Queries
from cortex_workspace.accounts.models import Registration, User


async def lock_signup(conn: Connection) -> None:
    await conn.execute("SELECT pg_advisory_xact_lock(hashtextextended('cortex.signup', 0))")


async def any_user(db: Queries) -> bool:
    return bool(await db.fetchval("SELECT EXISTS (SELECT FROM cortex.users)"))


async def insert(
    conn: Connection, registration: Registration, password_hash: str, is_admin: bool
) -> User | None:
    """Return None when the address is taken."""
    row = await conn.fetchrow(
        """
        INSERT INTO cortex.users (email, name, password_hash, is_admin)
        VALUES ($1, $2, $3, $4)
        ON CONFLICT (email) DO NOTHING
        RETURNING id, email, name, is_admin, toured
        """,
        registration.email,
        (registration.name or "").strip() or None,
        password_hash,
        is_admin,
    )
    return None if row is None else User(**row)


async def by_id(db: Queries, user_id: UUID) -> User | None:
    row = await db.fetchrow(
        "SELECT id, email, name, is_admin, toured FROM cortex.users WHERE id = $1", user_id
    )
    return None if row is None else User(**row)


async def with_password_hash(db: Queries, email: str) -> tuple[User, str] | tuple[None, None]:
    row = await db.fetchrow("SELECT * FROM cortex.users WHERE email = $1", email)
    return (None, None) if row is None else (User(**row), row["password_hash"])


async def set_toured(db: Queries, user_id: UUID, toured: bool) -> None:
    await db.execute("UPDATE cortex.users SET toured = $2 WHERE id = $1", user_id, toured)
