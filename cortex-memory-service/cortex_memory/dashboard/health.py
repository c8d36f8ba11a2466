"""How far a pool can be trusted. docs/memory.md gives the formula."""

import math
from typing import NamedTuple

from cortex_memory.models import Flag, Listing
from cortex_memory.reports import Health, HealthPart
from cortex_memory.scopes import Scope
from cortex_memory.store import filters
from cortex_memory.store.database import Connection


class HealthRule(NamedTuple):
    title: str
    meaning: str
    weight: int
    worst: float  # The share of the pool at which the whole weight is lost.


PARTS: dict[Flag, HealthRule] = {
    "disputed": HealthRule(
        "Disputed", "In an open conflict, so agents get both sides: resolve it.", 50, 0.25
    ),
    "repetitive": HealthRule(
        "Repetitive",
        "Adds nothing to another memory, yet takes room in prompts: retire it.",
        20,
        0.5,
    ),
    "stale": HealthRule(
        "Stale",
        f"Not stated or edited for {filters.STALE_DAYS} days: mark it “Still true”, or retire it.",
        15,
        1,
    ),
    "unconfirmed": HealthRule(
        "Unconfirmed",
        "Stated in a single run and by nobody else: mark it “Still true”, or retire it.",
        15,
        1,
    ),
}


def health(conn: Connection, scope: Scope) -> Health:
    condition, values = filters.where(Listing(scope=scope))
    flagged = (f"count(*) FILTER (WHERE {test}) AS {flag}" for flag, test in filters.FLAGS.items())
    [counts] = conn.execute(
        f"SELECT count(*) AS total, {', '.join(flagged)} FROM cortex.memories m WHERE {condition}",
        values,
    )
    total = counts["total"]
    lost = {
        flag: part.weight * min(1, counts[flag] / max(total, 1) / part.worst)
        for flag, part in PARTS.items()
    }
    parts = [
        HealthPart(flag=flag, count=counts[flag], lost=round(lost[flag], 2), **part._asdict())
        for flag, part in PARTS.items()
    ]
    # Rounded down, so that 100 means that nothing is flagged.
    score = math.floor(round(100 - sum(lost.values()), 6)) if total else None
    return Health(score=score, memories=total, parts=parts)
