"""Feeding the judge what came in bulk, a batch at a time, so that runs never queue for long."""

from cortex_memory.conflicts.gate import Gate
from cortex_memory.store import scopes
from cortex_memory.store.conflict_checks import BATCH
from cortex_memory.store.database import Connection


def advance(conn: Connection, gate: Gate) -> bool:
    """Queue about one batch of pairs. Say whether any scope was ready for more."""
    ready = conn.execute(
        """
        SELECT scope FROM (
            SELECT scope FROM cortex.memory_backlog
            EXCEPT SELECT scope FROM cortex.memory_checks
            WHERE background AND (error IS NULL OR attempts = 0) -- A refused pair holds up nothing.
        ) waiting
        ORDER BY random() LIMIT 1 -- A large import must not hold up a small one.
        """
    ).fetchone()
    if ready is None:
        return False
    queued = 0
    for _ in range(BATCH):
        pairs = _take_one(conn, gate, ready["scope"])
        if pairs is None or (queued := queued + pairs) >= BATCH:
            break
    return True


def _take_one(conn: Connection, gate: Gate, key: str) -> int | None:
    with scopes.transaction(conn):
        scope = scopes.lock_existing(conn, key)
        row = conn.execute(
            """
            DELETE FROM cortex.memory_backlog WHERE memory_id = (
                SELECT memory_id FROM cortex.memory_backlog WHERE scope = %s ORDER BY place LIMIT 1
            )
            RETURNING memory_id
            """,
            (key,),
        ).fetchone()
        if scope is None or row is None:
            return None
        return gate.queue_neighbours(conn, scope, row["memory_id"], background=True)
