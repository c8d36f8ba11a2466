"""Opening and closing conflicts. Each change needs the scope's lock."""

from uuid import UUID

from cortex_core.words import fingerprint
from cortex_memory.models import Resolution
from cortex_memory.store.conflict_checks import Check
from cortex_memory.store.database import Connection

# General memories that a person set aside for one subject. That holds while the subject's own fact
# is active and the general one keeps its wording.
EXCEPTIONS = """(
    SELECT c.id, c.similarity, own.id AS own_id, own.scope, own.subject, general.id AS general_id
    FROM cortex.memory_conflicts c
    JOIN cortex.memories kept ON kept.id = c.kept_id AND kept.subject IS NOT NULL
    JOIN cortex.memories own ON own.id = coalesce(kept.folded_into, kept.id)
    JOIN cortex.memories general ON general.id IN (c.a_id, c.b_id) AND general.subject IS NULL
    WHERE own.status = 'active'
        AND general.version = CASE general.id WHEN c.a_id THEN c.a_version ELSE c.b_version END
) AS exception"""
OPEN = "resolution = NULL, resolved_at = NULL, resolved_by = NULL, kept_id = NULL"


def open_conflict(conn: Connection, check: Check, kind: str, reason: str) -> UUID | None:
    """None if these very versions have been in conflict before."""
    row = conn.execute(
        """
        INSERT INTO cortex.memory_conflicts (scope, kind, a_id, a_version, a_fingerprint, b_id,
            b_version, b_fingerprint, similarity, reason, execution_id)
        VALUES (%(scope)s, %(kind)s, %(a_id)s, %(a_version)s, %(a_print)s, %(b_id)s,
            %(b_version)s, %(b_print)s, %(similarity)s, %(reason)s, %(execution_id)s)
        ON CONFLICT DO NOTHING RETURNING id
        """,
        vars(check)
        | {"kind": kind, "reason": reason}
        | {"a_print": fingerprint(check.a_text), "b_print": fingerprint(check.b_text)},
    ).fetchone()
    return None if row is None else row["id"]


def is_with_people(conn: Connection, check: Check) -> bool:
    """Whether the pair awaits a person's decision or has had one. No verdict overrides that."""
    [row] = conn.execute(
        f"""
        WITH wording AS MATERIALIZED (
            SELECT coalesce(folded_into, id) AS side, fingerprint, subject FROM cortex.memories
            WHERE id = ANY(%(pair)s) OR folded_into = ANY(%(pair)s)
        )
        SELECT EXISTS (
            SELECT FROM cortex.memory_conflicts
            WHERE a_id = ANY(%(pair)s) AND b_id = ANY(%(pair)s) AND resolution IS NULL
        ) OR EXISTS (
            SELECT FROM wording x JOIN wording y ON x.side <> y.side
            JOIN cortex.memory_conflicts c
                ON c.a_fingerprint = x.fingerprint AND c.b_fingerprint = y.fingerprint
            JOIN cortex.memories a ON a.id = c.a_id AND a.subject IS NOT DISTINCT FROM x.subject
            JOIN cortex.memories b ON b.id = c.b_id AND b.subject IS NOT DISTINCT FROM y.subject
            WHERE c.scope = %(scope)s AND c.resolution = 'dismiss'
        ) OR NOT %(same_subject)s AND EXISTS (
            SELECT FROM {EXCEPTIONS} WHERE own_id = ANY(%(pair)s) AND general_id = ANY(%(pair)s)
        ) AS found
        """,
        vars(check) | {"pair": [check.a_id, check.b_id]},
    )
    return bool(row["found"])


def close(
    conn: Connection,
    conflict_id: UUID,
    resolution: Resolution,
    kept_id: UUID | None,
    person: str | None = None,
) -> None:
    conn.execute(
        """
        UPDATE cortex.memory_conflicts
        SET resolution = %s, kept_id = %s, resolved_by = %s, resolved_at = clock_timestamp()
        WHERE id = %s
        """,
        (resolution, kept_id, person, conflict_id),
    )


def reopen(conn: Connection, conflict_id: UUID) -> None:
    conn.execute(f"UPDATE cortex.memory_conflicts SET {OPEN} WHERE id = %s", (conflict_id,))


def lapse_for(conn: Connection, memory_id: UUID) -> None:
    """A memory that has changed, or is no longer active, disputes nothing."""
    conn.execute(
        """
        UPDATE cortex.memory_conflicts SET resolution = 'lapsed', resolved_at = clock_timestamp()
        WHERE (a_id = %(id)s OR b_id = %(id)s) AND resolution IS NULL
        """,
        {"id": memory_id},
    )


def reopen_for(conn: Connection, memory_id: UUID) -> None:
    """A memory that comes back brings its disputes, if the other fact still stands."""
    named = "SELECT FROM cortex.memory_conflicts WHERE a_id = %(id)s OR b_id = %(id)s LIMIT 1"
    if conn.execute(named, {"id": memory_id}).fetchone() is None:
        return  # Planning the statement below would be most of a bulk restore's time.
    conn.execute(
        f"""
        UPDATE cortex.memory_conflicts c SET {OPEN}
        FROM cortex.memories a, cortex.memories b
        WHERE (c.a_id = %(id)s OR c.b_id = %(id)s) AND c.resolution <> 'dismiss'
            AND a.id = c.a_id AND a.version = c.a_version AND a.status = 'active'
            AND b.id = c.b_id AND b.version = c.b_version AND b.status = 'active'
            AND NOT EXISTS (SELECT FROM {EXCEPTIONS} WHERE exception.id = c.id)
        """,
        {"id": memory_id},
    )


def rivals_of(conn: Connection, memory_id: UUID) -> dict[UUID, float]:
    """The other sides of its open conflicts, with how similar they are to it."""
    rows = conn.execute(
        """
        SELECT CASE a_id WHEN %(id)s THEN b_id ELSE a_id END AS id, similarity
        FROM cortex.memory_conflicts WHERE (a_id = %(id)s OR b_id = %(id)s) AND resolution IS NULL
        """,
        {"id": memory_id},
    )
    return {row["id"]: row["similarity"] for row in rows}


def exceptions_to(conn: Connection, general_id: UUID) -> dict[UUID, float]:
    """The subjects' memories that stand in its place, with how similar they were to it."""
    rows = conn.execute(
        f"SELECT own_id, similarity FROM {EXCEPTIONS} WHERE general_id = %s", (general_id,)
    )
    return {row["own_id"]: row["similarity"] for row in rows}
