"""Nodes that name a tool which is not there, or give it arguments that it cannot take."""

from collections.abc import Iterator, Mapping

from cortex_core.text import listed
from cortex_engine.graph.models import Graph, ToolNode
from cortex_engine.graph.problems import Problem, about
from cortex_engine.tools.registry import SWITCHED_OFF, Registry
from cortex_engine.tools.tool import AnyTool


async def tool_problems(graph: Graph, registry: Registry) -> list[Problem]:
    tools, problems = await registry.all(*(name for _, name in graph.named_tools)), []
    for node, name in graph.named_tools:
        if not registry.enabled:
            problems.append(about([node], f"{{}} uses a tool. {SWITCHED_OFF}"))
        elif name not in tools:
            fault = f"names the tool “{name}”, which this Cortex lacks" if name else "has no tool"
            problems.append(about([node], f"{{}} {fault}. Choose one."))
        elif isinstance(node, ToolNode):
            faults = argument_faults(tools[name], node.config.arguments)
            problems += [about([node], f"{{}} {fault}") for fault in faults]
    return problems


def argument_faults(tool: AnyTool, given: Mapping[str, object]) -> Iterator[str]:
    """Only the names: a value may hold variables, which the run fills in."""
    schema = tool.schema()
    if lacking := [f"“{name}”" for name in schema.get("required", ()) if given.get(name, "") == ""]:
        yield f"needs {listed(lacking)}. Fill that in."
    known = schema.get("properties", {})
    unknown = [f"“{name}”" for name in given if name not in known]
    if unknown and schema.get("additionalProperties") is False:
        yield f"gives {listed(unknown)}, but {tool.name} takes {listed(list(known), 20) or 'none'}."
