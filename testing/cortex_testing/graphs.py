"""Short ways to write graphs."""

from itertools import pairwise

KINDS = {
    "start": "trigger",
    "out": "output",
    "pool": "memory",
    "route": "branch",
    "gate": "approval",
    "tool": "tool",
    "sub": "pipeline",
    "loop": "loop",
    "text": "text",
    "code": "code",
}


def graph(*paths, memory=None, config=None):
    """`graph("start a out", "start b out")` draws message edges along each path.

    The names in `KINDS`, with or without a number, are nodes of those kinds. Any other name is an
    agent whose prompt is its id. "route:yes a" leaves a branch by its case "yes". `memory` maps
    agents to their memory edge's fields, and `config` maps nodes to their configuration.
    """
    memory, config = memory or {}, config or {}
    names = [name.partition(":")[0] for path in paths for name in path.split()]
    names += [*memory, "pool"] if memory else []
    nodes = [
        {
            "id": name,
            "kind": _kind(name),
            "config": {
                **({"prompt": name} if _kind(name) == "agent" else {}),
                **config.get(name, {}),
            },
        }
        for name in dict.fromkeys(names)
    ]
    edges = [
        _message(source, target) for path in paths for source, target in pairwise(path.split())
    ]
    edges += [
        {"kind": "memory", "source": agent, "target": "pool", **fields}
        for agent, fields in memory.items()
    ]
    return {"format": 1, "nodes": nodes, "edges": edges}


def _kind(name):
    return KINDS.get(name.rstrip("0123456789"), "agent")


def _message(source, target):
    source, _, case = source.partition(":")
    edge = {"kind": "message", "source": source, "target": target.partition(":")[0]}
    return {**edge, "case": case} if case else edge


def cases(**conditions):
    """A branch's configuration: `cases(refund=("contains", "refund"))`, and a field if wanted."""
    return {
        "cases": [
            {"label": label, "when": dict(zip(("op", "value", "field"), when, strict=False))}
            for label, when in conditions.items()
        ]
    }


def calling(tool, **arguments):
    """A tool node's configuration."""
    return {"tool": tool, "arguments": arguments}


def clerk():
    """One agent that reads and writes the pool."""
    return graph("start clerk out", memory={"clerk": {"access": "read_write"}})
