"""Tokens and money, added up by day, canvas, subject or model."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.db.cursors import read_number
from cortex_core.schema import Page, Schema

GroupBy = Literal["canvas", "subject", "model", "day"]

KEYS = {
    "day": "(usage.at AT TIME ZONE wanted.zone)::date::text",
    "model": "model",
    "canvas": "usage.canvas_id::text",
    # A private run on an org's canvas counts toward the org, but its subject stays private.
    "subject": """CASE WHEN usage.execution_id IS NULL THEN coalesce(
            (SELECT subject FROM cortex.memory_messages WHERE id = memory_id),
            (SELECT subject FROM cortex.memories WHERE id = memory_id))
        ELSE (
            SELECT subject FROM cortex.run_access
            WHERE id = usage.execution_id AND viewer_id = $1) END""",
}
CANVAS_NAME = """coalesce(
    (SELECT name FROM cortex.canvases WHERE id = key::uuid),
    (SELECT name FROM cortex.named_pools WHERE id = key::uuid),
    CASE WHEN key IS NULL THEN 'Assistant' ELSE 'Deleted' END)"""


class UsageQuery(Schema):
    group_by: GroupBy
    space: UUID | None  # An org's id, or the caller's own. None is all that they belong to.
    everyone: bool
    canvas_id: UUID | None
    since: datetime | None
    until: datetime | None
    time_zone: str


class Totals(Schema):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    tokens: int = 0
    memory_tokens: int = 0  # Of `tokens`.
    unpriced_tokens: int = 0  # Of `tokens`: those that `cost_usd` leaves out.
    cost_usd: float | None = None  # None if no price is known at all.
    memory_cost_usd: float | None = None  # Of `cost_usd`.


class UsageRow(Totals):
    key: str | None  # The day, the model, the canvas's id or the subject.
    label: str | None


class UsageReport(Page[UsageRow]):
    total: Totals


async def report(
    db: Queries, user_id: UUID, asked: UsageQuery, limit: int, cursor: str | None
) -> UsageReport:
    """Days in order, and anything else the costliest first."""
    start = read_number(cursor, 0)
    order = "key" if asked.group_by == "day" else "cost_usd DESC NULLS LAST, tokens DESC, key"
    total, *rows = await db.fetch(
        f"""
        WITH counted AS (
            SELECT {KEYS[asked.group_by]} AS key, usage.*, purpose = 'memory' AS is_memory,
                prompt_tokens + completion_tokens AS tokens
            FROM cortex.usage, (SELECT $7::text AS zone) wanted
            WHERE ($2 OR owner_id = ANY(
                    $1::uuid || ARRAY(SELECT org_id FROM cortex.members WHERE user_id = $1)))
                AND ($3::uuid IS NULL OR owner_id = $3) AND ($4::uuid IS NULL OR canvas_id = $4)
                AND at >= coalesce($5::timestamptz, '-infinity')
                AND at < coalesce($6::timestamptz, 'infinity')
        ), sums AS (
            SELECT key, grouping(key) = 1 AS is_total, sum(prompt_tokens) AS prompt_tokens,
                sum(completion_tokens) AS completion_tokens, sum(tokens) AS tokens,
                sum(tokens) FILTER (WHERE is_memory) AS memory_tokens,
                sum(tokens) FILTER (WHERE cost_usd IS NULL) AS unpriced_tokens,
                sum(cost_usd) AS cost_usd, sum(cost_usd) FILTER (WHERE is_memory) AS memory_cost_usd
            FROM counted GROUP BY ROLLUP (key)
        )
        SELECT *, {CANVAS_NAME if asked.group_by == "canvas" else "key"} AS label FROM (
            SELECT * FROM sums WHERE is_total
            UNION ALL (SELECT * FROM sums WHERE NOT is_total ORDER BY {order} LIMIT $8 OFFSET $9)
        ) page ORDER BY NOT is_total, {order}
        """,
        user_id,
        asked.everyone,
        asked.space,
        asked.canvas_id,
        asked.since,
        asked.until,
        asked.time_zone,
        limit + 1,
        start,
    )
    totals, *items = (
        UsageRow(**{k: v for k, v in row.items() if v is not None or k in ("key", "label")})
        for row in (total, *rows[:limit])
    )
    more = str(start + limit) if len(rows) > limit else None
    return UsageReport(items=items, next_cursor=more, total=Totals(**dict(totals)))
