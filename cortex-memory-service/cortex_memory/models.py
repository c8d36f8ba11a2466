"""What the memory service takes and returns. All of it serialises, so it can cross HTTP."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from cortex_core.schema import Page, Schema
from cortex_memory.scopes import Scope

MAX_MEMORY_CHARS = 4_000
MAX_SUBJECT_CHARS = 200

Status = Literal["active", "superseded", "retired"]
Flag = Literal["disputed", "repetitive", "stale", "unconfirmed"]
"""What can be wrong with an active memory. Each is one part of a pool's health."""
Action = Literal["keep_a", "keep_b", "merge", "dismiss"]
# Besides a person's action: the newer fact took over, or one side was edited, retired or undone.
Resolution = Literal[Action, "superseded", "lapsed"]


class Source(Schema):
    """Who wrote or read a memory."""

    kind: Literal["agent", "person", "file", "example"]
    name: str  # For display: the name of the agent, the person, the file or the example.
    execution_id: UUID | None = None
    node_id: str | None = None
    user_id: UUID | None = None


class Memory(Schema):
    id: UUID
    text: str
    pool_id: UUID
    subject: str | None
    category: str
    status: Status
    scope: str
    created_at: datetime
    version: int  # Rises with each change of text.
    source: Source  # The first writer.
    disputed: bool = False  # Named by an open conflict.
    score: float | None = None  # Set when searched for or recalled.


class Conflict(Schema):
    id: UUID
    a: Memory  # The older memory.
    b: Memory
    similarity: float
    reason: str
    kind: Literal["contradiction", "update"] = "contradiction"
    created_at: datetime | None = None
    resolution: Resolution | None = None  # None while open.
    resolved_at: datetime | None = None
    resolved_by: str | None = None  # A person's name; None when Cortex did it.
    merged_id: UUID | None = None  # The memory that a merge made.
    kept_id: UUID | None = None  # The memory that stands: the winner, or the merged one.
    # Set when one side is this subject's and the other is general. The general memory is then
    # never retired: keeping the subject's side, or merging, sets it aside for this subject alone.
    exception_for: str | None = None
    can_undo: bool = False


class MergeDraft(Schema):
    text: str
    by: Literal["model", "rules"]  # Rules when there is no memory model, or it failed.


class Edit(Schema):
    """What is None stays as it is."""

    text: str | None = None
    category: str | None = None
    status: Literal["active", "retired"] | None = None  # "active" also restores a superseded one.


class NewMemory(Schema):
    text: str
    subject: str | None = None
    category: str | None = None
    created_at: datetime | None = None


class Added(Schema):
    memory: Memory
    conflicts: list[Conflict]


class Listing(Schema):
    scope: Scope
    query: str | None = None  # Best first with a query; newest first without.
    subject: str | None = None  # None lists every subject.
    status: Status | Literal["any"] = "active"
    agent: str | None = None  # The node id of any of its writers.
    category: str | None = None
    since: datetime | None = None  # On the fact's date; inclusive.
    until: datetime | None = None  # Exclusive.
    flag: Flag | None = None
    limit: int = 50
    cursor: str | None = None


class MemoryPage(Page[Memory]):
    matching: int | None = None  # How many pass the filters. None with a query.


class Recall(Schema):
    scopes: list[Scope]
    query: str
    subject: str | None  # Sees this subject's memories and the general ones.
    limit: int
    reader: Source
    token_budget: int = 1_200  # For all the texts together. None is ever cut short to fit.
    # Memories to give first, in addition to the `limit` best matches, and at most `limit` of them.
    first: list[UUID] = []
    # False leaves out memories that only exchanges marked `saw_pool` gave from their `output`.
    pool_derived: bool = True


class Exchange(Schema):
    """One agent's finished turn, from which facts are extracted."""

    scopes: list[Scope]  # Facts are extracted once and stored in each.
    subject: str | None
    writer: Source
    key: str  # The same key again stores nothing new, and reports what the first call did.
    input: str
    output: str
    prompt: str  # Never stored, nor is what the agent recalled.
    recalled: list[UUID]
    saw_pool: bool  # The output may carry what a pool held.


class Remembered(Schema):
    added: list[Memory]
    repeated: list[Memory]  # Existing memories that gained this writer as a source.
    failures: list[str]  # A sentence for each fact or step that failed.


class Verdicts(Schema):
    conflicts: list[Conflict]  # Every conflict the run's writes have opened so far.
    pending: int  # Pairs not judged yet.


class MemoryVersion(Schema):
    id: UUID
    version: int


class Wording(Schema):
    """Text that stored events refer to by id. What has been erased is absent."""

    memories: dict[UUID, dict[int, str]]  # By id, then version.
    reasons: dict[UUID, str]  # By conflict id.
