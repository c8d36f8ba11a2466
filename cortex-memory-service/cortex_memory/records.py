"""Memories on their way into or out of Cortex. A `Record` is one line of an export."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from cortex_core.files.contents import Document
from cortex_core.schema import Schema
from cortex_memory.message_models import Role
from cortex_memory.models import NewMemory, Resolution, Source, Status
from cortex_memory.reports import Change, Statement


class Origin(Statement):
    pool_derived: bool = False
    withdrawn: bool = False  # Its run was undone.


class Dispute(Schema):
    """A conflict, with its two facts as they were worded then."""

    a_id: UUID
    a_text: str
    b_id: UUID
    b_text: str
    kind: Literal["contradiction", "update"]
    similarity: float
    reason: str
    created_at: datetime
    resolution: Resolution | None = None
    resolved_at: datetime | None = None
    resolved_by: str | None = None
    kept_id: UUID | None = None


class QuoteLink(Schema):
    memory_id: UUID
    sentence: int
    current: bool  # The fact is still worded as it was when this was said.


class MessageDetails(Schema):
    """What a record adds to be a message, or one part of a long one."""

    message_id: UUID
    part: int = 0
    conversation_id: str
    key: str
    role: Role
    speaker: str
    time_zone: str
    source: Source
    sentence_lengths: list[int]
    by_agent: bool = False
    pool_derived: bool = False
    masked: int = 0
    withdrawn: bool = False
    learning: bool = False  # Its facts were still to come.
    quotes: list[QuoteLink] = []


class Record(NewMemory):
    """Only `text` is needed. The rest is what makes an export come back whole."""

    format: Literal[1, 2] = 2
    kind: Literal["fact", "message", "document"] = "fact"
    id: UUID | None = None  # What other records' links call this one.
    status: Status = "active"
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    needs_review: bool = False
    agent_id: str | None = None  # Set on an agent's private memory.
    sources: list[Origin] = []
    history: list[Change] = []
    confirmed_at: datetime | None = None
    # Records with the same one have been checked against each other. None if checks were pending.
    pool_id: UUID | None = None
    # Each link is on all of its ends, so that the last of them to be imported can make it.
    successor_id: UUID | None = None
    predecessor_ids: list[UUID] = []
    conflicts: list[Dispute] = []
    message: MessageDetails | None = None
    document: Document | None = None  # `text` is then its name.


class Rejection(Schema):
    index: int  # In the batch.
    reason: str


class Imported(Schema):
    added: int
    repeated: int
    rejected: list[Rejection]
