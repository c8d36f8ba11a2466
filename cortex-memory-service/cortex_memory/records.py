"""Memories on their way into or out of Cortex. A `Record` is one line of an export."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from cortex_core.schema import Schema
from cortex_memory.models import Status
from cortex_memory.reports import Change, Statement


class Record(Schema):
    """Only `text` is needed. The rest is what makes an export come back whole."""

    format: Literal[1] = 1
    id: UUID | None = None  # What other records' links call this one.
    text: str
    subject: str | None = None
    category: str | None = None
    status: Status = "active"
    created_at: datetime | None = None
    agent_id: str | None = None  # Set on an agent's private memory.
    sources: list[Statement] = []
    history: list[Change] = []


class Rejection(Schema):
    index: int  # In the batch.
    reason: str


class Imported(Schema):
    added: int
    repeated: int
    rejected: list[Rejection]
