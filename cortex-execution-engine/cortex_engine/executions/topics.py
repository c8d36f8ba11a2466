"""What the engine's notifications are about."""

from uuid import UUID

QUEUE = "queue:"
WORKER_LEFT = "worker-left"
EVENTS = "events:"
STOP = "stop:"
DECIDED = "decided:"


def events_of(execution_id: UUID) -> str:
    return f"{EVENTS}{execution_id}"


def decisions_of(execution_id: UUID) -> str:
    return f"{DECIDED}{execution_id}"


def stop_of(execution_id: UUID) -> str:
    return f"{STOP}{execution_id}"
