"""SQL for runs that must go or stop, because their subject, canvas or starter's access has."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_engine.executions import topics

HAS_SCRATCH = "trial IS NOT NULL OR pools @? '$.*.held ? (@ == true)'"
# A summary tells of the turns that have gone. It is made again from those that are left.
FORGET_CONVERSATIONS = """
    WITH emptied AS (
        DELETE FROM cortex.conversations it WHERE id = ANY($1)
            AND NOT EXISTS (SELECT FROM cortex.executions WHERE conversation_key = it.id)
        RETURNING id
    )
    UPDATE cortex.conversations SET summary = '', summarized = 0, corrections = ''
    WHERE id = ANY($1) AND id NOT IN (TABLE emptied)
"""


@dataclass(frozen=True)
class Deleted:
    id: UUID
    has_scratch: bool
    attachment_ids: list[UUID]


async def still_attached(db: Queries, attachment_ids: set[UUID]) -> set[UUID]:
    rows = await db.fetch(
        """
        SELECT DISTINCT unnest(attachment_ids) AS id FROM cortex.executions
        WHERE attachment_ids <> '{}' AND attachment_ids && $1
        """,
        list(attachment_ids),
    )
    return attachment_ids & {row["id"] for row in rows}


async def delete_named(db: Queries, ids: list[UUID]) -> list[Deleted]:
    return await _delete(db, "id = ANY($1)", ids)


async def delete_on_canvas(db: Queries, canvas_id: UUID) -> list[Deleted]:
    return await _delete(db, "canvas_id = $1", canvas_id)


async def delete_labelled(db: Queries, canvas_id: UUID, label: str) -> list[Deleted]:
    return await _delete(db, "canvas_id = $1 AND label = $2", canvas_id, label)


async def delete_private(db: Queries, user_id: UUID) -> list[Deleted]:
    deleted = await _delete(db, "user_id = $1 AND NOT for_org", user_id)
    await db.execute("DELETE FROM cortex.batches WHERE user_id = $1 AND NOT for_org", user_id)
    return deleted


async def delete_expired(db: Queries, kept: timedelta, most: int) -> list[Deleted]:
    """A batch goes only when all of it is old. A run stays while its facts await review, or its
    output delivery."""
    old = "ended_at < now() - $1::interval"
    expired = f"""
        id IN (SELECT id FROM cortex.executions run
            WHERE created_at < now() - $1::interval AND {old}
            AND NOT EXISTS (SELECT FROM cortex.proposals WHERE execution_id = run.id)
            AND NOT EXISTS (SELECT FROM cortex.proposal_scopes WHERE execution_id = run.id)
            AND NOT EXISTS (
                SELECT FROM cortex.trigger_runs WHERE execution_id = run.id AND due_at IS NOT NULL)
            AND NOT EXISTS (
                SELECT FROM cortex.executions WHERE batch_id = run.batch_id AND ({old}) IS NOT TRUE)
            LIMIT $2)
    """
    deleted = await _delete(db, expired, kept, most)
    if not deleted:
        await db.execute(
            """
            DELETE FROM cortex.batches batch WHERE created_at < now() - $1::interval
                AND NOT EXISTS (SELECT FROM cortex.executions WHERE batch_id = batch.id)
            """,
            kept,
        )
    return deleted


async def stranded_by_removal(db: Queries) -> list[UUID]:
    """Unfinished private runs whose starter may no longer use all that they reach."""
    rows = await db.fetch(
        """
        SELECT run.id FROM cortex.executions run
        WHERE ended_at IS NULL AND NOT for_org AND EXISTS (
            SELECT FROM jsonb_each(pools) AS reached(id, pool) WHERE EXISTS (
                SELECT FROM cortex.canvases WHERE id = reached.id::uuid
                UNION ALL SELECT FROM cortex.named_pools WHERE id = reached.id::uuid
            ) AND NOT EXISTS (
                SELECT FROM cortex.pool_access access
                WHERE access.id = reached.id::uuid AND access.user_id = run.user_id
                    AND role >= 'editor' AND owner_id = (pool ->> 'owner_id')::uuid))
        """
    )
    return [row["id"] for row in rows]


async def hand_over(db: Queries, pool_id: UUID, owner_id: UUID, org_id: UUID) -> None:
    """A pool has moved, and erasing a subject there must still find these runs."""
    await db.execute(
        """
        UPDATE cortex.executions
        SET pools = jsonb_set(pools, ARRAY[$1::uuid::text, 'owner_id'], to_jsonb($3::uuid))
        WHERE user_id = $2 AND pools ? $1::uuid::text
        """,
        pool_id,
        owner_id,
        org_id,
    )


async def hold_writes(db: Queries, owner_or_pool_id: UUID) -> None:
    meant = "SELECT * FROM jsonb_each(pools) WHERE $1::uuid::text IN (key, value ->> 'owner_id')"
    await db.execute(
        f"""
        UPDATE cortex.executions SET pools = pools || (
            SELECT jsonb_object_agg(key, jsonb_set(value, '{{held}}', 'true')) FROM ({meant}) pool)
        WHERE ended_at IS NULL AND EXISTS ({meant})
        """,
        owner_or_pool_id,
    )


async def under_way(db: Queries, owner_id: UUID | None, pool_id: UUID) -> list[tuple[UUID, UUID]]:
    """Each unfinished run that reaches the pool, with where it writes for it. None is any owner."""
    rows = await db.fetch(
        """
        SELECT id, CASE WHEN pool -> 'held' = 'true' THEN id ELSE $2::uuid END
        FROM cortex.executions, jsonb_extract_path(pools, $2::uuid::text) AS pool
        WHERE ended_at IS NULL
            AND pool ->> 'owner_id' = coalesce($1::uuid::text, pool ->> 'owner_id')
        """,
        owner_id,
        pool_id,
    )
    return [(run_id, target) for run_id, target in rows]


async def _delete(db: Queries, condition: str, *values: object) -> list[Deleted]:
    """The workers and sockets of unfinished runs are told."""
    rows = await db.fetch(
        f"""
        DELETE FROM cortex.executions WHERE {condition}
        RETURNING id, {HAS_SCRATCH}, attachment_ids, conversation_key,
            CASE WHEN ended_at IS NULL THEN concat(
                pg_notify('cortex', '{topics.STOP}' || id),
                pg_notify('cortex', '{topics.EVENTS}' || id)
            ) END
        """,
        *values,
    )
    if conversations := list({row["conversation_key"] for row in rows} - {None}):
        await db.execute(FORGET_CONVERSATIONS, conversations)
    return [Deleted(*tuple(row)[:3]) for row in rows]
