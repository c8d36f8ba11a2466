"""One node by itself: what it would receive, and trying it on the last run's inputs."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid4

from cortex_core.errors import CortexError, InvalidRequest
from cortex_core.schema import Schema
from cortex_core.text import storable
from cortex_engine.executions import checkpoints, repository
from cortex_engine.executions.arguments import arguments_for
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.executions.found_memories import with_found
from cortex_engine.executions.inputs import NOT_YET, Inputs
from cortex_engine.executions.models import Order, RunRequest
from cortex_engine.executions.starter import Starter, again_as_trial, store
from cortex_engine.executions.suggestions import Variable, variables_for
from cortex_engine.executions.trials import Trial
from cortex_engine.graph.models import (
    ELSE,
    AgentNode,
    ApprovalNode,
    BranchNode,
    CodeNode,
    Graph,
    MemoryNode,
    MessageEdge,
    TextNode,
    ToolNode,
)
from cortex_engine.graph.plan import Plan, make_plans
from cortex_engine.graph.problems import InvalidGraph, wiring_problems
from cortex_engine.graph.variables import fill, fill_text_or_json
from cortex_memory.interface import MemoryService
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases.models import StoredCanvas

MOST_RUNS_SEARCHED = 50
MOST_SHOWN_CHARS = 20_000


class Received(Schema):
    label: str
    text: str


class Preview(Schema):
    execution_id: UUID | None  # The run whose results it uses. Without one, the trigger's input.
    variables: list[Variable]
    received: list[Received]  # An agent also gets what it recalls, the files and earlier turns.
    problem: str | None  # Why it would fail on these.


@dataclass(frozen=True)
class SingleNodes:
    starter: Starter
    memory: MemoryService

    async def preview(
        self, user: User, canvas: StoredCanvas, graph: Graph, node_id: str
    ) -> Preview:
        part = leading_to(graph, node_id)
        if problems := list(wiring_problems(part)):
            return Preview(
                execution_id=None, variables=[], received=[], problem=problems[0].message
            )
        plan, sample = await self._plan(user, canvas, part), part.trigger_config
        last = await self._last_run(user, canvas, node_id)
        given, subject = (last.input, last.subject) if last else (sample.input, sample.subject)
        stored = await checkpoints.load(self.starter.db, last.id) if last else {}
        results = {}
        for node in part.nodes:
            step, own = stored.get(node.id), {"path": node.id, "name": node.label}
            if node.kind == "trigger":
                results[node.id] = Checkpoint(**own, kind="trigger", text=given)
            elif step and step.kind == node.kind:
                results[node.id] = (await with_found(step, self.memory)).model_copy(update=own)
            elif node.kind != "memory":
                results[node.id] = Checkpoint(
                    **own, kind=node.kind, outcome="skipped", text=NOT_YET
                )
        tried = plan.nodes[node_id]
        assert not isinstance(tried, MemoryNode)
        inputs = Inputs(plan, tried, results.__getitem__, given, subject)
        received, problem = [], None
        try:
            for label, text in await self._received(inputs):
                cut = "\n[…]" * (len(text) > MOST_SHOWN_CHARS)
                received.append(Received(label=label, text=text[:MOST_SHOWN_CHARS] + cut))
        except CortexError as error:
            problem = str(error)
        return Preview(
            execution_id=last.id if last else None,
            variables=variables_for(inputs),
            received=received,
            problem=problem,
        )

    async def start(self, user: User, canvas: StoredCanvas, graph: Graph, node_id: str) -> UUID:
        """A node before it that the last run lacks is run as well."""
        blueprint = await self.starter.blueprints.draw(user, canvas, leading_to(graph, node_id))
        trial = Trial(only=node_id, learns=False)
        if last := await self._last_run(user, canvas, node_id):
            order = again_as_trial(user, blueprint, last, trial)
        else:
            order = await self.starter.order(user, blueprint, RunRequest())
            order = order.model_copy(update={"trial": trial})
        await self.starter.require_room(user, blueprint, 1)
        async with self.starter.storing() as conn:
            await store(conn, blueprint, order)
        return order.id

    async def _plan(self, user: User, canvas: StoredCanvas, part: Graph) -> Plan:
        graphs = {canvas.id: part}
        if part.nestings:
            with suppress(InvalidGraph):  # It is being drawn, and the editor's check says why.
                graphs = (await self.starter.blueprints.draw(user, canvas, part)).graphs
        return make_plans(graphs)[canvas.id]

    async def _last_run(self, user: User, canvas: StoredCanvas, node_id: str) -> Order | None:
        """Of the latest runs, one that reached the node comes before one that passed it by."""
        run_id = await self.starter.db.fetchval(
            """
            SELECT id FROM (
                SELECT id, created_at FROM cortex.run_access
                WHERE canvas_id = $1 AND viewer_id = $2 AND status NOT IN ('queued', 'running')
                    AND coalesce(trial ->> 'only', $3) = $3
                ORDER BY created_at DESC LIMIT $4
            ) run
            ORDER BY EXISTS (
                SELECT FROM cortex.checkpoints WHERE execution_id = run.id AND path = $3
                    AND body ->> 'outcome' IN ('skipped', 'stopped')
            ), created_at DESC LIMIT 1
            """,
            *(canvas.id, user.id, node_id, MOST_RUNS_SEARCHED),
        )
        return await repository.order_of(self.starter.db, run_id) if run_id else None

    async def _received(self, inputs: Inputs) -> list[tuple[str, str]]:
        match node := inputs.node:
            case AgentNode():
                messages = [(f"From {it.author or it.name}", it.text) for it in inputs.messages]
                prompt = fill(node.config.prompt, inputs.lookup)
                return [("Prompt", prompt), *messages, ("Input", inputs.input)]
            case ToolNode():
                tool = (await self.starter.blueprints.tools.all(node.config.tool)).get(
                    node.config.tool
                )
                return [("Arguments", _indented(arguments_for(node.config, inputs, tool)))]
            case TextNode():
                return [("Text", fill_text_or_json(node.config.text, inputs.lookup))]
            case CodeNode():
                return [("inputs", _indented(inputs.values()))]
            case ApprovalNode() if node.config.message:
                message = fill(node.config.message, inputs.lookup)
                return [("Message", message), ("Text", inputs.arrival.text)]
            case _:
                return [("Text", inputs.arrival.text)]


def leading_to(graph: Graph, node_id: str) -> Graph:
    """The node, all that comes before it, and an output that gives its text."""
    nodes = {node.id: node for node in graph.nodes}
    if node_id not in nodes or nodes[node_id].kind in ("trigger", "memory"):
        raise InvalidRequest(f"This graph has no node “{node_id[:64]}” that receives anything.")
    order, kept = list(_order(graph)), {node_id}
    while more := {before for before, after in order if after in kept} - kept:
        kept |= more
    kept |= {node.id for node in graph.nodes if node.kind in ("trigger", "memory")}
    drawing = graph.document()
    drawing["nodes"] = [node for node in drawing["nodes"] if node["id"] in kept]
    drawing["edges"] = [
        it for it in drawing.get("edges", []) if {it["source"], it["target"]} <= kept
    ]
    if (tried := nodes[node_id]).kind != "output":
        end = f"result-{uuid4().hex[:8]}"
        drawing["nodes"].append({"id": end, "kind": "output", "name": "Result"})
        labels = (
            [*(case.label for case in tried.config.cases), ELSE]
            if isinstance(tried, BranchNode)
            else [None]
        )
        edge = {"kind": "message", "source": node_id, "target": end}
        drawing["edges"] += [edge | {"case": label} for label in labels]
    return Graph.model_validate(drawing)


def _order(graph: Graph) -> Iterator[tuple[str, str]]:
    """Pairs of nodes, of which the second waits for the first. The graph may be unfinished."""
    pools = {node.id: node.config.pool_id for node in graph.nodes if isinstance(node, MemoryNode)}
    uses = []
    for edge in graph.edges:
        agent, pool = sorted((edge.source, edge.target), key=pools.__contains__)
        if isinstance(edge, MessageEdge):
            yield edge.source, edge.target
        elif pool in pools:
            uses.append((agent, pools[pool], edge))
    writers = [use for use in uses if use[2].access != "read" and not use[2].after_writers]
    for agent, pool_id, edge in uses:
        if edge.after_writers:
            yield from ((writer, agent) for writer, written, _ in writers if written == pool_id)


def _indented(value: Any) -> str:
    return storable(json.dumps(value, ensure_ascii=False, indent=2))
