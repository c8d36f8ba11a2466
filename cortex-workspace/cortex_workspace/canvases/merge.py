"""Three-way merge of a canvas: two people's changes both survive unless they touch one field."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from cortex_workspace.canvases.merge_lists import ABSENT, ITEMISED, Merged, merge_lists
from cortex_workspace.canvases.models import Drawing

Part = dict[str, Any]
WHOLE = {"position", "output_schema", "until", "when"}  # Half of each side's would be nobody's.


@dataclass
class Merge:
    """Where the two sides clash, `mine` is taken, and the place is noted."""

    clashes: dict[str, None] = field(default_factory=dict)
    node_ids: dict[str, None] = field(default_factory=dict)

    def name(self, base: str, mine: str, theirs: str) -> str:
        name, clashed = _merged([base, mine, theirs])
        if clashed:
            self._clash("the name")
        return str(name)

    def graph(self, base: Drawing, mine: Drawing, theirs: Drawing) -> Drawing:
        sides = (base, mine, theirs)
        rest, clashed = _merged([{**side, "nodes": None, "edges": None} for side in sides])
        if clashed:
            self._clash("the canvas")
        nodes = self._parts([side.get("nodes", []) for side in sides], _node_key)
        edges = self._parts([side.get("edges", []) for side in sides], _edge_key)
        return {**rest, **self._without_loose_edges(nodes, edges, base, mine)}

    def _without_loose_edges(
        self, nodes: list[Part], edges: list[Part], base: Drawing, mine: Drawing
    ) -> Drawing:
        """One side may have drawn an edge to a node that the other deleted."""
        earlier = {node["id"]: node for node in base.get("nodes", [])}
        own = {node["id"]: node for node in mine.get("nodes", [])}
        deleted = earlier.keys() - {node["id"] for node in nodes}
        loose = sorted(deleted & {end for edge in edges for end in _ends(edge)})
        for node_id in loose:
            self._clash_in(earlier[node_id], _node_key)
        gone = set(loose) - own.keys()
        return {
            "nodes": [*nodes, *(own[node_id] for node_id in loose if node_id in own)],
            "edges": [edge for edge in edges if gone.isdisjoint(_ends(edge))],
        }

    def _parts(self, sides: list[list[Part]], key: Callable[[Part], Hashable]) -> list[Part]:
        keyed = [_keyed(parts, key) for parts in sides]
        base, mine, theirs = keyed
        merged = []
        for name, either in {**theirs, **mine}.items():
            part, clashed = _merged([side.get(name, ABSENT) for side in keyed])
            # When both drew the same edge, each browser gave it an id of its own.
            if clashed and (name in base or key is _node_key):
                self._clash_in(either, key)
            if part is not ABSENT:
                merged.append(part)
        return merged

    def _clash_in(self, part: Part, key: Callable[[Part], Hashable]) -> None:
        if key is _edge_key:
            self._clash(f"the edge from “{part['source']}” to “{part['target']}”", *_ends(part))
        else:
            self._clash(f"“{part.get('name') or part['id']}”", part["id"])

    def _clash(self, place: str, *node_ids: str) -> None:
        self.clashes[place] = None
        self.node_ids |= dict.fromkeys(node_ids)


def _merged(sides: list[Any], path: tuple[str, ...] = ()) -> Merged:
    """One value from base, mine and theirs. `path` names the fields that lead to it."""
    base, mine, theirs = sides
    if mine in (base, theirs):
        return theirs, False
    if theirs == base:
        return mine, False
    name = path[-1] if path else ""
    lists: list[Any] = [[] if side is ABSENT else side for side in sides]
    if len(path) == 2 and name in ITEMISED and all(isinstance(side, list) for side in lists):
        return merge_lists(name, lists, _merged)
    if name in WHOLE or not all(isinstance(side, dict) for side in sides):
        return mine, True
    fields = {
        key: _merged([s.get(key, {} if key == "config" else ABSENT) for s in sides], (*path, key))
        for key in {**theirs, **mine}
    }
    kept = {key: value for key, (value, _) in fields.items() if value is not ABSENT}
    return kept, any(clashed for _, clashed in fields.values())


def _keyed(parts: list[Part], key: Callable[[Part], Hashable]) -> dict[Hashable, Part]:
    """An unfinished graph may hold twins. They are numbered, so that neither is lost."""
    seen: Counter[Hashable] = Counter()
    keyed: dict[Hashable, Part] = {}
    for part in parts:
        seen[key(part)] += 1
        keyed[key(part), seen[key(part)]] = part
    return keyed


def _node_key(node: Part) -> Hashable:
    return str(node["id"])


def _edge_key(edge: Part) -> Hashable:
    return edge["kind"], *_ends(edge), edge.get("case")


def _ends(edge: Part) -> tuple[str, str]:
    return edge["source"], edge["target"]
