"""Which memories are close enough to a new or changed one to be worth a judge's time."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from psycopg import sql

from cortex_memory.store import passages
from cortex_memory.store.conflict_checks import defer, queue_pairs
from cortex_memory.store.database import Connection
from cortex_memory.store.scopes import Locked

MAX_NEIGHBOURS = 5
RETIRED_FLOOR = 0.6  # Another wording of a fact is at least this close to it.
AT_ONCE = 5  # Each search for neighbours reads the whole scope, under its lock.
# A memory of the same subject that is still in the backlog finds this one when its turn comes.
# Those that were exported together have been compared in the pool they came from.
UNCHECKED_AMONG = """
    AND m.id = ANY(%(among)s)
    AND (m.subject IS DISTINCT FROM %(subject)s
        OR NOT EXISTS (SELECT FROM cortex.memory_backlog WHERE memory_id = m.id))
    AND NOT EXISTS (
        SELECT FROM cortex.memory_aliases own
        JOIN cortex.memory_aliases other USING (scope, checked_in)
        WHERE own.memory_id = %(id)s AND other.memory_id = m.id OFFSET 0)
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

    def queue_retired(
        self, conn: Connection, memory_id: UUID, execution_id: UUID | None, outvoted_too: bool
    ) -> None:
        """Have the judge say whether a learned fact is one that a person retired, in new words."""
        statement = sql.SQL(
            """
            SELECT m.id, least(-(m.vector OPERATOR({}.<#>) new.vector), 1) AS similarity
            FROM cortex.memories new JOIN cortex.memories m USING (scope, embedded_by)
            WHERE new.id = %s AND m.status = 'retired' AND (%s OR m.successor_id IS NULL)
                AND m.subject IS NOT DISTINCT FROM new.subject AND 'retired' = (
                    SELECT event FROM cortex.memory_history
                    WHERE memory_id = m.id AND event <> 'edited' ORDER BY id DESC LIMIT 1
                )
            ORDER BY similarity DESC LIMIT 2
            """
        ).format(sql.Identifier(self.pgvector_schema))
        rows = conn.execute(statement, (memory_id, outvoted_too))
        close = {r["id"]: r["similarity"] for r in rows if r["similarity"] >= RETIRED_FLOOR}
        queue_pairs(conn, memory_id, close, execution_id, with_retired=True)

    def queue_neighbours(
        self,
        conn: Connection,
        scope: Locked,
        memory_id: UUID,
        execution_id: UUID | None = None,
        among: Sequence[UUID] | None = None,
    ) -> int:
        """Under the lock, the later of two racing writers always sees the other's memory.

        A memory from the backlog is compared only with those that it is `among`.
        """
        background = among is not None
        new = conn.execute(
            "SELECT subject, embedded_by FROM cortex.memories WHERE id = %s AND status = 'active'",
            (memory_id,),
        ).fetchone()
        if new is None:
            return 0
        claim = {"id": memory_id, "run": execution_id}
        passages.queue_claims(conn, "id = %(id)s", claim, background)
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
            left_out=sql.SQL(UNCHECKED_AMONG if background else ""),
        )
        values = {"id": memory_id, "scope": scope.key, "limit": MAX_NEIGHBOURS, "floor": self.floor}
        values |= {**new, "among": list(among or ())}
        others = {row["id"]: row["similarity"] for row in conn.execute(statement, values)}
        return queue_pairs(conn, memory_id, others, execution_id, background)
