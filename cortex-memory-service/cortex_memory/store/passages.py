"""Reading passages back, and recording who was given them."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from cortex_memory.models import Passage, Source
from cortex_memory.store.database import UNFLUSHED, Connection

JOINED = """
    cortex.memory_passages p JOIN cortex.memory_documents d ON d.id = p.document_id
    JOIN cortex.memory_scopes s ON s.key = d.scope
"""
SEARCHED = "concat(d.name, ': ', p.heading, E'\\n', p.text)"


def where(conn: Connection, condition: str, *values: Any) -> list[Passage]:
    rows = conn.execute(
        f"""
        SELECT p.id, p.text, p.heading, p.page, p.since AS at, p.scope, s.pool_id, d.subject,
            d.name AS document, coalesce(p.last_version, d.version) AS version,
            p.last_version IS NULL AS is_current
        FROM {JOINED} WHERE {condition}
        """,
        values,
    )
    return [Passage(**row) for row in rows]


def listed(conn: Connection, ids: Sequence[UUID]) -> list[Passage]:
    """Those that exist, in the order asked for."""
    found = {it.id: it for it in where(conn, "p.id = ANY(%s)", list(ids))} if ids else {}
    return [found[id_] for id_ in dict.fromkeys(ids) if id_ in found]


def record_reads(conn: Connection, given: Sequence[Passage], reader: Source) -> None:
    if given and reader.execution_id and reader.node_id:
        conn.execute(
            f"""
            INSERT INTO cortex.memory_passage_reads (passage_id, execution_id, node_id, name)
            SELECT id, %s, %s, %s FROM cortex.memory_passages WHERE id = ANY(%s) AND {UNFLUSHED}
            FOR KEY SHARE ON CONFLICT DO NOTHING
            """,
            (reader.execution_id, reader.node_id, reader.name, [it.id for it in given]),
        )


def queue_claims(
    conn: Connection, condition: str, values: dict[str, Any], background: bool
) -> None:
    """Have those of these facts that only agents vouch for held against their pool's documents."""
    conn.execute(
        f"""
        INSERT INTO cortex.memory_claim_checks (scope, memory_id, execution_id, background)
        SELECT scope, id, %(run)s, %(background)s FROM cortex.memories m
        WHERE {condition} AND status = 'active'
            AND EXISTS (SELECT FROM cortex.memory_documents WHERE scope = m.scope)
            AND NOT EXISTS (
                SELECT FROM cortex.memory_sources
                WHERE memory_id = m.id AND basis <> 'agent' AND NOT withdrawn)
            AND NOT EXISTS (
                SELECT FROM cortex.memory_claim_checks WHERE memory_id = m.id AND due_at <= now())
        """,
        {"run": None, "background": background, **values},
    )
