"""Nodes whose own configuration keeps a graph from running."""

from collections import Counter
from collections.abc import Iterator

from cortex_engine.graph.conditions import COMPARISONS, first_number
from cortex_engine.graph.models import (
    ELSE,
    AgentNode,
    BranchNode,
    CodeNode,
    Condition,
    Graph,
    LoopNode,
    Nesting,
    Node,
    TextNode,
)
from cortex_engine.graph.output_schema import schema_fault
from cortex_engine.graph.problems import Problem, about


def config_problems(graph: Graph) -> Iterator[Problem]:
    for node in graph.nodes:
        for fault in _faults(node):
            yield about([node], f"{{}} {fault}")


def _faults(node: Node) -> Iterator[str]:
    if isinstance(node, AgentNode) and node.config.output_schema:
        if fault := schema_fault(node.config.output_schema):
            yield f"has an output schema that cannot be used ({fault}). Correct it."
    elif isinstance(node, TextNode) and not node.config.text.strip():
        yield "has no text. Write some."
    elif isinstance(node, CodeNode) and not node.config.code.strip():
        yield "has no code. Write some."
    elif isinstance(node, BranchNode):
        yield from _branch_faults(node)
    elif isinstance(node, Nesting) and node.config.canvas_id is None:
        yield "has no canvas to run. Choose one."
    elif isinstance(node, LoopNode) and node.config.mode == "until" and node.config.until:
        yield from _condition_faults(node.config.until, "its condition")


def _branch_faults(branch: BranchNode) -> Iterator[str]:
    if not branch.config.cases:
        yield "has no cases. Add one."
    for label, count in Counter(case.label for case in branch.config.cases).items():
        if not label.strip():
            yield "has a case without a label. Name it."
        elif label == ELSE:
            yield f"has a case called “{ELSE}”, which stands for no match. Rename it."
        elif count > 1:
            yield f"has {count} cases called “{label}”. Give each its own label."
    for case in branch.config.cases:
        yield from _condition_faults(case.when, f"the case “{case.label}”")


def _condition_faults(condition: Condition, place: str) -> Iterator[str]:
    if condition.op in COMPARISONS:
        if first_number(condition.value) is None:
            yield f"needs a number in {place}."
    elif not str(condition.value).strip() and not condition.op.endswith("equals"):
        yield f"has nothing to look for in {place}. Fill it in."
