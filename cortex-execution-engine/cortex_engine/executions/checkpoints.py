"""What a run has finished. A recovered run reads these and goes on; its summary adds them up."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Literal
from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.schema import Schema
from cortex_engine.events import Summary


class Checkpoint(Schema):
    path: str
    kind: Literal["trigger", "agent", "output", "facts", "conflict"]
    outcome: Literal["completed", "failed", "skipped"] = "completed"
    text: str = ""  # What a completed node passes on, or why a node failed.
    tokens: int = 0
    recalled: list[UUID] = []
    saw_pool: bool = False  # The text may carry what a pool held.
    added: int = 0
    pool_facts: list[UUID] = []  # Added or repeated; agents that waited are given these first.
    worked_seconds: float = 0  # The run's clock, so that a restart does not reset it.


async def load(db: Queries, execution_id: UUID) -> dict[str, Checkpoint]:
    rows = await db.fetch(
        "SELECT path, body FROM cortex.checkpoints WHERE execution_id = $1", execution_id
    )
    return {row["path"]: Checkpoint(**row["body"]) for row in rows}


def summarize(
    checkpoints: Collection[Checkpoint], started_at: datetime | None, checks_pending: int
) -> Summary:
    agents = [done.outcome for done in checkpoints if done.kind == "agent"]
    now = datetime.now(UTC)
    return Summary(
        agents_run=len(agents) - agents.count("skipped"),
        agents_failed=agents.count("failed"),
        memories_read=sum(len(done.recalled) for done in checkpoints),
        memories_written=sum(done.added for done in checkpoints),
        conflicts=sum(done.kind == "conflict" for done in checkpoints),
        checks_pending=checks_pending,
        tokens=sum(done.tokens for done in checkpoints),
        duration_ms=max(0, round((now - (started_at or now)).total_seconds() * 1000)),
    )
