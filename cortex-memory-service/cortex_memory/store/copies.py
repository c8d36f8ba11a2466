"""An agent with private memory writes each fact twice. What is done to the pool's reaches both."""

from collections.abc import Sequence
from uuid import UUID

from cortex_memory.store.database import Connection

IS_PRIVATE = "LIKE '%%::%%::%%'"
# `original` and `copy` came from one statement, which gave `original` one of its wordings.
PAIRS = f"""
    cortex.memories copy
    JOIN cortex.memory_sources said ON said.memory_id = copy.id
    JOIN cortex.memory_sources also USING (execution_id, writer)
    JOIN cortex.memories original ON original.id = also.memory_id
        AND copy.scope {IS_PRIVATE} AND original.scope NOT {IS_PRIVATE}
        AND (original.fingerprint = copy.fingerprint OR EXISTS (
            SELECT FROM cortex.memory_history WHERE memory_id = original.id AND text = copy.text
        ))
"""


def of(conn: Connection, original_ids: Sequence[UUID]) -> list[UUID]:
    rows = conn.execute(
        f"SELECT DISTINCT copy.id FROM {PAIRS} WHERE original.id = ANY(%s)", (list(original_ids),)
    )
    return [row["id"] for row in rows]


def outdated(conn: Connection, memory_ids: Sequence[UUID]) -> list[UUID]:
    """Copies last stated along with a fact that the pool has since reworded or ended."""
    rows = conn.execute(
        f"""
        SELECT copy.id FROM {PAIRS}
        WHERE copy.id = ANY(%s) AND copy.confirmed_at IS NULL AND said.id = (
            SELECT max(id) FROM cortex.memory_sources WHERE memory_id = copy.id AND NOT withdrawn
        )
        GROUP BY copy.id HAVING NOT bool_or(
            original.fingerprint = copy.fingerprint AND EXISTS (
                SELECT FROM cortex.memories
                WHERE id = coalesce(original.folded_into, original.id) AND status = 'active'
            )
        )
        """,
        (list(memory_ids),),
    )
    return [row["id"] for row in rows]
