"""How far a run's messages have got on their way to checked facts."""

from dataclasses import dataclass
from uuid import UUID

from cortex_memory.conflicts import inbox
from cortex_memory.message_models import Learned, LearnedFact, Remark
from cortex_memory.store import memories
from cortex_memory.store.database import Connection


@dataclass(frozen=True)
class Pending:
    learning: int
    checks: int
    stuck: int
    error: str | None

    @property
    def is_settled(self) -> bool:
        return self.learning + self.checks == self.stuck


def pending(conn: Connection, execution_id: UUID) -> Pending:
    """One statement, since work moves from the first queue to the second."""
    [row] = conn.execute(
        """
        SELECT count(*) FILTER (WHERE learning) AS learning,
            count(*) FILTER (WHERE NOT learning) AS checks,
            count(error) AS stuck, min(error) AS error
        FROM (
            SELECT true AS learning, error FROM cortex.memory_learning WHERE execution_id = %(run)s
            UNION ALL SELECT false, error FROM cortex.memory_checks WHERE execution_id = %(run)s
            UNION ALL
            SELECT false, error FROM cortex.memory_claim_checks WHERE execution_id = %(run)s
        ) queued
        """,
        {"run": execution_id},
        prepare=True,
    )
    return Pending(**row)


def learned(conn: Connection, execution_id: UUID, left: Pending) -> Learned:
    stated = conn.execute(
        """
        SELECT DISTINCT ON (m.id) m.id, s.message_id, m.status, h.id AS place,
            h.execution_id IS NOT DISTINCT FROM s.execution_id AS is_new
        FROM cortex.memory_messages s JOIN cortex.memory_quotes q ON q.part_id = s.id
        JOIN cortex.memories m ON m.id = q.memory_id
        JOIN cortex.memory_history h ON h.memory_id = m.id AND h.version = 1 AND h.text IS NOT NULL
        WHERE s.execution_id = %s AND NOT s.withdrawn ORDER BY m.id, s.place
        """,
        (execution_id,),
        prepare=True,
    ).fetchall()
    found = memories.by_id(conn, [row["id"] for row in stated])
    remarks = conn.execute(
        """
        SELECT DISTINCT ON (key, kind) message_id, kind FROM cortex.memory_messages, LATERAL (
            VALUES ('secret_masked', masked > 0), ('repeats_retired', repeats_retired)
        ) remark (kind, applies)
        WHERE execution_id = %s AND applies ORDER BY key, kind, place
        """,
        (execution_id,),
        prepare=True,
    )
    return Learned(
        facts=[
            LearnedFact(**row, memory=found[row["id"]])
            for row in sorted(stated, key=lambda row: row["place"])
            if row["id"] in found and (row["is_new"] or row["status"] == "active")
        ],
        remarks=[Remark(**row) for row in remarks],
        conflicts=inbox.opened_by_run(conn, execution_id),
        learning_pending=left.learning,
        checks_pending=left.checks,
        error=left.error,
        is_settled=left.is_settled,
    )
