"""Handing the memory service the runs behind facts that have no quote, to recheck them."""

from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.schema import Schema
from cortex_memory.interface import MemoryService
from cortex_memory.message_models import OldRun
from cortex_memory.models import Source
from cortex_memory.scopes import Scope


class Rechecking(Schema):
    queued: int
    without_run: int  # Their runs are deleted, so only a person can decide them.


async def recheck(db: Queries, memory: MemoryService, pool: Scope) -> Rechecking:
    queued = without_run = 0
    for fact_id, writers in (await memory.runs_to_recheck(pool)).items():
        # One at a time, since a run's input can be half a megabyte.
        if runs := await _runs_of(db, writers):
            await memory.recheck({fact_id: runs})
        queued += bool(runs)
        without_run += not runs
    return Rechecking(queued=queued, without_run=without_run)


async def _runs_of(db: Queries, writers: list[Source]) -> list[OldRun]:
    """A node in a loop or a sub-pipeline has a longer path, and may have answered many times."""
    ids: list[UUID | None] = [writer.execution_id for writer in writers]
    rows = await db.fetch(
        """
        SELECT input, created_at AS at, coalesce((
            SELECT string_agg(body ->> 'text', E'\\n' ORDER BY place) FROM cortex.checkpoints
            WHERE execution_id = run.id AND regexp_replace(path, '.*/', '') = writer.node_id
                AND body ->> 'kind' = 'agent'
                AND coalesce(body ->> 'outcome', 'completed') = 'completed'
        ), '') AS output
        FROM unnest($1::uuid[], $2::text[]) AS writer (id, node_id)
        JOIN cortex.executions run USING (id)
        """,
        ids,
        [writer.node_id for writer in writers],
    )
    return [OldRun(**row) for row in rows]
