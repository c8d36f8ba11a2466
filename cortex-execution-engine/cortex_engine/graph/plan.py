"""The steps that a valid graph asks for, and which of them wait for which."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from uuid import UUID

from cortex_engine.graph.config_problems import config_problems
from cortex_engine.graph.models import (
    AgentNode,
    Fallible,
    Graph,
    MemoryNode,
    MessageEdge,
    Nesting,
    Node,
    TriggerNode,
    is_error_edge,
)
from cortex_engine.graph.problems import InvalidGraph, Problem, about, wiring_problems

# A step is known by its path. A node's path is its id; the other steps have a colon, which no
# id can hold.
FACTS = ":facts"
# One such step stands between a pool's writers and those who wait for them, which keeps the
# order linear in the number of edges rather than writers times waiters.
POOL_WRITTEN = ":pool/"

Pools = defaultdict[str, set[UUID]]  # By agent.


def facts_path(agent_id: str) -> str:
    """The step that stores what an agent heard and said. Its successors need not wait for that."""
    return agent_id + FACTS


@dataclass(frozen=True)
class Plan:
    canvas_id: UUID
    graph: Graph
    nodes: dict[str, Node]
    senders: dict[str, list[str]]  # Who sends each node text, in the order of the edges.
    cases: dict[
        tuple[str, str], set[str | None]
    ]  # For each edge but error edges: a branch's cases.
    error_edges: dict[str, set[str]]  # By source.
    reads: Pools
    writes: Pools
    after: dict[str, list[str]]  # Every step, and the steps that must settle before it.
    hiding_canvases: frozenset[UUID] = frozenset()  # Sub-pipelines whose output follows a hider.
    _barred: dict[tuple[str, bool], set[str]] = field(default_factory=dict)

    def awaited_facts(self, agent_id: str) -> list[str]:
        """The writers' steps that an agent's `after_writers` edges make it wait for."""
        barriers = (path for path in self.after[agent_id] if path.startswith(POOL_WRITTEN))
        return [path for barrier in barriers for path in self.after[barrier]]

    def ancestors(self, path: str) -> set[str]:
        found: set[str] = set()
        unvisited = [path]
        while unvisited:
            new = set(self.after[unvisited.pop()]) - found
            found |= new
            unvisited += new
        return found

    @cached_property
    def hiding(self) -> list[str]:
        """The nodes that hide the input."""
        return [
            node.id
            for node in self.graph.nodes
            if (isinstance(node, Fallible | TriggerNode) and node.config.hides_input)
            or (isinstance(node, Nesting) and node.config.canvas_id in self.hiding_canvases)
        ]

    @cached_property
    def may_bar(self) -> list[str]:
        """The nodes whose failure can keep others from starting."""
        nodes = (node for node in self.graph.nodes if isinstance(node, Fallible))
        stopping = (
            it.id for it in nodes if it.config.on_error == "stop" or isinstance(it, Nesting)
        )
        return [*self.hiding, *stopping]

    @cached_property
    def hiders(self) -> dict[str, list[str]]:
        """For each node after one that hides the input: the nearest such nodes."""
        nearest: dict[str, list[str]] = {}
        hiding = set(self.hiding)
        for node_id in self._in_order if hiding else ():
            ways = ([it] if it in hiding else nearest.get(it, []) for it in self.senders[node_id])
            if found := list(dict.fromkeys(hider for way in ways for hider in way)):
                nearest[node_id] = found
        return nearest

    @cached_property
    def input_carriers(self) -> set[str]:
        """The trigger, and the nodes that pass its text on as it is."""
        carriers: set[str] = set()
        for node_id in self._in_order:
            kind, is_fed = self.nodes[node_id].kind, carriers.intersection(self.senders[node_id])
            # A person can take things out of an approval's text.
            passes_on = kind == "branch" or (kind == "approval" and node_id not in self.hiding)
            if kind == "trigger" or (passes_on and is_fed and node_id not in self.hiders):
                carriers.add(node_id)
        return carriers

    def barred_by(self, failed: str, stops: bool) -> set[str]:
        """Those that may not start once this node has failed. Its error path is spared."""
        if (failed, stops) not in self._barred:
            barred = set(self.nodes) if stops else self._from({failed}.intersection(self.hiding))
            self._barred[failed, stops] = barred - self._from(self.error_edges.get(failed, ()))
        return self._barred[failed, stops]

    @cached_property
    def _in_order(self) -> list[str]:
        return list(TopologicalSorter(self.senders).static_order())

    def _from(self, starts: Iterable[str]) -> set[str]:
        """Those nodes, and all that their messages lead to."""
        found = set(starts)
        for node_id in self._in_order if found else ():
            if not found.isdisjoint(self.senders[node_id]):
                found.add(node_id)
        return found


def make_plans(graphs: Mapping[UUID, Graph]) -> dict[UUID, Plan]:
    """For a canvas and its sub-pipelines. One that hides its input hides it from its caller too."""
    plans = {canvas_id: lay_out(graph, canvas_id) for canvas_id, graph in graphs.items()}
    known: frozenset[UUID] = frozenset()
    while (found := frozenset(id_ for id_, plan in plans.items() if _hides(plan))) != known:
        known = found
        plans = {id_: replace(plan, hiding_canvases=known) for id_, plan in plans.items()}
    return plans


def _hides(plan: Plan) -> bool:
    return any(plan.nodes[node_id].kind == "output" for node_id in plan.hiders)


def make_plan(graph: Graph, canvas_id: UUID) -> Plan:
    """Raise `InvalidGraph` unless the graph can run."""
    if problems := [*wiring_problems(graph), *config_problems(graph)]:
        raise InvalidGraph(problems)
    plan = lay_out(graph, canvas_id)
    if idle := [plan.nodes[it] for it in plan.hiding if it in plan.input_carriers]:
        fault = "{} passes the input on as it is, so it cannot hide it. Let a later node do that."
        raise InvalidGraph([about([node], fault) for node in idle])
    return plan


def lay_out(graph: Graph, canvas_id: UUID) -> Plan:
    """For a graph that is wired rightly, whatever its nodes' settings."""
    nodes = {node.id: node for node in graph.nodes}
    pools = {n.id: n.config.pool_id or canvas_id for n in graph.nodes if isinstance(n, MemoryNode)}

    senders: dict[str, dict[str, None]] = {node_id: {} for node_id in nodes}
    cases: dict[tuple[str, str], set[str | None]] = {}
    error_edges: dict[str, set[str]] = {}
    reads, writes, waits = Pools(set), Pools(set), Pools(set)
    for edge in graph.edges:
        if isinstance(edge, MessageEdge):
            senders[edge.target][edge.source] = None
            if is_error_edge(edge, nodes[edge.source]):
                error_edges.setdefault(edge.source, set()).add(edge.target)
            else:
                cases.setdefault((edge.source, edge.target), set()).add(edge.case)
            continue
        agent, pool = sorted((edge.source, edge.target), key=pools.__contains__)
        if edge.access != "write":
            reads[agent].add(pools[pool])
        if edge.access != "read":
            writes[agent].add(pools[pool])
        if edge.after_writers:
            waits[agent].add(pools[pool])

    after = {node_id: list(senders[node_id]) for node_id in nodes if node_id not in pools}
    for node in graph.nodes:
        if isinstance(node, AgentNode) and (writes[node.id] or node.config.private_memory):
            after[facts_path(node.id)] = [node.id]
        for pool_id in waits[node.id]:
            after[node.id].append(f"{POOL_WRITTEN}{pool_id}")
        for pool_id in waits[node.id] | writes[node.id]:
            unmarked_writers = after.setdefault(f"{POOL_WRITTEN}{pool_id}", [])
            if pool_id not in waits[node.id]:
                unmarked_writers.append(facts_path(node.id))

    try:
        TopologicalSorter(after).prepare()
    except CycleError as error:
        raise InvalidGraph([_cycle(error.args[1], nodes)]) from None
    ordered = {node_id: list(ids) for node_id, ids in senders.items()}
    return Plan(canvas_id, graph, nodes, ordered, cases, error_edges, reads, writes, after)


def _cycle(paths: list[str], nodes: dict[str, Node]) -> Problem:
    members = [nodes[path] for path in dict.fromkeys(paths) if path in nodes]
    if any(path.startswith(POOL_WRITTEN) for path in paths):
        return about(
            members,
            "{} wait for each other: one waits for the pool's writers, and a writer waits for "
            "its message. Remove that message edge, or turn off “after writers”.",
        )
    if len(members) == 1:
        return about(members, "{} sends messages to itself. Remove that edge.")
    return about(
        members, "{} form a cycle, so none can start. Remove one of its edges, or use a loop node."
    )
