"""Mem0's filters. One that is absent, unknown or names nobody is refused: it never means all."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from cortex_api.dialects.mem0.entities import IDS, NO_ID
from cortex_core.errors import InvalidRequest

Json = dict[str, Any]
Test = Callable[[Any], bool]

MOST_CONDITIONS = 500
ANY = "*"
FIELDS = {name: name for name in (*IDS, "created_at", "updated_at", "categories")}
FIELDS |= {"timestamp": "created_at", "memory_ids": "id", "keywords": "memory", "text": "memory"}
OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    **{"eq": operator.eq, "gt": operator.gt, "gte": operator.ge},
    **{"lt": operator.lt, "lte": operator.le},
    "in": lambda value, wanted: value in wanted,
    "contains": lambda value, wanted: wanted in value,
    "icontains": lambda value, wanted: wanted.casefold() in value.casefold(),
}
NEGATIONS = {"ne": "eq", "nin": "in"}


@dataclass(frozen=True)
class Filter:
    matches: Test  # Takes a memory in Mem0's shape.
    names_someone: bool = False
    users: frozenset[str] | None = None  # Set when only these users' memories can match.


def read_filters(filters: Any) -> Filter:
    if str(filters).count(":") > MOST_CONDITIONS:
        raise InvalidRequest(f"The filters can have {MOST_CONDITIONS} conditions.")
    if not (read := _all_of(filters or {"AND": []})).names_someone:
        raise InvalidRequest(f"The filters must say whose memories are meant. {NO_ID}")
    return read


def _all_of(filters: Any) -> Filter:
    if isinstance(filters, dict) and filters:
        parts = [_part(str(name), value) for name, value in filters.items()]
    elif isinstance(filters, list):
        parts = list(map(_all_of, filters))
    else:
        raise InvalidRequest("Each filter must be an object with a condition in it.")
    users = [part.users for part in parts if part.users is not None]
    return Filter(
        lambda memory: all(part.matches(memory) for part in parts),
        any(part.names_someone for part in parts),
        frozenset.intersection(*users) if users else None,
    )


def _any_of(filters: Any) -> Filter:
    parts = list(map(_all_of, filters if isinstance(filters, list) else [filters]))
    users = [part.users for part in parts if part.users is not None]
    return Filter(
        lambda memory: any(part.matches(memory) for part in parts),
        bool(parts) and all(part.names_someone for part in parts),
        frozenset[str]().union(*users) if len(users) == len(parts) else None,
    )


def _part(name: str, wanted: Any) -> Filter:
    if name == "AND":
        return _all_of(wanted)
    if name == "OR":
        return _any_of(wanted)
    if name == "NOT":
        excluded = _any_of(wanted)
        return Filter(lambda memory: not excluded.matches(memory))
    if name == "metadata" and isinstance(wanted, dict):
        tests = {key: _test(key, value, lambda it: it) for key, value in wanted.items()}
        return Filter(
            lambda it: all(test((it["metadata"] or {}).get(k)) for k, test in tests.items())
        )
    if name not in FIELDS:
        known = ", ".join([*FIELDS, "metadata"])
        raise InvalidRequest(f"There is no filter “{name[:60]}”. These are known: {known}.")
    field = FIELDS[name]
    if field == "memory" and isinstance(wanted, str):
        wanted = {"icontains": wanted}
    test = _test(name, wanted, _moment if field.endswith("_at") else _name)
    named = _named(wanted) if name in IDS else None
    users = frozenset(named) if name == "user_id" and named and wanted != ANY else None
    return Filter(lambda memory: test(memory[field]), named is not None, users)


def _named(wanted: Any) -> list[str] | None:
    """The ids that a condition asks for, as opposed to ruling some out."""
    if isinstance(wanted, dict):
        wanted = wanted.get("in", wanted.get("eq"))
    return (
        None
        if wanted is None
        else list(map(_name, wanted if isinstance(wanted, list) else [wanted]))
    )


def _test(name: str, wanted: Any, read: Callable[[Any], Any]) -> Test:
    if wanted == ANY:
        return lambda value: value is not None
    if not isinstance(wanted, dict):
        wanted = {"in" if isinstance(wanted, list) else "eq": wanted}
    if not wanted or wanted.keys() - {*OPERATORS, *NEGATIONS}:
        known = ", ".join([*OPERATORS, *NEGATIONS])
        raise InvalidRequest(f"The filter on “{name[:60]}” takes these operators: {known}.")
    conditions = []
    for word, given in wanted.items():
        if (word in ("in", "nin")) != isinstance(given, list):
            raise InvalidRequest(
                f"Only “in” and “nin” take a list, and they need one ({name[:60]})."
            )
        given = list(map(read, given)) if isinstance(given, list) else read(given)
        conditions.append((OPERATORS[NEGATIONS.get(word, word)], given, word in NEGATIONS))

    def test(value: Any) -> bool:
        values = [
            read(it) for it in (value if isinstance(value, list) else [value]) if it is not None
        ]
        return all(
            any(_holds(compare, it, given) for it in values) != is_negated
            for compare, given, is_negated in conditions
        )

    return test


def _holds(compare: Callable[[Any, Any], bool], value: Any, given: Any) -> bool:
    try:
        return bool(compare(value, given))
    except (AttributeError, TypeError):  # Such as a number beside text.
        return False


def _name(given: Any) -> str:
    if type(given) not in (str, int) or not str(given).strip():
        raise InvalidRequest("A filter's value cannot be empty or null.")
    return str(given).strip()


def _moment(given: Any) -> datetime:
    try:
        is_text = isinstance(given, str)
        at = datetime.fromisoformat(given) if is_text else datetime.fromtimestamp(given, UTC)
    except (OSError, OverflowError, TypeError, ValueError):
        raise InvalidRequest(
            "Write a filter's date like 2026-03-14 or 2026-03-14T09:30:00Z."
        ) from None
    return at.replace(tzinfo=at.tzinfo or UTC)
