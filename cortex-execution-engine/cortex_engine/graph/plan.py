"""The steps that a valid graph asks for, and which of them wait for which."""

from collections import defaultdict
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from uuid import UUID

from cortex_engine.graph.config_problems import config_problems
from cortex_engine.graph.models import AgentNode, Graph, MemoryNode, MessageEdge, Node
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
    cases: dict[tuple[str, str], set[str]]  # From a branch to a node: the cases that lead there.
    reads: Pools
    writes: Pools
    after: dict[str, list[str]]  # Every step, and the steps that must settle before it.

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


def make_plan(graph: Graph, canvas_id: UUID) -> Plan:
    """Raise `InvalidGraph` unless the graph can run."""
    if problems := [*wiring_problems(graph), *config_problems(graph)]:
        raise InvalidGraph(problems)
    nodes = {node.id: node for node in graph.nodes}
    pools = {n.id: n.config.pool_id or canvas_id for n in graph.nodes if isinstance(n, MemoryNode)}

    senders: dict[str, dict[str, None]] = {node_id: {} for node_id in nodes}
    cases: dict[tuple[str, str], set[str]] = {}
    reads, writes, waits = Pools(set), Pools(set), Pools(set)
    for edge in graph.edges:
        if isinstance(edge, MessageEdge):
            senders[edge.target][edge.source] = None
            if edge.case and nodes[edge.source].kind == "branch":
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
    return Plan(canvas_id, graph, nodes, ordered, cases, reads, writes, after)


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
