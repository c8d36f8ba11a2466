"""The memory service in this process: it checks what it is given and hands it to the right part."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import UUID

from cortex_core.errors import NotFound
from cortex_core.schema import Page
from cortex_memory import limits
from cortex_memory.conflicts import inbox
from cortex_memory.conflicts.gate import Gate
from cortex_memory.corrections import erasure, undo
from cortex_memory.corrections.edits import Editor
from cortex_memory.corrections.resolutions import Resolver
from cortex_memory.dashboard import health, lineage, overview
from cortex_memory.dashboard.network import NetworkBuilder
from cortex_memory.document_models import (
    DocumentEntry,
    DocumentName,
    DocumentText,
    NewDocument,
    StoredDocument,
)
from cortex_memory.documents import catalog, citations
from cortex_memory.documents.attachments import AttachmentRanker
from cortex_memory.documents.library import Library
from cortex_memory.errors import guarded
from cortex_memory.facts import progress, rechecker
from cortex_memory.facts.writer import Writer
from cortex_memory.message_models import (
    Learned,
    Message,
    MessageListing,
    NewMessages,
    OldRun,
    PastTurn,
    Quote,
    Recalled,
    Stored,
    Unlearned,
)
from cortex_memory.messages import history as message_listing
from cortex_memory.messages import past_turns
from cortex_memory.messages.recorder import Recorder
from cortex_memory.models import (
    Action,
    Added,
    Basis,
    Conflict,
    Edit,
    Listing,
    Memory,
    MemoryPage,
    MemoryVersion,
    MergeDraft,
    NewMemory,
    Passage,
    Recall,
    Source,
    SubjectPool,
    Wording,
)
from cortex_memory.queue_worker import QueueWorker, Results
from cortex_memory.recall.cache import IndexCache
from cortex_memory.recall.search import Searcher
from cortex_memory.records import Imported, Record
from cortex_memory.reports import Facets, Health, Holdings, Lineage, Network, PoolStats, RunMemory
from cortex_memory.scopes import Scope
from cortex_memory.store import (
    barred_runs,
    conflict_checks,
    filters,
    passages,
    queues,
    scopes,
)
from cortex_memory.store import memories as memory_store
from cortex_memory.store import messages as message_store
from cortex_memory.store.database import Database
from cortex_memory.transfer import exporter, moves
from cortex_memory.transfer.importer import Importer

ADD_WAIT_SECONDS = 15.0


@guarded
@dataclass(frozen=True)
class LocalMemory:
    """`MemoryService` says what each method promises."""

    db: Database
    gate: Gate
    cache: IndexCache
    searcher: Searcher
    workers: tuple[QueueWorker[Any], ...]  # The first of them learns from messages.
    results: Results
    recorder: Recorder
    writer: Writer
    editor: Editor
    resolver: Resolver
    mapper: NetworkBuilder
    importer: Importer
    library: Library
    attachments: AttachmentRanker

    @contextmanager
    def _queueing(self) -> Iterator[None]:
        """For a block that may queue work for the memory model."""
        yield
        for worker in self.workers:
            worker.wake()

    async def recall(self, recall: Recall) -> list[Recalled]:
        checked = {
            "subject": limits.checked_subject(recall.subject),
            "as_of": recall.as_of and limits.checked_date(recall.as_of),
        }
        return await self.searcher.recall(recall.model_copy(update=checked))

    async def store_messages(self, new: NewMessages) -> Stored:
        stored = await self.recorder.store(limits.checked_messages(new))
        self.workers[0].wake()
        return stored

    async def learned(self, execution_id: UUID, wait: float) -> Learned:
        look = partial(self.db.run, progress.pending, execution_id)
        left = await self.results.wait_for(look, lambda left: left.is_settled, wait)
        return await self.db.run(progress.learned, execution_id, left)

    async def add(
        self, scope: Scope, memory: NewMemory, source: Source, basis: Basis | None = None
    ) -> Added:
        with self._queueing():
            checked = limits.checked_memory(memory)
            [added] = await self.writer.add(scope, [checked], source, basis, check=True)
        look = partial(self.db.run, conflict_checks.pending_for_memory, added)
        left = await self.results.wait_for(look, lambda it: it.count == it.stuck, ADD_WAIT_SECONDS)
        stored = await self.get_many(await self.db.run(memory_store.unfolded, [added]))
        if not stored:
            raise NotFound("pool")  # Erased during the check.
        conflicts = await self.db.run(inbox.open_for_memory, stored[0].id)
        return Added(
            memory=stored[0], conflicts=conflicts, checks_pending=left.count, check_error=left.error
        )

    async def seed(
        self,
        scope: Scope,
        memories: Sequence[NewMemory],
        source: Source,
        basis: Basis | None = None,
    ) -> None:
        if checked := [limits.checked_memory(memory) for memory in memories]:
            await self.writer.add(scope, checked, source, basis, check=False)

    async def wording(
        self, memories: Sequence[MemoryVersion], conflicts: Sequence[UUID]
    ) -> Wording:
        texts = await self.db.run(memory_store.wording, memories) if memories else {}
        if others := [wanted for wanted in memories if wanted.id not in texts]:
            texts |= await self.db.run(message_store.wording, others)
        if others := [wanted for wanted in others if wanted.id not in texts]:
            read = {it.id: it.text for it in await self.get_passages([it.id for it in others])}
            for wanted in (it for it in others if it.id in read):
                texts.setdefault(wanted.id, {})[wanted.version] = read[wanted.id]
        return Wording(
            memories=texts,
            reasons=await self.db.run(inbox.reasons, conflicts) if conflicts else {},
        )

    async def is_outdated(self, recalled: Sequence[MemoryVersion]) -> bool:
        return await self.db.run(lineage.is_outdated, recalled)

    async def correct_turns(self, turns: Sequence[PastTurn]) -> list[tuple[str, str]]:
        return await self.db.run(past_turns.corrected, turns)

    async def prepare_passages(self, scope: Scope, texts: Sequence[str]) -> int:
        return await self.library.prepare(scope, texts)

    async def put_document(self, scope: Scope, new: NewDocument, by: Source) -> StoredDocument:
        with self._queueing():
            return await self.library.put(scope, limits.checked_document(new), by)

    async def list_documents(
        self,
        scope: Scope,
        subject: str | None,
        limit: int,
        cursor: str | None,
        removed: bool = False,
    ) -> Page[DocumentEntry]:
        return await self.db.run(catalog.by_name, scope, subject, limit, cursor, removed)

    async def get_document(
        self, named: DocumentName, version: int | None, passage_id: UUID | None
    ) -> DocumentText:
        return await self.db.run(catalog.text_of, named, version, passage_id)

    async def remove_document(self, named: DocumentName, by: Source) -> None:
        await self.library.remove(named, by)

    async def erase_document(self, named: DocumentName) -> None:
        self.cache.forget(await self.db.run(catalog.erase, named))

    async def get_passages(self, passage_ids: Sequence[UUID]) -> list[Passage]:
        return await self.db.run(passages.listed, passage_ids)

    async def cited(self, answer: str, given: Sequence[UUID]) -> list[UUID]:
        return await citations.cited(self.db, self.library.embedder, answer, given)

    async def rank_attachment(
        self, attachment_id: UUID, texts: Sequence[str], questions: Mapping[str, float]
    ) -> list[float]:
        return await self.attachments.scores(attachment_id, texts, questions)

    async def list_memories(self, listing: Listing) -> MemoryPage:
        listing = limits.checked_listing(listing)
        if listing.query:
            return await self.searcher.search(listing)
        return await self.db.run(filters.newest_first, listing)

    async def get_many(self, memory_ids: Sequence[UUID]) -> list[Memory]:
        return await self.db.run(memory_store.listed, memory_ids)

    async def list_messages(self, listing: MessageListing) -> Page[Message]:
        checked = {
            "subject": limits.checked_subject(listing.subject),
            "conversation_id": limits.checked_conversation(listing.conversation_id),
            "until": listing.until and limits.checked_date(listing.until),
        }
        return await self.db.run(message_listing.newest_first, listing.model_copy(update=checked))

    async def unlearned(self, scope: Scope) -> list[Unlearned]:
        return await self.db.run(message_listing.unlearned, scope)

    async def get_message(self, message_id: UUID) -> Message | None:
        return next(iter(await self.db.run(message_listing.whole, [message_id])), None)

    async def quotes(self, memory_ids: Sequence[UUID]) -> list[Quote]:
        return await self.db.run(message_listing.quotes_of, memory_ids)

    async def get_conflict(self, conflict_id: UUID) -> Conflict | None:
        return await self.db.run(inbox.get, conflict_id)

    async def list_conflicts(
        self, pool: Scope, limit: int, cursor: str | None, resolved: bool = False
    ) -> Page[Conflict]:
        return await self.db.run(inbox.in_pool, pool, limit, cursor, resolved)

    async def edit(self, memory_ids: Sequence[UUID], edit: Edit, by: Source) -> list[Memory]:
        with self._queueing():
            return await self.editor.edit(memory_ids, limits.checked_edit(edit), by)

    async def erase(self, memory_ids: Sequence[UUID]) -> None:
        with self._queueing():
            self.cache.forget(await self.db.run(erasure.erase, memory_ids))

    async def erase_message(self, message_id: UUID) -> None:
        self.cache.forget(await self.db.run(erasure.erase_message, message_id))

    async def count_subject(self, pools: Sequence[SubjectPool], subject: str) -> list[Holdings]:
        return await self.db.run(erasure.count_subject, pools, limits.named_subject(subject))

    async def erase_subject(self, pools: Sequence[SubjectPool], subject: str) -> None:
        named = limits.named_subject(subject)
        with self._queueing():
            self.cache.forget(await self.db.run(erasure.erase_subject, pools, named))

    async def erase_scopes(self, scopes: Sequence[Scope]) -> None:
        self.cache.forget(await self.db.run(erasure.erase_scopes, scopes))

    async def bar_runs(self, pools_by_run: Sequence[tuple[UUID, UUID]]) -> None:
        await self.db.run(barred_runs.bar, pools_by_run)

    async def erase_pool(self, owner_id: UUID, pool_id: UUID, keep_settings: bool = False) -> None:
        pool = Scope(owner_id=owner_id, pool_id=pool_id)
        self.cache.forget(await self.db.run(erasure.erase_pool, pool, keep_settings))

    async def erase_all(self, owner_or_pool_id: UUID, spared_owner: UUID | None = None) -> None:
        self.cache.forget(await self.db.run(erasure.erase_all, owner_or_pool_id, spared_owner))

    async def draft_merge(self, conflict_id: UUID) -> MergeDraft:
        return await self.resolver.draft_merge(conflict_id)

    async def resolve(
        self, conflict_id: UUID, action: Action, text: str | None, by: Source
    ) -> Conflict:
        with self._queueing():
            return await self.resolver.resolve(conflict_id, action, text, by)

    async def undo_resolution(self, conflict_id: UUID, by: Source) -> Conflict:
        with self._queueing():
            return await self.resolver.undo(conflict_id, by)

    async def undo_run(self, execution_id: UUID, by: Source) -> None:
        with self._queueing():
            await self.db.run(undo.undo_run, self.gate, execution_id, by)

    async def withdraw_answers(self, execution_id: UUID, message_ids: Sequence[UUID]) -> None:
        with self._queueing():
            await self.db.run(undo.withdraw_answers, self.gate, execution_id, message_ids)

    async def recheck(self, runs: Mapping[UUID, Sequence[OldRun]]) -> None:
        with self._queueing():
            await self.db.run(rechecker.queue, runs)

    async def retry_stuck(self, pool: Scope) -> None:
        with self._queueing():
            await self.db.run(queues.revive_in, await self.db.run(scopes.family, pool))

    async def set_newest_wins(self, pool: Scope, newest_wins: bool) -> None:
        await self.db.run(scopes.set_newest_wins, pool, newest_wins)

    async def lineage(self, memory_id: UUID, reads_cursor: str | None) -> Lineage:
        return await self.db.run(lineage.lineage, memory_id, reads_cursor)

    async def runs_to_recheck(self, pool: Scope) -> dict[UUID, list[Source]]:
        return await self.db.run(rechecker.runs_to_recheck, pool)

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
        with self._queueing():
            return await self.importer.store(pool, records, source)

    async def move_pool(self, pool: Scope, to: Scope) -> None:
        self.cache.forget(await self.db.run(moves.move_pool, pool, to))

    async def adopt(self, memory_ids: Sequence[UUID], scope: Scope, by: Source) -> None:
        with self._queueing():
            await self.db.run(moves.adopt, self.gate, memory_ids, scope, by)

    async def export_records(
        self, pool: Scope, cursor: str | None, subject: str | None = None
    ) -> Page[Record]:
        return await self.db.run(exporter.export, pool, cursor, limits.checked_subject(subject))
