"""Reading conflicts back."""

from collections.abc import Sequence
from uuid import UUID

from psycopg.rows import DictRow

from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.schema import Page
from cortex_memory.models import Conflict
from cortex_memory.scopes import Scope
from cortex_memory.store import copies, memories, passages, scopes
from cortex_memory.store.database import Connection
from cortex_memory.store.sources import AFFIRMED_AT

# A decision can be undone while each memory it touched is as the decision left it.
SELECT = f"""
    SELECT c.*, (
        SELECT bool_and(
            m.version = side.version AND {AFFIRMED_AT} IS NOT NULL AND (
                m.status = 'active'
                OR m.folded_into IS NULL AND m.successor_id = c.kept_id
                    AND (m.status = 'retired') = (c.resolution IN ('keep_a', 'keep_b'))
            ) IS TRUE
        )
        FROM (VALUES (c.a_id, c.a_version), (c.b_id, c.b_version)) AS side (id, version)
        JOIN cortex.memories m USING (id)
    ) AND (c.resolution IS DISTINCT FROM 'merge' OR EXISTS (
        SELECT FROM cortex.memories WHERE id = c.kept_id AND status = 'active'
    ) AND NOT EXISTS (
        SELECT FROM cortex.memories WHERE successor_id = c.kept_id AND id NOT IN (c.a_id, c.b_id)
    )) AS undisturbed, (SELECT passage_id FROM cortex.memories WHERE id = c.a_id)
    FROM cortex.memory_conflicts c
"""
NAMING = "(a_id = %(id)s OR b_id = %(id)s)"
MOST_FOR_A_MEMORY = 200


def get(conn: Connection, conflict_id: UUID) -> Conflict | None:
    return next(iter(_read(conn, "id = %(id)s", conflict_id)), None)


def opened_by_run(conn: Connection, execution_id: UUID) -> list[Conflict]:
    """Leaves out what the judge settled by itself, and private copies of a pool's conflicts."""
    condition = "execution_id = %(id)s AND resolution IS DISTINCT FROM 'superseded'"
    opened = _read(conn, f"{condition} ORDER BY created_at", execution_id)
    mirrored = copies.mirrored_conflicts(conn, [c.a.scope for c in opened], [c.id for c in opened])
    return [conflict for conflict in opened if conflict.id not in mirrored]


def open_for_memory(conn: Connection, memory_id: UUID) -> list[Conflict]:
    return _read(conn, f"{NAMING} AND resolution IS NULL ORDER BY created_at", memory_id)


def all_for_memory(conn: Connection, memory_id: UUID) -> list[Conflict]:
    """The latest first. A merged memory has the conflict that it came from."""
    order = f"ORDER BY created_at DESC LIMIT {MOST_FOR_A_MEMORY}"
    return _read(conn, f"{NAMING} OR kept_id = %(id)s {order}", memory_id)


def in_pool(
    conn: Connection, pool: Scope, limit: int, cursor: str | None, resolved: bool
) -> Page[Conflict]:
    at, after = read_cursor(cursor)
    date, state = ("resolved_at", "NOT NULL") if resolved else ("created_at", "NULL")
    keys = scopes.family(conn, pool)
    mirrored = list(copies.mirrored_conflicts(conn, keys))
    rows = conn.execute(
        f"""
        {SELECT} WHERE scope = ANY(%(scopes)s) AND resolution IS {state} AND id <> ALL(%(mirrored)s)
            AND (%(after)s::uuid IS NULL OR ({date}, id) < (%(at)s, %(after)s))
        ORDER BY {date} DESC, id DESC LIMIT %(limit)s
        """,
        {"scopes": keys, "mirrored": mirrored, "at": at, "after": after, "limit": limit + 1},
    )
    page = page_of(rows.fetchall(), limit, lambda row: (row[date], row["id"]))
    return Page(items=_with_memories(conn, page.items), next_cursor=page.next_cursor)


def reasons(conn: Connection, ids: Sequence[UUID]) -> dict[UUID, str]:
    rows = conn.execute(
        "SELECT id, reason FROM cortex.memory_conflicts WHERE id = ANY(%s)", (list(ids),)
    )
    return {row["id"]: row["reason"] for row in rows}


def _read(conn: Connection, condition: str, named: UUID) -> list[Conflict]:
    rows = conn.execute(f"{SELECT} WHERE {condition}", {"id": named})
    return _with_memories(conn, rows.fetchall())


def _with_memories(conn: Connection, rows: list[DictRow]) -> list[Conflict]:
    found = memories.by_id(conn, {row[side] for row in rows for side in ("a_id", "b_id")})
    quoted = [row["passage_id"] for row in rows if row["passage_id"]]
    by_id = {passage.id: passage for passage in passages.listed(conn, quoted)}
    conflicts = []
    for row in rows:
        a, b = found.get(row["a_id"]), found.get(row["b_id"])
        if a and b:  # Either may have just been erased.
            conflicts.append(
                Conflict(
                    **row,
                    a=a,
                    b=b,
                    passage=by_id.get(row["passage_id"]),
                    merged_id=row["kept_id"] if row["resolution"] == "merge" else None,
                    exception_for=None if a.subject == b.subject else a.subject or b.subject,
                    can_undo=row["resolution"] not in (None, "lapsed") and row["undisturbed"],
                )
            )
    return conflicts
