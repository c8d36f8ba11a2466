"""The memory service in this process: it checks what it is given and hands it to the right part."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from cortex_core.errors import CortexError, InvalidRequest, NotFound
from cortex_core.gateway.chat import MemoryModels
from cortex_core.progress import OnProgress
from cortex_core.schema import Page
from cortex_core.settings import Settings
from cortex_core.tasks import in_background
from cortex_memory import embedding_models, limits, reembedding
from cortex_memory.conflicts import inbox, queue
from cortex_memory.conflicts.checker import Checker
from cortex_memory.conflicts.gate import Gate
from cortex_memory.conflicts.local_judge import LocalJudge
from cortex_memory.conflicts.nli import Nli
from cortex_memory.correcting import erasing, undoing
from cortex_memory.correcting.editing import Editor
from cortex_memory.correcting.resolving import Resolver
from cortex_memory.embedding import Embedder
from cortex_memory.errors import guarded, only_cortex_errors
from cortex_memory.explaining import health, lineage, overview
from cortex_memory.explaining.network import Mapper
from cortex_memory.extraction.extractor import Extractor
from cortex_memory.interface import MemoryService
from cortex_memory.models import (
    Action,
    Added,
    Conflict,
    Edit,
    Exchange,
    Listing,
    Memory,
    MemoryPage,
    MemoryVersion,
    MergeDraft,
    NewMemory,
    Recall,
    Remembered,
    Source,
    Verdicts,
    Wording,
)
from cortex_memory.recall.cache import IndexCache
from cortex_memory.recall.search import Searcher
from cortex_memory.records import Imported, Record
from cortex_memory.reports import Facets, Health, Lineage, Network, PoolStats, RunMemory
from cortex_memory.scopes import Scope
from cortex_memory.store import filters, scopes, vectors
from cortex_memory.store import memories as memory_store
from cortex_memory.store.database import Database
from cortex_memory.store.mem0_adapter import Mem0
from cortex_memory.threads import Threads
from cortex_memory.transfer import exporting, moving
from cortex_memory.transfer.importing import Importer
from cortex_memory.writing import Writer

ADD_WAIT_SECONDS = 15.0
WARM_UP_DELAY = 1.0  # Imports hold the interpreter lock, which the starting server needs more.
COMPUTE_THREADS = 2


@asynccontextmanager
async def open_memory(
    database_url: str, settings: Settings, models: MemoryModels, on_progress: OnProgress
) -> AsyncIterator[MemoryService]:
    """Serve memory from a migrated database. The first start downloads the embedding model."""
    async with AsyncExitStack() as stack:
        db = Database(database_url)
        stack.push_async_callback(db.close)
        gate = Gate(settings.conflict_gate, await db.run(vectors.pgvector_schema))
        threads = Threads("compute", COMPUTE_THREADS)
        stack.push_async_callback(threads.close)
        name, folder = await embedding_models.locate(settings, on_progress)
        embedder = Embedder(folder, threads, name)
        await reembedding.catch_up(db, embedder, on_progress)
        nli = Nli(settings.cache, on_progress)
        stack.push_async_callback(nli.stop)
        mem0 = Mem0(settings.home / "mem0")
        cache = IndexCache(embedder.name)
        searcher = Searcher(db, mem0, embedder, cache)
        checker = Checker(db, models, LocalJudge(nli, embedder), gate)

        for work in (checker.run(), _warm_up(embedder, mem0, threads)):
            await stack.enter_async_context(in_background(work))
        yield LocalMemory(
            db=db,
            gate=gate,
            cache=cache,
            searcher=searcher,
            checker=checker,
            writer=Writer(db, mem0, embedder, Extractor(models, embedder, threads), gate),
            editor=Editor(db, embedder, gate),
            resolver=Resolver(db, mem0, embedder, models, gate),
            mapper=Mapper(db, searcher, gate),
            importer=Importer(db, mem0, embedder),
        )


async def _warm_up(embedder: Embedder, mem0: Mem0, threads: Threads) -> None:
    await asyncio.sleep(WARM_UP_DELAY)
    with suppress(CortexError), only_cortex_errors():  # First use tries again, and reports.
        await embedder.embed(["Ready."])
        await threads.run(mem0.load)


@guarded
@dataclass(frozen=True)
class LocalMemory:
    """`MemoryService` says what each method promises."""

    db: Database
    gate: Gate
    cache: IndexCache
    searcher: Searcher
    checker: Checker
    writer: Writer
    editor: Editor
    resolver: Resolver
    mapper: Mapper
    importer: Importer

    async def recall(self, recall: Recall) -> list[Memory]:
        subject = limits.checked_subject(recall.subject)
        return await self.searcher.recall(recall.model_copy(update={"subject": subject}))

    async def remember(self, exchange: Exchange) -> Remembered:
        subject = limits.checked_subject(exchange.subject)
        done = await self.writer.remember(exchange.model_copy(update={"subject": subject}))
        if done.added:
            self.checker.wake()
        return done

    async def verdicts(self, execution_id: UUID, wait: float) -> Verdicts:
        count = partial(self.db.run, queue.pending_for_run, execution_id)
        pending = await self.checker.wait_until_done(count, wait)
        conflicts = await self.db.run(inbox.opened_by_run, execution_id)
        return Verdicts(conflicts=conflicts, pending=pending)

    async def add(self, scope: Scope, memory: NewMemory, source: Source) -> Added:
        [added] = await self.writer.add(scope, [limits.checked_memory(memory)], source, check=True)
        self.checker.wake()
        count = partial(self.db.run, queue.pending_for_memory, added)
        await self.checker.wait_until_done(count, ADD_WAIT_SECONDS)
        stored = await self.get_many(await self.db.run(memory_store.unfolded, [added]))
        if not stored:
            raise NotFound("pool")  # Erased during the check.
        conflicts = await self.db.run(inbox.open_for_memory, stored[0].id)
        return Added(memory=stored[0], conflicts=conflicts)

    async def seed(self, scope: Scope, memories: Sequence[NewMemory], source: Source) -> None:
        if checked := [limits.checked_memory(memory) for memory in memories]:
            await self.writer.add(scope, checked, source, check=False)

    async def wording(
        self, memories: Sequence[MemoryVersion], conflicts: Sequence[UUID]
    ) -> Wording:
        return Wording(
            memories=await self.db.run(memory_store.wording, memories) if memories else {},
            reasons=await self.db.run(inbox.reasons, conflicts) if conflicts else {},
        )

    async def list_memories(self, listing: Listing) -> MemoryPage:
        listing = limits.checked_listing(listing)
        if listing.query:
            return await self.searcher.search(listing)
        return await self.db.run(filters.newest_first, listing)

    async def get_many(self, memory_ids: Sequence[UUID]) -> list[Memory]:
        return await self.db.run(memory_store.listed, memory_ids)

    async def get_conflict(self, conflict_id: UUID) -> Conflict | None:
        return await self.db.run(inbox.get, conflict_id)

    async def list_conflicts(
        self, pool: Scope, limit: int, cursor: str | None, resolved: bool = False
    ) -> Page[Conflict]:
        return await self.db.run(inbox.in_pool, pool, limit, cursor, resolved)

    async def edit(self, memory_ids: Sequence[UUID], edit: Edit, by: Source) -> list[Memory]:
        with self.checker.waking():
            return await self.editor.edit(memory_ids, limits.checked_edit(edit), by)

    async def erase(self, memory_ids: Sequence[UUID]) -> None:
        self.cache.forget(await self.db.run(erasing.erase, memory_ids))

    async def erase_subject(self, pool: Scope, subject: str, private_in: Sequence[UUID]) -> None:
        named = limits.checked_subject(subject)
        if named is None:
            raise InvalidRequest("This subject is blank. Name the one to erase.")
        self.cache.forget(await self.db.run(erasing.erase_subject, pool, named, private_in))

    async def erase_pool(self, owner_id: UUID, pool_id: UUID, keep_settings: bool = False) -> None:
        pool = Scope(owner_id=owner_id, pool_id=pool_id)
        self.cache.forget(await self.db.run(erasing.erase_pool, pool, keep_settings))

    async def erase_all(self, owner_or_pool_id: UUID, spared_owner: UUID | None = None) -> None:
        self.cache.forget(await self.db.run(erasing.erase_all, owner_or_pool_id, spared_owner))

    async def draft_merge(self, conflict_id: UUID) -> MergeDraft:
        return await self.resolver.draft_merge(conflict_id)

    async def resolve(
        self, conflict_id: UUID, action: Action, text: str | None, by: Source
    ) -> Conflict:
        with self.checker.waking():
            return await self.resolver.resolve(conflict_id, action, text, by)

    async def undo_resolution(self, conflict_id: UUID, by: Source) -> Conflict:
        with self.checker.waking():
            return await self.resolver.undo(conflict_id, by)

    async def undo_run(self, execution_id: UUID, by: Source) -> None:
        with self.checker.waking():
            await self.db.run(undoing.undo_run, self.gate, execution_id, by)

    async def set_newest_wins(self, pool: Scope, newest_wins: bool) -> None:
        await self.db.run(scopes.set_newest_wins, pool, newest_wins)

    async def lineage(self, memory_id: UUID, reads_cursor: str | None) -> Lineage:
        return await self.db.run(lineage.lineage, memory_id, reads_cursor)

    async def run_memory(self, execution_id: UUID) -> RunMemory:
        return await self.db.run(lineage.run_memory, execution_id)

    async def pool_stats(self, pools: Sequence[Scope]) -> list[PoolStats]:
        return await self.db.run(overview.stats, pools)

    async def facets(self, scope: Scope) -> Facets:
        return await self.db.run(overview.facets, scope)

    async def health(self, scope: Scope) -> Health:
        return await self.db.run(health.health, scope)

    async def network(self, listing: Listing, around: UUID | None) -> Network:
        return await self.mapper.network(limits.checked_listing(listing), around)

    async def import_records(
        self, pool: Scope, records: Sequence[Record], source: Source
    ) -> Imported:
        with self.checker.waking():
            return await self.importer.store(pool, records, source)

    async def move_pool(self, pool: Scope, new_owner_id: UUID) -> None:
        self.cache.forget(await self.db.run(moving.move_pool, pool, new_owner_id))

    async def adopt(self, memory_ids: Sequence[UUID], scope: Scope, by: Source) -> None:
        with self.checker.waking():
            await self.db.run(moving.adopt, self.gate, memory_ids, scope, by)

    async def export_records(self, pool: Scope, cursor: str | None) -> Page[Record]:
        return await self.db.run(exporting.export, pool, cursor)
