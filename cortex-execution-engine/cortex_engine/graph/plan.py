"""The steps that a valid graph asks for, and which of them wait for which."""

from collections import defaultdict
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from cortex_engine.graph.models import AgentNode, Graph, MessageEdge, Node
from cortex_engine.graph.problems import InvalidGraph, Problem, about, wiring_problems

# A step is known by its path. A node's path is its id; the other steps have a colon, which no
# id can hold.
FACTS = ":facts"
# Stands between the pool's writers and those who wait for them, which keeps the order linear in
# the number of edges rather than writers times waiters.
POOL_WRITTEN = ":pool"


def facts_path(agent_id: str) -> str:
    """The step that stores an agent's facts. Its successors need not wait for that."""
    return agent_id + FACTS


@dataclass(frozen=True)
class Plan:
    graph: Graph
    nodes: dict[str, Node]
    senders: dict[str, list[str]]  # Who sends each node text, in the order of the edges.
    readers: set[str]
    writers: set[str]
    waiters: set[str]  # Agents with an edge marked `after_writers`.
    after: dict[str, list[str]]  # Every step, and the steps that must settle before it.

    def ancestors(self, path: str) -> set[str]:
        found: set[str] = set()
        unvisited = [path]
        while unvisited:
            new = set(self.after[unvisited.pop()]) - found
            found |= new
            unvisited += new
        return found


def make_plan(graph: Graph) -> Plan:
    """Raise `InvalidGraph` unless the graph can run."""
    if problems := list(wiring_problems(graph)):
        raise InvalidGraph(problems)
    nodes = {node.id: node for node in graph.nodes}

    senders: defaultdict[str, dict[str, None]] = defaultdict(dict)
    readers, writers, waiters = set[str](), set[str](), set[str]()
    for edge in graph.edges:
        if isinstance(edge, MessageEdge):
            senders[edge.target][edge.source] = None
        else:
            agent = edge.source if nodes[edge.source].kind == "agent" else edge.target
            if edge.access != "write":
                readers.add(agent)
            if edge.access != "read":
                writers.add(agent)
            if edge.after_writers:
                waiters.add(agent)

    after = {node.id: list(senders[node.id]) for node in graph.nodes if node.kind != "memory"}
    for node in graph.nodes:
        if isinstance(node, AgentNode) and (node.id in writers or node.config.private_memory):
            after[facts_path(node.id)] = [node.id]
    if waiters:
        after[POOL_WRITTEN] = [facts_path(writer) for writer in sorted(writers - waiters)]
        for waiter in waiters:
            after[waiter].append(POOL_WRITTEN)

    try:
        TopologicalSorter(after).prepare()
    except CycleError as error:
        raise InvalidGraph([_cycle(error.args[1], nodes)]) from None
    incoming = {node_id: list(senders[node_id]) for node_id in nodes}
    return Plan(graph, nodes, incoming, readers, writers, waiters, after)


def _cycle(paths: list[str], nodes: dict[str, Node]) -> Problem:
    members = [nodes[path] for path in dict.fromkeys(paths) if path in nodes]
    if POOL_WRITTEN in paths:
        return about(
            members,
            "{} wait for each other: one waits for the pool's writers, and a writer waits for "
            "its message. Remove that message edge, or turn off “after writers”.",
        )
    if len(members) == 1:
        return about(members, "{} sends messages to itself. Remove that edge.")
    return about(members, "{} form a cycle, so none of them can start. Remove one of its edges.")
