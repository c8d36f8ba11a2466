"""A graph with all that it names: sub-pipelines, pools and tools, checked for a person."""

from dataclasses import dataclass, field
from uuid import UUID

from cortex_core.providers.provider import Provider
from cortex_core.providers.service import Providers
from cortex_core.schema import Schema
from cortex_core.text import listed
from cortex_engine.graph import consent
from cortex_engine.graph.consent import Consent, Edit
from cortex_engine.graph.models import Graph, LoopNode, Nesting, Node
from cortex_engine.graph.plan import make_plan
from cortex_engine.graph.problems import InvalidGraph, MissingPart, Problem, ViewOnlyPart, about
from cortex_engine.graph.sandbox import syntax_problems
from cortex_engine.graph.tool_problems import tool_problems
from cortex_engine.graph.variable_problems import field_problems
from cortex_engine.tools.registry import Registry
from cortex_workspace.access import Thing, suffices
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases.models import StoredCanvas
from cortex_workspace.canvases.service import Canvases
from cortex_workspace.pools.models import Pool
from cortex_workspace.pools.service import Pools, own_pool

MAX_DEPTH = 8
MAX_PIPELINES = 100
MAX_STEPS = 200_000  # With every loop at its cap.
GONE = "that does not exist, or that you do not have access to"


class ReachedPool(Schema):
    owner_id: UUID
    held: bool = False  # What the run writes for it waits as proposals.


@dataclass(frozen=True)
class Blueprint:
    canvas: StoredCanvas
    graph: Graph
    pipelines: dict[UUID, Graph]
    reached: dict[UUID, Pool]  # Each canvas's own pool too, which stands for the canvas.
    revisions: dict[UUID, int]  # Of the canvas and its sub-pipelines.
    uses_accounts: bool  # Or other data of its starter's, through a tool.
    consent: Consent | None
    providers: list[Provider]  # The first choice of each node that asks a model, each once.

    @property
    def graphs(self) -> dict[UUID, Graph]:
        return {self.canvas.id: self.graph, **self.pipelines}

    @property
    def stays_in_org(self) -> bool:
        """Then its runs are the org's. One that reaches further is its starter's alone."""
        org_id = self.canvas.org_id
        at_home = all(pool.org_id == org_id for pool in self.reached.values())
        return org_id is not None and at_home and not self.uses_accounts

    def pools(self, for_org: bool) -> dict[UUID, ReachedPool]:
        """A private run may read what an org's members may not, so it only proposes to them."""
        return {
            pool.id: ReachedPool(
                owner_id=pool.owner_id,
                held=pool.org_id is not None and (pool.review or not for_org),
            )
            for pool in self.reached.values()
        }


@dataclass(frozen=True)
class Blueprints:
    canvases: Canvases
    pools: Pools
    tools: Registry
    providers: Providers

    async def draw(
        self,
        user: User,
        canvas: StoredCanvas,
        graph: Graph,
        copies: dict[UUID, Graph] | None = None,
        edits: list[Edit] | None = None,
    ) -> Blueprint:
        """Raise `InvalidGraph` unless it can run.

        `copies` stand in for today's sub-pipelines, and `edits` for who has edited them by today.
        """
        survey = _Survey(self, user, copies or {}, {canvas.id: own_pool(user, canvas)})
        await survey.visit(graph, {canvas.id: "this canvas"})
        # Its own pool, and that of a canvas which others own, hold only what those put there.
        pools = [
            f"your pool “{pool.name}”"
            for pool in survey.reached.values()
            if pool.org_id is None and pool.role == "owner" and pool.id != canvas.id
        ]
        revisions, lacking = {**survey.revisions, canvas.id: canvas.revision}, None
        personal = [*survey.personal_tools, *pools]
        homes = {pool.org_id for pool in survey.reached.values()}
        if personal or len(homes) > 1:
            db = self.canvases.db
            edits = await consent.edits_up_to(db, revisions) if edits is None else edits
            personal += await consent.beyond_editors(db, edits, survey.reached)
            lacking = await consent.lacking(db, user.id, edits, personal) if personal else None
        uses_accounts = bool(survey.personal_tools)
        providers = list(survey.providers)
        return Blueprint(
            canvas,
            graph,
            survey.pipelines,
            survey.reached,
            revisions,
            uses_accounts,
            lacking,
            providers,
        )


@dataclass(frozen=True)
class _Extent:
    steps: int
    depth: int


@dataclass
class _Survey:
    services: Blueprints
    user: User
    copies: dict[UUID, Graph]
    reached: dict[UUID, Pool]
    pipelines: dict[UUID, Graph] = field(default_factory=dict)
    extents: dict[UUID, _Extent] = field(default_factory=dict)
    revisions: dict[UUID, int] = field(default_factory=dict)
    personal_tools: dict[str, None] = field(default_factory=dict)  # By title, in order.
    providers: dict[Provider, None] = field(default_factory=dict)

    async def visit(self, graph: Graph, trail: dict[UUID, str]) -> _Extent:
        """`trail` names the canvases from the outermost to this one."""
        plan = make_plan(graph, next(reversed(trail)))
        if problems := [*field_problems(plan), *await syntax_problems(graph)]:
            raise InvalidGraph(problems)
        for pool_id, memory in graph.named_pools.items():
            pool = await self.services.pools.find(self.user, pool_id)
            self.reached[pool_id] = _usable(pool, memory, "stands for a pool")
        org_id = self.reached[next(reversed(trail))].org_id
        if graph.named_tools:
            await self._check_tools(graph, org_id is None)
        await self._check_providers(graph, org_id)
        steps, depth = len(graph.nodes), 0
        for node in graph.nestings:
            inner = await self._enter(node, trail)
            steps += inner.steps * (node.config.cap if isinstance(node, LoopNode) else 1)
            depth = max(depth, inner.depth + 1)
            if steps > MAX_STEPS:
                raise _refusal(node, f"could take the run past {MAX_STEPS:,} steps. Lower a cap.")
        return _Extent(steps, depth)

    async def _check_tools(self, graph: Graph, on_own_canvas: bool) -> None:
        if problems := await tool_problems(graph, self.services.tools):
            raise InvalidGraph(problems)
        tools = await self.services.tools.all(*(name for _, name in graph.named_tools))
        used = (tools[name] for _, name in graph.named_tools if name in tools)
        self.personal_tools |= {
            f"“{tool.title}”": None
            for tool in used
            if tool.personal or (tool.uses_secrets and on_own_canvas)
        }

    async def _check_providers(self, graph: Graph, org_id: UUID | None) -> None:
        catalog, problems = await self.services.providers.catalog(), []
        for node in graph.model_users:
            for choice in filter(None, (node.config, node.config.fallback)):
                if (provider := catalog.find(choice.provider, org_id)) is None:
                    fault = f"{{}} uses the provider “{choice.provider}”, which is not set up here."
                    problems.append(
                        about([node], f"{fault} Add it in Settings, or choose another.")
                    )
                elif choice is node.config:
                    self.providers[provider] = None
        if problems:
            raise InvalidGraph(problems)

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
        found = await self.services.canvases.find(self.user, canvas_id)
        canvas = _usable(found, node, "runs a canvas")
        self.reached[canvas_id] = own_pool(self.user, canvas)
        self.revisions[canvas_id] = canvas.revision
        graph = self.copies.get(canvas_id) or Graph.model_validate(canvas.graph)
        self.pipelines[canvas_id] = graph
        try:
            self.extents[canvas_id] = await self.visit(
                graph, {**trail, canvas_id: f"“{canvas.name}”"}
            )
        except InvalidGraph as error:
            raise type(error)([_inside(node, canvas.name, p) for p in error.problems]) from None
        return self.extents[canvas_id]


def _usable(found: Thing | None, node: Node, what: str) -> Thing:
    if found is None:
        raise MissingPart([about([node], f"{{}} {what} {GONE}. Choose another.")])
    if not suffices(found.role, "editor"):
        raise ViewOnlyPart([about([node], f"{{}} {what} that you may only view. Choose another.")])
    return found


def _refusal(node: Nesting, fault: str) -> InvalidGraph:
    return InvalidGraph([about([node], f"{{}} {fault}")])


def _inside(node: Nesting, canvas_name: str, problem: Problem) -> Problem:
    """The author is looking at the outer canvas, so the mark goes on the node they can see."""
    return about([node], f"{{}} runs “{canvas_name}”, which cannot run: {problem.message}")
