"""Pairs of similar memories, waiting in Postgres for a judge on any replica."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from cortex_memory.store.database import Connection
from cortex_memory.store.scopes import Locked

BATCH = 12


@dataclass(frozen=True)
class Check:
    """`a` is the older fact."""

    id: int
    scope: str
    a_id: UUID
    a_version: int
    a_text: str
    a_date: datetime
    b_id: UUID
    b_version: int
    b_text: str
    b_date: datetime
    same_subject: bool
    similarity: float
    execution_id: UUID | None
    attempts: int  # This one included.


def queue_pairs(
    conn: Connection,
    memory_id: UUID,
    similarities: Mapping[UUID, float],
    execution_id: UUID | None = None,
    background: bool = False,
) -> int:
    """Pair a memory with each of the others, unless that pair is waiting already."""
    if not similarities:
        return 0
    return conn.execute(
        """
        INSERT INTO cortex.memory_checks (scope, subject, a_id, a_version, b_id, b_version,
                                          similarity, execution_id, background)
        SELECT new.scope, coalesce(new.subject, old.subject), pair.*, similarity, %s, %s
        FROM unnest(%s::uuid[], %s::real[]) AS other (id, similarity)
        JOIN cortex.memories old USING (id) JOIN cortex.memories new ON new.id = %s, LATERAL (
            SELECT old.id, old.version, new.id, new.version WHERE old.created_at <= new.created_at
            UNION ALL
            SELECT new.id, new.version, old.id, old.version WHERE old.created_at > new.created_at
        ) AS pair (a_id, a_version, b_id, b_version)
        WHERE NOT EXISTS (
            SELECT FROM cortex.memory_checks c WHERE c.a_id = pair.a_id AND c.b_id = pair.b_id
                AND c.a_version = pair.a_version AND c.b_version = pair.b_version
        )
        ORDER BY similarity DESC
        """,
        (execution_id, background, list(similarities), list(similarities.values()), memory_id),
    ).rowcount


def defer(conn: Connection, scope: Locked, memory_ids: Sequence[UUID]) -> None:
    conn.execute(
        """
        INSERT INTO cortex.memory_backlog (memory_id, scope) SELECT unnest(%s::uuid[]), %s
        ON CONFLICT DO NOTHING
        """,
        (list(memory_ids), scope.key),
    )


def drop_for(conn: Connection, memory_id: UUID) -> None:
    """Spare the judge the pairs of a memory that has changed or gone."""
    conn.execute(
        """
        WITH deferred AS (DELETE FROM cortex.memory_backlog WHERE memory_id = %(id)s)
        DELETE FROM cortex.memory_checks WHERE a_id = %(id)s OR b_id = %(id)s
        """,
        {"id": memory_id},
    )


def claim(conn: Connection, seconds: float) -> list[Check]:
    """Take a batch from one scope and subject, so that no prompt mixes two people's facts."""
    rows = conn.execute(
        """
        WITH head AS MATERIALIZED (
            SELECT scope, subject, background FROM cortex.memory_checks WHERE due_at <= now()
            ORDER BY background, due_at, id LIMIT 1 FOR UPDATE SKIP LOCKED
        ), batch AS MATERIALIZED (
            SELECT c.id FROM cortex.memory_checks c JOIN head USING (scope, background)
            WHERE c.subject IS NOT DISTINCT FROM head.subject AND c.due_at <= now()
            ORDER BY c.id LIMIT %s FOR UPDATE OF c SKIP LOCKED
        )
        UPDATE cortex.memory_checks c
        SET due_at = now() + make_interval(secs => %s), attempts = attempts + 1
        FROM batch, cortex.memories a, cortex.memories b
        WHERE c.id = batch.id AND a.id = c.a_id AND b.id = c.b_id
        RETURNING c.id, c.scope, a_id, a_version, a.text AS a_text, a.created_at AS a_date,
            b_id, b_version, b.text AS b_text, b.created_at AS b_date,
            a.subject IS NOT DISTINCT FROM b.subject AS same_subject,
            similarity, execution_id, attempts
        """,
        (BATCH, seconds),
    )
    return sorted((Check(**row) for row in rows), key=lambda check: check.id)


def postpone(conn: Connection, checks: Sequence[Check], seconds: float) -> None:
    conn.execute(
        """
        UPDATE cortex.memory_checks SET due_at = now() + make_interval(secs => %s)
        WHERE id = ANY(%s)
        """,
        (seconds, [check.id for check in checks]),
    )


def finish(conn: Connection, check: Check) -> bool:
    """Remove the check. Say whether it was still queued, with both memories as they were."""
    row = conn.execute(
        """
        DELETE FROM cortex.memory_checks c USING cortex.memories a, cortex.memories b
        WHERE c.id = %s AND a.id = c.a_id AND b.id = c.b_id
        RETURNING a.status = 'active' AND a.version = a_version
            AND b.status = 'active' AND b.version = b_version AS current
        """,
        (check.id,),
    ).fetchone()
    return row is not None and row["current"]


def seconds_until_due(conn: Connection) -> float | None:
    [row] = conn.execute(
        "SELECT extract(epoch FROM min(due_at) - now())::float AS wait FROM cortex.memory_checks"
    )
    return None if row["wait"] is None else max(0.0, float(row["wait"]))


def pending_for_run(conn: Connection, execution_id: UUID) -> int:
    [row] = conn.execute(
        "SELECT count(*) FROM cortex.memory_checks WHERE execution_id = %s", (execution_id,)
    )
    return int(row["count"])


def pending_for_memory(conn: Connection, memory_id: UUID) -> int:
    [row] = conn.execute(
        "SELECT count(*) FROM cortex.memory_checks WHERE a_id = %(id)s OR b_id = %(id)s",
        {"id": memory_id},
    )
    return int(row["count"])
