"""Reading memories back."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from psycopg.rows import DictRow

from cortex_core.db.paging import page_of, read_cursor
from cortex_core.schema import Page
from cortex_memory.extraction.echoes import Told
from cortex_memory.models import Listing, Memory, MemoryVersion, Source
from cortex_memory.store.database import Connection
from cortex_memory.store.vectors import decode

SELECT = """
    SELECT m.id, m.text, s.pool_id, m.subject, m.category, m.status, m.scope, m.created_at,
        m.version,
        (
            SELECT json_build_object('kind', kind, 'name', name, 'execution_id', execution_id,
                                     'node_id', node_id, 'user_id', user_id)
            FROM cortex.memory_sources WHERE memory_id = m.id ORDER BY id LIMIT 1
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
    found = {row["id"]: row for row in conn.execute(SELECT + "WHERE m.id = ANY(%s)", (wanted,))}
    return {memory_id: _memory(found[memory_id]) for memory_id in wanted if memory_id in found}


def surviving(conn: Connection, memory_id: UUID) -> Memory | None:
    """The memory, or the one it has been folded into."""
    row = conn.execute(
        SELECT
        + "WHERE m.id = (SELECT coalesce(folded_into, id) FROM cortex.memories WHERE id = %s)",
        (memory_id,),
    ).fetchone()
    return None if row is None else _memory(row)


def newest_first(conn: Connection, listing: Listing) -> Page[Memory]:
    at, after = read_cursor(listing.cursor)
    rows = conn.execute(
        SELECT
        + """
        WHERE m.scope = %(scope)s AND m.status = %(status)s AND m.folded_into IS NULL
            AND (%(subject)s::text IS NULL OR m.subject = %(subject)s)
            AND (%(after)s::uuid IS NULL OR (m.created_at, m.id) < (%(at)s, %(after)s))
        ORDER BY m.created_at DESC, m.id DESC LIMIT %(limit)s
        """,
        {
            "scope": listing.scope.key,
            "status": listing.status,
            "subject": listing.subject,
            "at": at,
            "after": after,
            "limit": listing.limit + 1,
        },
    )
    return page_of([_memory(row) for row in rows], listing.limit, lambda m: (m.created_at, m.id))


def count_active(conn: Connection, key: str) -> int:
    [row] = conn.execute(
        "SELECT count(*) FROM cortex.memories WHERE scope = %s AND status = 'active'", (key,)
    )
    return int(row["count"])


def as_told(conn: Connection, ids: Sequence[UUID]) -> list[Told]:
    rows = conn.execute(
        "SELECT text, vector, created_at FROM cortex.memories WHERE id = ANY(%s)",
        (list(ids),),
        binary=True,
    )
    return [Told(row["text"], decode(row["vector"]), row["created_at"]) for row in rows]


def wording(conn: Connection, versions: Sequence[MemoryVersion]) -> dict[UUID, dict[int, str]]:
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
        """
        INSERT INTO cortex.memory_reads (memory_id, version, execution_id, node_id)
        SELECT id, seen.version, %s, %s
        FROM cortex.memories m JOIN unnest(%s::uuid[], %s::int[]) AS seen (id, version) USING (id)
        FOR KEY SHARE OF m -- Skips a memory that is being erased, instead of failing on it.
        ON CONFLICT DO NOTHING
        """,
        (
            reader.execution_id,
            reader.node_id,
            [memory.id for memory in memories],
            [memory.version for memory in memories],
        ),
    )


def _memory(row: DictRow) -> Memory:
    return Memory.model_validate(row)
