"""A pool in numbers."""

from collections.abc import Sequence

from cortex_memory.reports import Facet, Facets, PoolStats
from cortex_memory.scopes import Scope
from cortex_memory.store import copies, scopes
from cortex_memory.store.database import Connection

MOST_FACETS = 200
ACTIVE = "count(DISTINCT m.id) FILTER (WHERE m.status = 'active')"
LATEST_NAME = "(array_agg(s.name ORDER BY s.id DESC))[1]"
WITH_AGENTS = """
    JOIN cortex.memory_sources s
        ON s.memory_id = m.id AND s.node_id IS NOT NULL AND NOT s.withdrawn
"""


def stats(conn: Connection, pools: Sequence[Scope]) -> list[PoolStats]:
    rows = conn.execute(
        """
        SELECT keys, coalesce(newest_wins, false) AS newest_wins,
            (SELECT count(*) FROM cortex.memories WHERE scope = pool.key AND status = 'active')
                AS memories,
            (SELECT count(*) FROM cortex.memory_documents d
                JOIN cortex.memory_document_versions v ON (document_id, v.version) = (id, d.version)
                WHERE scope = pool.key AND characters > 0) AS documents,
            (SELECT count(*) FROM cortex.memory_conflicts
                WHERE scope = ANY(keys) AND resolution IS NULL) AS open_conflicts,
            ARRAY(SELECT id FROM cortex.memory_conflicts
                WHERE scope = ANY(array_remove(keys, pool.key)) AND resolution IS NULL) AS private,
            (SELECT count(*) FROM cortex.memory_checks WHERE scope = ANY(keys))
                + (SELECT count(*) FROM cortex.memory_backlog WHERE scope = ANY(keys))
                + (SELECT count(*) FROM cortex.memory_claim_checks WHERE scope = ANY(keys))
                AS checks_pending,
            (SELECT count(*) FROM cortex.memory_learning WHERE scope = ANY(keys))
                + (SELECT count(*) FROM cortex.memory_rechecks WHERE scope = ANY(keys))
                AS learning_pending,
            coalesce(
                (SELECT min(error) FROM cortex.memory_learning WHERE scope = ANY(keys)),
                (SELECT min(error) FROM cortex.memory_rechecks WHERE scope = ANY(keys)),
                (SELECT min(error) FROM cortex.memory_checks WHERE scope = ANY(keys)),
                (SELECT min(error) FROM cortex.memory_claim_checks WHERE scope = ANY(keys))
            ) AS learning_error,
            (SELECT count(*) FROM cortex.memories
                WHERE scope = ANY(keys) AND needs_review AND status = 'active') AS needs_review
        FROM unnest((SELECT %s::text[]), (SELECT %s::uuid[]), (SELECT %s::uuid[]))
            WITH ORDINALITY AS pool (key, owner_id, pool_id, place),
        LATERAL (
            SELECT array_agg(key) AS keys, bool_or(newest_wins) AS newest_wins
            FROM cortex.memory_scopes WHERE owner_id = pool.owner_id AND pool_id = pool.pool_id
        ) family
        ORDER BY place
        """,
        ([p.key for p in pools], [p.owner_id for p in pools], [p.pool_id for p in pools]),
        prepare=True,
    ).fetchall()
    for row in rows:
        if private := row["private"]:
            mirrored = copies.mirrored_conflicts(conn, row["keys"], private)
            row["open_conflicts"] -= len(mirrored)
    return [PoolStats(**row) for row in rows]


def facets(conn: Connection, scope: Scope) -> Facets:
    """The counts are of active memories. A value that only others have is listed with none."""
    own = [scope.key]
    private = [key for key in scopes.family(conn, scope) if Scope.of_key(key).agent_id]
    agent_id = "split_part(m.scope, '::', 3)"
    return Facets(
        subjects=_subjects(conn, scope.key),
        agents=_commonest(conn, own, "s.node_id", LATEST_NAME, WITH_AGENTS),
        categories=_commonest(conn, own, "m.category"),
        private=_commonest(
            conn, private, agent_id, f"coalesce({LATEST_NAME}, {agent_id})", f"LEFT {WITH_AGENTS}"
        ),
    )


def _subjects(conn: Connection, key: str) -> list[Facet]:
    """Those who have no facts so far come last."""
    found = _commonest(conn, [key], "m.subject")
    rows = conn.execute(
        """
        SELECT DISTINCT subject FROM (
            SELECT scope, subject FROM cortex.memory_messages
            UNION ALL SELECT scope, subject FROM cortex.memory_documents
        ) others
        WHERE scope = %s AND subject IS NOT NULL AND subject <> ALL(%s) ORDER BY subject LIMIT %s
        """,
        (key, [facet.value for facet in found], MOST_FACETS - len(found)),
    )
    return found + [Facet(value=row["subject"], label=row["subject"], count=0) for row in rows]


def _commonest(
    conn: Connection, keys: list[str], value: str, label: str | None = None, join: str = ""
) -> list[Facet]:
    rows = conn.execute(
        f"""
        SELECT {value} AS value, {label or value} AS label, {ACTIVE} AS count
        FROM cortex.memories m {join}
        WHERE m.scope = ANY(%s) AND m.folded_into IS NULL AND {value} IS NOT NULL
        GROUP BY m.scope, 1 ORDER BY count DESC, value LIMIT %s
        """,
        (keys, MOST_FACETS),
    )
    return [Facet(**row) for row in rows]
