"""Where a subject is, among the things that a person controls."""

from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.schema import Schema
from cortex_engine.executions.removal import HAS_SCRATCH
from cortex_engine.triggers import repository as triggers
from cortex_engine.triggers.models import StoredTrigger
from cortex_memory.models import SubjectPool
from cortex_memory.scopes import Scope
from cortex_workspace.attachments.lending import held_by
from cortex_workspace.canvases import samples
from cortex_workspace.canvases.models import Drawing
from cortex_workspace.pools.models import Pool


class RunTrace(Schema):
    id: UUID
    pool_ids: list[UUID]  # All that it can write to.
    has_scratch: bool
    is_unfinished: bool


class Traces(Schema):
    subject: str
    pools: list[SubjectPool]
    runs: list[RunTrace]
    canvas_ids: list[UUID]  # Those whose trigger or schedule is about the subject, or once was.
    file_ids: list[UUID]
    batch_ids: list[UUID]
    table_ids: list[UUID]  # Uploads in which the subject is some of the rows.


async def editable_pools(db: Queries, user_id: UUID) -> list[Pool]:
    query = "SELECT * FROM cortex.pool_access WHERE user_id = $1 AND role >= 'editor' ORDER BY name"
    return [Pool(**row) for row in await db.fetch(query, user_id)]


async def schedules(db: Queries, canvas_ids: list[UUID], subject: str) -> list[StoredTrigger]:
    about = "canvas_id = ANY($1) AND config ->> 'subject' = $2"
    return await triggers.where(db, about, canvas_ids, subject)


async def find(db: Queries, user_id: UUID, subject: str, pools: list[Pool]) -> Traces:
    runs = await db.fetch(
        f"""
        SELECT id, canvas_id, batch_id, attachment_ids, {HAS_SCRATCH} AS has_scratch,
            ended_at IS NULL AS is_unfinished, reached,
            ARRAY(SELECT jsonb_object_keys(pools)::uuid) AS pool_ids,
            ARRAY(SELECT jsonb_object_keys(pipelines)::uuid) AS pipeline_ids
        FROM cortex.executions, LATERAL (
            SELECT array_agg(pool.id) AS reached
            FROM unnest($2::uuid[], $3::uuid[]) pool (id, owner)
            WHERE pools -> pool.id::text ->> 'owner_id' = pool.owner::text
        ) wanted
        WHERE subject = $1 AND reached IS NOT NULL ORDER BY created_at
        """,
        subject,
        [pool.id for pool in pools],
        [pool.owner_id for pool in pools],
    )
    canvases: dict[UUID, set[UUID]] = {pool.id: set() for pool in pools}
    for run in runs:
        for pool_id in run["reached"]:
            canvases[pool_id] |= {run["canvas_id"], *run["pipeline_ids"]}
    # Runs may have been pruned, so the drawings that name a pool count too.
    for pool_id, canvas_id in await samples.canvases_using(db, user_id, list(canvases)):
        canvases[pool_id].add(canvas_id)
    own = await samples.controlled(db, user_id, list(set(canvases).union(*canvases.values())))
    drawings = await samples.about(db, own, subject) + await _copies_about(db, own, subject)
    scheduled = await schedules(db, own, subject)
    batch_ids = list({run["batch_id"] for run in runs} - {None})
    files = {file_id for run in runs for file_id in run["attachment_ids"]}
    for _, graph in drawings:
        files |= held_by(graph) - held_by(samples.without(graph, subject))
    return Traces(
        subject=subject,
        pools=[
            SubjectPool(
                pool=Scope(owner_id=pool.owner_id, pool_id=pool.id),
                private_in=list(canvases[pool.id]),
            )
            for pool in pools
        ],
        runs=[RunTrace(**run) for run in runs],
        canvas_ids=list({id_ for id_, _ in drawings} | {it.canvas_id for it in scheduled}),
        file_ids=list(files),
        batch_ids=batch_ids,
        table_ids=await _tables_of(db, batch_ids),
    )


async def _copies_about(
    db: Queries, canvas_ids: list[UUID], subject: str
) -> list[tuple[UUID, Drawing]]:
    """They outlast the canvas's own versions, which are thinned out."""
    rows = await db.fetch(
        f"""
        SELECT canvas_id, graph FROM cortex.executions
        WHERE canvas_id = ANY($1) AND {samples.IS_ABOUT.format("graph")}
        UNION SELECT canvas_id, graph FROM cortex.publications
        WHERE canvas_id = ANY($1) AND {samples.IS_ABOUT.format("graph")}
        """,
        canvas_ids,
        subject,
    )
    return [(canvas_id, graph) for canvas_id, graph in rows]


async def _tables_of(db: Queries, batch_ids: list[UUID]) -> list[UUID]:
    """A batch has its table's name. Its starter may have uploaded that more than once."""
    rows = await db.fetch(
        """
        SELECT DISTINCT file.id FROM cortex.batches batch
        JOIN cortex.attachments file ON (file.owner_id, file.name) = (batch.user_id, batch.name)
            OR file.name = batch.name AND file.org_ids && ARRAY(
                SELECT org_id FROM cortex.canvases WHERE id = batch.canvas_id)
        WHERE batch.id = ANY($1)
        """,
        batch_ids,
    )
    return [row["id"] for row in rows]
