"""Pairs that agree, and of which one memory adds nothing. They count against a pool's health."""

from cortex_core.words import is_negated, terms
from cortex_memory.conflicts.queue import Check
from cortex_memory.store.database import Connection

CLOSE = 0.75


def note(conn: Connection, check: Check, same: bool) -> None:
    if same:
        candidates = [(check.b_id, check.a_id), (check.a_id, check.b_id)]
    elif check.similarity >= CLOSE and is_negated(check.a_text) == is_negated(check.b_text):
        a, b = terms(check.a_text), terms(check.b_text)
        candidates = [(check.b_id, check.a_id)] * (b < a) + [(check.a_id, check.b_id)] * (a < b)
    else:
        return
    for memory_id, fuller_id in candidates:
        # One subject's memory is no substitute for a general one.
        conn.execute(
            """
            INSERT INTO cortex.memory_overlaps (memory_id, fuller_id)
            SELECT m.id, fuller.id FROM cortex.memories m, cortex.memories fuller
            WHERE m.id = %s AND fuller.id = %s
                AND (fuller.subject IS NULL OR fuller.subject = m.subject)
            ON CONFLICT DO NOTHING
            """,
            (memory_id, fuller_id),
        )
