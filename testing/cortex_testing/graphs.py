"""Short ways to write graphs."""

from itertools import pairwise

KINDS = {"start": "trigger", "out": "output", "pool": "memory"}


def graph(*paths, memory=None, config=None):
    """`graph("start a out", "start b out")` draws message edges along each path.

    "start", "out" and "pool" are the trigger, an output and the pool. Any other name is an agent
    whose prompt is its id. `memory` maps agents to their memory edge's fields, and `config` maps
    nodes to their configuration.
    """
    memory, config = memory or {}, config or {}
    names = [name for path in paths for name in path.split()]
    names += [*memory, "pool"] if memory else []
    nodes = [
        {
            "id": name,
            "kind": KINDS.get(name, "agent"),
            "config": {**({} if name in KINDS else {"prompt": name}), **config.get(name, {})},
        }
        for name in dict.fromkeys(names)
    ]
    edges = [
        {"kind": "message", "source": source, "target": target}
        for path in paths
        for source, target in pairwise(path.split())
    ]
    edges += [
        {"kind": "memory", "source": agent, "target": "pool", **fields}
        for agent, fields in memory.items()
    ]
    return {"format": 1, "nodes": nodes, "edges": edges}


def clerk():
    """One agent that reads and writes the pool."""
    return graph("start clerk out", memory={"clerk": {"access": "read_write"}})
