"""Taking back what a run wrote: all of it, or the answers that a person rejected."""

from collections.abc import Sequence
from uuid import UUID

from cortex_memory.conflicts.gate import Gate
from cortex_memory.models import Source
from cortex_memory.store import changes, scopes, sources
from cortex_memory.store.changes import Cause
from cortex_memory.store.database import Connection
from cortex_memory.store.scopes import Locked
from cortex_memory.store.sources import AFFIRMED_AT

CLAIMED_IN = """
    s.basis = 'agent' AND m.id IN (
        SELECT unnest(ARRAY[w.id, w.folded_into]) FROM cortex.memory_messages said
        JOIN cortex.memory_quotes q ON q.part_id = said.id
        JOIN cortex.memories w ON w.id = memory_id
        WHERE said.id = ANY(%(parts)s) AND said.source ->> 'node_id' = s.node_id
    )
"""


def undo_run(conn: Connection, gate: Gate, execution_id: UUID, by: Source) -> None:
    with scopes.transaction(conn):
        _withdraw(conn, gate, Cause(by.name, execution_id), None)
        # What is left is about memories that others stand behind, and that still need checking.
        conn.execute(
            "UPDATE cortex.memory_checks SET execution_id = NULL WHERE execution_id = %s",
            (execution_id,),
        )


def withdraw_answers(
    conn: Connection, gate: Gate, execution_id: UUID, message_ids: Sequence[UUID]
) -> None:
    with scopes.transaction(conn):
        _withdraw(conn, gate, Cause(execution_id=execution_id), list(message_ids))


def _withdraw(conn: Connection, gate: Gate, cause: Cause, answers: list[UUID] | None) -> None:
    values = {"run": cause.execution_id, "answers": answers}
    rows = conn.execute(
        """
        SELECT scope FROM cortex.memory_messages WHERE execution_id = %(run)s
        UNION SELECT scope FROM cortex.memory_sources JOIN cortex.memories m ON m.id = memory_id
        WHERE execution_id = %(run)s AND NOT withdrawn
        """,
        values,
    )
    keys = sorted(row["scope"] for row in rows)
    for scope in filter(None, [scopes.lock_existing(conn, key) for key in keys]):
        # Accepting a proposal copies its quote under the message's key.
        withdrawn = conn.execute(
            """
            UPDATE cortex.memory_messages SET withdrawn = true, changed_in = %(version)s
            WHERE execution_id = %(run)s AND scope = %(key)s AND (
                %(answers)s::uuid[] IS NULL OR by_agent AND key IN (
                    SELECT key FROM cortex.memory_messages WHERE id = ANY(%(answers)s)
                )
            )
            RETURNING id
            """,
            values | vars(scope),
        )
        parts = [row["id"] for row in withdrawn]
        conn.execute("DELETE FROM cortex.memory_learning WHERE part_id = ANY(%s)", (parts,))
        _undo_in(conn, scope, gate, cause, None if answers is None else parts)


def _undo_in(
    conn: Connection, scope: Locked, gate: Gate, cause: Cause, claimed_in: list[UUID] | None
) -> None:
    rows = conn.execute(
        f"""
        UPDATE cortex.memory_sources s SET withdrawn = true FROM cortex.memories m
        WHERE s.execution_id = %(run)s AND NOT s.withdrawn AND m.id = s.memory_id
            AND m.scope = %(scope)s AND {"true" if claimed_in is None else CLAIMED_IN}
        RETURNING m.id
        """,
        {"run": cause.execution_id, "scope": scope.key, "parts": claimed_in},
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
    bring_back(conn, scope, gate, [row["id"] for row in orphans if not row["successor_id"]], cause)


def bring_back(conn: Connection, scope: Locked, gate: Gate, gone: list[UUID], cause: Cause) -> None:
    """Restore what these facts had superseded."""
    displaced = _displaced_by(conn, gone)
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
