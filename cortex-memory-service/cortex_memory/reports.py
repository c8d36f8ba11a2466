"""What the memory service can tell about a memory, a run or a pool."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from cortex_core.schema import Schema
from cortex_memory.message_models import Message, Quote, Said
from cortex_memory.models import Basis, Conflict, Flag, Memory, Passage, Source


class Statement(Source):
    """A source of a memory: one for each writing run and node, person or file."""

    at: datetime
    basis: Basis | None = None  # Absent only in exports of the first release.


class Read(Schema):
    execution_id: UUID
    node_id: str
    name: str  # The agent's.
    version: int
    at: datetime
    # The API adds these two, of the runs that the caller may see.
    canvas_name: str | None = None
    subject: str | None = None


class Change(Schema):
    event: Literal[
        "added",
        "edited",
        "retired",
        "restored",
        "superseded",
        "folded",
        "merged",
        "undone",
        "unsupported",
    ]
    at: datetime
    version: int
    text: str | None = None  # Set by the event that gave this version its text.
    by: str | None = None  # A person's name; None when a run or the judge did it.
    execution_id: UUID | None = None


class Lineage(Schema):
    sources: list[Statement]  # Oldest first, like `history`.
    quotes: list[Quote]  # The latest first.
    reads: list[Read]  # Newest first.
    reads_cursor: str | None
    history: list[Change]
    predecessors: list[Memory]  # What it superseded, however long ago, or was merged from.
    successor: Memory | None
    conflicts: list[Conflict]  # Open or not.


class AgentReads(Schema):
    node_id: str
    name: str
    memories: list[Memory]  # With the text that the agent read, and today's status.
    messages: list[Said]
    passages: list[Passage]


class RunMemory(Schema):
    read: list[AgentReads]
    messages: list[Message]  # What it stored.
    added: list[Memory]
    repeated: list[Memory]
    superseded: list[Memory]
    disputed: list[Conflict]
    undone: bool
    learning_pending: int
    checks_pending: int
    learning_error: str | None


class PoolStats(Schema):
    memories: int  # Active ones, not counting private memories.
    documents: int
    open_conflicts: int
    checks_pending: int
    learning_pending: int  # Parts of messages, and old facts to recheck, that await the model.
    learning_error: str | None  # Why some of them or of the checks are stuck.
    needs_review: int
    newest_wins: bool


class Holdings(Schema):
    facts: int  # Of every status.
    messages: int
    documents: int


class Facet(Schema):
    value: str
    label: str
    count: int


class Facets(Schema):
    """What a scope's list can be filtered by: the commonest 200 of each."""

    subjects: list[Facet]
    agents: list[Facet]
    categories: list[Facet]
    private: list[Facet]  # The pool's agents that have private memories.


class HealthPart(Schema):
    flag: Flag  # Listing with it gives exactly the `count` memories.
    title: str
    meaning: str  # One sentence on what counts, and what to do about it.
    count: int
    weight: int  # The points that this part can cost. The weights add up to 100.
    lost: float


class Health(Schema):
    score: int | None  # 0 to 100; None for an empty pool.
    memories: int
    parts: list[HealthPart]


class Link(Schema):
    source: UUID
    target: UUID
    similarity: float
    conflict_id: UUID | None = None  # Set when an open conflict joins the two.


class Network(Schema):
    memories: list[Memory]
    links: list[Link]
    matching: int  # How many memories there are to show, of which these are some.
