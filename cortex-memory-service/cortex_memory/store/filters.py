"""Listing a scope. The list, the network and the health score all count by these conditions."""

from typing import Any
from uuid import UUID

from cortex_core.db.cursors import page_of, read_cursor
from cortex_memory.models import Flag, Listing, MemoryPage
from cortex_memory.store import memories, times
from cortex_memory.store.database import Connection
from cortex_memory.store.sources import AFFIRMED_AT, CONFIRMED_AT

STALE_DAYS = 180
FLAGS: dict[Flag, str] = {
    "disputed": """m.id IN (
        SELECT unnest(ARRAY[a_id, b_id]) FROM cortex.memory_conflicts
        WHERE scope = %(scope)s AND resolution IS NULL
    )""",
    "repetitive": """m.id IN (
        SELECT memory_id FROM cortex.memory_overlaps JOIN cortex.memories f ON f.id = fuller_id
        WHERE f.scope = %(scope)s AND f.status = 'active'
    )""",
    "stale": f"""(
        m.created_at < now() - interval '{STALE_DAYS} days'
        AND {AFFIRMED_AT} < now() - interval '{STALE_DAYS} days'
    )""",
    "unconfirmed": f"""(
        (
            SELECT bool_and(kind = 'agent')
                AND (count(*) = 1 OR min(execution_id::text) = max(execution_id::text)
                    AND count(execution_id) = count(*))
            FROM cortex.memory_sources WHERE memory_id = m.id AND NOT withdrawn
        ) AND {CONFIRMED_AT} IS NULL
    )""",
}
# A date without a time is stored as midnight in UTC. It means that day in the asker's zone too.
LOCAL = """m.created_at - CASE WHEN m.created_at = date_trunc('day', m.created_at, 'UTC')
    THEN %({0}_offset)s ELSE interval '0' END"""
FILTERS = {
    "subject": "m.subject = %(subject)s",
    "category": "m.category = %(category)s",
    "since": f"{LOCAL.format('since')} >= %(since)s",
    "until": f"{LOCAL.format('until')} < %(until)s",
    "agent": """EXISTS (
        SELECT FROM cortex.memory_sources
        WHERE memory_id = m.id AND node_id = %(agent)s AND NOT withdrawn
    )""",
}


def where(listing: Listing) -> tuple[str, dict[str, Any]]:
    """The condition on a memory `m`, and its values. The query is not part of it."""
    values = {name: value for name in FILTERS if (value := getattr(listing, name)) is not None}
    conditions = ["m.scope = %(scope)s", "m.folded_into IS NULL", *map(FILTERS.__getitem__, values)]
    if listing.as_of:
        conditions.append(times.BELIEVED_HELD if listing.known_at else times.HELD)
    elif listing.known_at:
        conditions.append(times.BELIEVED)
    elif listing.status != "any":
        conditions.append("m.status = %(status)s")
    if listing.needs_review:
        conditions.append("m.needs_review")
    if listing.flag:
        conditions += ["m.status = 'active'", FLAGS[listing.flag]]
    values |= {f"{n}_offset": values[n].utcoffset() for n in ("since", "until") if n in values}
    values |= listing.model_dump(include={"status", "as_of", "known_at"})
    return " AND ".join(conditions), values | {"scope": listing.scope.key}


def count(conn: Connection, listing: Listing) -> int:
    condition, values = where(listing)
    [row] = conn.execute(f"SELECT count(*) FROM cortex.memories m WHERE {condition}", values)
    return int(row["count"])


def matching_ids(conn: Connection, listing: Listing) -> frozenset[UUID]:
    condition, values = where(listing)
    [row] = conn.execute(
        f"SELECT array_agg(id) AS ids FROM cortex.memories m WHERE {condition}", values, binary=True
    )
    return frozenset(row["ids"] or ())


def newest_first(conn: Connection, listing: Listing) -> MemoryPage:
    at, after = read_cursor(listing.cursor)
    condition, values = where(listing)
    rows = conn.execute(
        f"""
        SELECT id, created_at FROM cortex.memories m WHERE {condition}
            AND (%(after)s::uuid IS NULL OR (m.created_at, m.id) < (%(at)s, %(after)s))
        ORDER BY m.created_at DESC, m.id DESC LIMIT %(limit)s
        """,
        values | {"at": at, "after": after, "limit": listing.limit + 1},
    )
    page = page_of(rows.fetchall(), listing.limit, lambda row: (row["created_at"], row["id"]))
    found = memories.listed(conn, (row["id"] for row in page.items))
    if listing.flag == "repetitive":
        found = memories.with_twins(conn, found)
    return MemoryPage(
        items=memories.as_worded_at(conn, found, listing.known_at),
        next_cursor=page.next_cursor,
        matching=count(conn, listing),
    )
