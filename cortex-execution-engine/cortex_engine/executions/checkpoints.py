"""What a run has finished. A recovered run reads these and goes on; its summary adds them up."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Literal
from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.providers.chat import Carried, FunctionCall, Usage
from cortex_core.schema import Schema
from cortex_engine.events import Summary
from cortex_engine.executions.prompts import StoredPrompt
from cortex_engine.executions.trials import Finding
from cortex_engine.graph.models import NodeKind
from cortex_memory.message_models import Learned
from cortex_memory.models import MemoryVersion

# "stopped" is a rejected approval, and everything downstream of one.
Outcome = Literal["completed", "failed", "skipped", "stopped"]


class Checkpoint(Schema):
    path: str
    kind: Literal[
        NodeKind,
        "facts",
        "conflict",
        "condition",
        "turn",
        "call",
        "decision",
        "attempt",
        "cause",
        "checks",
    ]
    outcome: Outcome = "completed"
    name: str = ""  # The node's.
    text: str = ""  # What a completed node passes on; otherwise why it did not complete.
    data: str | None = None  # JSON that goes with the text, for variables and code.
    author: str | None = None  # Who wrote the text, if the node only passed it on.
    case: str | None = None
    note: str | None = None
    error_code: str | None = None
    handled: bool = False  # It failed, and an error edge took over.
    stops: bool = False  # It failed, and that ends its graph.
    left_out: bool = False  # A trial did not call its tool.
    findings: list[Finding] = []  # Of an evaluation's checks.
    started_at: datetime | None = None
    ended_at: datetime | None = None
    worked_seconds: float = 0  # The run's clock, so that a restart does not reset it.

    prompt: StoredPrompt | None = None
    provider: str | None = None
    model: str | None = None
    reasoning: str = ""  # Only people are shown it.
    usage: Usage = Usage()
    truncated: bool = False
    recipe: str | None = None  # A hash of all that went in. A retry reuses what still matches.
    reused: bool = False
    calls: list[FunctionCall] = []  # What a model's turn asked for.
    carried: Carried | None = None

    recalled: list[UUID] = []
    found: list[MemoryVersion] = []  # By a tool. They follow the first line of `text`.
    heard: list[UUID] = []  # Memories that reached an agent through tools.
    cited: list[UUID] = []  # The passages that its text rests on.
    idle_tools: bool = False  # It had tools, and none of them changed anything.
    saw_pool: bool = False  # The text may carry what a pool held.
    added: list[UUID] = []
    said: list[UUID] = []  # The messages that it stored.
    answers: list[UUID] = []  # Those in an agent's words, which agents that waited are given first.
    rejected: list[str] = []  # The paths of agents whose answers a person turned down here.

    @property
    def passed_on(self) -> str:
        return self.text if self.outcome == "completed" else ""

    @property
    def memories_given(self) -> list[MemoryVersion]:
        parts = self.prompt.user if self.prompt else []
        named = (part.memory or part.message for part in parts if not isinstance(part, str))
        return self.found + [MemoryVersion(id=it[0], version=it[1]) for it in named if it]

    def stored(self) -> "Checkpoint":
        """Without the text of memories."""
        if not self.found:
            return self
        return self.model_copy(update={"text": self.text.partition("\n")[0]})


async def load(db: Queries, execution_id: UUID) -> dict[str, Checkpoint]:
    rows = await db.fetch(
        "SELECT path, body FROM cortex.checkpoints WHERE execution_id = $1", execution_id
    )
    return {row["path"]: Checkpoint(**row["body"]) for row in rows}


def summarize(
    checkpoints: Collection[Checkpoint], started_at: datetime | None, learned: Learned | None
) -> Summary:
    agents = [done.outcome for done in checkpoints if done.kind == "agent" and not done.reused]
    now = datetime.now(UTC)
    usage = sum((done.usage for done in checkpoints if done.kind != "turn"), Usage())
    return Summary(
        agents_run=agents.count("completed") + agents.count("failed"),
        agents_failed=agents.count("failed"),
        memories_read=sum(len(done.recalled) for done in checkpoints),
        memories_written=sum(len(done.added) for done in checkpoints),
        conflicts=sum(done.kind == "conflict" for done in checkpoints),
        checks_pending=learned.checks_pending if learned else 0,
        learning_pending=learned.learning_pending if learned else 0,
        tokens=usage.total_tokens,
        cost_usd=usage.cost_usd if usage.total_tokens else 0,
        duration_ms=max(0, round((now - (started_at or now)).total_seconds() * 1000)),
    )
