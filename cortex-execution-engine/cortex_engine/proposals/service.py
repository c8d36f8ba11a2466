"""Listing and deciding the proposals for a pool."""

from dataclasses import dataclass
from uuid import UUID

from cortex_core.db.connection import Database
from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.errors import NotFound
from cortex_core.schema import Page
from cortex_core.text import counted
from cortex_engine.executions.scratch import scratch_for
from cortex_engine.proposals import repository
from cortex_engine.proposals.repository import Pending
from cortex_memory.interface import MemoryService
from cortex_memory.message_models import Quote
from cortex_memory.models import Edit, Memory, Source
from cortex_memory.scopes import Scope
from cortex_workspace import audit
from cortex_workspace.accounts.models import User
from cortex_workspace.pools.models import Pool


class Proposal(Pending):
    memory: Memory
    quotes: list[Quote] = []  # Accepting it lets the quoted sentences into the pool too.


@dataclass(frozen=True)
class Proposals:
    db: Database
    memory: MemoryService

    async def pending(
        self, user: User, pool: Pool, limit: int, cursor: str | None
    ) -> Page[Proposal]:
        await self.gather(pool.id)
        rows = await repository.for_pool(self.db, pool.id, user.id, read_cursor(cursor), limit + 1)
        page = page_of(rows, limit, lambda row: (row.created_at, row.memory_id))
        standing = await self._standing(page.items)
        quotes = await self.memory.quotes([it.memory_id for it in standing])
        items = [
            it.model_copy(update={"quotes": [q for q in quotes if q.memory_id == it.memory_id]})
            for it in standing
        ]
        return Page(items=items, next_cursor=page.next_cursor)

    async def gather(self, pool_id: UUID | None) -> None:
        """Propose what has been learned since the last look. Facts may come after their run."""
        for held, has_ended in (await repository.held(self.db, pool_id)).items():
            learned = await self.memory.learned(held.execution_id, wait=0)
            facts = (fact.memory for fact in learned.facts)
            ids = [it.id for it in facts if it.scope == held.scratch and it.status == "active"]
            await repository.insert(self.db, held, ids, has_ended and not learned.learning_pending)

    async def decide(
        self, user: User, by: Source, pool: Pool, ids: list[UUID], accept: bool
    ) -> None:
        """An accepted fact keeps its id and its source, and is checked for conflicts."""
        await self.gather(pool.id)
        found = await repository.by_ids(self.db, pool.id, user.id, ids)
        if len(found) < len(set(ids)):
            raise NotFound("proposal")
        standing = await self._standing(found)
        if accept:
            for agent_id in dict.fromkeys(proposal.agent_id for proposal in standing):
                scope = Scope(owner_id=pool.owner_id, pool_id=pool.id, agent_id=agent_id)
                meant = [it.memory_id for it in standing if it.agent_id == agent_id]
                await self.memory.adopt(meant, scope, by)
        elif standing:
            await self.memory.edit([it.memory_id for it in standing], Edit(status="retired"), by)
        await repository.delete(self.db, ids)
        # That a private run proposed something, and thought better of it, is nobody's business.
        if count := sum(accept or not proposal.private for proposal in standing):
            detail = f"{counted(count, 'proposed fact')} for “{pool.name}”"
            await audit.record(
                self.db, pool.org_id, user, "approved" if accept else "rejected", detail
            )

    async def erase(self, pool: Scope) -> None:
        """All that waits to enter the pool, with the words behind it."""
        scratches = [
            scratch_for(pool.model_copy(update={"agent_id": agent_id}), execution_id)
            for execution_id, agent_id in await repository.meant_for(self.db, pool.pool_id)
        ]
        await self.memory.erase_scopes(scratches)
        await repository.delete_for(self.db, pool.pool_id)

    async def _standing(self, rows: list[Pending]) -> list[Proposal]:
        """Some have since been undone with their run, or folded into another. Those are dropped."""
        memories = await self.memory.get_many([row.memory_id for row in rows])
        active = {memory.id: memory for memory in memories if memory.status == "active"}
        standing = [
            Proposal(**dict(row), memory=active[row.memory_id])
            for row in rows
            if row.memory_id in active and active[row.memory_id].pool_id == row.execution_id
        ]
        if gone := {row.memory_id for row in rows} - {it.memory_id for it in standing}:
            await repository.delete(self.db, list(gone))
        return standing
