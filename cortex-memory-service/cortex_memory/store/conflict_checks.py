"""Pairs of similar memories, waiting in Postgres for a judge on any replica."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from psycopg.rows import DictRow

from cortex_memory.store import repeats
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
    with_retired: bool
    filed_alike: bool = True


def queue_pairs(
    conn: Connection,
    memory_id: UUID,
    similarities: Mapping[UUID, float],
    execution_id: UUID | None = None,
    background: bool = False,
    with_retired: bool = False,
) -> int:
    """Pair a memory with each of the others, unless that pair is waiting already."""
    if not similarities:
        return 0
    return conn.execute(
        """
        INSERT INTO cortex.memory_checks (scope, subject, a_id, a_version, b_id, b_version,
                                          similarity, execution_id, background, with_retired)
        SELECT new.scope, coalesce(new.subject, old.subject), pair.*, similarity, %s, %s, %s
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
        (
            execution_id,
            background,
            with_retired,
            list(similarities),
            list(similarities.values()),
            memory_id,
        ),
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


def batch_with(conn: Connection, head: DictRow, size: int) -> dict[int, Check]:
    """Pairs of one scope and subject, so that no prompt mixes two people's facts.

    A pair that was in a refused batch goes alone.
    """
    rows = conn.execute(
        f"""
        SELECT c.id, c.scope, a_id, a_version, a.text AS a_text, a.created_at AS a_date,
            b_id, b_version, b.text AS b_text, b.created_at AS b_date,
            a.subject IS NOT DISTINCT FROM b.subject AS same_subject,
            {repeats.filed_alike("a.metadata", "b.metadata")} AS filed_alike,
            similarity, execution_id, with_retired
        FROM cortex.memory_checks c
        JOIN cortex.memories a ON a.id = a_id JOIN cortex.memories b ON b.id = b_id
        WHERE c.scope = %(scope)s AND c.id >= %(id)s AND c.background = %(background)s
            AND c.subject IS NOT DISTINCT FROM %(subject)s AND c.due_at <= now()
            AND (c.id = %(id)s OR c.attempts = 0)
        ORDER BY c.id LIMIT %(size)s FOR UPDATE OF c SKIP LOCKED
        """,
        head | {"size": 1 if head["attempts"] else size},
    )
    return {row["id"]: Check(**row) for row in rows}


def finish(conn: Connection, check: Check) -> bool:
    """Remove the check. Say whether it was still queued, with both memories as they were."""
    row = conn.execute(
        """
        DELETE FROM cortex.memory_checks c USING cortex.memories a, cortex.memories b
        WHERE c.id = %s AND a.id = c.a_id AND b.id = c.b_id
        RETURNING a.version = a_version AND b.version = b_version AND ARRAY[a.status, b.status]
            @> CASE WHEN with_retired THEN '{active,retired}' ELSE '{active}' END::text[]
            AND (with_retired OR a.status = b.status) AS current
        """,
        (check.id,),
        prepare=True,
    ).fetchone()
    return row is not None and row["current"]


@dataclass(frozen=True)
class Pending:
    count: int
    stuck: int
    error: str | None


def pending_for_memory(conn: Connection, memory_id: UUID) -> Pending:
    [row] = conn.execute(
        """
        SELECT count(*), count(error) AS stuck, min(error) AS error FROM cortex.memory_checks
        WHERE a_id = %(id)s OR b_id = %(id)s
        """,
        {"id": memory_id},
    )
    return Pending(**row)
