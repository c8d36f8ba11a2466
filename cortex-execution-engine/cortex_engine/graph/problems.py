"""Why a graph cannot run, said so that its author can find the place."""

from collections import Counter
from collections.abc import Iterator

from cortex_core.errors import InvalidRequest
from cortex_core.schema import Schema
from cortex_core.text import listed
from cortex_engine.graph.models import (
    ELSE,
    BranchNode,
    Edge,
    Graph,
    MessageEdge,
    Node,
    is_error_edge,
)

MOST_REPORTED = 20


class Problem(Schema):
    message: str
    node_ids: list[str] = []


class InvalidGraph(InvalidRequest):
    code = "invalid_graph"

    def __init__(self, problems: list[Problem]) -> None:
        self.problems = problems[:MOST_REPORTED]
        super().__init__(" ".join(problem.message for problem in self.problems))


class MissingPart(InvalidGraph):
    """The graph names something that is gone, or that the caller may not see."""

    status = 404
    code = "not_found"


class ViewOnlyPart(InvalidGraph):
    status = 403
    code = "forbidden"


def named(nodes: list[Node]) -> str:
    """People know a node by its name, and programs by its id."""
    return listed([f"“{node.name}” ({node.id})" if node.name else f"“{node.id}”" for node in nodes])


def about(nodes: list[Node], sentence: str) -> Problem:
    """The nodes' names take the place of the first `{}`."""
    message = sentence.replace("{}", named(nodes), 1)
    return Problem(message=message, node_ids=[node.id for node in nodes])


def wiring_problems(graph: Graph) -> Iterator[Problem]:
    """Everything but cycles, which only show once the order of work is known."""
    nodes = {node.id: node for node in graph.nodes}
    for node_id, count in Counter(node.id for node in graph.nodes).items():
        if count > 1:
            message = f"{count} nodes have the id “{node_id}”. Give each its own."
            yield Problem(message=message, node_ids=[node_id])

    triggers: list[Node] = [node for node in graph.nodes if node.kind == "trigger"]
    if not triggers:
        yield Problem(message="Add a trigger, which gives the run its input.")
    if len(triggers) > 1:
        yield about(triggers, "{} are all triggers. Keep one.")
    if all(node.kind in ("trigger", "memory") for node in graph.nodes):
        yield Problem(message="Add an agent or an output: there is nothing to run.")

    for edge in graph.edges:
        if problem := _edge_problem(edge, nodes):
            yield problem

    fed = {edge.target for edge in graph.edges if isinstance(edge, MessageEdge)}
    for node in graph.nodes:
        if node.kind not in ("trigger", "agent", "memory") and node.id not in fed:
            yield about([node], f"Nothing leads to the {node.kind} {{}}. Connect a node to it.")


def _labels(branch: BranchNode) -> list[str]:
    return [*(case.label for case in branch.config.cases), ELSE]


def _edge_problem(edge: Edge, nodes: dict[str, Node]) -> Problem | None:
    ends = [nodes[end] for end in (edge.source, edge.target) if end in nodes]
    if len(ends) < 2:
        missing = edge.target if edge.source in nodes else edge.source
        return Problem(
            message=f"The edge from “{edge.source}” to “{edge.target}” names “{missing}”, "
            "which is not on the canvas. Remove the edge.",
            node_ids=[node.id for node in ends],
        )
    source, target = ends
    if isinstance(edge, MessageEdge):
        if "memory" in (source.kind, target.kind):
            return about(ends, "{} are joined by a message edge. A pool takes memory edges only.")
        if source.kind == "output" or target.kind == "trigger":
            return about(
                ends,
                "The edge between {} runs the wrong way. "
                "No message leaves an output or enters the trigger.",
            )
        if is_error_edge(edge, source):
            if source.kind == "trigger":
                return about(ends, "The edge between {} is for errors, but a trigger has none.")
        elif isinstance(source, BranchNode) and edge.case not in _labels(source):
            fault = f"follows the case “{edge.case}”, which is gone" if edge.case else "has no case"
            return about(ends, f"The edge between {{}} {fault}. Choose its case, or “{ELSE}”.")
    elif {source.kind, target.kind} != {"agent", "memory"}:
        return about(ends, "{} are joined by a memory edge, which must join an agent and a pool.")
    return None
