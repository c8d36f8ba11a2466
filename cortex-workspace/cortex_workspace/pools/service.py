"""Pools, and who may reach them."""

from dataclasses import dataclass
from uuid import UUID

from cortex_core.db.connection import Database
from cortex_core.db.paging import page_of, read_cursor
from cortex_core.errors import InvalidRequest, NotFound
from cortex_core.schema import Page
from cortex_workspace.accounts.models import User
from cortex_workspace.pools import repository
from cortex_workspace.pools.models import Pool


@dataclass(frozen=True)
class Pools:
    db: Database

    async def find(self, user: User, pool_id: UUID) -> Pool | None:
        """The one place where access to a pool is checked."""
        pool = await repository.by_id(self.db, pool_id)
        return pool if pool and pool.owner_id == user.id else None

    async def open(self, user: User, pool_id: UUID) -> Pool:
        if pool := await self.find(user, pool_id):
            return pool
        raise NotFound("pool")

    async def create(self, user: User, name: str) -> Pool:
        return await repository.insert(self.db, user.id, name)

    async def list(self, user: User, limit: int, cursor: str | None) -> Page[Pool]:
        rows = await repository.owned_by(self.db, user.id, read_cursor(cursor), limit + 1)
        return page_of(rows, limit, lambda pool: (pool.created_at, pool.id))

    async def rename(self, pool: Pool, name: str) -> Pool:
        require_named(pool)
        await repository.rename(self.db, pool.id, name)
        return pool.model_copy(update={"name": name})

    async def delete(self, pool: Pool) -> None:
        await repository.delete(self.db, pool.id)


def require_named(pool: Pool) -> None:
    if pool.kind != "named":
        raise InvalidRequest("This pool belongs to a canvas. Rename or delete the canvas instead.")
