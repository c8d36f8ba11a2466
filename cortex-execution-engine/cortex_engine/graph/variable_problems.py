"""Variables that can be told, before a run, to lead nowhere."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from cortex_core.text import listed
from cortex_engine.graph.models import AgentNode, Graph, Node, TextNode, ToolNode
from cortex_engine.graph.plan import Plan
from cortex_engine.graph.problems import Problem, about
from cortex_engine.graph.variables import GIVEN, VARIABLE, templates_of

ERROR_FIELDS = ("error", "code")  # Of a node that has failed.
SPACED = re.compile(r"\{\{\s*([\w-]{1,64})[^{}\n]{0,200}\}\}")


def field_problems(plan: Plan) -> Iterator[Problem]:
    """Fields that cannot exist, and those of nodes that will not have run."""
    for node in plan.graph.nodes:
        fields = {found[0]: found for found in _variables(node) if found["field"]}
        earlier = plan.ancestors(node.id) if fields else set()
        for written, found in fields.items():
            name, fault = found["name"], None
            if name == "subject":
                fault = "the subject has no fields."
            elif name in plan.nodes and name not in earlier:
                fault = f"“{name}” does not run before it. Connect them."
            elif isinstance(source := plan.nodes.get(name), AgentNode) and not (
                found["field"] in ERROR_FIELDS and name in plan.error_edges
            ):
                fault = _schema_fault(source.config.output_schema, found["field"])
            if fault:
                yield about([node], f"{{}} uses {written}, but {fault}")


def lost_node_problems(graph: Graph) -> Iterator[Problem]:
    """Braces that look like a missing node's field, where they would be passed on or sent.

    They could be another program's template, so they hold up a person but no published graph.
    """
    known = {*GIVEN, *(node.id for node in graph.nodes)}
    for node in graph.nodes:
        if isinstance(node, TextNode | ToolNode):
            lost = {it[0]: it["name"] for it in _variables(node) if it["field"]}
            keep = ", or mark that argument as literal" * isinstance(node, ToolNode)
            for written, name in lost.items():
                if name not in known:
                    cure = f"Did you mean “{meant}”?" if (meant := _nearest(name, known)) else ""
                    fault = f"{{}} uses {written}, but no node has the id “{name}”."
                    yield about([node], f"{fault} {cure or f'Correct it{keep}.'}")


def near_misses(node: Node, known: set[str]) -> Iterator[tuple[str, str]]:
    """Braces that stay text although they seem meant as a variable, each with the reason."""
    for template in templates_of(node):
        for found in SPACED.finditer(template):
            name, variable = found[1], VARIABLE.fullmatch(found[0])
            if name in known and not variable and VARIABLE.fullmatch(found[0].replace(" ", "")):
                yield found[0], "a variable has no spaces inside its braces."
            elif name in known or not variable:
                continue
            elif variable["field"] and isinstance(node, TextNode | ToolNode):
                continue  # That is a problem.
            elif meant := _nearest(name, known):
                yield found[0], f"did you mean “{meant}”?"
            elif variable["field"]:
                yield found[0], f"no node has the id “{name}”."


def _nearest(name: str, known: set[str]) -> str | None:
    return next(iter(get_close_matches(name, known, n=1, cutoff=0.75)), None)


def _variables(node: Node) -> Iterator[re.Match[str]]:
    return (found for template in templates_of(node) for found in VARIABLE.finditer(template))


def _schema_fault(schema: Any, field: str) -> str | None:
    """A schema that is open, or made of references and alternatives, rules nothing out."""
    for key in re.findall(r"[^.\[\]]+", field):
        if not isinstance(schema, dict) or {"$ref", "allOf", "anyOf", "oneOf"} & schema.keys():
            return None
        fields, kind = schema.get("properties", {}), schema.get("type")
        if field in fields:
            return None
        if key in fields:
            schema = fields[key]
        elif kind == "array":
            if not key.isdecimal():
                return f"“{key}” is asked of a list. Put a number before it, from 0."
            schema = schema.get("items")
        elif kind in ("string", "number", "integer", "boolean"):
            return f"“{key}” is asked of a value that has no fields."
        elif fields and not (schema.get("additionalProperties") or "patternProperties" in schema):
            return f"the output schema has no “{key}”. It has {listed(list(fields), 20)}."
        else:
            return None
    return None
