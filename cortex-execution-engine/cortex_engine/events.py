"""Everything a run can announce. The socket, the history and the front end share these types."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field

from cortex_core.progress import Progress
from cortex_core.providers.chat import Usage
from cortex_core.schema import Schema
from cortex_engine.approval import Approval
from cortex_engine.tools.tool import Link
from cortex_memory.message_models import Said
from cortex_memory.models import Conflict, Memory, Passage


class Summary(Schema):
    agents_run: int  # Failed ones included.
    agents_failed: int
    memories_read: int
    memories_written: int
    conflicts: int
    checks_pending: int  # Conflict checks that will finish after the run.
    learning_pending: int = 0  # Messages whose facts will be learned after the run.
    tokens: int
    duration_ms: int
    # Learning and judging its facts go on after a run, so its last event leaves them out of these.
    memory_tokens: int = 0  # Besides `tokens`.
    cost_usd: float | None = None  # None if a model's price is unknown.


class Event(Schema):
    # The row that stores an event supplies these two, so engine code leaves them unset.
    execution_id: UUID = UUID(int=0)
    seq: int = 0  # Rises from 1. A reconnecting client resumes after its last seq.
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))


class NodeEvent(Event):
    node_id: str
    path: str  # Where the node stands in the run; at the top, its id; inside, "loop/2/critic".


class ExecutionStarted(Event):
    type: Literal["EXECUTION_STARTED"] = "EXECUTION_STARTED"


class AgentActivated(NodeEvent):
    """Comes again after a crash, or for a retry. What was streamed before is then void."""

    type: Literal["AGENT_ACTIVATED"] = "AGENT_ACTIVATED"
    attempt: int


class MemoryRead(NodeEvent):
    type: Literal["MEMORY_READ"] = "MEMORY_READ"
    memories: list[Memory]
    messages: list[Said] = []
    passages: list[Passage] = []


class AgentWaiting(NodeEvent):
    """Holds until the agent's next event."""

    type: Literal["AGENT_WAITING"] = "AGENT_WAITING"
    reason: Literal["rate_limit", "download"]
    message: str
    seconds: float | None = None
    progress: Progress | None = None


class AgentThinking(NodeEvent):
    type: Literal["AGENT_THINKING"] = "AGENT_THINKING"
    attempt: int
    text: str  # Continues the text so far. Empty when it only marks the end of a wait.


class AgentComplete(NodeEvent):
    type: Literal["AGENT_COMPLETE"] = "AGENT_COMPLETE"
    output: str
    usage: Usage
    model: str
    provider: str | None = None
    truncated: bool  # The reply stopped at the output limit.
    reused: bool = False  # A retry took the answer from the earlier run.
    cited: list[UUID] = []  # The passages that the answer rests on.


class AgentError(NodeEvent):
    """Sent for any kind of node that fails."""

    type: Literal["AGENT_ERROR"] = "AGENT_ERROR"
    code: str
    message: str
    line: int | None = None  # Of a code node's code.
    handled: bool = False  # An error edge takes over.


class NodeComplete(NodeEvent):
    """A text or code node has its result, or a node gives what it was told to in a trial."""

    type: Literal["NODE_COMPLETE"] = "NODE_COMPLETE"
    output: str


class AgentSkipped(NodeEvent):
    """Sent for any kind of node that is skipped."""

    type: Literal["AGENT_SKIPPED"] = "AGENT_SKIPPED"
    reason: str


class MemoryWrite(NodeEvent):
    """Follows the agent's AGENT_COMPLETE, since facts come from finished answers."""

    type: Literal["MEMORY_WRITE"] = "MEMORY_WRITE"
    memory: Memory


class MemoryWriteFailed(NodeEvent):
    type: Literal["MEMORY_WRITE_FAILED"] = "MEMORY_WRITE_FAILED"
    message: str


class ConflictDetected(NodeEvent):
    """The node is the agent whose write opened the conflict."""

    type: Literal["CONFLICT_DETECTED"] = "CONFLICT_DETECTED"
    conflict: Conflict


class NodeNotice(NodeEvent):
    """Something that the user should know about a node that goes on all the same."""

    type: Literal["NODE_NOTICE"] = "NODE_NOTICE"
    code: Literal[
        "files_cut",
        "files_missing",
        "approval_assumed",
        "round_failed",
        "step_cap",
        "no_action",
        "secret_masked",
        "fallback",
        "budget",
        "no_summary",
        "retry",
    ]
    message: str


class BranchTaken(NodeEvent):
    type: Literal["BRANCH_TAKEN"] = "BRANCH_TAKEN"
    case: str


class ApprovalRequested(NodeEvent):
    type: Literal["APPROVAL_REQUESTED"] = "APPROVAL_REQUESTED"
    approval: Approval


class ApprovalDecided(NodeEvent):
    type: Literal["APPROVAL_DECIDED"] = "APPROVAL_DECIDED"
    approval: Approval


class ToolCalled(NodeEvent):
    """An outside write is called only once it is approved. Comes again after a crash."""

    type: Literal["TOOL_CALL"] = "TOOL_CALL"
    call_id: UUID
    tool: str
    arguments: dict[str, Any]


class ToolResult(NodeEvent):
    """The tool's receipt. It follows no TOOL_CALL if the tool was never called."""

    type: Literal["TOOL_RESULT"] = "TOOL_RESULT"
    call_id: UUID
    tool: str
    status: Literal["done", "failed", "unknown", "rejected"]
    summary: str
    details: str  # Markdown.
    links: list[Link]
    code: str | None  # The error's.
    memories: list[Memory]  # Those that it found.
    messages: list[Said] = []
    passages: list[Passage] = []
    reused: bool


class PipelineStarted(NodeEvent):
    """A sub-pipeline begins; in a loop, once for each round."""

    type: Literal["PIPELINE_STARTED"] = "PIPELINE_STARTED"
    round: int | None
    rounds: int | None  # The number of items, or the cap.


class PipelineComplete(NodeEvent):
    type: Literal["PIPELINE_COMPLETE"] = "PIPELINE_COMPLETE"
    output: str
    reason: Literal["finished", "condition", "cap"]
    message: str


class OutputReached(NodeEvent):
    """Also sent inside sub-pipelines, whose outputs are not the run's."""

    type: Literal["OUTPUT_REACHED"] = "OUTPUT_REACHED"
    output: str


class ExecutionComplete(Event):
    type: Literal["EXECUTION_COMPLETE"] = "EXECUTION_COMPLETE"
    output: str
    summary: Summary


class ExecutionError(Event):
    type: Literal["EXECUTION_ERROR"] = "EXECUTION_ERROR"
    code: Literal["timeout", "cancelled", "failed"]
    message: str
    summary: Summary


LastEvent = ExecutionComplete | ExecutionError

ExecutionEvent = Annotated[
    ExecutionStarted
    | AgentActivated
    | MemoryRead
    | AgentWaiting
    | AgentThinking
    | AgentComplete
    | AgentError
    | NodeComplete
    | AgentSkipped
    | MemoryWrite
    | MemoryWriteFailed
    | ConflictDetected
    | NodeNotice
    | BranchTaken
    | ApprovalRequested
    | ApprovalDecided
    | ToolCalled
    | ToolResult
    | PipelineStarted
    | PipelineComplete
    | OutputReached
    | ExecutionComplete
    | ExecutionError,
    Field(discriminator="type"),
]
