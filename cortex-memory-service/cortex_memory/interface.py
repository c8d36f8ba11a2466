"""The memory service as its callers see it. They check access; it trusts the scopes it is given."""

from collections.abc import Sequence
from typing import Protocol
from uuid import UUID

from cortex_core.schema import Page
from cortex_memory.models import (
    Added,
    Conflict,
    Exchange,
    Listing,
    Memory,
    MemoryVersion,
    NewMemory,
    Recall,
    Remembered,
    Source,
    Verdicts,
    Wording,
)
from cortex_memory.scopes import Scope


class MemoryService(Protocol):
    """Every method raises only `CortexError`s."""

    async def recall(self, recall: Recall) -> list[Memory]:
        """Find the active memories an agent should see, and record that it read them."""

    async def remember(self, exchange: Exchange) -> Remembered:
        """Extract facts, store them and queue their conflict checks."""

    async def verdicts(self, execution_id: UUID, wait: float) -> Verdicts:
        """Answer once the run's queued checks are done, or after `wait` seconds."""

    async def add(self, scope: Scope, memory: NewMemory, source: Source) -> Added:
        """Store one memory as written, and wait a bounded time for its conflict check."""

    async def seed(self, scope: Scope, memories: Sequence[NewMemory], source: Source) -> None:
        """Store memories known to agree with each other, all or none, with no conflict check."""

    async def list_memories(self, listing: Listing) -> Page[Memory]: ...

    async def count(self, scope: Scope) -> int:
        """How many active memories the scope holds."""

    async def list_conflicts(self, scope: Scope, limit: int, cursor: str | None) -> Page[Conflict]:
        """Open conflicts, newest first."""

    async def wording(
        self, memories: Sequence[MemoryVersion], conflicts: Sequence[UUID]
    ) -> Wording: ...

    async def erase_pool(self, owner_id: UUID, pool_id: UUID) -> None:
        """Remove a pool and its agents' private memories, with history and conflicts."""
