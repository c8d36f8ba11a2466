"""What the steps of one attempt share."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID
from zoneinfo import ZoneInfo

from cortex_core.db.connection import Database
from cortex_core.errors import CortexError
from cortex_core.outages import OutageWait, until_reachable
from cortex_core.providers.gateway import Gateway
from cortex_engine.conversations.models import Conversation
from cortex_engine.events import Event
from cortex_engine.executions import repository
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.executions.models import Job
from cortex_engine.executions.scratch import OWN, scratch_for
from cortex_engine.graph.plan import Plan
from cortex_engine.tools.registry import Registry
from cortex_engine.worker.attempt.clock import WorkClock
from cortex_engine.worker.attempt.decisions import Decisions
from cortex_engine.worker.attempt.journal import Journal
from cortex_engine.worker.attempt.outside_writes import OutsideWrites
from cortex_engine.worker.prompts.files import Files
from cortex_memory.interface import MemoryService
from cortex_memory.message_models import Recalled
from cortex_memory.scopes import Scope

ZoneOf = Callable[[UUID], Awaitable[ZoneInfo]]
"""A person's time zone."""


@dataclass
class Run:
    job: Job
    plans: dict[UUID, Plan]  # By canvas.
    done: dict[str, Checkpoint]  # By path.
    earlier: dict[str, Checkpoint]  # Those of the run that this one retries.
    files: Files
    decisions: Decisions
    journal: Journal
    clock: WorkClock
    gateway: Gateway
    memory: MemoryService
    memory_wait: OutageWait  # For a tool, whose calls do not go through `memory`.
    db: Database
    tools: Registry
    actions: OutsideWrites
    zone_of: ZoneOf
    conversation: Conversation | None = None  # Set before the first node runs.
    postponed: dict[str, datetime] = field(default_factory=dict)
    memory_changed: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def is_trial(self) -> bool:
        """It asks nobody, and leaves every real pool and private memory as it was."""
        return self.job.trial is not None

    @property
    def hides_input(self) -> bool:
        return any(plan.hiding for plan in self.plans.values())

    @property
    def scratch_id(self) -> UUID:
        return self.job.scratch_id or self.job.id

    async def back_off(self, path: str, seconds: float) -> None:
        """The wait before a node's next attempt does not count toward the run's timeout."""
        self.clock.stop(path)
        await asyncio.sleep(seconds)
        self.clock.start(path)

    def record(self, checkpoint: Checkpoint, *events: Event) -> None:
        """A step's result and the events that close it are stored together."""
        checkpoint = checkpoint.model_copy(update={"worked_seconds": self.clock.spent})
        self.done[checkpoint.path] = checkpoint
        self.journal.add(*events, checkpoint=checkpoint)
        if checkpoint.added or checkpoint.said or checkpoint.rejected:
            self.memory_changed.set()

    def reusable(self, path: str, recipe: str) -> Checkpoint | None:
        earlier = self.earlier.get(path)
        fits = earlier and earlier.outcome == "completed" and earlier.recipe == recipe
        return earlier if fits else None

    async def is_outdated(self, steps: Iterable[Checkpoint]) -> bool:
        """Whether a memory that went into these steps has changed since, or might have."""
        given = [memory for step in steps for memory in step.memories_given]
        with suppress(CortexError):
            return bool(given) and await self.memory.is_outdated(given)
        return True

    def forget_answers(self, path: str) -> None:
        """Have an agent's model asked again. The calls that it made are still not made twice."""
        for at, step in list(self.earlier.items()):
            if at.partition(":")[0] == path and step.kind in ("agent", "turn"):
                del self.earlier[at]

    def scope(self, pool_id: UUID, agent_id: str | None = None) -> Scope:
        return Scope(owner_id=self.job.pools[pool_id].owner_id, pool_id=pool_id, agent_id=agent_id)

    async def notice_reviews(self) -> None:
        """An org may have put a pool under review since this worker took the run."""
        self.job.pools.update(await until_reachable(lambda: repository.pools(self.db, self.job.id)))

    def stand_in(self, scope: Scope) -> Scope | None:
        """The run's own scratch scope for one that it may not write to. No other run sees it."""
        if not (self.is_trial or self.job.pools[scope.pool_id].held):
            return None
        return scratch_for(scope, self.scratch_id)

    def is_shared(self, memory: Recalled) -> bool:
        """As opposed to one agent's private memory."""
        scope = Scope.of_key(memory.scope)
        name = scope.agent_id
        return name is None or (scope.pool_id == self.scratch_id and not name.startswith(OWN))

    async def time_zone(self) -> str:
        job = self.job
        return job.time_zone or (await until_reachable(lambda: self.zone_of(job.user_id))).key

    def answers_in(self, text: str) -> list[str]:
        """The paths of the agents whose answers this text holds."""
        agents = (done for done in self.done.values() if done.kind == "agent")
        return [done.path for done in agents if (said := done.passed_on.strip()) and said in text]
