"""The one statement that adds events, checkpoints and approvals to runs, and ends them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.providers import meter
from cortex_engine.events import Event, ExecutionComplete, ExecutionError
from cortex_engine.executions import topics
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.executions.stored_events import to_body


@dataclass
class RunUpdate:
    """One run's share of a batch. All of it commits or none."""

    execution_id: UUID
    attempt: int
    events: list[Event] = field(default_factory=list)
    checkpoints: list[Checkpoint] = field(default_factory=list)
    usage: list[dict[str, object]] = field(default_factory=list)
    quiet: bool = False  # Readers are not woken for it.


# One statement rather than a transaction: a worker frozen half-way would hold its runs' locks.
APPEND = f"""
WITH entry AS (
    SELECT * FROM jsonb_to_recordset($2) AS entry(
        n integer, id uuid, attempt integer, events jsonb, checkpoints jsonb, approvals jsonb,
        status text, output text, error text, summary jsonb, usage jsonb, quiet boolean)
), accepted AS (
    UPDATE cortex.executions run
    SET last_seq = run.last_seq + jsonb_array_length(entry.events),
        last_batch = $1,
        status = coalesce(entry.status, run.status),
        output = entry.output,
        error = entry.error,
        summary = entry.summary,
        ended_at = CASE WHEN entry.status IS NOT NULL THEN now() END
    FROM entry
    WHERE run.id = ANY($3) AND run.id = entry.id AND run.attempt = entry.attempt
        AND run.ended_at IS NULL AND run.last_batch IS DISTINCT FROM $1
    RETURNING entry.n, run.id, entry.events, entry.checkpoints, entry.approvals, entry.usage,
        entry.quiet, run.last_seq - jsonb_array_length(entry.events) AS earlier
), events AS (
    INSERT INTO cortex.events (execution_id, seq, body)
    SELECT id, earlier + place, body
    FROM accepted, jsonb_array_elements(events) WITH ORDINALITY AS event(body, place)
), checkpoints AS (
    INSERT INTO cortex.checkpoints (execution_id, path, body)
    SELECT id, body ->> 'path', body
    FROM accepted, jsonb_array_elements(checkpoints) AS checkpoint(body)
), approvals AS (
    INSERT INTO cortex.approvals (id, execution_id, path, node_id, name, message, tool, arguments,
        fields, assumptions, created_at)
    SELECT asked.id, accepted.id, path, node_id, name, message, tool, arguments,
        fields, assumptions, created_at
    FROM accepted, jsonb_populate_recordset(NULL::cortex.approvals, approvals) asked
), spent AS (
    {meter.INSERT} FROM accepted, jsonb_populate_recordset(NULL::cortex.usage, usage)
)
SELECT n, CASE WHEN NOT quiet THEN pg_notify('cortex', $4 || id) END FROM accepted
UNION ALL
SELECT entry.n, NULL FROM entry JOIN cortex.executions run USING (id, attempt)
WHERE run.id = ANY($3) AND run.last_batch = $1
"""


async def append(db: Queries, batch_id: UUID, entries: Sequence[RunUpdate]) -> list[bool]:
    """Say for each entry whether it is stored. Sending a batch again stores nothing twice.

    An entry is refused when its run has ended, is gone, or belongs to a later attempt.
    """
    rows = await db.fetch(
        APPEND,
        batch_id,
        [{"n": n, **_record(entry)} for n, entry in enumerate(entries)],
        [entry.execution_id for entry in entries],
        topics.EVENTS,
    )
    stored = {row["n"] for row in rows}
    return [n in stored for n in range(len(entries))]


def _record(entry: RunUpdate) -> dict[str, Any]:
    events = [to_body(event) for event in entry.events]
    record: dict[str, Any] = {
        "id": str(entry.execution_id),
        "attempt": entry.attempt,
        "events": events,
        "usage": entry.usage,
        "quiet": entry.quiet,
        "approvals": [body["approval"] for body in events if body["type"] == "APPROVAL_REQUESTED"],
        "checkpoints": [
            checkpoint.stored().model_dump(mode="json", exclude_defaults=True)
            for checkpoint in entry.checkpoints
        ],
    }
    match entry.events[-1:]:
        case [ExecutionComplete(output=output, summary=summary)]:
            record |= {"status": "completed", "output": output, "summary": summary.model_dump()}
        case [ExecutionError(code=code, message=message, summary=summary)]:
            status = "cancelled" if code == "cancelled" else "failed"
            record |= {"status": status, "output": "", "error": message}
            record |= {"summary": summary.model_dump()}
    return record
