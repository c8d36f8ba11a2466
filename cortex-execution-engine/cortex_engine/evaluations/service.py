"""Starting, finding and stopping evaluations. Each is a batch whose rows are trials."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID, uuid4

from pydantic import Field

from cortex_core.db.connection import Database
from cortex_core.db.cursors import page_of, read_cursor, read_number
from cortex_core.db.rows import insert_row
from cortex_core.errors import InvalidRequest
from cortex_core.providers.provider import Provider
from cortex_core.schema import Page, Strict
from cortex_engine.batches import repository as batches
from cortex_engine.evaluations import results
from cortex_engine.evaluations.cases import Cases, EvaluationCase
from cortex_engine.evaluations.gate import digest_of
from cortex_engine.evaluations.results import CaseResult, Evaluation
from cortex_engine.evaluations.sets import CaseSets, Name
from cortex_engine.executions import queue
from cortex_engine.executions.models import Order, RunRequest
from cortex_engine.executions.service import Executions
from cortex_engine.executions.starter import Starter, outsiders_subject, store
from cortex_engine.executions.trials import Trial
from cortex_engine.graph.blueprint import Blueprint
from cortex_engine.graph.models import Graph, ToolNode
from cortex_workspace.access import Role, granted
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases.models import StoredCanvas

NEEDS_FACTS = ("learned", "not_learned", "not_stored")


class EvaluationRequest(Strict):
    """Give `set_id` or `cases`."""

    set_id: UUID | None = None
    cases: Cases | None = None
    name: Name | None = None
    revision: int | None = Field(default=None, ge=0, lt=2**31)  # By default, the latest.
    # With either of these, every node that asks a model asks that one.
    provider: str | None = Field(default=None, max_length=100)
    model: str | None = Field(default=None, max_length=200)


@dataclass(frozen=True)
class Evaluations:
    db: Database
    starter: Starter
    executions: Executions
    sets: CaseSets

    async def start(self, user: User, canvas: StoredCanvas, asked: EvaluationRequest) -> Evaluation:
        if (asked.set_id is None) == (asked.cases is None):
            raise InvalidRequest("Give either set_id or cases.")
        kept = await self.sets.open(canvas, asked.set_id) if asked.set_id else None
        if not (cases := kept.cases if kept else asked.cases):
            raise InvalidRequest("There are no cases to run. Add some.")
        blueprint = await self._blueprint(user, canvas, asked)
        turns = [
            (blueprint, order)
            for number, case in enumerate(cases, start=1)
            for order in await self._orders(user, blueprint, number, case)
        ]
        return await self.store(
            user,
            asked.name or (kept.name if kept else "Cases"),
            turns,
            **asked.model_dump(include={"set_id", "provider", "model"}),
            revision=blueprint.canvas.revision,
            digest=digest_of(blueprint.graphs, cases),
        )

    async def store(
        self, user: User, name: str, turns: Sequence[tuple[Blueprint, Order]], **columns: object
    ) -> Evaluation:
        """Every turn's run, or none. They are all on one canvas."""
        (blueprint, _), evaluation_id = turns[0], uuid4()
        usual = [provider.batch_concurrency for provider in blueprint.providers]
        concurrency = min(usual, default=Provider.batch_concurrency)
        for_org = all(order.for_org for _, order in turns)
        columns |= {"id": evaluation_id, "cases": len({order.scratch_id for _, order in turns})}
        await self.starter.require_room(user, blueprint, len(turns))
        async with self.starter.storing() as conn:
            canvas_id = blueprint.canvas.id
            await batches.insert(
                conn, evaluation_id, canvas_id, user.id, name, concurrency, for_org
            )
            await insert_row(conn, "evaluations", columns)
            for row, (drawn, order) in enumerate(turns, start=1):
                placed = {"batch_id": evaluation_id, "batch_row": row, "for_org": for_org}
                await store(conn, drawn, order.model_copy(update=placed))
            await queue.admit(conn, evaluation_id)
        return await self.open(user, evaluation_id, "viewer")

    async def open(self, user: User, evaluation_id: UUID, need: Role) -> Evaluation:
        return granted(await results.by_id(self.db, user.id, evaluation_id), need, "evaluation")

    async def search(
        self, user: User, canvas_id: UUID, limit: int, cursor: str | None
    ) -> Page[Evaluation]:
        rows = await results.on_canvas(self.db, user.id, canvas_id, read_cursor(cursor), limit + 1)
        return page_of(rows, limit, lambda it: (it.created_at, it.id))

    async def cases(self, evaluation_id: UUID, limit: int, cursor: str | None) -> Page[CaseResult]:
        found = await results.cases_of(self.db, evaluation_id, read_number(cursor, 0), limit + 1)
        more = str(found[limit - 1].number) if len(found) > limit else None
        return Page(items=found[:limit], next_cursor=more)

    async def cancel(self, evaluation_id: UUID) -> None:
        # From the end, so that stopping one does not admit the next.
        query = "SELECT id FROM cortex.executions WHERE batch_id = $1 AND ended_at IS NULL"
        for (run_id,) in await self.db.fetch(f"{query} ORDER BY batch_row DESC", evaluation_id):
            await self.executions.cancel(run_id)

    async def _blueprint(
        self, user: User, canvas: StoredCanvas, asked: EvaluationRequest
    ) -> Blueprint:
        blueprints = self.starter.blueprints
        if asked.revision not in (None, canvas.revision):
            version = await blueprints.canvases.version(canvas, asked.revision or 0)
            canvas = canvas.model_copy(
                update={"graph": version.graph, "revision": version.revision}
            )
        blueprint = await self.starter.blueprint(user, canvas)
        if not (asked.provider or asked.model):
            return blueprint
        graphs = {id_: _asking(graph, asked) for id_, graph in blueprint.graphs.items()}
        return await blueprints.draw(user, canvas, graphs.pop(canvas.id), graphs)

    async def _orders(
        self, user: User, blueprint: Blueprint, number: int, case: EvaluationCase
    ) -> list[Order]:
        _require_fit(blueprint, case)
        subject = case.subject
        if subject is None and blueprint.graph.trigger_config.subject:
            subject = outsiders_subject(None)  # Such a canvas stores nothing without one.
        orders: list[Order] = []
        for place, turn in enumerate(case.turns, start=1):
            if place == 1 or turn.new_conversation:
                conversation_id = str(uuid4()) if len(case.turns) > 1 else None
            request = RunRequest(
                input=turn.input,
                subject=subject,
                attachment_ids=turn.attachment_ids,
                conversation_id=conversation_id,
            )
            order = await self.starter.order(user, blueprint, request, label=case.label)
            trial = Trial(
                case=number,
                memories=case.memories if place == 1 else [],
                answers=case.answers,
                checks=turn.checks,
                learns=place < len(case.turns) or any(it.op in NEEDS_FACTS for it in turn.checks),
            )
            scratch_id = (orders[0] if orders else order).id
            orders.append(order.model_copy(update={"trial": trial, "scratch_id": scratch_id}))
        return orders


def _asking(graph: Graph, asked: EvaluationRequest) -> Graph:
    """With no fallback, which would answer in the name of the model that is being tried."""
    drawing, users = graph.document(), {node.id for node in graph.model_users}
    for node in drawing["nodes"]:
        if node["id"] in users:
            config = node.setdefault("config", {})
            config |= {"provider": asked.provider or config.get("provider"), "model": asked.model}
            config.pop("fallback", None)
    return Graph.model_validate(drawing)


def _require_fit(blueprint: Blueprint, case: EvaluationCase) -> None:
    nodes = (node for graph in blueprint.graphs.values() for node in graph.nodes)
    tools = {node.id for node in nodes if isinstance(node, ToolNode)}
    for path in case.answers:
        if path.rpartition("/")[2] not in tools:
            raise InvalidRequest(
                f"The case “{case.label}” has an answer for “{path}”, which is no tool node here."
            )
