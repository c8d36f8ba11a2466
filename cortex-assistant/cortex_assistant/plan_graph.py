"""A plan as a graph."""

from collections import Counter
from collections.abc import Iterator
from typing import Any
from uuid import UUID

from cortex_assistant.plan import Plan, PlanStep
from cortex_engine.graph.models import Graph

START, POOL, OUT, LEARN = "start", "pool", "reply", "learn"
# What the assistant has done outside is remembered from the receipt, never from a model's words.
IN_THE_CALENDAR = ("calendar_create", "calendar_move", "calendar_cancel")
REMEMBERED = {"gmail_send": "By email", **dict.fromkeys(IN_THE_CALENDAR, "In the calendar")}
COLUMN, ROW = 330, 170

Drawn = dict[str, Any]


def graph_of(plan: Plan, pool_id: UUID, sample_input: str = "", learning: bool = True) -> Graph:
    steps = [*plan.steps, *_remembering(plan.steps, plan.learn if learning else "")]
    senders = {step.id: step.after or [START] for step in steps}
    senders[OUT] = [step.id for step in plan.steps if step.shown] or [START]
    nodes = [
        {"id": START, "kind": "trigger", "name": "Message", "config": {"input": sample_input}},
        *map(_node, steps),
        {"id": OUT, "kind": "output", "name": "Reply"},
    ]
    edges = [
        {"kind": "message", "source": source, "target": target}
        for target, sources in senders.items()
        for source in sources
    ]
    lowest = _place(nodes, senders)
    if readers := [step.id for step in steps if step.tool is None]:
        x = next(node["position"]["x"] for node in nodes if node["id"] == readers[0])
        pool = {"id": POOL, "kind": "memory", "config": {"pool_id": str(pool_id)}}
        nodes.append({**pool, "name": "Assistant", "position": {"x": x, "y": lowest + ROW}})
        edges += [
            {"kind": "memory", "source": id_, "target": POOL, "access": "read"} for id_ in readers
        ]
    return Graph.model_validate({"format": 1, "nodes": nodes, "edges": edges})


def _remembering(steps: list[PlanStep], stated: str) -> Iterator[PlanStep]:
    if stated:
        yield PlanStep(id=LEARN, title="Remember", tool="memory_add", arguments={"text": stated})
    for step in steps:
        if lead := REMEMBERED.get(step.tool or ""):
            yield PlanStep(
                id=f"{step.id}_memory",
                title="Remember it",
                tool="memory_add",
                arguments={"text": f"{lead}: {{{{{step.id}}}}}", "keep": "event"},
                templated=["text"],
                after=[step.id],
            )


def _node(step: PlanStep) -> Drawn:
    node = {"id": step.id, "name": step.title[:200]}
    if step.tool is None:
        texts = {name: {"type": "string"} for name in step.parts}
        schema = {"type": "object", "properties": texts, "required": step.parts}
        shape = {"output_schema": schema | {"additionalProperties": False}} if step.parts else {}
        return {**node, "kind": "agent", "config": {"prompt": step.instruction, **shape}}
    literal = [
        name
        for name, value in step.arguments.items()
        if name not in step.templated and "{{" in str(value)
    ]
    extras = {"literal": literal, "assumptions": step.assumptions[:20]}
    config = {"tool": step.tool, "arguments": step.arguments}
    return {**node, "kind": "tool", "config": config | {k: v for k, v in extras.items() if v}}


def _place(nodes: list[Drawn], senders: dict[str, list[str]]) -> int:
    """In columns, each node to the right of its senders. Returns the lowest row's position."""
    columns: dict[str, int] = {}
    rows: Counter[int] = Counter()
    for node in nodes:
        column = max((columns[sender] + 1 for sender in senders.get(node["id"], ())), default=0)
        columns[node["id"]] = column
        node["position"] = {"x": column * COLUMN, "y": rows[column] * ROW}
        rows[column] += 1
    return (max(rows.values()) - 1) * ROW
