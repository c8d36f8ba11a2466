from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from cortex_core.schema import Schema
from cortex_engine.conversations.models import Conversation, ConversationId
from cortex_engine.events import Summary
from cortex_engine.executions.mishaps import Mishaps
from cortex_engine.executions.trials import PastTurn, Trial
from cortex_engine.graph.blueprint import ReachedPool
from cortex_engine.graph.consent import Consent
from cortex_engine.graph.models import MAX_ATTACHMENTS, Graph, Input, Subject
from cortex_memory.models import Passage
from cortex_workspace.access import Role

Status = Literal["queued", "running", "waiting", "completed", "failed", "cancelled"]


class Given(Schema):
    """What a run is about. What is None comes from the trigger, as far as that is safe."""

    input: Input | None = None
    subject: Subject = None
    attachment_ids: list[str] | None = Field(default=None, max_length=MAX_ATTACHMENTS)


class RunRequest(Given):
    shared_memory: bool = True
    time_zone: str | None = Field(default=None, max_length=100)  # By default the starter's.
    conversation_id: ConversationId = None  # Runs with the same one are turns, one after another.
    trial: bool = False  # It reads the real pools, and changes nothing in them or outside.


class Execution(Mishaps):
    id: UUID
    canvas_id: UUID
    canvas_name: str
    user_id: UUID  # Its starter's.
    started_by: str
    org_id: UUID | None  # Set when the run is the org's, and not its starter's alone.
    role: Role  # The caller's, on its canvas.
    status: Status
    input_preview: str  # Its first 500 characters.
    subject: str | None
    shared_memory: bool
    output: str | None  # None until the run ends, like `summary`.
    error: str | None
    summary: Summary | None
    retry_of: UUID | None
    comparison_id: UUID | None
    trial: bool
    evaluation_id: UUID | None
    batch_id: UUID | None
    label: str | None  # The file or row that it stands for in its batch.
    conversation_id: str | None
    conversation_key: UUID | None  # Two callers may choose the same id, and this tells them apart.
    turn: int | None
    caller_id: UUID | None  # The key, webhook or chat that started it, if any.
    thread_id: str | None  # Set for the assistant's runs, whose canvas cannot be opened.
    created_at: datetime
    cited: list[UUID] = Field(default=[], exclude=True)
    citations: list[Passage] = []  # What its output rests on. Lists of runs leave them out.


class Search(Schema):
    space: UUID | None = None  # An org's id, or the caller's own for personal canvases.
    canvas_id: UUID | None = None
    query: str | None = None  # Every word must be in the input, output, error, subject or name.
    status: Status | None = None
    subject: str | None = None
    conversation_id: str | None = None
    conversation_key: UUID | None = None
    caller_id: UUID | None = None
    latest_turns: bool = False  # Each conversation once, by its latest run.
    since: datetime | None = None
    until: datetime | None = None
    standalone: bool | None = None  # Not of a batch, an evaluation, a comparison or one node.


class Order(Schema):
    """All that is fixed about a run when it is started."""

    id: UUID
    canvas_id: UUID
    user_id: UUID
    graph: Graph
    pipelines: dict[UUID, Graph]
    pools: dict[UUID, ReachedPool]
    for_org: bool
    input: str
    subject: str | None
    shared_memory: bool
    attachment_ids: list[UUID]
    retry_of: UUID | None = None
    comparison_id: UUID | None = None
    trial: Trial | None = None
    scratch_id: UUID | None = None  # The turns of a case share the first one's scratch pool.
    batch_id: UUID | None = None
    batch_row: int | None = None
    label: str | None = None  # Or the assistant's thread.
    consent: Consent | None = None
    conversation: Conversation | None = None  # As the assistant or a client has given it.
    caller_id: UUID | None = None
    conversation_id: str | None = None
    conversation_key: UUID | None = None
    turn: int | None = None
    time_zone: str | None = None  # None is the starter's.
    said_at: datetime | None = None  # Set on a retry, whose input is as old as the first run.

    @property
    def history_of(self) -> PastTurn | None:
        """The turn whose earlier ones it is told of."""
        if self.conversation_key and self.turn:
            return PastTurn(conversation_key=self.conversation_key, turn=self.turn)
        return self.trial.past_turn if self.trial else None


class Job(Order):
    """An execution as the worker that has claimed it sees it."""

    attempt: int
    last_seq: int
    created_at: datetime
    started_at: datetime
    restored: bool = False
