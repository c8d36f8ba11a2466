"""Starts the memory service: its database, models and background work."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from cortex_core.errors import CortexError
from cortex_core.progress import OnProgress
from cortex_core.providers.chat import MemoryModels
from cortex_core.settings import Settings
from cortex_core.tasks import in_background
from cortex_memory import embedder_choice
from cortex_memory.conflicts.checker import Checker
from cortex_memory.conflicts.gate import Gate
from cortex_memory.conflicts.local_judge import LocalJudge
from cortex_memory.conflicts.nli import Nli
from cortex_memory.corrections.edits import Editor
from cortex_memory.corrections.resolutions import Resolver
from cortex_memory.dashboard.network import NetworkBuilder
from cortex_memory.documents.attachments import AttachmentRanker
from cortex_memory.documents.claims import ClaimChecker
from cortex_memory.documents.library import Library
from cortex_memory.embedder import Embedder
from cortex_memory.errors import only_cortex_errors
from cortex_memory.facts import rechecker
from cortex_memory.facts.categories import Categories
from cortex_memory.facts.learner import Learner
from cortex_memory.facts.reader import Reader
from cortex_memory.facts.writer import Writer
from cortex_memory.interface import MemoryService
from cortex_memory.local import LocalMemory
from cortex_memory.messages.recorder import Recorder
from cortex_memory.queue_worker import QueueWorker, Results
from cortex_memory.recall.cache import IndexCache
from cortex_memory.recall.search import Searcher
from cortex_memory.store import (
    embedder_change,
    vectors,
)
from cortex_memory.store.database import Database
from cortex_memory.store.mem0_adapter import Mem0
from cortex_memory.threads import Threads
from cortex_memory.transfer.importer import Importer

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
        name, folder = await embedder_choice.locate(settings, on_progress)
        embedder = Embedder(folder, threads, name)
        await embedder_change.catch_up(db, embedder, on_progress)
        nli = Nli(settings.cache, on_progress)
        stack.push_async_callback(nli.stop)
        mem0 = Mem0(settings.home / "mem0")
        cache = IndexCache(embedder.name)
        searcher = Searcher(db, mem0, embedder, cache)
        categories = Categories(embedder)
        writer = Writer(db, mem0, embedder, categories, gate)
        library, attachments = (
            Library(db, embedder, threads),
            AttachmentRanker(db, embedder, threads),
        )
        stack.push_async_callback(attachments.close)
        reader = Reader(models, threads)
        results = Results()

        def after_reading() -> None:
            checks.wake()
            claims.wake()
            results.announce()

        checker = Checker(db, models, LocalJudge(nli, models), gate, cache.nearest)
        checks = QueueWorker(db, models, checker, results.announce)
        claims = QueueWorker(db, models, ClaimChecker(db, cache, checker, writer), results.announce)
        learning = QueueWorker(db, models, Learner(db, reader, writer), after_reading)
        old_facts = rechecker.Rechecker(db, reader, embedder, gate)
        rechecks = QueueWorker(db, models, old_facts, after_reading)

        warm_up = _warm_up(embedder, mem0, threads)
        for work in (checks.run(), claims.run(), learning.run(), rechecks.run(), warm_up):
            await stack.enter_async_context(in_background(work))
        yield LocalMemory(
            db=db,
            gate=gate,
            cache=cache,
            searcher=searcher,
            workers=(learning, rechecks, checks, claims),
            results=results,
            recorder=Recorder(db, embedder, threads),
            writer=writer,
            editor=Editor(db, embedder, gate),
            resolver=Resolver(db, mem0, embedder, models, gate),
            mapper=NetworkBuilder(db, searcher, gate),
            importer=Importer(db, mem0, embedder, categories, library),
            library=library,
            attachments=attachments,
        )


async def _warm_up(embedder: Embedder, mem0: Mem0, threads: Threads) -> None:
    await asyncio.sleep(WARM_UP_DELAY)
    with suppress(CortexError), only_cortex_errors():  # First use tries again, and reports.
        await embedder.embed(["Ready."])
        await threads.run(mem0.load)
