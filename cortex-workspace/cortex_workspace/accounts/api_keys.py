"""API keys. One acts as its owner, or only on one canvas or pool, and never on the account."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from cortex_core.db.connection import Database, Queries
from cortex_core.db.rows import insertion
from cortex_core.errors import InvalidRequest, NotFound
from cortex_core.schema import Schema
from cortex_workspace.access import announce_change
from cortex_workspace.accounts.models import User
from cortex_workspace.accounts.repository import SHOWN
from cortex_workspace.tokens import hashed, new_token

PREFIX = "cortex_"
MOST_KEYS = 100


class ApiKey(Schema):
    id: UUID
    name: str
    ending: str  # The key's last characters, to tell it by.
    created_at: datetime
    last_used_at: datetime | None  # To within a minute.
    canvas_id: UUID | None  # It can do nothing but run this canvas, and read the runs it started.
    pool_id: UUID | None  # It can do nothing but use this pool.
    oauth_client_id: str | None  # A program got it through OAuth. It reaches only MCP.


class NewApiKey(ApiKey):
    key: str  # Shown this once.


@dataclass(frozen=True)
class ApiKeys:
    db: Database

    async def create(self, user: User, name: str, **limits: object) -> NewApiKey:
        if len(await self.list(user)) >= MOST_KEYS:
            raise InvalidRequest(f"An account can have {MOST_KEYS} keys. Revoke one first.")
        key = PREFIX + new_token()
        columns = {"user_id": user.id, "name": name, "key_hash": hashed(key), "ending": key[-4:]}
        columns |= limits
        [row] = await self.db.fetch(
            f"{insertion('api_keys', columns)} RETURNING *", *columns.values()
        )
        return NewApiKey(**row, key=key)

    async def revoke(self, user: User, key_id: UUID) -> None:
        query = "DELETE FROM cortex.api_keys WHERE id = $1 AND user_id = $2 RETURNING true"
        if not await self.db.fetchval(query, key_id, user.id):
            raise NotFound("key")
        await announce_change(self.db)

    async def revoke_all(self, user: User) -> None:
        await self.db.execute("DELETE FROM cortex.api_keys WHERE user_id = $1", user.id)
        await announce_change(self.db)

    async def list(self, user: User) -> list[ApiKey]:
        query = "SELECT * FROM cortex.api_keys WHERE user_id = $1 ORDER BY created_at DESC"
        return [ApiKey(**row) for row in await self.db.fetch(query, user.id)]


async def find(db: Queries, key: str) -> tuple[User, ApiKey] | None:
    row = await db.fetchrow(
        f"""
        WITH touched AS (
            UPDATE cortex.api_keys SET last_used_at = now()
            WHERE key_hash = $1 AND coalesce(last_used_at < now() - interval '1 minute', true)
        )
        SELECT owner.*, to_jsonb(key) AS key FROM cortex.api_keys key,
            LATERAL (SELECT {SHOWN} FROM cortex.users WHERE id = key.user_id) owner
        WHERE key_hash = $1 AND coalesce(expires_at > now(), true)
        """,
        hashed(key),
    )
    return None if row is None else (User(**row), ApiKey(**row["key"]))
