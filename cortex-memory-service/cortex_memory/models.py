"""What the memory service takes and returns. All of it serialises, so it can cross HTTP."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import model_validator

from cortex_core.schema import Page, Schema
from cortex_memory.scopes import Scope

MAX_MEMORY_CHARS = 4_000
MAX_SUBJECT_CHARS = 200
ANONYMOUS = "anonymous:"  # Begins the random subject of an outsider who gave none.
# Metadata that says whose a fact is, besides its subject. Clients find and delete facts by these,
# so the same words under other ids are another fact.
FILING_IDS = ("agent_id", "app_id", "run_id")

Status = Literal["active", "superseded", "retired"]
Flag = Literal["disputed", "repetitive", "stale", "unconfirmed"]
"""What can be wrong with an active memory. Each is one part of a pool's health."""
Basis = Literal["person", "document", "agent"]
"""Who vouches for a fact, the weightiest first."""
Reason = Literal["meaning", "keywords", "neighbours", "speaker", "dispute", "awaited", "background"]
"""Why something was recalled."""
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


def basis_of(source: Source) -> Basis:
    """For a fact that is stored as it was written."""
    return "agent" if source.kind == "agent" else "document" if source.kind == "file" else "person"


class Twin(Schema):
    id: UUID
    text: str


class Memory(Schema):
    kind: Literal["fact"] = "fact"
    id: UUID
    text: str
    pool_id: UUID
    subject: str | None
    category: str
    status: Status
    scope: str
    created_at: datetime
    updated_at: datetime | None = None  # When its text last changed.
    version: int  # Rises with each change of text.
    source: Source  # The first writer.
    basis: Basis
    said_by: str | None = None  # The speaker of its latest quote.
    valid_from: datetime
    valid_to: datetime | None = None  # When a newer fact took over.
    metadata: dict[str, Any] = {}
    needs_review: bool = False  # Sentence rules may have written it, and nobody has checked it.
    disputed: bool = False  # Named by an open conflict.
    score: float | None = None  # Set when searched for or recalled.
    why: list[Reason] = []
    twin: Twin | None = None  # What it repeats. Set in a list of the repetitive ones.

    @model_validator(mode="before")
    @classmethod
    def _as_released(cls, given: Any) -> Any:
        """Runs' events hold memories as they were, and the first release's had no basis."""
        if not isinstance(given, dict) or "basis" in given or "source" not in given:
            return given
        basis = basis_of(Source.model_validate(given["source"]))
        return {"basis": basis, "valid_from": given.get("created_at"), **given}


class Passage(Schema):
    """A piece of one of a pool's documents."""

    kind: Literal["passage"] = "passage"
    id: UUID
    text: str
    document: str  # Its name.
    heading: str | None  # With those above it.
    page: int | None
    version: int  # The document's latest that has it.
    is_current: bool
    at: datetime  # When it came into the pool.
    pool_id: UUID
    subject: str | None
    scope: str
    score: float | None = None
    why: list[Reason] = []

    @property
    def source(self) -> str:
        return ", ".join(filter(None, [self.document, self.heading]))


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
    passage: Passage | None = None  # Set when `a` is a sentence of it.


class MergeDraft(Schema):
    text: str
    by: Literal["model", "rules"]  # Rules when the memory model failed.


class Edit(Schema):
    """What is None stays as it is."""

    text: str | None = None
    subject: str | None = None  # An empty one makes it general.
    category: str | None = None
    status: Literal["active", "retired"] | None = None  # "active" also restores a superseded one.
    metadata: dict[str, Any] | None = None
    still_true: bool = False  # The person vouches for it as of now.


class NewMemory(Schema):
    text: str
    subject: str | None = None
    category: str | None = None
    created_at: datetime | None = None
    metadata: dict[str, Any] = {}


class Added(Schema):
    memory: Memory
    conflicts: list[Conflict]
    checks_pending: int  # Above 0, the check is unfinished and may yet find more.
    check_error: str | None  # Why, if the memory model is failing.


class Listing(Schema):
    scope: Scope
    query: str | None = None  # Best first with a query; newest first without.
    loose: bool = False  # The query also finds the weak matches that an agent would be given.
    subject: str | None = None  # None lists every subject.
    status: Status | Literal["any"] = "active"
    agent: str | None = None  # The node id of any of its writers.
    category: str | None = None
    since: datetime | None = None  # On the fact's date; inclusive.
    until: datetime | None = None  # Exclusive.
    flag: Flag | None = None
    needs_review: bool = False
    # Each of these two takes the place of `status`.
    as_of: datetime | None = None  # The facts that held then.
    known_at: datetime | None = None  # Those that Cortex believed then, as they were worded.
    limit: int = 50
    cursor: str | None = None


class MemoryPage(Page[Memory]):
    matching: int | None = None  # How many pass the filters. None with a query.


class Recall(Schema):
    scopes: list[Scope]
    query: str
    # What passages are found by, each with its weight. Without any, the query. An agent's
    # instructions are left out of these, or they would bring the same passages to every "hi".
    questions: dict[str, float] = {}
    subject: str | None  # Sees this subject's memories and the general ones.
    limit: int
    reader: Source
    token_budget: int = 1_200  # For all the texts together. None is ever cut short to fit.
    # Messages to give first, in addition to the `limit` best matches.
    first: list[UUID] = []
    # Fills places that no match takes with lasting facts about the person who is speaking. The
    # embedder sees no link between "Suggest a dinner" and an allergy.
    background: bool = False
    has_heard: list[str] = []  # Texts that the reader gets anyway.
    as_of: datetime | None = None
    # False leaves out what only answers marked `saw_pool` gave.
    pool_derived: bool = True


class SubjectPool(Schema):
    """A pool, and the canvases whose agents may have private notes from runs against it."""

    pool: Scope
    private_in: list[UUID] = []


class MemoryVersion(Schema):
    """A fact, or a recalled message or passage."""

    id: UUID
    version: int


class Wording(Schema):
    """Text that stored events refer to by id. What has been erased is absent."""

    memories: dict[UUID, dict[int, str]]  # By id, then version.
    reasons: dict[UUID, str]  # By conflict id.
