"""Which memories are close enough to a new or changed one to be worth a judge's time."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from psycopg import sql

from cortex_memory.conflicts.queue import defer, queue_pairs
from cortex_memory.store.database import Connection
from cortex_memory.store.scopes import Locked

MAX_NEIGHBOURS = 5
AT_ONCE = 5  # Each search for neighbours reads the whole scope, under its lock.
# A memory of the same subject that is still in the backlog finds this one when its turn comes.
# Those that were exported together have been compared in the pool they came from.
CHECKED_ELSEWHERE = """
    AND (m.subject IS DISTINCT FROM %(subject)s
        OR m.id NOT IN (SELECT memory_id FROM cortex.memory_backlog WHERE scope = %(scope)s))
    AND m.id NOT IN (
        SELECT other.memory_id FROM cortex.memory_aliases own
        JOIN cortex.memory_aliases other USING (scope, checked_in) WHERE own.memory_id = %(id)s
    )
"""


@dataclass(frozen=True)
class Gate:
    floor: float
    pgvector_schema: str

    def check(self, conn: Connection, scope: Locked, memory_ids: Sequence[UUID]) -> None:
        """Have memories checked that a person changed or brought back."""
        if len(memory_ids) > AT_ONCE:
            defer(conn, scope, memory_ids)
        else:
            for memory_id in memory_ids:
                self.queue_neighbours(conn, scope, memory_id)

    def queue_neighbours(
        self,
        conn: Connection,
        scope: Locked,
        memory_id: UUID,
        execution_id: UUID | None = None,
        background: bool = False,
    ) -> int:
        """Under the lock, the later of two racing writers always sees the other's memory."""
        new = conn.execute(
            "SELECT subject, embedded_by FROM cortex.memories WHERE id = %s AND status = 'active'",
            (memory_id,),
        ).fetchone()
        if new is None:
            return 0
        statement = sql.SQL(
            """
            WITH nearest AS (
                SELECT m.id, -(m.vector OPERATOR({pgvector}.<#>) (
                    SELECT vector FROM cortex.memories WHERE id = %(id)s
                )) AS similarity
                FROM cortex.memories m
                WHERE m.scope = %(scope)s AND m.status = 'active' AND m.id <> %(id)s
                    AND (m.subject IS NULL OR m.subject = %(subject)s)
                    AND m.embedded_by = %(embedded_by)s {left_out}
                ORDER BY similarity DESC LIMIT %(limit)s
            )
            SELECT id, least(similarity, 1) AS similarity FROM nearest WHERE similarity >= %(floor)s
            """
        ).format(
            pgvector=sql.Identifier(self.pgvector_schema),
            left_out=sql.SQL(CHECKED_ELSEWHERE if background else ""),
        )
        values = {"id": memory_id, "scope": scope.key, "limit": MAX_NEIGHBOURS, "floor": self.floor}
        others = {row["id"]: row["similarity"] for row in conn.execute(statement, values | new)}
        return queue_pairs(conn, memory_id, others, execution_id, background)
