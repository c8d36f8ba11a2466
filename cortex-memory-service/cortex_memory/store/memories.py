"""Reading memories back."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from uuid import UUID

from cortex_memory.models import Memory, MemoryVersion, Source, Twin
from cortex_memory.store.database import UNFLUSHED, Connection
from cortex_memory.store.sources import BASIS
from cortex_memory.store.times import VALID_FROM

SELECT = f"""
    SELECT m.id, m.text, s.pool_id, m.subject, m.category, m.status, m.scope, m.created_at,
        CASE WHEN m.version > 1 THEN (
            SELECT min(at) FROM cortex.memory_history WHERE memory_id = m.id AND version = m.version
        ) END AS updated_at,
        m.version, {VALID_FROM} AS valid_from, m.valid_to, m.metadata, m.needs_review,
        {BASIS} AS basis,
        (
            SELECT speaker FROM cortex.memory_quotes q
            JOIN cortex.memory_messages said ON said.id = q.part_id
            WHERE q.memory_id = m.id AND q.version = m.version AND NOT said.withdrawn
            ORDER BY said.role = 'user' DESC, said.at DESC LIMIT 1
        ) AS said_by,
        (
            SELECT json_build_object('kind', kind, 'name', name, 'execution_id', execution_id,
                                     'node_id', node_id, 'user_id', user_id)
            FROM cortex.memory_sources WHERE memory_id = m.id ORDER BY withdrawn, id LIMIT 1
        ) AS source,
        EXISTS (
            SELECT FROM cortex.memory_conflicts
            WHERE (a_id = m.id OR b_id = m.id) AND resolution IS NULL
        ) AS disputed
    FROM cortex.memories m JOIN cortex.memory_scopes s ON s.key = m.scope
"""


def by_id(conn: Connection, ids: Iterable[UUID]) -> dict[UUID, Memory]:
    """The memories that still exist, in the order asked for."""
    wanted = list(ids)
    if not wanted:
        return {}
    query = SELECT + "WHERE m.id = ANY((SELECT %s)::uuid[])"
    rows = conn.execute(query, (wanted,), prepare=True)
    found = {row["id"]: row for row in rows}
    return {memory_id: Memory(**found[memory_id]) for memory_id in wanted if memory_id in found}


def listed(conn: Connection, ids: Iterable[UUID]) -> list[Memory]:
    return list(by_id(conn, ids).values())


def unfolded(conn: Connection, ids: Sequence[UUID]) -> list[UUID]:
    """Each of them that exists, or the memory it has been folded into; once, and in order."""
    rows = conn.execute(
        """
        SELECT coalesce(folded_into, id) AS id
        FROM unnest(%s::uuid[]) WITH ORDINALITY AS given (id, place) JOIN cortex.memories USING (id)
        ORDER BY place
        """,
        (list(ids),),
    )
    return list(dict.fromkeys(row["id"] for row in rows))


def as_worded_at(conn: Connection, found: list[Memory], at: datetime | None) -> list[Memory]:
    if at is None:
        return found
    rows = conn.execute(
        """
        SELECT DISTINCT ON (memory_id) memory_id, text, version FROM cortex.memory_history
        WHERE memory_id = ANY(%s) AND at <= %s AND text IS NOT NULL ORDER BY memory_id, id DESC
        """,
        ([memory.id for memory in found], at),
    )
    then = {row.pop("memory_id"): row for row in rows}
    return [memory.model_copy(update=then.get(memory.id)) for memory in found]


def with_twins(conn: Connection, found: list[Memory]) -> list[Memory]:
    rows = conn.execute(
        """
        SELECT memory_id, id, text
        FROM cortex.memory_overlaps JOIN cortex.memories ON id = fuller_id
        WHERE memory_id = ANY(%s) AND status = 'active'
        """,
        ([memory.id for memory in found],),
    )
    twins = {row["memory_id"]: Twin(**row) for row in rows}
    return [memory.model_copy(update={"twin": twins.get(memory.id)}) for memory in found]


def wording(conn: Connection, versions: Sequence[MemoryVersion]) -> dict[UUID, dict[int, str]]:
    if not versions:
        return {}
    rows = conn.execute(
        """
        SELECT memory_id, version, text FROM cortex.memory_history
        JOIN unnest(%s::uuid[], %s::bigint[]) AS wanted (memory_id, version)
            USING (memory_id, version)
        WHERE text IS NOT NULL
        """,
        ([wanted.id for wanted in versions], [wanted.version for wanted in versions]),
    )
    found: dict[UUID, dict[int, str]] = {}
    for row in rows:
        found.setdefault(row["memory_id"], {})[row["version"]] = row["text"]
    return found


def record_reads(conn: Connection, memories: Sequence[Memory], reader: Source) -> None:
    if not memories or reader.execution_id is None or reader.node_id is None:
        return  # Only an agent's recall counts as a read.
    conn.execute(
        f"""
        INSERT INTO cortex.memory_reads (memory_id, version, execution_id, node_id, name)
        SELECT id, seen.version, %s, %s, %s
        FROM cortex.memories m JOIN unnest(%s::uuid[], %s::int[]) AS seen (id, version) USING (id)
        WHERE {UNFLUSHED}
        FOR KEY SHARE OF m -- Skips a memory that is being erased, instead of failing on it.
        ON CONFLICT DO NOTHING
        """,
        (
            reader.execution_id,
            reader.node_id,
            reader.name,
            [memory.id for memory in memories],
            [memory.version for memory in memories],
        ),
    )
