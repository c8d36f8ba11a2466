"""Rebuilding links between imported memories. A file's ids are looked up in one scope only."""

from collections.abc import Iterable
from uuid import UUID

from cortex_core.words import fingerprint
from cortex_memory.records import Dispute, Record
from cortex_memory.store import changes
from cortex_memory.store.database import Connection
from cortex_memory.store.scopes import Locked


def alias(conn: Connection, scope: Locked, record: Record, memory_id: UUID) -> None:
    if record.id is not None and record.id != memory_id:
        conn.execute(
            """
            INSERT INTO cortex.memory_aliases (scope, alias, memory_id, checked_in)
            VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING
            """,
            (scope.key, record.id, memory_id, record.pool_id),
        )


def known(conn: Connection, scope: Locked, ids: Iterable[UUID | None]) -> dict[UUID | None, UUID]:
    """The memories that these ids stand for: imported under them, or exported from here."""
    wanted = [named for named in ids if named]
    if not wanted:
        return {}
    rows = conn.execute(
        """
        SELECT id AS alias, id FROM cortex.memories WHERE id = ANY(%(ids)s) AND scope = %(scope)s
        UNION ALL
        SELECT alias, memory_id FROM cortex.memory_aliases
        WHERE scope = %(scope)s AND alias = ANY(%(ids)s)
        """,
        {"ids": wanted, "scope": scope.key},
    )
    return {row["alias"]: row["id"] for row in rows}


def restore(conn: Connection, scope: Locked, record: Record, memory_id: UUID) -> None:
    """Make those of a record's links whose other ends are in the scope by now."""
    ends = [end for d in record.conflicts for end in (d.a_id, d.b_id, d.kept_id)]
    here = known(conn, scope, [record.successor_id, *record.predecessor_ids, *ends])
    if record.successor_id in here:
        _succeed(conn, scope, memory_id, here[record.successor_id])
    for predecessor in record.predecessor_ids:
        if predecessor in here:
            _succeed(conn, scope, here[predecessor], memory_id)
    for dispute in record.conflicts:
        if all(end in here for end in (dispute.a_id, dispute.b_id, dispute.kept_id) if end):
            _dispute(conn, dispute, here)


def _succeed(conn: Connection, scope: Locked, old: UUID, new: UUID) -> None:
    """Only an imported memory that is inactive, and has no successor yet, can be given one."""
    conn.execute(
        """
        UPDATE cortex.memories m SET successor_id = new.id, changed_in = %s, folded_into = CASE
            WHEN new.folded_into IS NULL AND m.subject IS NOT DISTINCT FROM new.subject
                AND NOT EXISTS (SELECT FROM cortex.memories WHERE folded_into = m.id)
                AND EXISTS (
                    SELECT FROM cortex.memory_history WHERE memory_id = m.id AND event = 'folded'
                )
            THEN new.id
        END
        FROM cortex.memories new
        WHERE m.id = %s AND new.id = %s AND m.id <> new.id
            AND m.status <> 'active' AND m.successor_id IS NULL
            AND (new.subject IS NULL OR new.subject = m.subject)
            AND EXISTS (SELECT FROM cortex.memory_aliases WHERE memory_id = m.id)
        """,
        (scope.version, old, new),
    )
    undated = "status = 'superseded' AND folded_into IS NULL AND valid_to IS NULL"
    if conn.execute(f"SELECT FROM cortex.memories WHERE id = %s AND {undated}", (old,)).rowcount:
        changes.hold_until_successor(conn, old)
    # As an edit leaves them: wordings that were folded in before it no longer match a repeat.
    conn.execute(
        """
        UPDATE cortex.memories m SET fingerprint = '' WHERE id = %s AND (
            SELECT max(at) FROM cortex.memory_history
            WHERE memory_id = m.folded_into AND version > 1 AND text IS NOT NULL
        ) > (SELECT max(at) FROM cortex.memory_history WHERE memory_id = m.id AND event = 'folded')
        """,
        (old,),
    )


def _dispute(conn: Connection, dispute: Dispute, here: dict[UUID | None, UUID]) -> None:
    """One that the file calls open has lapsed if its facts are no longer both current here."""
    a_id, b_id = here[dispute.a_id], here[dispute.b_id]
    a_version, b_version = (
        _version(conn, a_id, dispute.a_text),
        _version(conn, b_id, dispute.b_text),
    )
    if a_id == b_id or a_version is None or b_version is None:
        return
    conn.execute(
        """
        INSERT INTO cortex.memory_conflicts (scope, kind, a_id, a_version, a_fingerprint, b_id,
            b_version, b_fingerprint, similarity, reason, created_at, resolution, resolved_at,
            resolved_by, kept_id)
        SELECT a.scope, %(kind)s, a.id, %(a_version)s, %(a_print)s, b.id, %(b_version)s,
            %(b_print)s, %(similarity)s, %(reason)s, %(created_at)s, resolution,
            CASE WHEN resolution IS NOT NULL THEN coalesce(%(resolved_at)s, now()) END,
            %(resolved_by)s,
            CASE WHEN resolution NOT IN ('lapsed', 'dismiss') THEN %(kept_id)s::uuid END
        FROM cortex.memories a, cortex.memories b, coalesce(%(resolution)s, CASE
            WHEN (a.status, a.version, b.status, b.version)
                <> ('active', %(a_version)s, 'active', %(b_version)s) THEN 'lapsed'
        END) AS resolution
        WHERE a.id = %(a_id)s AND b.id = %(b_id)s
            AND coalesce(a.subject = b.subject, true) -- Two subjects' facts never meet.
            AND NOT EXISTS (
                SELECT FROM cortex.memory_conflicts
                WHERE (a_id, b_id) = (b.id, a.id)
                    AND (a_version, b_version) = (%(b_version)s, %(a_version)s)
            )
        ON CONFLICT DO NOTHING
        """,
        dict(dispute)
        | {"a_id": a_id, "a_version": a_version, "a_print": fingerprint(dispute.a_text)}
        | {"b_id": b_id, "b_version": b_version, "b_print": fingerprint(dispute.b_text)}
        | {"kept_id": here.get(dispute.kept_id)},
    )


def _version(conn: Connection, memory_id: UUID, text: str) -> int | None:
    rows = conn.execute(
        "SELECT version, text FROM cortex.memory_history WHERE memory_id = %s AND text IS NOT NULL",
        (memory_id,),
    )
    matching = (row["version"] for row in rows if fingerprint(row["text"]) == fingerprint(text))
    return max(matching, default=None)
