"""Runs that come from a backup, which holds neither DBOS's queue nor what they did afterwards."""

from cortex_core.db.connection import Connection
from cortex_engine.tools.tool import OutcomeUnknown

MAY_BE_DONE = "This run was restored from a backup, and may have done this already. Check first."
WAS_UNDER_WAY = (
    "This was under way when the backup was made. It is not known whether it went through, so it "
    "was not tried again. Check by hand."
)


async def release_unfinished(conn: Connection) -> None:
    """Give each a workflow that DBOS has never heard of, so that the first sweep enqueues it.

    The old id could name a workflow that this database still holds for a worker that is gone.
    """
    await conn.execute(
        """
        UPDATE cortex.executions SET restored = true, revivals = 0,
            workflow_id = CASE WHEN workflow_id IS NOT NULL THEN gen_random_uuid() END
        WHERE ended_at IS NULL
        """
    )
    await _doubt_begun_writes(conn)
    await _ask_again(conn)


async def _doubt_begun_writes(conn: Connection) -> None:
    """After a crash, no notes means that nothing was sent. In a backup it proves nothing."""
    await conn.execute(
        """
        UPDATE cortex.tool_calls call SET status = 'unknown', ended_at = now(),
            receipt = jsonb_build_object('summary', $1::text, 'code', $2::text)
        FROM cortex.executions run
        WHERE run.id = execution_id AND run.ended_at IS NULL
            AND effect = 'outside' AND call.status = 'started' AND notes = '{}'
        """,
        WAS_UNDER_WAY,
        OutcomeUnknown.code,
    )


async def _ask_again(conn: Connection) -> None:
    """An approval is good for one write, and that may have been made since."""
    await conn.execute(
        r"""
        WITH reopened AS (
            UPDATE cortex.approvals approval
            SET status = 'pending', decided_by = NULL, decided_at = NULL,
                assumptions = to_jsonb($1::text) || (assumptions - $1::text)
            FROM cortex.executions run
            WHERE run.id = execution_id AND run.ended_at IS NULL
                AND tool IS NOT NULL AND approval.status IN ('pending', 'approved')
                AND NOT EXISTS (
                    SELECT FROM cortex.tool_calls call WHERE call.execution_id = run.id
                        AND call.path = regexp_replace(approval.path, ':ask\d+$', ''))
            RETURNING execution_id, path
        )
        DELETE FROM cortex.checkpoints WHERE (execution_id, path) IN (TABLE reopened)
        """,
        MAY_BE_DONE,
    )
