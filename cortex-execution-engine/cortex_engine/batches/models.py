from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import Field

from cortex_core.schema import Schema
from cortex_engine.approval import Approval
from cortex_engine.executions.mishaps import Mishaps
from cortex_engine.executions.models import Status
from cortex_engine.graph.models import MAX_ATTACHMENTS, MAX_BATCH_ROWS, MAX_CONCURRENCY, Input
from cortex_workspace.access import Role

# A run completes also when some of its nodes fail, or when a person rejects its result.
Result = Literal[Status, "partly_failed", "rejected"]


class TableChoice(Schema):
    attachment_id: str
    input_column: str | None = None  # Without one, the input is the row: "column: value" lines.
    subject_column: str | None = None  # Without one, each row is a subject of its own.


class BatchRequest(Schema):
    """Give `file_ids` or `table`."""

    file_ids: list[str] | None = Field(default=None, max_length=MAX_BATCH_ROWS)
    table: TableChoice | None = None
    input: Input | None = None  # For a batch of files. By default, the trigger's.
    # For every run. By default the trigger's, unless they are about the trigger's subject.
    attachment_ids: list[str] | None = Field(default=None, max_length=MAX_ATTACHMENTS)
    shared_memory: bool = True
    concurrency: int | None = Field(default=None, ge=1, le=MAX_CONCURRENCY)


class TablePreview(Schema):
    columns: list[str]
    rows: int
    sample: list[list[str]]


class Batch(Schema):
    id: UUID
    canvas_id: UUID
    canvas_name: str
    role: Role  # The caller's, on its canvas.
    name: str
    rows: int
    counts: dict[Status, int]  # Of each row's latest run. Statuses with none are absent.
    results: dict[Result, int]  # The same, with "completed" only for rows where all went well.
    created_at: datetime


class BatchRow(Mishaps):
    """A row's latest run."""

    row: int  # From 1.
    label: str
    subject: str | None
    execution_id: UUID
    status: Status
    result: Result
    text: str  # Its output; without one, what was last put up for approval.
    fields: dict[str, Any] | None  # That text, if it is a JSON object.
    error: str | None
    approval: Approval | None  # A pending one, or else the last.
    tokens: int | None
