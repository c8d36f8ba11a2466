"""Removing text for good. Foreign keys take history, sources, reads, checks and conflicts along.

Each function returns the keys of the scopes it changed.
"""

from collections.abc import Sequence
from uuid import UUID

from cortex_memory.scopes import Scope
from cortex_memory.store import copies, memories, messages, quotes, scopes
from cortex_memory.store.database import Connection
from cortex_memory.store.sources import CONFIRMED_AT


def erase(conn: Connection, memory_ids: Sequence[UUID]) -> list[str]:
    with scopes.transaction(conn):
        locked = scopes.lock_holders(conn, _with_same_text(conn, memory_ids))
        doomed = _with_same_text(conn, memory_ids)  # A write may have added one before the lock.
        locked |= scopes.lock_holders(conn, doomed)
        quoting = quotes.erase(conn, doomed)
        # Their excerpts of old runs may state it. The facts stay flagged, to be rechecked again.
        conn.execute(
            """
            DELETE FROM cortex.memory_rechecks r USING cortex.memories queued, cortex.memories gone
            WHERE queued.id = r.memory_id AND gone.id = ANY(%s) AND gone.scope = r.scope
                AND gone.subject IS NOT DISTINCT FROM queued.subject
            """,
            (doomed,),
        )
        conn.execute("DELETE FROM cortex.memories WHERE id = ANY(%s)", (doomed,))
        scopes.renew(conn, locked)
        return list({*locked, *quoting})


def erase_message(conn: Connection, message_id: UUID) -> list[str]:
    """Its copies in its run's other scopes go too."""
    with scopes.transaction(conn):
        parts = messages.parts_where(conn, "message_id = %s", message_id)
        parts += [twin for part in parts for twin in messages.twins(conn, part)]
        locked = [k for k in sorted({p.scope for p in parts}) if scopes.lock_existing(conn, k)]
        ids = [part.id for part in parts]
        resting = conn.execute(
            f"""
            SELECT m.id FROM cortex.memories m
            WHERE m.id IN (SELECT memory_id FROM cortex.memory_quotes WHERE part_id = ANY(%(ids)s))
                AND {CONFIRMED_AT} IS NULL
                AND (SELECT count(*) FROM cortex.memory_sources WHERE memory_id = m.id) = 1
                AND NOT EXISTS (
                    SELECT FROM cortex.memory_quotes JOIN cortex.memories w ON w.id = memory_id
                    WHERE (w.id = m.id OR w.folded_into = m.id) AND part_id <> ALL(%(ids)s)
                )
            """,
            {"ids": ids},
        ).fetchall()
        conn.execute(
            "DELETE FROM cortex.memories WHERE id = ANY(%s)", ([r["id"] for r in resting],)
        )
        messages.erase_where(conn, "id = ANY(%s)", ids)
        scopes.renew(conn, locked)
        return locked


def erase_subject(
    conn: Connection, pool: Scope, subject: str, private_in: Sequence[UUID]
) -> list[str]:
    with scopes.transaction(conn):
        keys = set(scopes.family(conn, pool))
        for canvas_id in private_in:
            canvas = Scope(owner_id=pool.owner_id, pool_id=canvas_id)
            keys |= set(scopes.family(conn, canvas)) - {canvas.key}
        locked = [key for key in sorted(keys) if scopes.lock_existing(conn, key)]
        theirs = "scope = ANY(%s) AND subject = %s"
        conn.execute(f"DELETE FROM cortex.memories WHERE {theirs}", (locked, subject))
        messages.erase_where(conn, theirs, locked, subject)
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
