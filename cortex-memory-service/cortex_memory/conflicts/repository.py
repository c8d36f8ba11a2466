"""Stored conflicts."""

from collections.abc import Sequence
from uuid import UUID

from psycopg.rows import DictRow

from cortex_core.db.paging import page_of, read_cursor
from cortex_core.schema import Page
from cortex_memory.conflicts.queue import Check
from cortex_memory.models import Conflict
from cortex_memory.store import memories
from cortex_memory.store.database import Connection

SELECT = "SELECT id, a_id, b_id, similarity, reason, created_at FROM cortex.memory_conflicts "


def open_conflict(conn: Connection, check: Check, reason: str) -> None:
    _insert(conn, check, reason, kind="contradiction", resolution=None)


def record_update(conn: Connection, check: Check, reason: str) -> None:
    _insert(conn, check, reason, kind="update", resolution="superseded")


def close_for(conn: Connection, memory_id: UUID) -> None:
    """A memory that is no longer active disputes nothing."""
    conn.execute(
        """
        UPDATE cortex.memory_conflicts SET resolution = 'lapsed', resolved_at = now()
        WHERE (a_id = %(id)s OR b_id = %(id)s) AND resolution IS NULL
        """,
        {"id": memory_id},
    )


def opened_by_run(conn: Connection, execution_id: UUID) -> list[Conflict]:
    rows = conn.execute(
        SELECT + "WHERE execution_id = %s AND kind = 'contradiction' ORDER BY created_at",
        (execution_id,),
    )
    return _with_memories(conn, rows.fetchall())


def open_for_memory(conn: Connection, memory_id: UUID) -> list[Conflict]:
    rows = conn.execute(
        SELECT
        + "WHERE (a_id = %(id)s OR b_id = %(id)s) AND resolution IS NULL ORDER BY created_at",
        {"id": memory_id},
    )
    return _with_memories(conn, rows.fetchall())


def open_in_scope(conn: Connection, key: str, limit: int, cursor: str | None) -> Page[Conflict]:
    at, after = read_cursor(cursor)
    rows = conn.execute(
        SELECT
        + """
        WHERE scope = %(scope)s AND resolution IS NULL
            AND (%(after)s::uuid IS NULL OR (created_at, id) < (%(at)s, %(after)s))
        ORDER BY created_at DESC, id DESC LIMIT %(limit)s
        """,
        {"scope": key, "at": at, "after": after, "limit": limit + 1},
    )
    page = page_of(rows.fetchall(), limit, lambda row: (row["created_at"], row["id"]))
    return Page(items=_with_memories(conn, page.items), next_cursor=page.next_cursor)


def reasons(conn: Connection, ids: Sequence[UUID]) -> dict[UUID, str]:
    rows = conn.execute(
        "SELECT id, reason FROM cortex.memory_conflicts WHERE id = ANY(%s)", (list(ids),)
    )
    return {row["id"]: row["reason"] for row in rows}


def _insert(conn: Connection, check: Check, reason: str, kind: str, resolution: str | None) -> None:
    conn.execute(
        """
        INSERT INTO cortex.memory_conflicts (scope, kind, a_id, a_version, b_id, b_version,
            similarity, reason, execution_id, resolution, resolved_at)
        VALUES (%(scope)s, %(kind)s, %(a_id)s, %(a_version)s, %(b_id)s, %(b_version)s,
            %(similarity)s, %(reason)s, %(execution_id)s, %(resolution)s,
            CASE WHEN %(resolution)s::text IS NOT NULL THEN now() END)
        ON CONFLICT DO NOTHING
        """,
        vars(check) | {"kind": kind, "reason": reason, "resolution": resolution},
    )


def _with_memories(conn: Connection, rows: list[DictRow]) -> list[Conflict]:
    found = memories.by_id(conn, {row[side] for row in rows for side in ("a_id", "b_id")})
    return [
        Conflict(
            id=row["id"],
            a=found[row["a_id"]],
            b=found[row["b_id"]],
            similarity=row["similarity"],
            reason=row["reason"],
        )
        for row in rows
        if row["a_id"] in found and row["b_id"] in found  # Either may have just been erased.
    ]
