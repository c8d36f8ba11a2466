"""A pool as records that an import turns back into the same pool."""

from collections import defaultdict
from typing import get_args
from uuid import UUID

from psycopg.rows import DictRow

from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.schema import Page
from cortex_memory.models import Status
from cortex_memory.records import Record
from cortex_memory.scopes import Scope
from cortex_memory.store import scopes
from cortex_memory.store.database import Connection
from cortex_memory.transfer import document_records, message_records

PAGE = 500
# The index is in date order only within a scope and a status. One sort would read the whole pool
# for each page.
MEMORIES = """
    SELECT oldest.* FROM unnest(%(scopes)s::text[]) AS key, unnest(%(statuses)s::text[]) AS state,
    LATERAL (
        SELECT id, scope, text, subject, category, status, created_at, confirmed_at, successor_id,
            valid_from, valid_to, metadata, needs_review
        FROM cortex.memories WHERE scope = key AND status = state
            AND (%(subject)s::text IS NULL OR subject = %(subject)s)
            AND (%(after)s::uuid IS NULL OR (created_at, id) > (%(at)s, %(after)s))
        ORDER BY created_at, id LIMIT %(limit)s
    ) oldest
    ORDER BY created_at, id LIMIT %(limit)s
"""
SOURCES = """
    SELECT *, stated_at AS at FROM cortex.memory_sources WHERE memory_id = ANY(%(ids)s) ORDER BY id
"""
HISTORY = """
    SELECT *, person AS "by" FROM cortex.memory_history WHERE memory_id = ANY(%(ids)s) ORDER BY id
"""
PREDECESSORS = """
    SELECT successor_id AS memory_id, id FROM cortex.memories WHERE successor_id = ANY(%(ids)s)
    ORDER BY created_at, id
"""
# The limit keeps Postgres from joining these to all of the history, once for each page.
WORDING = """LATERAL (
    SELECT text FROM cortex.memory_history
    WHERE memory_id = {0}_id AND version = {0}_version AND text IS NOT NULL LIMIT 1
) {0}"""
CONFLICTS = f"""
    SELECT memory_id, c.*, a.text AS a_text, b.text AS b_text
    FROM unnest(%(ids)s::uuid[]) AS memory_id
    JOIN cortex.memory_conflicts c ON memory_id IN (a_id, b_id, kept_id),
    {WORDING.format("a")}, {WORDING.format("b")}
    ORDER BY c.created_at, c.id
"""
UNCHECKED = """
    SELECT memory_id FROM cortex.memory_backlog WHERE memory_id = ANY(%(ids)s)
    UNION SELECT unnest(ARRAY[a_id, b_id]) FROM cortex.memory_checks
    WHERE a_id = ANY(%(ids)s) OR b_id = ANY(%(ids)s)
"""


def export(conn: Connection, pool: Scope, cursor: str | None, subject: str | None) -> Page[Record]:
    """Facts come first, so that an import finds those that a message is the quote for."""
    if cursor and cursor.startswith(message_records.CURSOR):
        said = message_records.export(conn, pool, cursor, subject)
        return Page(items=said.items, next_cursor=said.next_cursor or f"{document_records.CURSOR}0")
    if cursor and cursor.startswith(document_records.CURSOR):
        return document_records.export(conn, pool, cursor, subject)
    at, after = read_cursor(cursor)
    with conn.transaction():
        conn.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        among = {"scopes": scopes.family(conn, pool), "statuses": list(get_args(Status))}
        rows = conn.execute(
            MEMORIES, among | {"at": at, "after": after, "limit": PAGE + 1, "subject": subject}
        )
        page = page_of(rows.fetchall(), PAGE, lambda row: (row["created_at"], row["id"]))
        ids = [row["id"] for row in page.items]
        sources, history, predecessors, conflicts, unchecked = (
            _by_memory(conn, statement, ids)
            for statement in (SOURCES, HISTORY, PREDECESSORS, CONFLICTS, UNCHECKED)
        )
    records = [
        Record.model_validate(
            row
            | {
                "agent_id": Scope.of_key(row["scope"]).agent_id,
                "pool_id": None if row["id"] in unchecked else pool.pool_id,
                "sources": sources[row["id"]],
                "history": history[row["id"]],
                "predecessor_ids": [earlier["id"] for earlier in predecessors[row["id"]]],
                "conflicts": conflicts[row["id"]],
            }
        )
        for row in page.items
    ]
    return Page(items=records, next_cursor=page.next_cursor or f"{message_records.CURSOR}0")


def _by_memory(conn: Connection, statement: str, ids: list[UUID]) -> dict[UUID, list[DictRow]]:
    found = defaultdict(list)
    for row in conn.execute(statement, {"ids": ids}):
        found[row["memory_id"]].append(row)
    return found
