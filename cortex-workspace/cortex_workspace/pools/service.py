"""Pools, and who may reach them."""

from dataclasses import dataclass
from uuid import UUID

from cortex_core.db.connection import Database
from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.errors import InvalidRequest
from cortex_core.schema import Page
from cortex_workspace import audit
from cortex_workspace.access import Role, granted
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases.models import StoredCanvas
from cortex_workspace.pools import repository
from cortex_workspace.pools.models import Pool


@dataclass(frozen=True)
class Pools:
    db: Database

    async def find(self, user: User, pool_id: UUID) -> Pool | None:
        return await repository.by_id(self.db, user.id, pool_id)

    async def open(self, user: User, pool_id: UUID, need: Role) -> Pool:
        return granted(await self.find(user, pool_id), need, "pool")

    async def create(self, user: User, org_id: UUID | None, name: str) -> Pool:
        pool_id = await repository.insert(self.db, user.id, org_id, name)
        return await self.open(user, pool_id, "viewer")

    async def list(
        self, user: User, space: UUID | None, limit: int, cursor: str | None
    ) -> Page[Pool]:
        """`space` is an org's id, or the user's own for what is personal."""
        rows = await repository.open_to(self.db, user.id, space, read_cursor(cursor), limit + 1)
        return page_of(rows, limit, lambda pool: (pool.created_at, pool.id))

    async def rename(self, user: User, pool: Pool, name: str) -> Pool:
        require_named(pool)
        await repository.rename(self.db, pool.id, name)
        if name != pool.name:
            detail = f"Renamed the pool “{pool.name}” to “{name}”"
            await audit.record(self.db, pool.org_id, user, "configured", detail)
        return pool.model_copy(update={"name": name})

    async def set_review(self, user: User, pool: Pool, review: bool) -> Pool:
        if pool.org_id is None:
            raise InvalidRequest("Only an org's pool can hold facts for review.")
        await repository.set_review(self.db, granted(pool, "admin", "pool"), review)
        detail = f"Turned review {'on' if review else 'off'} for “{pool.name}”"
        if review != pool.review:
            await audit.record(self.db, pool.org_id, user, "configured", detail)
        return pool.model_copy(update={"review": review})

    async def delete(self, user: User, pool: Pool) -> None:
        await repository.delete(self.db, pool.id)
        await audit.record(self.db, pool.org_id, user, "deleted", f"The pool “{pool.name}”")


def own_pool(user: User, canvas: StoredCanvas) -> Pool:
    return Pool(**dict(canvas), kind="canvas", owner_id=canvas.org_id or user.id)


def require_named(pool: Pool) -> None:
    if pool.kind != "named":
        raise InvalidRequest("This pool belongs to a canvas. Rename or delete the canvas instead.")
