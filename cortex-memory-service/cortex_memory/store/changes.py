"""The changes a memory goes through. Each needs its scope's lock."""

from uuid import UUID

from cortex_memory.models import Source
from cortex_memory.store.database import Connection
from cortex_memory.store.mem0_adapter import Draft
from cortex_memory.store.scopes import Locked
from cortex_memory.words import fingerprint


def find_repeat(conn: Connection, scope: Locked, draft: Draft) -> UUID | None:
    """The active memory about the same subject that has, or has absorbed, this wording."""
    row = conn.execute(
        """
        SELECT current.id FROM cortex.memories worded
        JOIN cortex.memories current ON current.id = coalesce(worded.folded_into, worded.id)
        WHERE worded.scope = %s AND worded.fingerprint = %s
            AND worded.subject IS NOT DISTINCT FROM %s AND current.status = 'active'
        """,
        (scope.key, fingerprint(draft.text), draft.subject),
    ).fetchone()
    return None if row is None else row["id"]


def add_source(
    conn: Connection, scope: Locked, memory_id: UUID, source: Source, draft: Draft
) -> None:
    writer = f"{source.kind}:{source.execution_id or source.user_id or source.name}"
    conn.execute(
        """
        WITH stated AS (
            INSERT INTO cortex.memory_sources AS s (memory_id, writer, kind, name, execution_id,
                                                    node_id, user_id, pool_derived, stated_at)
            VALUES (%(id)s, %(writer)s, %(kind)s, %(name)s, %(execution_id)s, %(node_id)s,
                    %(user_id)s, %(derived)s, coalesce(%(date)s, clock_timestamp()))
            ON CONFLICT (memory_id, writer) DO UPDATE SET
                pool_derived = s.pool_derived AND excluded.pool_derived,
                stated_at = greatest(s.stated_at, excluded.stated_at)
        )
        UPDATE cortex.memories SET pool_derived = false, changed_in = %(version)s
        WHERE id = %(id)s AND pool_derived AND NOT %(derived)s
        """,
        {
            **source.model_dump(),
            "id": memory_id,
            "writer": f"{writer}:{source.node_id or ''}",
            "derived": draft.pool_derived,
            "date": draft.created_at,
            "version": scope.version,
        },
    )


def restated_since(conn: Connection, old: UUID, new: UUID) -> bool:
    """Whether somebody stated the old fact again after the new one was last stated."""
    [row] = conn.execute(
        """
        SELECT (SELECT max(stated_at) FROM cortex.memory_sources WHERE memory_id = %s)
             > (SELECT max(stated_at) FROM cortex.memory_sources WHERE memory_id = %s) AS restated
        """,
        (old, new),
    )
    return bool(row["restated"])


def supersede(
    conn: Connection, scope: Locked, old: UUID, new: UUID, execution_id: UUID | None
) -> None:
    _replace(conn, scope, old, new, "supersede", execution_id)


def fold(
    conn: Connection, scope: Locked, copy: UUID, kept: UUID, execution_id: UUID | None
) -> None:
    """Make one memory of two wordings. The copy's sources become the kept memory's too."""
    _replace(conn, scope, copy, kept, "fold", execution_id)
    values = {"copy": copy, "kept": kept, "version": scope.version}
    conn.execute(
        """
        UPDATE cortex.memories SET folded_into = %(kept)s, changed_in = %(version)s
        WHERE id = %(copy)s OR folded_into = %(copy)s
        """,
        values,
    )
    conn.execute(
        """
        INSERT INTO cortex.memory_sources AS s (memory_id, writer, kind, name, execution_id,
                                                node_id, user_id, pool_derived, stated_at)
        SELECT %(kept)s, writer, kind, name, execution_id, node_id, user_id, pool_derived, stated_at
        FROM cortex.memory_sources WHERE memory_id = %(copy)s ORDER BY id
        ON CONFLICT (memory_id, writer) DO UPDATE SET
            pool_derived = s.pool_derived AND excluded.pool_derived,
            stated_at = greatest(s.stated_at, excluded.stated_at)
        """,
        values,
    )
    conn.execute(
        """
        UPDATE cortex.memories SET changed_in = %(version)s, pool_derived = (
            SELECT bool_and(pool_derived) FROM cortex.memory_sources WHERE memory_id = %(kept)s
        )
        WHERE id = %(kept)s
        """,
        values,
    )


def _replace(
    conn: Connection, scope: Locked, old: UUID, new: UUID, event: str, execution_id: UUID | None
) -> None:
    conn.execute(
        """
        WITH replaced AS (
            UPDATE cortex.memories SET status = 'superseded', changed_in = %s WHERE id = %s
            RETURNING id, version
        )
        INSERT INTO cortex.memory_history (memory_id, version, event, successor_id, execution_id)
        SELECT id, version, %s, %s, %s FROM replaced
        """,
        (scope.version, old, event, new, execution_id),
    )
