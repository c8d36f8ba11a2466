"""One pass through one graph: the run's own, a sub-pipeline's, or a loop's round."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from typing import Any, TypedDict
from uuid import UUID

import orjson

from cortex_core.errors import CortexError
from cortex_engine.events import AgentError, Event
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.graph.models import AgentNode, RunnableNode
from cortex_engine.graph.plan import Plan, Pools
from cortex_engine.worker.attempt.run import Run
from cortex_engine.worker.prompts.prompt import fill
from cortex_memory.models import Source
from cortex_memory.scopes import Scope


class Place(TypedDict):
    node_id: str
    path: str


@dataclass(frozen=True)
class Arrival:
    """The text that reached a node."""

    text: str
    author: str | None  # Set when one node wrote all of it.
    saw_pool: bool
    cited: list[UUID]


@dataclass(frozen=True)
class Frame:
    run: Run
    plan: Plan
    input: str
    prefix: str = ""  # "loop/2/"
    input_saw_pool: bool = False
    input_is_composed: bool = False  # A model may have written it.
    began: dict[str, datetime] = field(default_factory=dict)

    @property
    def is_improvised(self) -> bool:
        """The assistant has planned it, and no person drew it."""
        return self.plan.canvas_id not in self.run.job.pools

    @property
    def owner_id(self) -> UUID:
        job = self.run.job
        return job.user_id if self.is_improvised else job.pools[self.plan.canvas_id].owner_id

    @property
    def payer(self) -> dict[str, object]:
        """Whom its model calls count toward. Another owner's sub-pipeline counts toward them."""
        job = self.run.job
        if self.is_improvised:
            return {"owner_id": job.user_id, "execution_id": job.id, "purpose": "assistant"}
        is_at_home = self.owner_id == job.pools[job.canvas_id].owner_id
        canvas_id = job.canvas_id if is_at_home else self.plan.canvas_id
        paid = {"owner_id": self.owner_id, "canvas_id": canvas_id, "execution_id": job.id}
        return {**paid, "purpose": "node"}

    def at(self, node: RunnableNode) -> Place:
        return Place(node_id=node.id, path=self.prefix + node.id)

    def result(self, step: str) -> Checkpoint:
        return self.run.done[self.prefix + step]

    def follows_a_model(self, node_id: str) -> bool:
        """Whether a model may have written what a node passes on."""
        steps = {node_id, *self.plan.ancestors(node_id)} & self.plan.nodes.keys()
        kinds = {self.plan.nodes[step].kind for step in steps}
        return self.input_is_composed or bool(kinds & {"agent", "pipeline", "loop"})

    def senders(self, node: RunnableNode) -> list[Checkpoint]:
        """The results on its incoming edges, bar those edges that were skipped."""
        results = {sender: self.result(sender) for sender in self.plan.senders[node.id]}
        return [
            result
            for sender, result in results.items()
            if result.outcome != "skipped"
            and (result.kind, result.outcome) != ("tool", "failed")
            and (
                result.kind != "branch"
                or result.outcome == "stopped"
                or result.case in self.plan.cases[sender, node.id]
            )
        ]

    def arrival(self, node: RunnableNode) -> Arrival:
        senders = [sender for sender in self.senders(node) if sender.passed_on.strip()]
        return Arrival(
            text="\n\n".join(sender.text for sender in senders),
            author=(senders[0].author or senders[0].name) if len(senders) == 1 else None,
            saw_pool=any(sender.saw_pool for sender in senders),
            cited=[passage_id for sender in senders for passage_id in sender.cited],
        )

    def filled(
        self, node: RunnableNode, template: str, escape: Callable[[str], str] = str
    ) -> tuple[str, list[Checkpoint]]:
        """The template with its variables replaced, and the results that it quotes."""
        ancestors = cache(lambda: self.plan.ancestors(node.id))
        given = {"input": self.input, "subject": self.run.job.subject or ""}
        quoted: list[Checkpoint] = []

        def lookup(name: str) -> str | None:
            if name in self.plan.nodes and name in ancestors():
                quoted.append(self.result(name))
                return escape(quoted[-1].passed_on)
            return escape(given[name]) if name in given else None

        return fill(template, lookup), quoted

    def settle(self, node: RunnableNode, *events: Event, **fields: Any) -> None:
        now = datetime.now(UTC)
        common = {"path": self.prefix + node.id, "kind": node.kind, "name": node.label}
        times = {"started_at": self.began.get(node.id, now), "ended_at": now}
        self.run.record(Checkpoint(**fields | common | times), *events)

    def fail(self, node: RunnableNode, error: CortexError, **fields: Any) -> None:
        event = AgentError(**self.at(node), code=error.code, message=str(error))
        self.settle(node, event, outcome="failed", text=str(error), **fields)

    def read_scopes(self, agent: AgentNode) -> list[Scope]:
        scopes = self._scopes(agent, self.plan.reads)
        return [*scopes, *filter(None, map(self.run.stand_in, scopes))]

    def write_scopes(self, agent: AgentNode) -> dict[Scope, Scope]:
        """Where its facts go, each with where they are meant for."""
        return {self.run.stand_in(s) or s: s for s in self._scopes(agent, self.plan.writes)}

    def source(self, node: RunnableNode) -> Source:
        return Source(kind="agent", name=node.label, execution_id=self.run.job.id, node_id=node.id)

    def _scopes(self, agent: AgentNode, permitted: Pools) -> list[Scope]:
        pools = sorted(permitted[agent.id]) if self.run.job.shared_memory else []
        scopes = [self.run.scope(pool_id) for pool_id in pools]
        if agent.config.private_memory:
            scopes.append(self.run.scope(self.plan.canvas_id, agent.id))
        return scopes


def recipe_of(*ingredients: object) -> str:
    return sha256(orjson.dumps(ingredients, default=str)).hexdigest()[:32]
