"""The figures that describe the whole installation rather than one process."""

from cortex_core.db.connection import Queries
from cortex_core.telemetry import metrics

STATUSES = ("queued", "running", "waiting")


async def publish_census(db: Queries, worker_timeout: float) -> None:
    (row,) = await db.fetch(
        """
        SELECT count(*) FILTER (WHERE status = 'queued') AS queued,
            count(*) FILTER (WHERE status = 'running') AS running,
            count(*) FILTER (WHERE status = 'waiting') AS waiting,
            (SELECT count(*) FROM cortex.workers
                WHERE seen_at > now() - make_interval(secs => $1)) AS workers
        FROM cortex.executions WHERE ended_at IS NULL
        """,
        worker_timeout,
    )
    for status in STATUSES:
        metrics.RUNS_UNFINISHED.labels(status).set(row[status])
    metrics.WORKERS.labels("alive").set(row["workers"])
