"""Feeding the judge what came in bulk, a batch at a time, so that runs never queue for long."""

from collections.abc import Callable
from uuid import UUID

from cortex_memory.conflicts.gate import Gate
from cortex_memory.store import scopes
from cortex_memory.store.conflict_checks import BATCH
from cortex_memory.store.database import Connection

CANDIDATES = 100  # Most of a fact's nearest may still be in the backlog, and find it in their turn.

Nearest = Callable[[Connection, str, UUID, str | None, int], list[UUID]]
"""From a scope, a fact in it, its subject and a number to the facts that are closest to it."""


def advance(conn: Connection, gate: Gate, nearest: Nearest) -> bool:
    """Queue about one batch of pairs. Say whether any scope was ready for more."""
    ready = conn.execute(
        """
        WITH RECURSIVE waiting (scope) AS ( -- Each scope once, without reading all of its rows.
            SELECT min(scope) FROM cortex.memory_backlog
            UNION ALL
            SELECT (SELECT min(scope) FROM cortex.memory_backlog WHERE scope > waiting.scope)
            FROM waiting WHERE scope IS NOT NULL
        )
        SELECT scope FROM waiting WHERE scope IS NOT NULL AND NOT EXISTS (
            SELECT FROM cortex.memory_checks WHERE scope = waiting.scope AND background
                AND (error IS NULL OR attempts = 0)) -- A refused pair holds up nothing.
        ORDER BY random() LIMIT 1 -- A large import must not hold up a small one.
        """,
        prepare=True,
    ).fetchone()
    if ready is None:
        return False
    queued = 0
    for _ in range(BATCH):
        pairs = _take_one(conn, gate, nearest, ready["scope"])
        if pairs is None or (queued := queued + pairs) >= BATCH:
            break
    return True


def _take_one(conn: Connection, gate: Gate, nearest: Nearest, key: str) -> int | None:
    """Its neighbours are looked for before the lock is taken. A later fact will find it itself."""
    first = conn.execute(
        """
        SELECT id, subject FROM cortex.memories WHERE id = (
            SELECT memory_id FROM cortex.memory_backlog WHERE scope = %s ORDER BY place LIMIT 1)
        """,
        (key,),
    ).fetchone()
    if first is None:
        return None
    among = nearest(conn, key, first["id"], first["subject"], CANDIDATES)
    with scopes.transaction(conn):
        scope = scopes.lock_existing(conn, key)
        taking = "DELETE FROM cortex.memory_backlog WHERE memory_id = %s AND scope = %s"
        if scope is None or not conn.execute(taking, (first["id"], key)).rowcount:
            return None
        return gate.queue_neighbours(conn, scope, first["id"], among=among)
