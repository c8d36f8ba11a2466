"""Writing. Models run first; then a memory, its history, source and checks commit together."""

from collections.abc import Sequence
from uuid import UUID

from cortex_memory.conflicts.gate import Gate
from cortex_memory.embedding import Embedder
from cortex_memory.extraction.extractor import Extracted, Extractor
from cortex_memory.extraction.facts import categorise
from cortex_memory.models import Exchange, NewMemory, Remembered, Source
from cortex_memory.scopes import Scope
from cortex_memory.store import memories, receipts, repeats, scopes, sources, vectors
from cortex_memory.store.database import Connection, Database
from cortex_memory.store.mem0_adapter import Draft, Mem0
from cortex_memory.store.receipts import Written
from cortex_memory.store.repeats import Earlier
from cortex_memory.store.scopes import Locked

NOTHING = Remembered(added=[], repeated=[], failures=[])
STILL_RETIRED = (
    "A fact that a person had retired was stated again, and stays retired. "
    "Restore it on the memory dashboard if it is true."
)


class Writer:
    def __init__(
        self, db: Database, mem0: Mem0, embedder: Embedder, extractor: Extractor, gate: Gate
    ) -> None:
        self._db = db
        self._mem0 = mem0
        self._embedder = embedder
        self._extractor = extractor
        self._gate = gate

    async def remember(self, exchange: Exchange) -> Remembered:
        if not exchange.scopes:
            return NOTHING
        if earlier := await self._db.run(receipts.report, exchange):
            return earlier
        found = await self._extractor.find(exchange)
        if found.is_final_and_empty:
            return NOTHING
        recalled = await self._db.run(memories.as_told, exchange.recalled) if found.facts else []
        extracted = await self._extractor.refine(found, exchange, recalled)
        return await self._db.run(self._store_exchange, exchange, extracted)

    async def add(
        self, scope: Scope, new: Sequence[NewMemory], source: Source, *, check: bool
    ) -> list[UUID]:
        """Store memories as written, all or none. Return the ids of the new and the repeated."""
        embedded = await self._embedder.embed([memory.text for memory in new])
        drafts = [
            Draft(m.text, vector, m.subject, m.category or categorise(m.text), m.created_at)
            for m, vector in zip(new, embedded, strict=True)
        ]
        written = await self._db.run(self._store_drafts, scope, drafts, source, check)
        return written.added + written.repeated + written.still_retired

    def _store_exchange(
        self, conn: Connection, exchange: Exchange, extracted: Extracted
    ) -> Remembered:
        self._mem0.load()
        with scopes.transaction(conn):
            vectors.require_model(conn, self._embedder.name)
            locked = scopes.lock(conn, exchange.scopes)
            # A worker that was thought dead may have stored it while the facts were extracted.
            if earlier := receipts.report(conn, exchange):
                return earlier
            for scope in locked:
                written = self._write(conn, scope, extracted.drafts, exchange.writer, check=True)
                notes = extracted.failures + ([STILL_RETIRED] if written.still_retired else [])
                receipts.save(conn, scope, exchange, written, notes)
            return receipts.report(conn, exchange) or NOTHING

    def _store_drafts(
        self, conn: Connection, scope: Scope, drafts: list[Draft], source: Source, check: bool
    ) -> Written:
        self._mem0.load()
        with scopes.transaction(conn):
            vectors.require_model(conn, self._embedder.name)
            [locked] = scopes.lock(conn, [scope])
            return self._write(conn, locked, drafts, source, check=check)

    def _write(
        self, conn: Connection, scope: Locked, drafts: list[Draft], source: Source, *, check: bool
    ) -> Written:
        written = Written()
        for draft in drafts:
            earlier = repeats.find(conn, scope, draft)
            if earlier and (earlier.fate == "active" or _stays_retired(earlier, draft, source)):
                memory_id = earlier.id
                if earlier.fate != "active":
                    written.still_retired.append(memory_id)
                elif memory_id not in written.added + written.repeated:
                    written.repeated.append(memory_id)
            else:
                memory_id = self._mem0.add(conn, scope, draft, source.execution_id)
                written.added.append(memory_id)
                if check:
                    self._gate.queue_neighbours(conn, scope, memory_id, source.execution_id)
            sources.add(conn, scope, memory_id, source, draft)
        return written


def _stays_retired(earlier: Earlier, draft: Draft, source: Source) -> bool:
    """No run undoes a person's decision unseen.

    A fact that lost to another may return in a run's input, since it then meets that fact in the
    conflict check and shows in the inbox.
    """
    if source.kind != "agent":
        return False
    return earlier.fate == "retired" or (earlier.fate == "outvoted" and not draft.from_input)
