"""Lists in a node's settings that are merged item by item."""

from collections.abc import Callable
from typing import Any

ABSENT: Any = object()
# With the most items that the graph format allows in each.
ITEMISED = {
    "cases": 100,
    "attachment_ids": 100,
    "batch_attachment_ids": 1_000,
    "tools": 64,
    "literal": 1_000,
}

Merged = tuple[Any, bool]  # A value, and whether the two changes clashed.


def merge_lists(
    setting: str, sides: list[list[Any]], merge_item: Callable[[list[Any]], Merged]
) -> Merged:
    """One list from base, mine and theirs. It is mine when the lists can't be lined up."""
    base, mine, _ = sides
    named = [_by_former_name(side, base) for side in sides]
    order = _order(*(list(side) for side in named))
    if order is None or any(map(_has_twins, sides)):
        return mine, True
    merged = [merge_item([side.get(name, ABSENT) for side in named]) for name in order]
    items = [item for item, _ in merged if item is not ABSENT]
    if _has_twins(items) or len(items) > ITEMISED[setting]:
        return mine, True
    return items, any(clashed for _, clashed in merged)


def _name(item: Any) -> str:
    """A case goes by its label, and a file or a tool by itself."""
    return str(item.get("label", "") if isinstance(item, dict) else item)


def _has_twins(items: list[Any]) -> bool:
    return len(set(map(_name, items))) < len(items)


def _by_former_name(items: list[Any], base: list[Any]) -> dict[str, Any]:
    """A new label in the place of one that has gone is that case, renamed."""
    names, former = list(map(_name, items)), list(map(_name, base))
    renamed = {
        name: old
        for item, name, old in zip(items, names, former, strict=False)
        if isinstance(item, dict) and name not in former and old not in names
    }
    return {renamed.get(name, name): item for name, item in zip(names, items, strict=True)}


def _order(base: list[str], mine: list[str], theirs: list[str]) -> list[str] | None:
    """That of the side that reordered, with the other's items after their predecessors."""
    leading, other = (mine, theirs) if _agree(theirs, base) else (theirs, mine)
    if not _agree(other, base) and not _agree(other, leading):
        return None
    order, place = list(leading), 0
    for name in other:
        if name not in order:
            order.insert(place, name)
        place = order.index(name) + 1
    return order


def _agree(a: list[str], b: list[str]) -> bool:
    common = set(a) & set(b)
    return [name for name in a if name in common] == [name for name in b if name in common]
