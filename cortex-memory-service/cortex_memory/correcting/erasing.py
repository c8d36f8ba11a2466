"""Removing text for good. Foreign keys take history, sources, reads, checks and conflicts along.

Each function returns the keys of the scopes it changed.
"""

from collections.abc import Sequence
from uuid import UUID

from cortex_memory.scopes import Scope
from cortex_memory.store import copies, memories, scopes
from cortex_memory.store.database import Connection


def erase(conn: Connection, memory_ids: Sequence[UUID]) -> list[str]:
    with scopes.transaction(conn):
        locked = scopes.lock_holders(conn, _with_same_text(conn, memory_ids))
        doomed = _with_same_text(conn, memory_ids)  # A write may have added one before the lock.
        locked |= scopes.lock_holders(conn, doomed)
        # A receipt quotes a fact that could not be stored then, and may have been stored since.
        conn.execute(
            """
            UPDATE cortex.memory_receipts r SET failures = ARRAY(
                SELECT failure FROM unnest(r.failures) AS failure WHERE NOT EXISTS (
                    SELECT FROM cortex.memory_history WHERE memory_id = ANY(%s)
                        AND strpos(lower(failure), lower(rtrim(text, '.'))) > 0
                )
            )
            WHERE scope = ANY(%s) AND failures <> '{}'
            """,
            (doomed, list(locked)),
        )
        conn.execute("DELETE FROM cortex.memories WHERE id = ANY(%s)", (doomed,))
        scopes.renew(conn, locked)
        return list(locked)


def erase_subject(
    conn: Connection, pool: Scope, subject: str, private_in: Sequence[UUID]
) -> list[str]:
    with scopes.transaction(conn):
        keys = set(scopes.family(conn, pool))
        for canvas_id in private_in:
            canvas = Scope(owner_id=pool.owner_id, pool_id=canvas_id)
            keys |= set(scopes.family(conn, canvas)) - {canvas.key}
        locked = [key for key in sorted(keys) if scopes.lock_existing(conn, key)]
        for table in ("memories", "memory_receipts"):
            conn.execute(
                f"DELETE FROM cortex.{table} WHERE scope = ANY(%s) AND subject = %s",
                (locked, subject),
            )
        scopes.renew(conn, locked)
        return locked


def erase_pool(conn: Connection, pool: Scope, keep_settings: bool) -> list[str]:
    with scopes.transaction(conn):
        rows = conn.execute(
            """
            DELETE FROM cortex.memory_scopes WHERE owner_id = %s AND pool_id = %s
            RETURNING key, newest_wins
            """,
            (pool.owner_id, pool.pool_id),
        ).fetchall()
        if keep_settings and any(row["newest_wins"] for row in rows):
            scopes.set_newest_wins(conn, pool, True)
        return [row["key"] for row in rows]


def erase_all(conn: Connection, owner_or_pool_id: UUID, spared_owner: UUID | None) -> list[str]:
    with scopes.transaction(conn):
        rows = conn.execute(
            """
            DELETE FROM cortex.memory_scopes
            WHERE %s IN (owner_id, pool_id) AND owner_id IS DISTINCT FROM %s RETURNING key
            """,
            (owner_or_pool_id, spared_owner),
        )
        return [row["key"] for row in rows]


def _with_same_text(conn: Connection, memory_ids: Sequence[UUID]) -> list[UUID]:
    """The memories, their other wordings, their inactive twins, and agents' private copies."""
    in_pool = _with_twins(conn, memory_ids)
    return in_pool + _with_twins(conn, copies.of(conn, in_pool))


def _with_twins(conn: Connection, memory_ids: Sequence[UUID]) -> list[UUID]:
    rows = conn.execute(
        """
        WITH named AS (
            SELECT id, scope, subject, fingerprint FROM cortex.memories
            WHERE id = ANY(%(ids)s) OR folded_into = ANY(%(ids)s)
        )
        SELECT id FROM named
        UNION
        SELECT twin.id FROM named JOIN cortex.memories twin USING (scope, fingerprint)
        WHERE twin.subject IS NOT DISTINCT FROM named.subject AND twin.status <> 'active'
            AND fingerprint <> ''
        """,
        {"ids": memories.unfolded(conn, memory_ids)},
    )
    return [row["id"] for row in rows]
