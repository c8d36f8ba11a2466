"""This process's Prometheus metrics. No label names a person, a canvas or a run."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from hmac import compare_digest
from time import monotonic

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

from cortex_core.errors import CortexError
from cortex_core.settings import Settings

disable_created_metrics()  # type: ignore[no-untyped-call]

BUCKETS = (0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600)


def _seconds(name: str, meaning: str, *labels: str) -> Histogram:
    return Histogram(f"cortex_{name}_seconds", meaning, labels, buckets=BUCKETS)


REQUESTS = _seconds("http_request", "Requests answered", "method", "route", "status")
SOCKETS = Gauge("cortex_sockets_open", "Sockets that this process holds open")
RUNS_UNFINISHED = Gauge("cortex_runs_unfinished", "Of the whole installation", ["status"])
WORKERS = Gauge("cortex_workers", "Of the whole installation, by heartbeat", ["state"])
RUNS_HELD = Gauge("cortex_runs_held", "Runs that this worker is working on")
SEGMENTS = _seconds("segment", "A worker's stretches of work on a run, by their end", "outcome")
RECOVERED = Counter("cortex_runs_recovered", "Runs that this worker put back in the queue")
COMMITS = _seconds("commit", "Group commits of events and checkpoints")
MODEL_CALLS = _seconds("model_call", "Requests to the model provider", "provider", "outcome")
MODEL_TOKENS = Counter("cortex_model_tokens", "As the provider counted them", ["provider", "kind"])
MEMORY_CALLS = _seconds("memory_call", "Calls to the memory service", "method", "outcome")


@contextmanager
def timed(histogram: Histogram, *labels: str) -> Iterator[None]:
    """Observe the block, with its outcome as the last label."""
    began, outcome = monotonic(), "ok"
    try:
        yield
    except asyncio.CancelledError:
        outcome = "cancelled"
        raise
    except Exception as error:
        outcome = error.code if isinstance(error, CortexError) else "error"
        raise
    finally:
        histogram.labels(*labels, outcome).observe(monotonic() - began)


class MetricsClosed(CortexError):
    status = 401
    code = "metrics_closed"

    def __init__(self) -> None:
        super().__init__("Set CORTEX_METRICS_TOKEN on the server, and send it as a bearer token.")


def admit_reader(settings: Settings, headers: Mapping[str, str]) -> None:
    """Coming from this machine proves nothing: behind a proxy, every request does."""
    token, given = settings.metrics_token, headers.get("authorization", "").encode()
    if not (token and compare_digest(given, f"Bearer {token.get_secret_value()}".encode())):
        raise MetricsClosed
