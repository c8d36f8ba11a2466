"""What the queues for the memory model have in common.

A claim only moves `due_at`, so the work of a replica that died comes due again.
"""

from collections.abc import Sequence
from typing import Literal, get_args

from psycopg.rows import DictRow

from cortex_memory.store.database import UNFLUSHED, Connection

Table = Literal["memory_learning", "memory_checks", "memory_rechecks", "memory_claim_checks"]
TABLES: tuple[Table, ...] = get_args(Table)

LONGEST_DELAY_SECONDS = 24 * 3600
HOPELESS = 6  # Refusals, after which others' success is no reason to try an item sooner.


def next_due(
    conn: Connection, table: Table, after_owner: str, lane: str, busy: Sequence[str]
) -> DictRow | None:
    """Lock the next owner's first item, so that accounts take turns. Call it in a transaction.

    `lane` is SQL. Items of one lane are not worked on side by side.
    """
    for turn in (">", "<="):
        row = conn.execute(
            f"""
            SELECT *, {lane} AS lane FROM cortex.{table}
            WHERE owner {turn} %s AND due_at <= now() AND {lane} <> ALL(%s)
            ORDER BY owner, background, id LIMIT 1 FOR UPDATE SKIP LOCKED
            """,
            (after_owner, list(busy)),
        ).fetchone()
        if row:
            return row
    return None


def postpone(conn: Connection, table: Table, ids: Sequence[int], seconds: float) -> None:
    conn.execute(
        f"""
        UPDATE cortex.{table} SET due_at = now() + make_interval(secs => %s)
        WHERE id = ANY(%s) AND {UNFLUSHED}
        """,
        (seconds, list(ids)),
    )


def refuse(conn: Connection, table: Table, ids: Sequence[int], error: str) -> None:
    """Each refusal makes the wait four times as long. Of a batch, any item may be the cause, so
    each is tried again at once, alone."""
    conn.execute(
        f"""
        UPDATE cortex.{table} SET attempts = attempts + 1,
            error = CASE WHEN %(alone)s THEN %(error)s END,
            due_at = now() + make_interval(secs => CASE
                WHEN %(alone)s THEN least(4 ^ least(attempts, 20), {LONGEST_DELAY_SECONDS}) ELSE 0
            END)
        WHERE id = ANY(%(ids)s)
        """,
        {"ids": list(ids), "error": error, "alone": len(ids) == 1},
    )


def pause(conn: Connection, table: Table, ids: Sequence[int], error: str, seconds: float) -> None:
    """The model is away, so all that is due waits with these. A new item still gets its try."""
    conn.execute(
        f"""
        UPDATE cortex.{table} SET error = %s, due_at = now() + make_interval(secs => %s)
        WHERE id IN (
            SELECT id FROM cortex.{table} WHERE due_at <= now() OR id = ANY(%s)
            FOR UPDATE SKIP LOCKED
        )
        """,
        (error, seconds, list(ids)),
    )


def revive(conn: Connection, table: Table, hopeless_too: bool) -> None:
    conn.execute(
        f"""
        UPDATE cortex.{table} SET due_at = now(), error = NULL WHERE id IN (
            SELECT id FROM cortex.{table} WHERE error IS NOT NULL AND (%s OR attempts < {HOPELESS})
            FOR UPDATE SKIP LOCKED
        )
        """,
        (hopeless_too,),
    )


def revive_in(conn: Connection, scope_keys: Sequence[str]) -> None:
    for table in TABLES:
        conn.execute(
            f"""
            UPDATE cortex.{table} SET due_at = now(), error = NULL
            WHERE scope = ANY(%s) AND error IS NOT NULL
            """,
            (list(scope_keys),),
        )


def seconds_until_due(conn: Connection, table: Table) -> float | None:
    [row] = conn.execute(
        f"SELECT extract(epoch FROM min(due_at) - now())::float AS wait FROM cortex.{table}"
    )
    return None if row["wait"] is None else max(0.0, float(row["wait"]))
