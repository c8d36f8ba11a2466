"""The variables that the editor offers a node: from output schemas, and from the last run."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from cortex_core.schema import Schema
from cortex_engine.executions.inputs import Inputs
from cortex_engine.graph.conditions import as_text
from cortex_engine.graph.models import AgentNode
from cortex_engine.graph.variable_problems import ERROR_FIELDS
from cortex_engine.graph.variables import VARIABLE

MOST_FIELDS = 200  # Of one node.
MOST_DEPTH = 6
SAMPLE_CHARS = 80
TYPES = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
}


class Variable(Schema):
    name: str  # Without its braces.
    type: str  # As JSON Schema names it.
    sample: str | None


def variables_for(inputs: Inputs) -> list[Variable]:
    found: dict[str, Variable] = {}
    for name, value in inputs.values().items():
        node = inputs.plan.nodes.get(name)
        if node and node.kind == "trigger":
            continue  # It has what `input` has.
        known = [Variable(name=name, type="string", sample=None)]
        if isinstance(node, AgentNode) and node.config.output_schema:
            known += islice(_in_schema(name, node.config.output_schema), MOST_FIELDS)
        if name in inputs.plan.error_edges:
            known += (
                Variable(name=f"{name}.{it}", type="string", sample=None) for it in ERROR_FIELDS
            )
        if value is not None:
            known += islice(_in_value(name, value), MOST_FIELDS)
        found |= {it.name: it for it in known if VARIABLE.fullmatch(f"{{{{{it.name}}}}}")}
    return list(found.values())


def _in_value(name: str, value: Any, depth: int = 0) -> Iterator[Variable]:
    """A list's first element stands for the others."""
    yield Variable(
        name=name, type=TYPES.get(type(value), "null"), sample=as_text(value)[:SAMPLE_CHARS]
    )
    parts = (
        value
        if isinstance(value, dict)
        else dict(enumerate(value[:1]))
        if isinstance(value, list)
        else {}
    )
    for key, part in parts.items() if depth < MOST_DEPTH else ():
        yield from _in_value(as_text(f"{name}.{key}"), part, depth + 1)


def _in_schema(name: str, schema: Any, depth: int = 0) -> Iterator[Variable]:
    if not isinstance(schema, dict) or depth > MOST_DEPTH:
        return
    kind, fields = schema.get("type"), schema.get("properties")
    yield Variable(name=name, type=kind if isinstance(kind, str) else "string", sample=None)
    for key, part in (fields if isinstance(fields, dict) else {"0": schema.get("items")}).items():
        yield from _in_schema(f"{name}.{key}", part, depth + 1)
