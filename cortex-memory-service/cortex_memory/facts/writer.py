"""Writing facts. Models run first; then a fact, its history, source and checks commit together."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from cortex_memory.conflicts.gate import Gate
from cortex_memory.embedder import Embedder
from cortex_memory.facts.categories import Categories
from cortex_memory.models import Basis, NewMemory, Source
from cortex_memory.scopes import Scope
from cortex_memory.store import barred_runs, repeats, scopes, sources, vectors
from cortex_memory.store.database import Connection, Database
from cortex_memory.store.mem0_adapter import EmbeddedFact, Mem0
from cortex_memory.store.repeats import Earlier
from cortex_memory.store.scopes import Locked


@dataclass(frozen=True)
class Written:
    id: UUID
    stays_retired: bool = False


@dataclass(frozen=True)
class Writer:
    db: Database
    mem0: Mem0
    embedder: Embedder
    categories: Categories
    gate: Gate

    async def add(
        self,
        scope: Scope,
        new: Sequence[NewMemory],
        source: Source,
        basis: Basis | None,
        *,
        check: bool,
    ) -> list[UUID]:
        """Store memories as written, all or none. A repeated one keeps its id."""
        embedded = await self.embedder.embed([memory.text for memory in new])
        drafts = [
            EmbeddedFact(
                **m.model_dump(exclude={"category"}),
                category=m.category or await self.categories.of(v),
                vector=v,
                basis=basis,
            )
            for m, v in zip(new, embedded, strict=True)
        ]
        return await self.db.run(self._add, scope, drafts, source, check)

    def _add(
        self,
        conn: Connection,
        scope: Scope,
        drafts: list[EmbeddedFact],
        source: Source,
        check: bool,
    ) -> list[UUID]:
        self.mem0.load()
        with scopes.transaction(conn):
            vectors.require_model(conn, self.embedder.name)
            [locked] = barred_runs.open_to(conn, source, scopes.lock(conn, [scope]))
            return [self.write(conn, locked, draft, source, check=check).id for draft in drafts]

    def write(
        self,
        conn: Connection,
        scope: Locked,
        draft: EmbeddedFact,
        source: Source,
        *,
        check: bool = True,
    ) -> Written:
        earlier = repeats.find(conn, scope, draft)
        if earlier and (earlier.fate == "active" or _stays_retired(earlier, draft, source)):
            written = Written(earlier.id, stays_retired=earlier.fate != "active")
        else:
            run = source.execution_id
            written = Written(self.mem0.add(conn, scope, draft, run))
            if check and draft.basis:
                self.gate.queue_retired(conn, written.id, run, outvoted_too=draft.basis == "agent")
            if check:
                self.gate.queue_neighbours(conn, scope, written.id, run)
        sources.add(conn, scope, written.id, source, draft)
        return written


def _stays_retired(earlier: Earlier, draft: EmbeddedFact, source: Source) -> bool:
    """No model undoes a person's decision unseen.

    A fact that lost to another may return in what a person says, since it then meets that fact in
    the conflict check and shows in the inbox.
    """
    if draft.basis is None and source.kind != "agent":
        return False  # A person is adding it as written.
    return earlier.fate == "retired" or (earlier.fate == "outvoted" and draft.basis != "person")
