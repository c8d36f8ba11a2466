"""The memory service as its callers see it. They check access; it trusts the scopes it is given."""

from collections.abc import Mapping, Sequence
from typing import Protocol
from uuid import UUID

from cortex_core.schema import Page
from cortex_memory.document_models import (
    DocumentEntry,
    DocumentName,
    DocumentText,
    NewDocument,
    StoredDocument,
)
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
from cortex_memory.records import Imported, Record
from cortex_memory.reports import Facets, Health, Holdings, Lineage, Network, PoolStats, RunMemory
from cortex_memory.scopes import Scope


class MemoryService(Protocol):
    """Every method raises only `CortexError`s."""

    async def recall(self, recall: Recall) -> list[Recalled]:
        """Find what an agent should see, and record that it read that."""

    async def store_messages(self, new: NewMessages) -> Stored:
        """Keep what was said. It can be recalled on return, and its facts follow."""

    async def learned(self, execution_id: UUID, wait: float) -> Learned:
        """Answer once the run's facts are learned and checked, or after `wait` seconds."""

    async def add(
        self, scope: Scope, memory: NewMemory, source: Source, basis: Basis | None = None
    ) -> Added:
        """Store one memory as written, and wait a bounded time for its conflict check.

        Its basis goes by the kind of its source, unless one is given.
        """

    async def seed(
        self,
        scope: Scope,
        memories: Sequence[NewMemory],
        source: Source,
        basis: Basis | None = None,
    ) -> None:
        """Store memories known to agree with each other, all or none, with no conflict check."""

    async def wording(
        self, memories: Sequence[MemoryVersion], conflicts: Sequence[UUID]
    ) -> Wording: ...

    async def is_outdated(self, recalled: Sequence[MemoryVersion]) -> bool:
        """Whether any of these has since been corrected, ended or erased."""

    async def correct_turns(self, turns: Sequence[PastTurn]) -> list[tuple[str, str]]:
        """What was said and answered in each, less what has since been corrected or erased."""

    # Documents

    async def prepare_passages(self, scope: Scope, texts: Sequence[str]) -> int:
        """Embed part of a document ahead of storing it. Returns how many were new."""

    async def put_document(self, scope: Scope, new: NewDocument, by: Source) -> StoredDocument:
        """It replaces the one of its name and subject at once, and can be recalled on return."""

    async def list_documents(
        self,
        scope: Scope,
        subject: str | None,
        limit: int,
        cursor: str | None,
        removed: bool = False,
    ) -> Page[DocumentEntry]:
        """By name. Without a subject, everybody's."""

    async def get_document(
        self, named: DocumentName, version: int | None, passage_id: UUID | None
    ) -> DocumentText:
        """That version, or the latest with that passage, or else the current one."""

    async def remove_document(self, named: DocumentName, by: Source) -> None:
        """It is no longer recalled or listed. Its versions stay."""

    async def erase_document(self, named: DocumentName) -> None:
        """With every version."""

    async def get_passages(self, passage_ids: Sequence[UUID]) -> list[Passage]:
        """Those that exist, in that order."""

    async def cited(self, answer: str, given: Sequence[UUID]) -> list[UUID]:
        """Those of the given passages that the answer rests on."""

    async def rank_attachment(
        self, attachment_id: UUID, texts: Sequence[str], questions: Mapping[str, float]
    ) -> list[float]:
        """A score for each of its passages. The first call embeds them, which takes a while."""

    # Finding

    async def list_memories(self, listing: Listing) -> MemoryPage: ...

    async def get_many(self, memory_ids: Sequence[UUID]) -> list[Memory]:
        """Those that exist. Each names its scope, against which the caller checks access."""

    async def list_messages(self, listing: MessageListing) -> Page[Message]:
        """Newest first."""

    async def unlearned(self, scope: Scope) -> list[Unlearned]:
        """Those that were stored with metadata, and whose facts are still to come."""

    async def get_message(self, message_id: UUID) -> Message | None: ...

    async def quotes(self, memory_ids: Sequence[UUID]) -> list[Quote]: ...

    async def get_conflict(self, conflict_id: UUID) -> Conflict | None: ...

    async def list_conflicts(
        self, pool: Scope, limit: int, cursor: str | None, resolved: bool = False
    ) -> Page[Conflict]:
        """Open or resolved ones, latest first, those in the agents' private memories included."""

    # Correcting. Each call is atomic.

    async def edit(self, memory_ids: Sequence[UUID], edit: Edit, by: Source) -> list[Memory]:
        """Sources stay. New text, or a return to `active`, is checked for conflicts afterwards."""

    async def erase(self, memory_ids: Sequence[UUID]) -> None:
        """Remove memories with their other wordings, quotes, history and conflicts."""

    async def erase_message(self, message_id: UUID) -> None:
        """Remove a message, and the facts that rest on it alone."""

    async def count_subject(self, pools: Sequence[SubjectPool], subject: str) -> list[Holdings]: ...

    async def erase_subject(self, pools: Sequence[SubjectPool], subject: str) -> None: ...

    async def erase_scopes(self, scopes: Sequence[Scope]) -> None: ...

    async def bar_runs(self, pools_by_run: Sequence[tuple[UUID, UUID]]) -> None:
        """Refuse what each run still writes to that pool. Call it before erasing."""

    async def erase_pool(self, owner_id: UUID, pool_id: UUID, keep_settings: bool = False) -> None:
        """Empty a pool and its agents' private memories, with history and conflicts."""

    async def erase_all(self, owner_or_pool_id: UUID, spared_owner: UUID | None = None) -> None:
        """Erase every pool of an owner's, or every owner's share of a pool."""

    async def draft_merge(self, conflict_id: UUID) -> MergeDraft:
        """Propose one fact in place of the two. Nothing is stored."""

    async def resolve(
        self, conflict_id: UUID, action: Action, text: str | None, by: Source
    ) -> Conflict:
        """A merge without `text` takes the draft. A conflict that is not open raises a 409."""

    async def undo_resolution(self, conflict_id: UUID, by: Source) -> Conflict:
        """Bring both facts back and reopen the conflict, or raise a 409 that says why not."""

    async def undo_run(self, execution_id: UUID, by: Source) -> None:
        """Take back what a finished run wrote. A second call changes nothing."""

    async def withdraw_answers(self, execution_id: UUID, message_ids: Sequence[UUID]) -> None:
        """Take back agents' messages that a person rejected, with the claims made in them."""

    async def recheck(self, runs: Mapping[UUID, Sequence[OldRun]]) -> None:
        """Queue facts that need review, by id, to be confirmed, reworded or retired."""

    async def retry_stuck(self, pool: Scope) -> None:
        """Give what the memory model failed on another try now."""

    async def set_newest_wins(self, pool: Scope, newest_wins: bool) -> None:
        """Applies to verdicts from now on."""

    # Explaining

    async def lineage(self, memory_id: UUID, reads_cursor: str | None) -> Lineage: ...

    async def runs_to_recheck(self, pool: Scope) -> dict[UUID, list[Source]]:
        """The latest writers of each active fact that needs review, and is not queued for it."""

    async def run_memory(self, execution_id: UUID) -> RunMemory: ...

    async def pool_stats(self, pools: Sequence[Scope]) -> list[PoolStats]:
        """In the order asked for."""

    async def facets(self, scope: Scope) -> Facets: ...

    async def health(self, scope: Scope) -> Health: ...

    async def network(self, listing: Listing, around: UUID | None) -> Network:
        """Up to `listing.limit` memories: disputed ones first, then the newest or best matches.

        With `around`, that memory and those most like it instead.
        """

    # Moving

    async def import_records(
        self, pool: Scope, records: Sequence[Record], source: Source
    ) -> Imported:
        """Store one batch. It is searchable on return; conflicts are checked afterwards.

        A record that cannot be stored is rejected alone. Importing again adds nothing. Links
        between records hold whichever end comes first, also across batches.
        """

    async def move_pool(self, pool: Scope, to: Scope) -> None:
        """Hand a pool over whole, with its agents' memories. Doing it again is harmless."""

    async def adopt(self, memory_ids: Sequence[UUID], scope: Scope, by: Source) -> None:
        """Move active memories into a scope, with their ids, sources and quotes, and check them."""

    async def export_records(
        self, pool: Scope, cursor: str | None, subject: str | None = None
    ) -> Page[Record]:
        """Every fact of the pool and its agents, oldest first; then messages and documents."""
