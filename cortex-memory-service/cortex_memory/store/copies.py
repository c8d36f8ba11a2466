"""An agent with private memory writes each fact twice. What is done to the pool's reaches both."""

from collections.abc import Sequence
from uuid import UUID

from cortex_memory.scopes import Scope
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
# Nobody has stated or confirmed the copy apart from the original since.
FOLLOWS = """
    copy.confirmed_at IS NULL AND said.id = (
        SELECT max(id) FROM cortex.memory_sources WHERE memory_id = copy.id AND NOT withdrawn
    )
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
        WHERE copy.id = ANY(%s) AND {FOLLOWS}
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


def mirrored_conflicts(conn: Connection, keys: Sequence[str]) -> dict[UUID, bool]:
    """Conflicts between copies whose originals the pool has in conflict too, or is about to judge.

    People decide the pool's alone. Each value says whether they dismissed it.
    """
    private = [key for key in keys if Scope.of_key(key).agent_id]
    if not private:
        return {}
    rows = conn.execute(
        f"""
        WITH own AS MATERIALIZED (
            SELECT id, a_id, b_id FROM cortex.memory_conflicts
            WHERE scope = ANY(%(keys)s) AND resolution IS NULL
            UNION ALL
            SELECT id, a_id, b_id FROM cortex.memory_conflicts
            WHERE scope = ANY(%(keys)s) AND resolution IS NOT NULL AND resolved_by IS NULL
        ), copied AS MATERIALIZED (
            SELECT copy.id, original.id AS original_id FROM {PAIRS}
            WHERE copy.id = ANY(ARRAY(SELECT a_id FROM own UNION SELECT b_id FROM own))
                AND {FOLLOWS}
        )
        SELECT own.id, bool_or(pooled.dismissed) AS dismissed
        FROM own JOIN copied a ON a.id = own.a_id JOIN copied b ON b.id = own.b_id
        JOIN (
            SELECT a_id, b_id, resolution IS NOT DISTINCT FROM 'dismiss' AS dismissed
            FROM cortex.memory_conflicts
            UNION ALL
            SELECT a_id, b_id, false FROM cortex.memory_checks
        ) pooled ON (pooled.a_id, pooled.b_id)
            IN ((a.original_id, b.original_id), (b.original_id, a.original_id))
        GROUP BY own.id
        """,
        {"keys": private},
    )
    return {row["id"]: row["dismissed"] for row in rows}
