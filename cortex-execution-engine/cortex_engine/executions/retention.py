"""SQL for what Cortex stops keeping. Each function does one batch, so that no lock is held long."""

from datetime import timedelta

from cortex_core.db.connection import Queries

RUNS_AT_ONCE = 100


async def take_turn(db: Queries, every: timedelta) -> bool:
    """Whether it falls to the caller to prune now. Of all workers, one gets each turn."""
    query = "UPDATE cortex.pruning SET due_at = now() + $1 WHERE due_at <= now() RETURNING true"
    return bool(await db.fetchval(query, every))


async def drop_tokens(db: Queries, kept: timedelta) -> int:
    """Each answer stays whole in its closing event. Returns how many runs were dealt with."""
    runs: int = await db.fetchval(
        """
        WITH run AS (
            UPDATE cortex.executions SET tokens_pruned = true WHERE id IN (
                SELECT id FROM cortex.executions
                WHERE ended_at < now() - $1::interval AND NOT tokens_pruned
                LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED)
            RETURNING id
        ), dropped AS (
            DELETE FROM cortex.events
            WHERE execution_id = ANY(ARRAY(SELECT id FROM run))
                AND body ->> 'type' = 'AGENT_THINKING'
        )
        SELECT count(*) FROM run
        """,
        kept,
        RUNS_AT_ONCE,
    )
    return runs
