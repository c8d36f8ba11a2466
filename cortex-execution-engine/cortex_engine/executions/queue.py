"""Handing runs to DBOS, and taking them from it. These statements touch DBOS's own tables."""

from collections.abc import Mapping
from datetime import datetime
from uuid import UUID, uuid4

from cortex_core.db.connection import Connection, Queries
from cortex_core.db.rows import insertion
from cortex_core.errors import TooManyRequests
from cortex_engine.executions import topics
from cortex_engine.executions.models import Job

QUEUE = "runs"
BACKLOG = "backlog"
BACKLOG_FROM = 16
WORKFLOW = "segment"
HANDOVER_SECONDS = 30  # More than DBOS ever needs between taking a workflow and starting it.

# Follows `WITH run AS (…)`. A person's first few runs join the common queue, and the rest their own
# partition of the backlog. Partitions for everybody would be simpler, but DBOS takes from each in a
# transaction of its own, which doubles a worker's cost of a run.
ENQUEUE = f"""
SELECT dbos.enqueue_workflow(
    workflow_name => '{WORKFLOW}', queue_name => queue, workflow_id => workflow_id,
    positional_args => ARRAY[to_json(id::text)], delay_until_epoch_ms => not_before,
    queue_partition_key => CASE WHEN queue = '{BACKLOG}' THEN user_id::text END
), pg_notify('cortex', '{topics.QUEUE}' || queue)
FROM run, LATERAL (
    SELECT CASE WHEN EXISTS (
        SELECT FROM cortex.executions
        WHERE user_id = run.user_id AND id <> run.id AND ended_at IS NULL
            AND workflow_id IS NOT NULL
        OFFSET {BACKLOG_FROM - 1}
    ) THEN '{BACKLOG}' ELSE '{QUEUE}' END AS queue OFFSET 0) AS chosen
"""


def new_workflow_id() -> str:
    return str(uuid4())


async def insert_queued(db: Queries, columns: Mapping[str, object]) -> bool:
    """Store a run and queue it in one statement. False if it clashes with a row that is there."""
    columns = {**columns, "workflow_id": new_workflow_id()}
    inserted = f"{insertion('executions', columns)} RETURNING *, NULL::bigint AS not_before"
    return bool(await db.fetch(f"WITH run AS ({inserted}) {ENQUEUE}", *columns.values()))


async def enqueue(
    conn: Connection, execution_id: UUID, workflow_id: str, not_before: datetime | None = None
) -> None:
    """Call this in the transaction that gives the run its `workflow_id`."""
    await conn.execute(
        f"""
        WITH run AS (
            SELECT id, user_id, $2::text AS workflow_id, $3::bigint AS not_before
            FROM cortex.executions WHERE id = $1)
        {ENQUEUE}
        """,
        execution_id,
        workflow_id,
        int(not_before.timestamp() * 1000) if not_before else None,
    )


async def require_room(db: Queries, user_id: UUID, wanted: int, most: int) -> None:
    """Runs that wait for people take no room."""
    taken = await db.fetchval(
        """
        SELECT count(*) FROM cortex.executions
        WHERE user_id = $1 AND ended_at IS NULL AND status <> 'waiting'
        """,
        user_id,
    )
    if taken + wanted > most:
        raise TooManyRequests(
            f"An account can have {most:,} runs queued or running. Let some end, stop some, or "
            "raise CORTEX_USER_QUEUE.",
            retry_after=10,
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


async def park(conn: Connection, job: Job, until: datetime | None, awaited: list[str]) -> None:
    """Let go of a run that can do nothing until then, or until one of those approvals is decided.

    A decision takes the same row lock, so either it sees the run waiting or this sees it.
    """
    still_ours = await conn.fetchval(
        """
        UPDATE cortex.executions SET status = 'waiting', workflow_id = NULL
        WHERE id = $1 AND attempt = $2 AND status = 'running'
        RETURNING true
        """,
        job.id,
        job.attempt,
    )
    decided = await conn.fetchval(
        """
        SELECT true FROM cortex.approvals
        WHERE execution_id = $1 AND path = ANY($2) AND status <> 'pending' LIMIT 1
        """,
        job.id,
        awaited,
    )
    if still_ours and (decided or until):
        await resume(conn, job.id, None if decided else until)


async def resume(conn: Connection, execution_id: UUID, not_before: datetime | None = None) -> None:
    """Give a run that no worker holds a new workflow. Any earlier one loses its claim."""
    workflow_id = new_workflow_id()
    await conn.execute(
        "UPDATE cortex.executions SET workflow_id = $2, status = $3 WHERE id = $1",
        execution_id,
        workflow_id,
        "waiting" if not_before else "queued",
    )
    await enqueue(conn, execution_id, workflow_id, not_before)


async def rejoin_batch(conn: Connection, execution_id: UUID, batch_id: UUID) -> None:
    """A waiting row goes on in its turn, or approving in bulk would start all rows at once."""
    await conn.execute(
        "UPDATE cortex.executions SET workflow_id = NULL, status = 'queued' WHERE id = $1",
        execution_id,
    )
    await admit(conn, batch_id)


async def admit(conn: Connection, batch_id: UUID) -> None:
    """Start as many of a batch's rows as it has room for. Those that await people take none."""
    concurrency = await conn.fetchval(
        "SELECT concurrency FROM cortex.batches WHERE id = $1 FOR NO KEY UPDATE", batch_id
    )
    rows = await conn.fetch(
        """
        SELECT id FROM cortex.executions run
        WHERE batch_id = $1 AND ended_at IS NULL AND status = 'queued' AND workflow_id IS NULL
            AND NOT EXISTS ( -- The turns of an evaluation's case go in order.
                SELECT FROM cortex.executions WHERE batch_id = $1 AND batch_row = run.batch_row - 1
                    AND scratch_id = run.scratch_id AND ended_at IS NULL)
        ORDER BY batch_row
        LIMIT greatest(0, $2 - (
            SELECT count(*) FROM cortex.executions
            WHERE batch_id = $1 AND ended_at IS NULL AND workflow_id IS NOT NULL))
        FOR NO KEY UPDATE SKIP LOCKED
        """,
        batch_id,
        concurrency or 0,
    )
    for row in rows:
        await resume(conn, row["id"])


async def batches_in_line(db: Queries) -> list[UUID]:
    rows = await db.fetch(
        """
        SELECT DISTINCT batch_id FROM cortex.executions
        WHERE batch_id IS NOT NULL AND ended_at IS NULL
            AND status = 'queued' AND workflow_id IS NULL
        """
    )
    return [row["batch_id"] for row in rows]


async def wake_workers(db: Queries) -> None:
    for name in (QUEUE, BACKLOG):
        await db.execute("SELECT pg_notify('cortex', $1)", topics.QUEUE + name)


async def absent_holders(db: Queries) -> list[str]:
    """Executors that hold work but have no heartbeat: they died, left, or never had one."""
    rows = await db.fetch(
        """
        SELECT DISTINCT executor_id FROM dbos.workflow_status
        WHERE status = 'PENDING' AND executor_id IS NOT NULL
            AND NOT EXISTS (SELECT FROM cortex.workers WHERE id = executor_id)
        """
    )
    return [row["executor_id"] for row in rows]


async def revive_stranded(conn: Connection, executor_id: str, held: list[str]) -> dict[UUID, int]:
    """Enqueue again the unfinished runs whose workflow is over. Returns each one's revivals.

    So too those that DBOS counts as this worker's but never started, as it can during an outage.
    """
    rows = await conn.fetch(
        """
        WITH stranded AS (
            SELECT run.id, run.workflow_id FROM cortex.executions run
            LEFT JOIN dbos.workflow_status workflow ON workflow.workflow_uuid = run.workflow_id
            WHERE run.ended_at IS NULL AND run.workflow_id IS NOT NULL AND (
                coalesce(workflow.status, '') NOT IN ('ENQUEUED', 'DELAYED', 'PENDING')
                OR workflow.status = 'PENDING' AND workflow.executor_id = $1
                    AND run.workflow_id <> ALL($2)
                    AND to_timestamp(workflow.started_at_epoch_ms / 1000 + $3) < now())
        )
        UPDATE cortex.executions run
        SET attempt = attempt + 1, revivals = revivals + 1, workflow_id = gen_random_uuid()
        FROM stranded
        WHERE run.id = stranded.id AND run.workflow_id = stranded.workflow_id
            AND run.ended_at IS NULL
        RETURNING run.id, run.workflow_id, run.revivals
        """,
        executor_id,
        held,
        HANDOVER_SECONDS,
    )
    for row in rows:
        await enqueue(conn, row["id"], row["workflow_id"])
    return {row["id"]: row["revivals"] for row in rows}
