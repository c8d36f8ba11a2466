from datetime import datetime
from typing import Literal
from uuid import UUID

from cortex_core.schema import Schema
from cortex_engine.events import Summary
from cortex_engine.graph.models import Graph, Input, Subject

Status = Literal["queued", "running", "waiting", "completed", "failed", "cancelled"]


class RunRequest(Schema):
    input: Input | None = None  # Without it, the trigger's input and subject are used.
    subject: Subject = None
    shared_memory: bool = True


class Execution(Schema):
    id: UUID
    canvas_id: UUID
    status: Status
    input_preview: str  # Its first 500 characters.
    subject: str | None
    shared_memory: bool
    output: str | None  # None until the run ends, like `summary`.
    summary: Summary | None
    created_at: datetime


class Job(Schema):
    """An execution as the worker that has claimed it sees it."""

    id: UUID
    canvas_id: UUID
    user_id: UUID
    graph: Graph
    input: str
    subject: str | None
    shared_memory: bool
    attempt: int
    last_seq: int
    started_at: datetime
