"""An agent with private memory writes each fact twice. What is done to the pool's reaches both."""

from collections.abc import Sequence
from uuid import UUID

from cortex_memory.scopes import Scope
from cortex_memory.store.database import Connection

IS_PRIVATE = "LIKE '%%::%%::%%'"
# `original` and `copy` came from one run, which gave `original` one of its wordings.
PAIRS = f"""
    cortex.memories copy
    JOIN cortex.memory_sources said ON said.memory_id = copy.id
    JOIN cortex.memory_sources also USING (execution_id)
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


def of_pool(conn: Connection, pool: Scope) -> tuple[dict[UUID, str], dict[UUID, str]]:
    """The scope of each copy of the pool's facts, and of its messages. A run's scratch is none."""
    facts = conn.execute(
        f"""
        SELECT copy.id, copy.scope FROM {PAIRS}
        WHERE original.scope = %s AND strpos(copy.scope, execution_id::text) = 0
        """,
        (pool.key,),
    )
    said = conn.execute(
        f"""
        SELECT copy.id, copy.scope FROM cortex.memory_messages original
        JOIN cortex.memory_messages copy USING (execution_id, key, part)
        WHERE original.scope = %s AND copy.scope {IS_PRIVATE}
            AND strpos(copy.scope, execution_id::text) = 0
        """,
        (pool.key,),
    )
    return {it["id"]: it["scope"] for it in facts}, {it["id"]: it["scope"] for it in said}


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


def mirrored_conflicts(
    conn: Connection, keys: Sequence[str], among: Sequence[UUID] | None = None
) -> dict[UUID, bool]:
    """Conflicts between copies whose originals the pool has in conflict too, or is about to judge.

    People decide the pool's alone. Each value says whether they dismissed it.
    """
    private = [key for key in keys if Scope.of_key(key).agent_id]
    if not private:
        return {}
    named = "scope = ANY(%(keys)s)" + ("" if among is None else " AND id = ANY(%(among)s)")
    originals = f"SELECT original.id FROM {PAIRS} WHERE {FOLLOWS} AND copy.id ="
    between = "a_id = ANY(own.a || own.b) AND ARRAY[a_id, b_id] && own.a"
    between += " AND ARRAY[a_id, b_id] && own.b"
    rows = conn.execute(
        f"""
        WITH own AS MATERIALIZED (
            SELECT id, ARRAY({originals} c.a_id) AS a, ARRAY({originals} c.b_id) AS b
            FROM cortex.memory_conflicts c WHERE {named}
                AND (resolution IS NULL OR resolution IS NOT NULL AND resolved_by IS NULL)
        )
        SELECT id, coalesce(
            (SELECT bool_or(resolution IS NOT DISTINCT FROM 'dismiss')
                FROM cortex.memory_conflicts WHERE {between}),
            (SELECT false FROM cortex.memory_checks WHERE {between} LIMIT 1)
        ) AS dismissed
        FROM own
        """,
        {"keys": private, "among": list(among or ())},
    )
    return {row["id"]: row["dismissed"] for row in rows if row["dismissed"] is not None}
