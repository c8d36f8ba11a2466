"""What the steps of one attempt share."""

from dataclasses import dataclass

from cortex_core.gateway.chat import OnWait, Wait
from cortex_core.gateway.gateway import Gateway
from cortex_engine.events import AgentWaiting, Event
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.executions.models import Job
from cortex_engine.graph.models import AgentNode
from cortex_engine.graph.plan import Plan, Pools
from cortex_engine.worker.clock import WorkClock
from cortex_engine.worker.journal import Journal
from cortex_memory.interface import MemoryService
from cortex_memory.models import Memory, Source
from cortex_memory.scopes import Scope


@dataclass(frozen=True)
class Run:
    job: Job
    plan: Plan
    done: dict[str, Checkpoint]
    journal: Journal
    clock: WorkClock
    gateway: Gateway
    memory: MemoryService

    def record(self, checkpoint: Checkpoint, *events: Event) -> None:
        """A step's result and the events that close it are stored together."""
        checkpoint = checkpoint.model_copy(update={"worked_seconds": self.clock.spent})
        self.done[checkpoint.path] = checkpoint
        self.journal.add(*events, checkpoint=checkpoint)

    def text_of(self, node_id: str) -> str:
        done = self.done[node_id]
        return done.text if done.outcome == "completed" else ""

    def scopes(self, agent: AgentNode, permitted: Pools) -> list[Scope]:
        """The memories open to an agent, given the plan's `reads` or its `writes`."""
        job = self.job
        pools = sorted(permitted[agent.id]) if job.shared_memory else []
        scopes = [Scope(owner_id=job.user_id, pool_id=pool_id) for pool_id in pools]
        if agent.config.private_memory:
            scopes.append(Scope(owner_id=job.user_id, pool_id=job.canvas_id, agent_id=agent.id))
        return scopes

    def source(self, agent: AgentNode) -> Source:
        return Source(kind="agent", name=agent.label, execution_id=self.job.id, node_id=agent.id)

    def announce(self, agent: AgentNode, wait: Wait) -> None:
        self.journal.add(AgentWaiting(node_id=agent.id, path=agent.id, **vars(wait)))

    def waits_of(self, agent: AgentNode) -> OnWait:
        """Show an agent's waits, and keep them off the clock."""

        def on_wait(wait: Wait | None) -> None:
            if wait is None:
                self.clock.start(agent.id)
                self.journal.add_text(agent.id, "")
            else:
                self.clock.stop(agent.id)
                self.announce(agent, wait)

        return on_wait


def in_a_pool(memory: Memory) -> bool:
    """As opposed to one agent's private memory."""
    return Scope.of_key(memory.scope).agent_id is None
