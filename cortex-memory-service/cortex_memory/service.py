"""The memory service in this process: it checks what it is given and hands it to the right part."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from traceback import format_tb
from uuid import UUID

from cortex_core.errors import CortexError, NotFound
from cortex_core.gateway.chat import MemoryModels
from cortex_core.progress import OnProgress
from cortex_core.schema import Page
from cortex_core.settings import Settings
from cortex_memory.conflicts import queue
from cortex_memory.conflicts import repository as conflict_store
from cortex_memory.conflicts.checker import Checker
from cortex_memory.conflicts.local_judge import LocalJudge
from cortex_memory.conflicts.nli import Nli
from cortex_memory.embedding import EMBEDDING_MODEL, Embedder
from cortex_memory.errors import MemoryUnavailable
from cortex_memory.extraction.extractor import Extractor
from cortex_memory.hub import fetch
from cortex_memory.interface import MemoryService
from cortex_memory.limits import checked_memory, checked_subject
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
from cortex_memory.recall.cache import IndexCache
from cortex_memory.recall.search import Searcher
from cortex_memory.scopes import Scope
from cortex_memory.store import memories as memory_store
from cortex_memory.store import scopes, vectors
from cortex_memory.store.database import Database
from cortex_memory.store.mem0_adapter import Mem0
from cortex_memory.threads import Threads
from cortex_memory.writing import Writer

log = logging.getLogger(__name__)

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
        await db.run(vectors.claim_for_model, EMBEDDING_MODEL.repository)
        gate = queue.Gate(settings.conflict_gate, await db.run(vectors.pgvector_schema))

        threads = Threads("compute", COMPUTE_THREADS)
        stack.push_async_callback(threads.close)
        embedder = Embedder(await fetch(EMBEDDING_MODEL, settings.cache, on_progress), threads)
        nli = Nli(settings.cache, on_progress)
        stack.push_async_callback(nli.stop)
        mem0 = Mem0(settings.home / "mem0")
        cache = IndexCache()
        checker = Checker(db, models, LocalJudge(nli, embedder))

        for work in (checker.run(), _warm_up(embedder, mem0, threads)):
            stack.push_async_callback(_stop, asyncio.create_task(work))
        yield LocalMemory(
            db,
            Searcher(db, mem0, embedder, cache),
            Writer(db, mem0, embedder, Extractor(models, embedder, threads), gate),
            checker,
            cache,
        )


@dataclass(frozen=True)
class LocalMemory:
    """`MemoryService` says what each method promises."""

    db: Database
    searcher: Searcher
    writer: Writer
    checker: Checker
    cache: IndexCache

    async def recall(self, recall: Recall) -> list[Memory]:
        with _only_cortex_errors():
            subject = checked_subject(recall.subject)
            return await self.searcher.recall(recall.model_copy(update={"subject": subject}))

    async def remember(self, exchange: Exchange) -> Remembered:
        with _only_cortex_errors():
            subject = checked_subject(exchange.subject)
            done = await self.writer.remember(exchange.model_copy(update={"subject": subject}))
            if done.added:
                self.checker.wake()
            return done

    async def verdicts(self, execution_id: UUID, wait: float) -> Verdicts:
        with _only_cortex_errors():
            count = partial(self.db.run, queue.pending_for_run, execution_id)
            pending = await self.checker.wait_until_done(count, wait)
            conflicts = await self.db.run(conflict_store.opened_by_run, execution_id)
            return Verdicts(conflicts=conflicts, pending=pending)

    async def add(self, scope: Scope, memory: NewMemory, source: Source) -> Added:
        with _only_cortex_errors():
            [added] = await self.writer.add(scope, [checked_memory(memory)], source, check=True)
            self.checker.wake()
            count = partial(self.db.run, queue.pending_for_memory, added)
            await self.checker.wait_until_done(count, ADD_WAIT_SECONDS)
            stored = await self.db.run(memory_store.surviving, added)
            if stored is None:
                raise NotFound("pool")  # Erased during the check.
            conflicts = await self.db.run(conflict_store.open_for_memory, stored.id)
            return Added(memory=stored, conflicts=conflicts)

    async def seed(self, scope: Scope, memories: Sequence[NewMemory], source: Source) -> None:
        with _only_cortex_errors():
            if checked := [checked_memory(memory) for memory in memories]:
                await self.writer.add(scope, checked, source, check=False)

    async def list_memories(self, listing: Listing) -> Page[Memory]:
        with _only_cortex_errors():
            listing = listing.model_copy(update={"subject": checked_subject(listing.subject)})
            if listing.query and listing.query.strip():
                return await self.searcher.search(listing)
            return await self.db.run(memory_store.newest_first, listing)

    async def count(self, scope: Scope) -> int:
        with _only_cortex_errors():
            return await self.db.run(memory_store.count_active, scope.key)

    async def list_conflicts(self, scope: Scope, limit: int, cursor: str | None) -> Page[Conflict]:
        with _only_cortex_errors():
            return await self.db.run(conflict_store.open_in_scope, scope.key, limit, cursor)

    async def wording(
        self, memories: Sequence[MemoryVersion], conflicts: Sequence[UUID]
    ) -> Wording:
        with _only_cortex_errors():
            return Wording(
                memories=await self.db.run(memory_store.wording, memories) if memories else {},
                reasons=await self.db.run(conflict_store.reasons, conflicts) if conflicts else {},
            )

    async def erase_pool(self, owner_id: UUID, pool_id: UUID) -> None:
        with _only_cortex_errors():
            self.cache.forget(await self.db.run(scopes.erase_pool, owner_id, pool_id))


@contextmanager
def _only_cortex_errors() -> Iterator[None]:
    try:
        yield
    except CortexError:
        raise
    except Exception as error:
        # Without its message, in which Postgres may quote a memory.
        log.error(
            "%s in memory:\n%s", type(error).__name__, "".join(format_tb(error.__traceback__))
        )
        raise MemoryUnavailable(
            "Memory failed unexpectedly. Try again, and see the server's log if it goes on."
        ) from None


async def _warm_up(embedder: Embedder, mem0: Mem0, threads: Threads) -> None:
    await asyncio.sleep(WARM_UP_DELAY)
    with suppress(CortexError), _only_cortex_errors():  # First use tries again, and reports.
        await embedder.embed(["Ready."])
        await threads.run(mem0.load)


async def _stop(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])
