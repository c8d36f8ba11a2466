"""Settings that do nothing. They keep no graph from running, but their author expects an effect."""

from collections.abc import Iterator
from difflib import get_close_matches

from cortex_core.schema import Schema
from cortex_engine.graph.models import (
    AgentNode,
    BranchNode,
    Edge,
    Fallible,
    Graph,
    GraphPart,
    LoopNode,
    MemoryEdge,
    Node,
    OutputNode,
    asks_a_model,
    conditions_of,
)
from cortex_engine.graph.variable_problems import near_misses
from cortex_engine.graph.variables import GIVEN

Reasons = Iterator[tuple[str, str]]  # A setting's name, and why it does nothing.


class IdleSetting(Schema):
    node_id: str
    message: str
    config_key: str | None = None  # Set when removing this key from the node's config cures it.


def idle_settings(graph: Graph) -> list[IdleSetting]:
    readers = {
        end
        for edge in graph.edges
        if isinstance(edge, MemoryEdge) and edge.access != "write"
        for end in (edge.source, edge.target)
    }
    names = {*GIVEN, *(node.id for node in graph.nodes)}
    return [
        *(
            _idle(node.id, *miss)
            for node in graph.nodes
            for miss in dict(near_misses(node, names)).items()
        ),
        *(idle for node in graph.nodes for idle in _in_node(node, node.id in readers)),
        *(idle for edge in graph.edges for idle in _in_edge(edge)),
    ]


def _in_node(node: Node, reads_pool: bool) -> Iterator[IdleSetting]:
    known = {} if isinstance(node, OutputNode) else type(node.config).model_fields
    for name, why in _unknown(node):
        yield _idle(node.id, f"“{name}”", "it belongs inside “config”." if name in known else why)
    if isinstance(node, OutputNode):
        return
    changed = node.config.model_dump(exclude_defaults=True)
    for name, why in [*_unknown(node.config), *_unused(node, reads_pool)]:
        if name in changed:
            yield _idle(node.id, f"“{name}”", why, config_key=name)
    if isinstance(node, Fallible) and node.config.retry:
        for name, why in _unknown(node.config.retry):
            yield _idle(node.id, f"“{name}” in “retry”", why)
    for condition in conditions_of(node):
        for name, why in _unknown(condition):
            yield _idle(node.id, f"“{name}” in a condition", why)


def _in_edge(edge: Edge) -> Iterator[IdleSetting]:
    reasons = list(_unknown(edge))
    if isinstance(edge, MemoryEdge) and edge.after_writers and edge.access == "write":
        reasons.append(("after_writers", "that edge only writes."))
    for name, why in reasons:
        yield _idle(edge.source, f"“{name}” on the edge to “{edge.target}”", why)


def _idle(node_id: str, what: str, why: str, config_key: str | None = None) -> IdleSetting:
    message = f"{what} does nothing: {why}"
    return IdleSetting(node_id=node_id, message=message, config_key=config_key)


def _unknown(part: GraphPart) -> Reasons:
    for name, value in (part.model_extra or {}).items():
        if value not in (None, {}):
            meant = get_close_matches(name, type(part).model_fields, n=1)
            yield name, f"did you mean “{meant[0]}”?" if meant else "there is no such setting."


def _unused(node: Node, reads_pool: bool) -> Reasons:
    """Settings that the node's others, or its edges, leave without a use."""
    if node.kind in ("trigger", "text", "approval"):
        yield "retry", "another attempt would come out the same."
    if isinstance(node, AgentNode):
        if not node.config.tools:
            yield "max_steps", "this agent has no tools."
        if not reads_pool and not node.config.private_memory:
            for name in ("recall_limit", "recall_tokens"):
                yield name, "this agent reads no memory."
    if isinstance(node, BranchNode | LoopNode) and not asks_a_model(node):
        for name in ("provider", "model", "fallback"):
            yield name, "no condition here asks a model."
    if isinstance(node, LoopNode):
        if node.config.mode == "each":
            yield "until", "this loop runs once for each item."
        else:
            for name in ("items_field", "concurrency"):
                yield name, "this loop repeats, and has no items."
