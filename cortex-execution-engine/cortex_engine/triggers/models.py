from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, Field

from cortex_core.schema import Schema
from cortex_engine.executions.mishaps import Mishaps
from cortex_engine.executions.models import Status
from cortex_engine.graph.consent import Edit
from cortex_engine.graph.models import Graph, Input, Subject

TOPIC = "triggers"

OptionalText = Annotated[
    Annotated[str, Field(max_length=8_000)] | None,
    AfterValidator(lambda text: (text or "").strip() or None),
]


class Webhook(Schema):
    kind: Literal["webhook"]
    # Fields of the payload stand in it as {{ticket.title}}. Without it, the payload is the input.
    input_template: OptionalText = None
    subject_field: OptionalText = None  # A payload that lacks it is refused.
    # Deliveries with the same value there are a conversation. By default `conversation_id`.
    conversation_field: OptionalText = None
    id_field: OptionalText = None  # Tells a repeated delivery, where no header does.
    # With neither, the same body within this many seconds is taken for a repeat.
    repeat_seconds: int = Field(default=0, ge=0, le=30 * 86_400)
    # Without a subject, what it is sent becomes general memory, which every run can recall.
    trusted: bool = False
    wait: bool = False  # Answer with the output, rather than at once.
    callback_url: OptionalText = None


class Schedule(Schema):
    kind: Literal["schedule"]
    cron: str = Field(max_length=200)
    time_zone: str | None = Field(default=None, max_length=100)  # None takes its owner's.
    input: Input | None = None  # None takes the trigger node's, with its subject.
    subject: Subject = None
    to_thread: bool = False  # The output arrives as a thread of its owner's assistant.


Config = Annotated[Webhook | Schedule, Field(discriminator="kind")]


class StoredTrigger(Schema):
    id: UUID
    canvas_id: UUID
    canvas_name: str
    owner_id: UUID
    owner_name: str
    config: Config
    enabled: bool
    sealed_secret: str | None = Field(exclude=True, repr=False)
    next_at: datetime | None
    problem: str | None
    created_at: datetime


class Publication(Schema):
    revision: int
    graph: Graph
    pipelines: dict[UUID, Graph]
    edits: list[Edit]
    published_by: str
    published_at: datetime


class PastPublication(Schema):
    revision: int
    published_by: str
    published_at: datetime
    is_live: bool


class TriggeredRun(Mishaps):
    execution_id: UUID
    status: Status
    delivery: Literal["retrying", "delivered", "failed"] | None  # To the callback or the thread.
    delivery_error: str | None
    attempts: int
    created_at: datetime


class Failure(Schema):
    trigger_id: UUID
    canvas_id: UUID
    canvas_name: str
    execution_id: UUID | None  # None when no run could be started.
    message: str
    at: datetime
