"""Runs that come from a backup, which holds nothing of DBOS's queue."""

from cortex_core.db.connection import Connection


async def release_unfinished(conn: Connection) -> None:
    """Give each a workflow that DBOS has never heard of, so that the first sweep enqueues it.

    The old id could name a workflow that this database still holds for a worker that is gone.
    """
    await conn.execute(
        """
        UPDATE cortex.executions SET workflow_id = gen_random_uuid(), revivals = 0
        WHERE ended_at IS NULL AND workflow_id IS NOT NULL
        """
    )
