"""Reading evaluations. Their results are worked out from their runs, and stored nowhere else."""

from datetime import datetime
from itertools import groupby
from typing import Literal, get_args
from uuid import UUID

import asyncpg

from cortex_core.db.connection import Queries
from cortex_core.db.cursors import Position
from cortex_core.schema import Schema
from cortex_engine.batches.repository import VISIBLE
from cortex_engine.executions import mishaps
from cortex_engine.executions.mishaps import Mishaps
from cortex_engine.executions.models import Status
from cortex_engine.executions.trials import CHECKS, Finding
from cortex_workspace.access import Role

# In a replay, "failed" is an answer that has changed. "error" is a case that could not be judged.
Result = Literal["running", "error", "failed", "passed"]

# For the run called `run`: its findings, its result, and what it took without being checked.
JUDGED = f"""
    LATERAL (
        SELECT coalesce((
            SELECT body -> 'findings' FROM cortex.checkpoints
            WHERE execution_id = run.id AND path = '{CHECKS}'), '[]') AS findings
    ) checked, LATERAL (
        SELECT CASE WHEN ended_at IS NULL THEN 'running'
            WHEN status <> 'completed' OR findings @> '[{{"is_unknown": true}}]' OR EXISTS (
                SELECT FROM {mishaps.FAILED} AND NOT body ? 'handled' AND path NOT LIKE '%/%'
            ) THEN 'error'
            WHEN findings @> '[{{"passed": false}}]' THEN 'failed' ELSE 'passed' END AS result,
            (SELECT extract(epoch FROM max((body ->> 'ended_at')::timestamptz) - started_at) * 1000
            FROM cortex.checkpoints WHERE execution_id = run.id)::integer AS duration_ms,
            (summary ->> 'tokens')::integer AS tokens,
            CASE WHEN summary IS NULL THEN 0 ELSE (summary ->> 'cost_usd')::float END AS cost_usd
    ) judged
"""
TOTAL_COST = "CASE WHEN count(cost_usd) = count(*) THEN coalesce(sum(cost_usd), 0) END AS cost_usd"
TALLY = f"""
    LATERAL (
        SELECT count(*) FILTER (WHERE results <@ '{{passed}}') AS passed,
            count(*) FILTER (WHERE 'running' = ANY(results)) AS running,
            count(*) FILTER (WHERE 'error' = ANY(results) AND 'running' <> ALL(results)) AS errors,
            count(*) FILTER (WHERE results <@ '{{passed,failed}}' AND 'failed' = ANY(results))
                AS failed,
            coalesce(sum(duration_ms), 0)::bigint AS duration_ms,
            coalesce(sum(tokens), 0)::bigint AS tokens, {TOTAL_COST}
        FROM (
            SELECT array_agg(result) AS results, sum(duration_ms) AS duration_ms,
                sum(tokens) AS tokens, {TOTAL_COST}
            FROM cortex.executions run, {JUDGED} WHERE batch_id = evaluation.id GROUP BY scratch_id
        ) each
    ) tally
"""
SHOWN = f"""
    SELECT evaluation.*, tally.*, canvas_id, canvas.name AS canvas_name, batch.name, role,
        batch.created_at, coalesce(person.name, person.email) AS started_by
    FROM cortex.evaluations evaluation JOIN cortex.batches batch USING (id)
    JOIN cortex.canvas_access access USING (canvas_id)
    JOIN cortex.canvases canvas ON canvas.id = canvas_id
    JOIN cortex.users person ON person.id = batch.user_id, {TALLY}
    WHERE {VISIBLE}
"""


class Spent(Schema):
    """By the canvas's nodes. Learning and judging are left out."""

    duration_ms: int
    tokens: int
    cost_usd: float | None  # None if a model's price is unknown.


class Evaluation(Spent):
    id: UUID
    canvas_id: UUID
    canvas_name: str
    role: Role  # The caller's, on its canvas.
    name: str
    set_id: UUID | None
    memory_id: UUID | None  # Set for a replay: the fact that was corrected.
    revision: int | None
    provider: str | None
    model: str | None
    started_by: str
    created_at: datetime
    cases: int  # When it began. Erasing a subject takes their cases away.
    running: int
    passed: int
    failed: int
    errors: int


class TurnResult(Mishaps, Spent):
    execution_id: UUID
    status: Status
    result: Result
    input: str
    output: str | None
    error: str | None
    findings: list[Finding]
    earlier_id: UUID | None  # In a replay, the run that it repeats.
    earlier_output: str | None


class CaseResult(Spent):
    number: int  # From 1.
    name: str
    subject: str | None
    result: Result
    turns: list[TurnResult]


async def by_id(db: Queries, user_id: UUID, evaluation_id: UUID) -> Evaluation | None:
    row = await db.fetchrow(f"{SHOWN} AND evaluation.id = $2", user_id, evaluation_id)
    return None if row is None else Evaluation(**row)


async def on_canvas(
    db: Queries, user_id: UUID, canvas_id: UUID, before: Position | tuple[None, None], limit: int
) -> list[Evaluation]:
    rows = await db.fetch(
        f"""
        {SHOWN} AND canvas_id = $2
            AND ($3::timestamptz IS NULL OR (batch.created_at, batch.id) < ($3, $4))
        ORDER BY batch.created_at DESC, batch.id DESC LIMIT $5
        """,
        *(user_id, canvas_id, *before, limit),
    )
    return [Evaluation(**row) for row in rows]


async def latest_with(db: Queries, canvas_id: UUID, digest: str) -> asyncpg.Record | None:
    """Its `id`, `cases` and tally."""
    query = f"""
        SELECT id, cases, tally.* FROM (
            SELECT * FROM cortex.evaluations JOIN cortex.batches USING (id)
            WHERE canvas_id = $1 AND digest = $2 ORDER BY created_at DESC LIMIT 1
        ) evaluation, {TALLY}
    """
    return await db.fetchrow(query, canvas_id, digest)


async def cases_of(db: Queries, evaluation_id: UUID, after: int, limit: int) -> list[CaseResult]:
    rows = await db.fetch(
        f"""
        SELECT id AS execution_id, status, input, output, error, label, subject, trial, findings,
            result, coalesce(duration_ms, 0) AS duration_ms, coalesce(tokens, 0) AS tokens,
            cost_usd, (trial ->> 'earlier_id')::uuid AS earlier_id, {mishaps.COLUMNS},
            (SELECT output FROM cortex.executions WHERE id = (run.trial ->> 'earlier_id')::uuid)
                AS earlier_output
        FROM cortex.executions run, {JUDGED}
        WHERE batch_id = $1 AND scratch_id IN (
            SELECT scratch_id FROM cortex.executions
            WHERE batch_id = $1 AND (trial ->> 'case')::integer > $2
            GROUP BY scratch_id ORDER BY min(batch_row) LIMIT $3)
        ORDER BY batch_row
        """,
        *(evaluation_id, after, limit),
    )
    return [_case(list(turns)) for _, turns in groupby(rows, lambda row: row["trial"]["case"])]


def _case(rows: list[asyncpg.Record]) -> CaseResult:
    turns = [TurnResult(**row) for row in rows]
    costs = [turn.cost_usd for turn in turns if turn.cost_usd is not None]
    return CaseResult(
        number=rows[0]["trial"]["case"],
        name=rows[0]["label"],
        subject=rows[0]["subject"],
        result=min((turn.result for turn in turns), key=get_args(Result).index),
        turns=turns,
        duration_ms=sum(turn.duration_ms for turn in turns),
        tokens=sum(turn.tokens for turn in turns),
        cost_usd=sum(costs) if len(costs) == len(turns) else None,
    )
