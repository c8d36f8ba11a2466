"""Each person's assistant has a pool to remember in, and a canvas for its runs to stand on."""

from dataclasses import dataclass
from uuid import UUID

from cortex_core.db.connection import Database
from cortex_memory.scopes import Scope
from cortex_workspace.canvases import repository as canvases
from cortex_workspace.pools import repository as pools

NAME = "Assistant"


@dataclass(frozen=True)
class AssistantPool:
    user_id: UUID
    canvas_id: UUID
    pool_id: UUID

    @property
    def scope(self) -> Scope:
        return Scope(owner_id=self.user_id, pool_id=self.pool_id)


@dataclass(frozen=True)
class AssistantPools:
    db: Database

    async def of(self, user_id: UUID) -> AssistantPool:
        """Made on first use, and again after the person has deleted the pool."""
        query = "SELECT * FROM cortex.assistants WHERE user_id = $1"
        if row := await self.db.fetchrow(query, user_id):
            return AssistantPool(**row)
        async with self.db.acquire() as conn, conn.transaction():
            canvas_id = await canvases.hidden(conn, user_id, NAME)  # This locks out a second maker.
            if row := await conn.fetchrow(query, user_id):
                return AssistantPool(**row)
            pool_id = await pools.insert(conn, user_id, None, NAME)
            await conn.execute(
                "INSERT INTO cortex.assistants VALUES ($1, $2, $3)", user_id, canvas_id, pool_id
            )
        return AssistantPool(user_id, canvas_id, pool_id)
