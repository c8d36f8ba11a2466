"""A graph together with all that it names: sub-pipelines and pools, checked for one person."""

from dataclasses import dataclass, field
from uuid import UUID

from cortex_core.text import listed
from cortex_engine.graph.models import Graph, LoopNode, Nesting
from cortex_engine.graph.plan import make_plan
from cortex_engine.graph.problems import InvalidGraph, MissingPart, Problem, about
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases.service import Canvases
from cortex_workspace.pools.service import Pools

MAX_DEPTH = 8
MAX_PIPELINES = 100
MAX_STEPS = 200_000  # With every loop at its cap.
GONE = "that does not exist, or that you do not have access to"


@dataclass(frozen=True)
class Blueprint:
    canvas_id: UUID
    graph: Graph
    pipelines: dict[UUID, Graph]

    @property
    def pool_ids(self) -> set[UUID]:
        graphs = {self.canvas_id: self.graph, **self.pipelines}
        return {*graphs, *(pool for graph in graphs.values() for pool in graph.named_pools)}


@dataclass(frozen=True)
class Blueprints:
    canvases: Canvases
    pools: Pools

    async def draw(
        self, user: User, canvas_id: UUID, graph: Graph, copies: dict[UUID, Graph] | None = None
    ) -> Blueprint:
        """Raise `InvalidGraph` unless it can run. `copies` stand in for today's sub-pipelines."""
        survey = _Survey(self, user, copies or {})
        await survey.visit(graph, {canvas_id: "this canvas"})
        return Blueprint(canvas_id, graph, survey.pipelines)


@dataclass(frozen=True)
class _Extent:
    steps: int
    depth: int


@dataclass
class _Survey:
    services: Blueprints
    user: User
    copies: dict[UUID, Graph]
    pipelines: dict[UUID, Graph] = field(default_factory=dict)
    extents: dict[UUID, _Extent] = field(default_factory=dict)

    async def visit(self, graph: Graph, trail: dict[UUID, str]) -> _Extent:
        """`trail` names the canvases from the outermost to this one."""
        make_plan(graph, next(reversed(trail)))
        for pool_id, pool in graph.named_pools.items():
            if await self.services.pools.find(self.user, pool_id) is None:
                raise MissingPart(
                    [about([pool], f"{{}} stands for a pool {GONE}. Choose another.")]
                )
        steps, depth = len(graph.nodes), 0
        for node in graph.nestings:
            inner = await self._enter(node, trail)
            steps += inner.steps * (node.config.cap if isinstance(node, LoopNode) else 1)
            depth = max(depth, inner.depth + 1)
            if steps > MAX_STEPS:
                raise _refusal(node, f"could take the run past {MAX_STEPS:,} steps. Lower a cap.")
        return _Extent(steps, depth)

    async def _enter(self, node: Nesting, trail: dict[UUID, str]) -> _Extent:
        canvas_id = node.config.canvas_id
        assert canvas_id is not None  # The plan has been made.
        if canvas_id in trail:
            names = list(trail.values())[list(trail).index(canvas_id) :]
            by = f", by way of {listed(names[1:])}" if names[1:] else ""
            raise _refusal(node, f"makes {names[0]} include itself{by}. Choose another canvas.")
        known = self.extents.get(canvas_id)
        if len(trail) + (known.depth if known else 0) > MAX_DEPTH:
            raise _refusal(node, f"nests pipelines more than {MAX_DEPTH} deep. Flatten some.")
        if known:
            return known
        if len(self.pipelines) >= MAX_PIPELINES:
            raise _refusal(node, f"makes more than {MAX_PIPELINES} sub-pipelines. Join some.")
        canvas = await self.services.canvases.find(self.user, canvas_id)
        if canvas is None:
            raise MissingPart([about([node], f"{{}} runs a canvas {GONE}. Choose another.")])
        graph = self.copies.get(canvas_id) or Graph.model_validate(canvas.graph)
        self.pipelines[canvas_id] = graph
        try:
            self.extents[canvas_id] = await self.visit(
                graph, {**trail, canvas_id: f"“{canvas.name}”"}
            )
        except InvalidGraph as error:
            raise type(error)([_inside(node, canvas.name, p) for p in error.problems]) from None
        return self.extents[canvas_id]


def _refusal(node: Nesting, fault: str) -> InvalidGraph:
    return InvalidGraph([about([node], f"{{}} {fault}")])


def _inside(node: Nesting, canvas_name: str, problem: Problem) -> Problem:
    """The author is looking at the outer canvas, so the mark goes on the node they can see."""
    return about([node], f"{{}} runs “{canvas_name}”, which cannot run: {problem.message}")
