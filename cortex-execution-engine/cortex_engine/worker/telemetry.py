"""What a worker tells logs, metrics and traces about a run."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Literal

from cortex_core.telemetry import metrics
from cortex_core.telemetry.logs import about_run
from cortex_core.telemetry.traces import annotate, span
from cortex_engine.executions.models import Job

log = logging.getLogger(__name__)

# A run is taken away by being cancelled or deleted, or by another worker.
Outcome = Literal["completed", "failed", "waiting", "taken_away", "interrupted"]


@contextmanager
def observed_segment(job: Job) -> Iterator[Callable[[Outcome], None]]:
    """Call what this yields with the outcome."""
    outcomes: list[Outcome] = ["interrupted"]
    began = monotonic()
    names = {"cortex.execution_id": str(job.id), "cortex.canvas_id": str(job.canvas_id)}
    with (
        about_run(job.id),
        span("run", {**names, "cortex.attempt": job.attempt}),
        metrics.RUNS_HELD.track_inprogress(),
    ):
        log.info("Attempt %d began", job.attempt)
        try:
            yield outcomes.append
        finally:
            seconds, outcome = monotonic() - began, outcomes[-1]
            log.info("Attempt %d ended after %.3f seconds: %s", job.attempt, seconds, outcome)
            metrics.SEGMENTS.labels(outcome).observe(seconds)
            annotate({"cortex.outcome": outcome})
