"""The changes a memory goes through. Each needs its scope's lock.

They keep one rule: a conflict is open only while both of its facts are active and as they were.
"""

from dataclasses import dataclass
from typing import Any, Literal
from uuid import UUID

from psycopg.types.json import Jsonb

from cortex_core.words import fingerprint
from cortex_memory.embedder import Vectors
from cortex_memory.models import Status
from cortex_memory.store import conflict_checks, conflict_rows, quotes, scopes, sources
from cortex_memory.store.database import Connection
from cortex_memory.store.scopes import Locked
from cortex_memory.store.times import VALID_FROM

Ending = Literal["retired", "undone", "superseded", "folded", "merged", "unsupported"]


@dataclass(frozen=True)
class Cause:
    """Who made a change: a person, a run's verdict, or a person undoing a run."""

    person: str | None = None
    execution_id: UUID | None = None


def end(
    conn: Connection,
    scope: Locked,
    memory_id: UUID,
    event: Ending,
    cause: Cause,
    successor_id: UUID | None = None,
) -> None:
    status: Status = "superseded" if event in ("superseded", "folded", "merged") else "retired"
    if event in ("retired", "superseded", "merged"):
        quotes.link_restatements(conn, memory_id)
    conn.execute(
        """
        UPDATE cortex.memories
        SET status = %s, successor_id = coalesce(%s, successor_id), changed_in = %s,
            valid_to = NULL
        WHERE id = %s
        """,
        (status, successor_id, scope.version, memory_id),
    )
    if event in ("superseded", "merged"):
        hold_until_successor(conn, memory_id)
    _record(conn, memory_id, event, cause)
    conflict_rows.lapse_for(conn, memory_id)
    conflict_checks.drop_for(conn, memory_id)


def hold_until_successor(conn: Connection, memory_id: UUID) -> None:
    """It was not wrong, but is outdated."""
    conn.execute(
        f"""
        UPDATE cortex.memories m
        SET valid_to = greatest({VALID_FROM}, coalesce(next.valid_from, next.created_at))
        FROM cortex.memories next WHERE m.id = %s AND next.id = m.successor_id
        """,
        (memory_id,),
    )


def restore(conn: Connection, scope: Locked, memory_id: UUID, cause: Cause) -> None:
    """The caller has it checked against whatever arrived while it was away."""
    conn.execute(
        """
        UPDATE cortex.memories
        SET status = 'active', successor_id = NULL, valid_to = NULL, changed_in = %s
        WHERE id = %s
        """,
        (scope.version, memory_id),
    )
    _record(conn, memory_id, "restored", cause)
    conflict_rows.reopen_for(conn, memory_id)


def fold(conn: Connection, scope: Locked, copy: UUID, kept: UUID, cause: Cause) -> None:
    """Make one memory of two wordings. The copy's sources become the kept memory's too."""
    rivals = conflict_rows.rivals_of(conn, copy)
    rivals.pop(kept, None)
    end(conn, scope, copy, "folded", cause, kept)
    conn.execute(
        """
        WITH confirmed AS (
            UPDATE cortex.memories m SET confirmed_at = greatest(m.confirmed_at, copy.confirmed_at),
                needs_review = m.needs_review AND copy.needs_review
            FROM cortex.memories copy WHERE m.id = %(kept)s AND copy.id = %(copy)s
        )
        UPDATE cortex.memories
        SET folded_into = %(kept)s, successor_id = %(kept)s, changed_in = %(version)s
        WHERE id = %(copy)s OR folded_into = %(copy)s
        """,
        {"copy": copy, "kept": kept, "version": scope.version},
    )
    sources.inherit(conn, scope, kept, copy)
    conflict_checks.queue_pairs(conn, kept, rivals)


def reword(
    conn: Connection, scope: Locked, memory_id: UUID, text: str, vector: Vectors, cause: Cause
) -> None:
    quotes.link_restatements(conn, memory_id)
    rivals = conflict_rows.rivals_of(conn, memory_id) | conflict_rows.exceptions_to(conn, memory_id)
    conn.execute(
        """
        WITH outdated AS (
            -- They stay, to be erased along with it, but no longer count as its wordings.
            UPDATE cortex.memories SET fingerprint = '' WHERE folded_into = %(id)s
        ), overlapping AS (
            DELETE FROM cortex.memory_overlaps WHERE memory_id = %(id)s OR fuller_id = %(id)s
        )
        UPDATE cortex.memories SET text = %(text)s, fingerprint = %(fingerprint)s,
            vector = %(vector)b::real[], version = version + 1, changed_in = %(version)s,
            embedded_by = (SELECT model FROM cortex.memory_embedder)
        WHERE id = %(id)s
        """,
        {
            "id": memory_id,
            "text": text,
            "fingerprint": fingerprint(text),
            "vector": vector.tolist(),
            "version": scope.version,
        },
    )
    _record(conn, memory_id, "edited", cause, text)
    conflict_rows.lapse_for(conn, memory_id)
    conflict_checks.drop_for(conn, memory_id)
    # The edit may not have settled them, and the gate pairs no general memory with a subject's.
    conflict_checks.queue_pairs(conn, memory_id, rivals)


def refile(
    conn: Connection, scope: Locked, memory_id: UUID, subject: str | None, cause: Cause
) -> None:
    """As a new version, so that its quotes, which keep their subject, are no longer recalled."""
    quotes.link_restatements(conn, memory_id)
    scopes.renew(conn, [scope.key])  # A cache of the old subject's facts would not hear of it.
    [row] = conn.execute(
        """
        WITH wordings AS (
            UPDATE cortex.memories SET subject = %(subject)s, fingerprint = ''
            WHERE folded_into = %(id)s
        ), overlapping AS (
            DELETE FROM cortex.memory_overlaps WHERE memory_id = %(id)s OR fuller_id = %(id)s
        )
        UPDATE cortex.memories
        SET subject = %(subject)s, version = version + 1, changed_in = %(version)s
        WHERE id = %(id)s RETURNING text
        """,
        {"id": memory_id, "subject": subject, "version": scope.version},
    )
    _record(conn, memory_id, "edited", cause, row["text"])
    conflict_rows.lapse_for(conn, memory_id)
    conflict_checks.drop_for(conn, memory_id)


def recategorise(conn: Connection, memory_id: UUID, category: str, cause: Cause) -> None:
    conn.execute("UPDATE cortex.memories SET category = %s WHERE id = %s", (category, memory_id))
    _record(conn, memory_id, "edited", cause)


def set_metadata(conn: Connection, memory_id: UUID, metadata: dict[str, Any]) -> None:
    query = "UPDATE cortex.memories SET metadata = %s WHERE id = %s"
    conn.execute(query, (Jsonb(metadata), memory_id))


def confirm(conn: Connection, memory_id: UUID) -> None:
    """A person stands behind it, so neither an older statement nor undoing a run takes it away."""
    conn.execute(
        """
        UPDATE cortex.memories SET confirmed_at = clock_timestamp(), needs_review = false
        WHERE id = %s
        """,
        (memory_id,),
    )


def mark_as_merge(conn: Connection, memory_id: UUID, cause: Cause) -> None:
    conn.execute(
        "UPDATE cortex.memory_history SET event = 'merged', person = %s WHERE memory_id = %s",
        (cause.person, memory_id),
    )


def _record(
    conn: Connection, memory_id: UUID, event: str, cause: Cause, text: str | None = None
) -> None:
    conn.execute(
        """
        INSERT INTO cortex.memory_history (memory_id, version, event, text, person, execution_id)
        SELECT id, version, %s, %s, %s, %s FROM cortex.memories WHERE id = %s
        """,
        (event, text, cause.person, cause.execution_id, memory_id),
    )
