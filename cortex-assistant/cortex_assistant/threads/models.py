from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AliasChoices, Field, StringConstraints

from cortex_assistant.plan import Plan, Routing
from cortex_core.schema import Schema
from cortex_engine.approvals.models import ListedApproval
from cortex_engine.conversations.models import Summarized
from cortex_memory.models import Conflict

MAX_MESSAGE_CHARS = 100_000

StepStatus = Literal["pending", "asking", "completed", "failed", "skipped", "stopped"]
UndoState = Literal["possible", "done"]


class NewMessage(Schema):
    text: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_MESSAGE_CHARS)
    ]
    # The browser's. It yields to one that the person has set in their profile.
    time_zone: str | None = Field(
        None, max_length=100, validation_alias=AliasChoices("time_zone", "timezone")
    )
    # The pending approvals that the sender has been shown. Words then decide no others.
    seen: list[UUID] | None = Field(None, max_length=100)


class Thread(Schema):
    id: str  # As its owner chose it.
    title: str
    updated_at: datetime


class StoredThread(Summarized):
    user_id: UUID
    name: str
    title: str
    updated_at: datetime

    def shown(self) -> Thread:
        return Thread(id=self.name, title=self.title, updated_at=self.updated_at)


class StoredTurn(Schema):
    id: int
    thread_id: UUID
    text: str | None
    reply: str | None
    asking: str
    execution_id: UUID | None
    plan: Plan | None
    outcomes: dict[str, StepStatus]
    routing: Routing | None
    reported: list[str]
    approval_ids: list[UUID]
    open: bool
    created_at: datetime

    @property
    def whole_reply(self) -> str | None:
        return None if self.reply is None else f"{self.reply}\n\n{self.asking}".strip()


class ShownStep(Schema):
    id: str  # Its node's, in the run's events.
    title: str
    tool: str | None  # None when a model writes.
    is_answer: bool  # Its streamed text is the reply.
    status: StepStatus


class Turn(Schema):
    id: int
    text: str | None  # None when the assistant speaks unasked, as after a button was pressed.
    reply: str | None  # Markdown. None while its run is at work.
    lead: str | None  # The reply without the parts that describe `approvals` and `conflicts`.
    execution_id: UUID | None
    steps: list[ShownStep]  # Empty in a turn that only continues another's run.
    routing: Routing | None
    approvals: list[ListedApproval]  # Those that the reply asks about, as they stand now.
    conflicts: list[Conflict]  # Those that its facts have led to, also since the reply.
    undo: UndoState | None  # None if it changed no task, profile value or fact.
    open: bool  # Its run may have more to tell.
    created_at: datetime
