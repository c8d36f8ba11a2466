"""Who stands behind a memory. Changing that needs the scope's lock."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from cortex_memory.models import Basis, Source, basis_of
from cortex_memory.store.database import Connection
from cortex_memory.store.mem0_adapter import EmbeddedFact
from cortex_memory.store.scopes import Locked

# These are SQL expressions on a memory `m`.
STATED_AT = """
    (SELECT max(stated_at) FROM cortex.memory_sources WHERE memory_id = m.id AND NOT withdrawn)
"""
CONFIRMED_AT = """greatest(m.confirmed_at, (
    SELECT max(resolved_at) FROM cortex.memory_conflicts
    WHERE kept_id = m.id AND resolution IN ('keep_a', 'keep_b')
))"""
AFFIRMED_AT = f"greatest({STATED_AT}, {CONFIRMED_AT})"  # Null when only undone runs stated it.
# In the alphabet, the weightiest basis comes last.
BASIS = f"""CASE WHEN {CONFIRMED_AT} IS NOT NULL THEN 'person' ELSE (
    SELECT basis FROM cortex.memory_sources WHERE memory_id = m.id
    ORDER BY withdrawn, basis DESC LIMIT 1
) END"""

RESTATED = """
    ON CONFLICT (memory_id, writer) DO UPDATE SET
        pool_derived = s.pool_derived AND excluded.pool_derived,
        stated_at = greatest(s.stated_at, excluded.stated_at),
        basis = CASE WHEN s.withdrawn THEN excluded.basis
            ELSE greatest(s.basis, excluded.basis) END,
        inherited = s.inherited AND excluded.inherited,
        withdrawn = false
"""


def writer_of(source: Source) -> str:
    who = source.name if source.kind == "file" else source.execution_id or source.user_id
    return f"{source.kind}:{who or source.name}:{source.node_id or ''}"


def add(
    conn: Connection, scope: Locked, memory_id: UUID, source: Source, draft: EmbeddedFact
) -> None:
    conn.execute(
        f"""
        WITH stated AS (
            INSERT INTO cortex.memory_sources AS s (memory_id, writer, kind, name, execution_id,
                node_id, user_id, basis, pool_derived, stated_at)
            SELECT id, %(writer)s, %(kind)s, %(name)s, %(execution_id)s, %(node_id)s, %(user_id)s,
                %(basis)s, %(derived)s, coalesce(%(date)s, CASE
                    WHEN EXISTS (SELECT FROM cortex.memory_sources WHERE memory_id = %(id)s)
                    THEN clock_timestamp() ELSE created_at
                END)
            FROM cortex.memories WHERE id = %(id)s
            {RESTATED}
        )
        UPDATE cortex.memories SET pool_derived = pool_derived AND %(derived)s,
            needs_review = needs_review AND %(basis)s = 'agent', changed_in = %(version)s
        WHERE id = %(id)s AND (pool_derived AND NOT %(derived)s OR needs_review)
        """,
        {
            **source.model_dump(),
            "id": memory_id,
            "writer": writer_of(source),
            "basis": draft.basis or basis_of(source),
            "derived": draft.pool_derived,
            "date": draft.created_at,
            "version": scope.version,
        },
        prepare=True,
    )


def inherit(conn: Connection, scope: Locked, heir: UUID, predecessor: UUID) -> None:
    conn.execute(
        f"""
        INSERT INTO cortex.memory_sources AS s (memory_id, writer, kind, name, execution_id,
            node_id, user_id, basis, pool_derived, stated_at, inherited, withdrawn)
        SELECT %s, writer, kind, name, execution_id, node_id, user_id, basis, pool_derived,
            stated_at, true, withdrawn
        FROM cortex.memory_sources WHERE memory_id = %s ORDER BY id
        {RESTATED} WHERE NOT excluded.withdrawn
        """,
        (heir, predecessor),
    )
    recount(conn, scope, [heir])


def recount(conn: Connection, scope: Locked, memory_ids: Sequence[UUID]) -> None:
    """Bring `pool_derived` into line with the sources that the memories have now."""
    conn.execute(
        """
        UPDATE cortex.memories m SET changed_in = %s, pool_derived = coalesce((
            SELECT bool_and(pool_derived) FROM cortex.memory_sources
            WHERE memory_id = m.id AND NOT withdrawn
        ), pool_derived)
        WHERE id = ANY(%s) AND scope = %s
        """,
        (scope.version, list(memory_ids), scope.key),
    )


def bases(conn: Connection, memory_ids: Sequence[UUID]) -> dict[UUID, Basis]:
    rows = conn.execute(
        f"SELECT id, {BASIS} AS basis FROM cortex.memories m WHERE id = ANY(%s)",
        (list(memory_ids),),
    )
    return {row["id"]: row["basis"] for row in rows}


def last_affirmed(conn: Connection, memory_ids: Sequence[UUID]) -> dict[UUID, datetime]:
    """When each was last stated, or confirmed by a person."""
    return _dates(conn, AFFIRMED_AT, memory_ids)


def last_stated(conn: Connection, memory_ids: Sequence[UUID]) -> dict[UUID, datetime]:
    return _dates(conn, STATED_AT, memory_ids)


def _dates(conn: Connection, expression: str, memory_ids: Sequence[UUID]) -> dict[UUID, datetime]:
    rows = conn.execute(
        f"""
        SELECT id, coalesce({expression}, created_at) AS at FROM cortex.memories m
        WHERE id = ANY(%s)
        """,
        (list(memory_ids),),
    )
    return {row["id"]: row["at"] for row in rows}
