import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from cortex_core.db.connection import Connection, Queries
from cortex_core.db.cursors import Position
from cortex_core.db.rows import insert_row
from cortex_engine.executions import mishaps, queue
from cortex_engine.executions.models import Execution, Order, Search, Status
from cortex_engine.graph.blueprint import ReachedPool

# Memory work goes on after a run has ended, so it is added to the stored summary on reading.
SUMMARY = """summary || coalesce((
    SELECT jsonb_build_object(
        'memory_tokens', sum(prompt_tokens + completion_tokens),
        'cost_usd', CASE WHEN count(cost_usd) = count(*)
            THEN sum(cost_usd) + (summary ->> 'cost_usd')::float END)
    FROM cortex.usage WHERE execution_id = run.id AND purpose = 'memory' HAVING count(*) > 0
), '{}')"""
# The passages that the outputs of the run called `run` rest on.
CITED = """ARRAY(
    SELECT it::uuid FROM cortex.checkpoints, jsonb_array_elements_text(body -> 'cited') AS it
    WHERE execution_id = run.id AND body ->> 'kind' = 'output' AND path NOT LIKE '%/%'
) AS cited"""
SHOWN = f"""
    SELECT run.id, canvas_id, canvas.name AS canvas_name, status, left(input, 500) AS input_preview,
        subject, shared_memory, output, error, retry_of, comparison_id, label,
        trial IS NOT NULL AS trial, CASE WHEN trial IS NULL THEN batch_id END AS batch_id,
        CASE WHEN trial IS NOT NULL THEN batch_id END AS evaluation_id,
        {SUMMARY} AS summary, conversation_id, conversation_key, turn, caller_id,
        run.user_id, run.created_at, role, CASE WHEN for_org THEN org_id END AS org_id,
        coalesce(starter.name, starter.email) AS started_by,
        CASE WHEN hidden THEN label END AS thread_id, {mishaps.COLUMNS}, {CITED}
    FROM cortex.run_access run JOIN cortex.canvases canvas ON canvas.id = canvas_id
    JOIN cortex.users starter ON starter.id = run.user_id
"""
MOST_SEARCH_WORDS = 10


@dataclass(frozen=True)
class Key:
    """An Idempotency-Key, with a hash of the request that it came with."""

    text: str
    request_hash: bytes


@dataclass(frozen=True)
class Unfinished:
    status: Status
    attempt: int
    started_at: datetime | None
    conversation_key: UUID | None
    batch_id: UUID | None


async def insert(conn: Connection, order: Order, key: Key | None = None) -> bool:
    """Store the run and queue it. A batch's rows and a conversation's turns wait to be admitted.

    Return False when the key has been used before, or the batch's row is already running.
    """
    values: dict[str, Any] = dict(order) | {
        "graph": order.graph.document(),
        "pipelines": {str(id_): graph.document() for id_, graph in order.pipelines.items()},
        "pools": {str(id_): pool.model_dump(mode="json") for id_, pool in order.pools.items()},
        **order.model_dump(mode="json", include={"consent", "conversation", "trial"}),
        "idempotency_key": key and key.text,
        "request_hash": key and key.request_hash,
    }
    if order.batch_id or order.conversation_key:
        return await insert_row(conn, "executions", values)
    return await queue.insert_queued(conn, values)


async def by_key(db: Queries, user_id: UUID, key: str) -> tuple[UUID, bytes] | None:
    row = await db.fetchrow(
        """
        SELECT id, request_hash FROM cortex.executions
        WHERE user_id = $1 AND idempotency_key = $2
        """,
        user_id,
        key,
    )
    return None if row is None else (row["id"], row["request_hash"])


async def by_id(db: Queries, user_id: UUID, execution_id: UUID) -> Execution | None:
    row = await db.fetchrow(f"{SHOWN} WHERE run.id = $1 AND viewer_id = $2", execution_id, user_id)
    return None if row is None else Execution(**row)


async def visible(db: Queries, user_id: UUID, ids: list[UUID]) -> list[Execution]:
    query = f"{SHOWN} WHERE run.id = ANY($1) AND viewer_id = $2"
    return [Execution(**row) for row in await db.fetch(query, ids, user_id)]


async def order_of(db: Queries, execution_id: UUID) -> Order | None:
    row = await db.fetchrow("SELECT * FROM cortex.executions WHERE id = $1", execution_id)
    return None if row is None else Order(**row)


async def pools(db: Queries, execution_id: UUID) -> dict[UUID, ReachedPool]:
    stored = await db.fetchval("SELECT pools FROM cortex.executions WHERE id = $1", execution_id)
    return {UUID(pool_id): ReachedPool(**pool) for pool_id, pool in (stored or {}).items()}


async def in_comparison(db: Queries, user_id: UUID, comparison_id: UUID) -> list[Execution]:
    """The run with shared memory first."""
    query = f"{SHOWN} WHERE comparison_id = $1 AND viewer_id = $2 ORDER BY shared_memory DESC"
    return [Execution(**row) for row in await db.fetch(query, comparison_id, user_id)]


async def search(
    db: Queries, user_id: UUID, wanted: Search, before: Position | tuple[None, None], limit: int
) -> list[Execution]:
    words = (wanted.query or "").split()[:MOST_SEARCH_WORDS]
    patterns = ["%" + re.sub(r"([\\%_])", r"\\\1", word) + "%" for word in words]
    # Only the conditions in use, so that each form gets the index that suits it.
    conditions: dict[str, list[object]] = {
        "status = {}": [wanted.status],
        "subject = {}": [wanted.subject],
        "conversation_id = {}": [wanted.conversation_id],
        # A trial's conversation may have a real one's id.
        "(trial IS NULL) = {}": [bool(wanted.conversation_id) or None],
        "conversation_key = {}": [wanted.conversation_key],
        "caller_id = {}": [wanted.caller_id],
        """{} = NOT EXISTS (
            SELECT FROM cortex.executions later WHERE conversation_key = run.conversation_key
                AND (later.turn, later.created_at) > (run.turn, run.created_at))""": [
            wanted.latest_turns or None
        ],
        "run.created_at >= {}": [wanted.since],
        "run.created_at < {}": [wanted.until],
        "(batch_id IS NULL AND comparison_id IS NULL AND run.trial ->> 'only' IS NULL) = {}": [
            wanted.standalone
        ],
        "(run.created_at, run.id) < ({}, {})": list(before),
        "concat_ws(' ', canvas.name, subject, label, input, output, error) ILIKE ALL({})": [
            patterns or None
        ],
    }
    values: list[object] = [limit, user_id, wanted.canvas_id, wanted.space]
    where = ["viewer_id = $2"]
    for condition, given in conditions.items():
        if given[0] is not None:
            where.append(condition.format(*(f"${len(values) + n}" for n in (1, 2))))
            values += given
    # A page from each canvas's index, where one sort would read every run that the person can see.
    query = f"""
        SELECT newest.* FROM cortex.canvas_access mine
        JOIN cortex.canvases home ON home.id = mine.canvas_id, LATERAL (
            {SHOWN} WHERE canvas_id = mine.canvas_id AND {" AND ".join(where)}
            ORDER BY run.created_at DESC, run.id DESC LIMIT $1
        ) newest
        WHERE mine.user_id = $2 AND NOT home.hidden AND ($3::uuid IS NULL OR mine.canvas_id = $3)
            AND ($4::uuid IS NULL OR coalesce(home.org_id, $2) = $4)
        ORDER BY newest.created_at DESC, newest.id DESC LIMIT $1
    """
    return [Execution(**row) for row in await db.fetch(query, *values)]


async def lock_unfinished(conn: Connection, execution_id: UUID, topic: str) -> Unfinished | None:
    """Its worker, if it has one, is told on `topic` when the transaction commits."""
    row = await conn.fetchrow(
        """
        SELECT status, attempt, started_at, conversation_key, batch_id, pg_notify('cortex', $2)
        FROM cortex.executions
        WHERE id = $1 AND ended_at IS NULL FOR NO KEY UPDATE
        """,
        execution_id,
        topic,
    )
    return None if row is None else Unfinished(*tuple(row)[:5])
