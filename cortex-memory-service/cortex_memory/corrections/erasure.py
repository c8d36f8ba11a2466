"""Removing text for good. Foreign keys take history, sources, reads, checks and conflicts along.

Each function returns the keys of the scopes it changed.
"""

from collections.abc import Mapping, Sequence
from uuid import UUID

from cortex_memory.models import SubjectPool
from cortex_memory.reports import Holdings
from cortex_memory.scopes import Scope
from cortex_memory.store import changes, conflict_checks, copies, memories, messages, quotes, scopes
from cortex_memory.store.changes import Cause
from cortex_memory.store.database import Connection
from cortex_memory.store.scopes import Locked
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
        _delete(conn, doomed, locked)
        scopes.renew(conn, locked)
        return list({*locked, *quoting})


def erase_message(conn: Connection, message_id: UUID) -> list[str]:
    """Its copies in its run's other scopes go too."""
    with scopes.transaction(conn):
        parts = messages.parts_where(conn, "message_id = %s", message_id)
        parts += [twin for part in parts for twin in messages.twins(conn, part)]
        locked = scopes.lock_keys(conn, (part.scope for part in parts))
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
        _delete(conn, [row["id"] for row in resting], locked)
        messages.erase_where(conn, "id = ANY(%s)", ids)
        scopes.renew(conn, locked)
        return list(locked)


def erase_subject(conn: Connection, pools: Sequence[SubjectPool], subject: str) -> list[str]:
    with scopes.transaction(conn):
        locked = scopes.lock_keys(conn, (key for pool in pools for key in _keys(conn, pool)))
        theirs = "scope = ANY(%s) AND subject = %s"
        facts = conn.execute(
            f"""
            SELECT id, EXISTS (
                SELECT FROM cortex.memory_quotes JOIN cortex.memory_messages s ON s.id = part_id
                WHERE memory_id = m.id AND s.subject IS DISTINCT FROM m.subject
            ) AS was_moved FROM cortex.memories m WHERE {theirs}
            """,
            (list(locked), subject),
        ).fetchall()
        quotes.erase(conn, [fact["id"] for fact in facts if fact["was_moved"]])
        _delete(conn, [fact["id"] for fact in facts], locked)
        messages.erase_where(conn, theirs, list(locked), subject)
        conn.execute(f"DELETE FROM cortex.memory_documents WHERE {theirs}", (list(locked), subject))
        scopes.renew(conn, locked)
        return list(locked)


def count_subject(conn: Connection, pools: Sequence[SubjectPool], subject: str) -> list[Holdings]:
    """What `erase_subject` would remove from each."""
    theirs = "scope = ANY(%(keys)s) AND subject = %(subject)s"
    query = f"""
        SELECT (SELECT count(*) FROM cortex.memories WHERE {theirs}) AS facts,
            (SELECT count(*) FROM cortex.memory_messages WHERE {theirs} AND part = 0) AS messages,
            (SELECT count(*) FROM cortex.memory_documents WHERE {theirs}) AS documents
    """
    return [
        Holdings(**row)
        for pool in pools
        for row in conn.execute(query, {"keys": _keys(conn, pool), "subject": subject})
    ]


def erase_scopes(conn: Connection, doomed: Sequence[Scope]) -> list[str]:
    keys = [scope.key for scope in doomed]
    conn.execute("DELETE FROM cortex.memory_scopes WHERE key = ANY(%s)", (keys,))
    return keys


def erase_pool(conn: Connection, pool: Scope, keep_settings: bool) -> list[str]:
    with scopes.transaction(conn):
        private = _erase_private_copies(conn, pool)
        rows = conn.execute(
            """
            DELETE FROM cortex.memory_scopes WHERE owner_id = %s AND pool_id = %s
            RETURNING key, newest_wins
            """,
            (pool.owner_id, pool.pool_id),
        ).fetchall()
        if keep_settings and any(row["newest_wins"] for row in rows):
            scopes.set_newest_wins(conn, pool, True)
        return [*private, *(row["key"] for row in rows)]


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


def _erase_private_copies(conn: Connection, pool: Scope) -> list[str]:
    """Agents on any canvas that used the pool may have noted the same in their own memory."""
    facts, said = copies.of_pool(conn, pool)
    locked = scopes.lock_keys(conn, [*facts.values(), *said.values()])
    _delete(conn, list(facts), locked)
    messages.erase_where(conn, "id = ANY(%s)", list(said))
    scopes.renew(conn, locked)
    return list(locked)


def _keys(conn: Connection, held: SubjectPool) -> list[str]:
    keys = set(scopes.family(conn, held.pool))
    for canvas_id in held.private_in:
        canvas = Scope(owner_id=held.pool.owner_id, pool_id=canvas_id)
        keys |= set(scopes.family(conn, canvas)) - {canvas.key}
    return list(keys)


def _delete(conn: Connection, memory_ids: Sequence[UUID], locked: Mapping[str, Locked]) -> None:
    """A merge holds the words of both its sides, so it goes too, and the other side returns."""
    merges = conn.execute(
        """
        WITH RECURSIVE doomed (id) AS (
            SELECT unnest(%(ids)s::uuid[])
            UNION SELECT kept_id FROM doomed JOIN cortex.memory_conflicts
                ON doomed.id IN (a_id, b_id) AND resolution = 'merge' AND kept_id IS NOT NULL
        )
        SELECT id FROM doomed WHERE id <> ALL(%(ids)s)
        """,
        {"ids": list(memory_ids)},
    ).fetchall()
    merged = [row["id"] for row in merges]
    doomed = [*memory_ids, *merged]
    other_sides = conn.execute(
        """
        WITH RECURSIVE line (id) AS (
            SELECT id FROM cortex.memories WHERE id = ANY(%(merged)s) AND status = 'active'
            UNION SELECT m.id FROM line JOIN cortex.memories m ON m.successor_id = line.id
                WHERE line.id = ANY(%(merged)s) AND m.folded_into IS NULL AND 'merged' = (
                    SELECT event FROM cortex.memory_history
                    WHERE memory_id = m.id AND event <> 'edited' ORDER BY id DESC LIMIT 1)
        )
        SELECT id, scope FROM line JOIN cortex.memories USING (id) WHERE id <> ALL(%(doomed)s)
        """,
        {"merged": merged, "doomed": doomed},
    ).fetchall()
    conn.execute("DELETE FROM cortex.memories WHERE id = ANY(%s)", (doomed,))
    for side in other_sides:
        changes.restore(conn, locked[side["scope"]], side["id"], Cause())
        conflict_checks.defer(conn, locked[side["scope"]], [side["id"]])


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
