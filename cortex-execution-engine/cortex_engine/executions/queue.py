"""Handing runs to DBOS, and taking them from it. These statements touch DBOS's own tables."""

from datetime import datetime
from uuid import UUID, uuid4

from cortex_core.db.connection import Connection, Queries
from cortex_engine.executions import topics
from cortex_engine.executions.models import Job

QUEUE = "runs"
WORKFLOW = "segment"


def new_workflow_id() -> str:
    return str(uuid4())


async def enqueue(
    conn: Connection, execution_id: UUID, workflow_id: str, not_before: datetime | None = None
) -> None:
    """Call this in the transaction that gives the run its `workflow_id`."""
    await conn.execute(
        """
        SELECT dbos.enqueue_workflow(
            workflow_name => $1, queue_name => $2, workflow_id => $3,
            positional_args => ARRAY[to_json($4::text)], delay_until_epoch_ms => $5
        ), pg_notify('cortex', $6)
        """,
        WORKFLOW,
        QUEUE,
        workflow_id,
        str(execution_id),
        int(not_before.timestamp() * 1000) if not_before else None,
        topics.QUEUE,
    )


async def claim(db: Queries, execution_id: UUID, workflow_id: str, executor_id: str) -> Job | None:
    """Begin a new attempt, or return None if the run has ended or moved on.

    DBOS must still count the workflow as this worker's. Otherwise a worker that froze before
    claiming would wake and shut out its own replacement.
    """
    row = await db.fetchrow(
        """
        UPDATE cortex.executions
        SET attempt = attempt + 1, status = 'running', started_at = coalesce(started_at, now())
        WHERE id = $1 AND workflow_id = $2 AND ended_at IS NULL AND EXISTS (
            SELECT FROM dbos.workflow_status
            WHERE workflow_uuid = $2 AND status = 'PENDING' AND executor_id = $3 FOR SHARE)
        RETURNING *
        """,
        execution_id,
        workflow_id,
        executor_id,
    )
    return None if row is None else Job(**row)


async def postpone(conn: Connection, job: Job, until: datetime) -> None:
    """Let go of a run that can do nothing yet. A new workflow takes it up at `until`."""
    workflow_id = new_workflow_id()
    still_ours = await conn.fetchval(
        """
        UPDATE cortex.executions SET status = 'waiting', workflow_id = $3
        WHERE id = $1 AND attempt = $2 AND status = 'running'
        RETURNING true
        """,
        job.id,
        job.attempt,
        workflow_id,
    )
    if still_ours:
        await enqueue(conn, job.id, workflow_id, until)


async def revive_stranded(conn: Connection) -> dict[UUID, int]:
    """Enqueue again the unfinished runs whose workflow is over. Returns each one's revivals."""
    rows = await conn.fetch(
        """
        WITH stranded AS (
            SELECT run.id, run.workflow_id FROM cortex.executions run
            LEFT JOIN dbos.workflow_status workflow ON workflow.workflow_uuid = run.workflow_id
            WHERE run.ended_at IS NULL
                AND coalesce(workflow.status, '') NOT IN ('ENQUEUED', 'DELAYED', 'PENDING')
        )
        UPDATE cortex.executions run
        SET attempt = attempt + 1, revivals = revivals + 1, workflow_id = gen_random_uuid()
        FROM stranded
        WHERE run.id = stranded.id AND run.workflow_id = stranded.workflow_id
            AND run.ended_at IS NULL
        RETURNING run.id, run.workflow_id, run.revivals
        """
    )
    for row in rows:
        await enqueue(conn, row["id"], row["workflow_id"])
    return {row["id"]: row["revivals"] for row in rows}
