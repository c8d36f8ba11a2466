"""One pass through one graph: the run's own, a sub-pipeline's, or a loop's round."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import sha256
from itertools import count
from typing import Any, NamedTuple, TypedDict
from uuid import UUID

import orjson

from cortex_core.errors import CortexError
from cortex_engine.events import AgentError, Event, NodeNotice
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.executions.inputs import Inputs
from cortex_engine.graph.models import AgentNode, Fallible, Nesting, Retry, RunnableNode
from cortex_engine.graph.plan import Plan, Pools
from cortex_engine.worker.attempt.retries import TryAgain, retry_message, wait_before
from cortex_engine.worker.attempt.run import Run
from cortex_memory.models import Source
from cortex_memory.scopes import Scope


class Place(TypedDict):
    node_id: str
    path: str


class Outer(NamedTuple):
    """The node that runs a sub-pipeline."""

    frame: "Frame"
    node: Nesting


@dataclass(frozen=True)
class Frame:
    run: Run
    plan: Plan
    input: str
    prefix: str = ""  # "loop/2/"
    input_saw_pool: bool = False
    input_is_composed: bool = False  # A model may have written it.
    outer: Outer | None = None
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

    def inputs(self, node: RunnableNode) -> Inputs:
        return Inputs(self.plan, node, self.result, self.input, self.run.job.subject)

    def is_shielded(self, node: RunnableNode) -> bool:
        """It follows a node that hides the input, so it gets no files and no earlier turns."""
        if node.id in self.plan.hiders:
            return True
        return self.outer is not None and self.outer.frame.is_shielded(self.outer.node)

    def retry_of(self, node: Fallible) -> Retry | None:
        """A sub-pipeline's is for each node in it. Run whole again, it would repeat its writes."""
        inherited = self.outer.frame.retry_of(self.outer.node) if self.outer else None
        return node.config.retry or inherited

    def barred_by(self, node: RunnableNode) -> Checkpoint | None:
        """The failure that keeps it from starting."""
        for other in self.plan.may_bar:
            result = self.run.done.get(self.prefix + other)
            has_failed = result is not None and result.outcome == "failed"
            if result and has_failed and node.id in self.plan.barred_by(other, result.stops):
                return result
        return self.outer.frame.barred_by(self.outer.node) if self.outer else None

    def settle(self, node: RunnableNode, *events: Event, **fields: Any) -> None:
        now, has_failed = datetime.now(UTC), fields.get("outcome") == "failed"
        common = {"path": self.prefix + node.id, "kind": node.kind, "name": node.label}
        times = {"started_at": self.began.get(node.id, now), "ended_at": now}
        is_vital = isinstance(node, Fallible) and node.config.on_error == "stop"
        fields["stops"] = stops = has_failed and (is_vital or fields.get("stops", False))
        fields["handled"] = has_failed and node.id in self.plan.error_edges and not stops
        marked = (
            it.model_copy(update={"handled": fields["handled"]}) if type(it) is AgentError else it
            for it in events
        )
        self.run.record(Checkpoint(**fields | common | times), *marked)
        if stops:  # What waits for a person need wait no longer.
            self.run.decisions.news.ring()

    def fail(
        self, node: Fallible, error: CortexError, line: int | None = None, **fields: Any
    ) -> None:
        """Settle the node as failed, or raise `TryAgain`."""
        place, done = self.at(node), self.run.done
        failures = next(n for n in count(1) if f"{place['path']}:attempt{n}" not in done)
        retry = None if isinstance(node, Nesting) else self.retry_of(node)
        if (seconds := wait_before(retry, failures, error)) is not None:
            attempt = Checkpoint(path=f"{place['path']}:attempt{failures}", kind="attempt")
            message = retry_message(error, failures, seconds)
            self.run.record(attempt, NodeNotice(**place, code="retry", message=message))
            raise TryAgain(seconds)
        event = AgentError(**place, code=error.code, message=str(error), line=line)
        self.settle(node, event, outcome="failed", text=str(error), error_code=error.code, **fields)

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
