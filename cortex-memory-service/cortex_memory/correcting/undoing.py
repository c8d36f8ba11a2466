"""Taking back what a run wrote."""

from uuid import UUID

from cortex_memory.conflicts.gate import Gate
from cortex_memory.models import Source
from cortex_memory.store import changes, scopes, sources
from cortex_memory.store.changes import Cause
from cortex_memory.store.database import Connection
from cortex_memory.store.scopes import Locked
from cortex_memory.store.sources import AFFIRMED_AT


def undo_run(conn: Connection, gate: Gate, execution_id: UUID, by: Source) -> None:
    with scopes.transaction(conn):
        rows = conn.execute(
            "SELECT memory_id FROM cortex.memory_sources WHERE execution_id = %s AND NOT withdrawn",
            (execution_id,),
        )
        for scope in scopes.lock_holders(conn, [row["memory_id"] for row in rows]).values():
            _undo_in(conn, scope, gate, Cause(by.name, execution_id))
        # What is left is about memories that others stand behind, and that still need checking.
        conn.execute(
            "UPDATE cortex.memory_checks SET execution_id = NULL WHERE execution_id = %s",
            (execution_id,),
        )


def _undo_in(conn: Connection, scope: Locked, gate: Gate, cause: Cause) -> None:
    rows = conn.execute(
        """
        UPDATE cortex.memory_sources s SET withdrawn = true FROM cortex.memories m
        WHERE s.execution_id = %s AND NOT s.withdrawn AND m.id = s.memory_id AND m.scope = %s
        RETURNING m.id
        """,
        (cause.execution_id, scope.key),
    )
    stated = [row["id"] for row in rows]
    sources.recount(conn, scope, stated)
    orphans = conn.execute(
        f"""
        SELECT id, status, successor_id FROM cortex.memories m
        WHERE id = ANY(%s) AND folded_into IS NULL AND {AFFIRMED_AT} IS NULL
        """,
        (stated,),
    ).fetchall()
    for orphan in orphans:
        if orphan["status"] != "retired":
            changes.end(conn, scope, orphan["id"], "undone", cause)
    # An orphan that was itself replaced brings nothing back: its successor still stands.
    displaced = _displaced_by(conn, [row["id"] for row in orphans if not row["successor_id"]])
    for memory_id in displaced:
        changes.restore(conn, scope, memory_id, cause)
    gate.check(conn, scope, displaced)


def _displaced_by(conn: Connection, orphans: list[UUID]) -> list[UUID]:
    """What they superseded, looking past other wordings and facts whose runs were undone too."""
    rows = conn.execute(
        f"""
        WITH RECURSIVE gone (id) AS (
            SELECT unnest(%s::uuid[])
            UNION
            SELECT m.id FROM gone JOIN cortex.memories m ON m.successor_id = gone.id
            WHERE m.folded_into IS NOT NULL OR {AFFIRMED_AT} IS NULL
        )
        SELECT id FROM cortex.memories
        WHERE successor_id IN (SELECT id FROM gone) AND id NOT IN (SELECT id FROM gone)
            AND status = 'superseded'
        ORDER BY created_at
        """,
        (orphans,),
    )
    return [row["id"] for row in rows]
