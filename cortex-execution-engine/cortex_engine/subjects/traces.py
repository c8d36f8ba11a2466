"""Where a subject is, among the things that a person controls."""

import asyncio
from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.schema import Schema
from cortex_engine.chats.visitors import visitor_id
from cortex_engine.evaluations.sets import cases_about
from cortex_engine.executions.removal import HAS_SCRATCH
from cortex_engine.subjects.tables import TableTrace, subject_column
from cortex_engine.triggers import repository as triggers
from cortex_engine.triggers.models import StoredTrigger
from cortex_memory.models import SubjectPool
from cortex_memory.scopes import Scope
from cortex_workspace.attachments.org_access import held_by
from cortex_workspace.canvases import samples
from cortex_workspace.canvases.models import Drawing
from cortex_workspace.pools.models import Pool


class RunTrace(Schema):
    id: UUID
    pool_ids: list[UUID]  # All that it can write to.
    has_scratch: bool


class Traces(Schema):
    subject: str
    pools: list[SubjectPool]
    runs: list[RunTrace]
    canvas_ids: list[
        UUID
    ]  # Those whose trigger, schedule or a case is about the subject, or once was.
    file_ids: list[UUID]
    batch_ids: list[UUID]
    tables: list[TableTrace]  # Uploads in which the subject is some of the rows.


async def editable_pools(db: Queries, user_id: UUID) -> list[Pool]:
    query = "SELECT * FROM cortex.pool_access WHERE user_id = $1 AND role >= 'editor' ORDER BY name"
    return [Pool(**row) for row in await db.fetch(query, user_id)]


async def schedules(db: Queries, canvas_ids: list[UUID], subject: str) -> list[StoredTrigger]:
    about = "canvas_id = ANY($1) AND config ->> 'subject' = $2"
    return await triggers.where(db, about, canvas_ids, subject)


async def find(db: Queries, user_id: UUID, subject: str, pools: list[Pool]) -> Traces:
    runs = await db.fetch(
        f"""
        SELECT id, canvas_id, batch_id, attachment_ids, {HAS_SCRATCH} AS has_scratch, reached,
            ARRAY(SELECT jsonb_object_keys(pools)::uuid) AS pool_ids,
            ARRAY(SELECT jsonb_object_keys(pipelines)::uuid) AS pipeline_ids
        FROM cortex.executions, LATERAL (
            SELECT array_agg(pool.id) AS reached
            FROM unnest($2::uuid[], $3::uuid[]) pool (id, owner)
            -- The person's own, too, from before the canvas moved into an org.
            WHERE pools -> pool.id::text ->> 'owner_id' IN (pool.owner::text, $4::uuid::text)
        ) wanted
        WHERE subject = $1 AND reached IS NOT NULL ORDER BY created_at
        """,
        subject,
        [pool.id for pool in pools],
        [pool.owner_id for pool in pools],
        user_id,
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
    cases = await cases_about(db, own, subject)
    batch_ids = list({run["batch_id"] for run in runs} - {None})
    files = {file_id for run in runs for file_id in run["attachment_ids"]}
    files |= await _uploaded_in_chats(db, own, subject)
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
        canvas_ids=list(
            {id_ for id_, _ in (*drawings, *cases)} | {it.canvas_id for it in scheduled}
        ),
        file_ids=list(files),
        batch_ids=batch_ids,
        tables=[table for batch_id in batch_ids for table in await _tables_of(db, batch_id)],
    )


async def _uploaded_in_chats(db: Queries, canvas_ids: list[UUID], subject: str) -> set[UUID]:
    """A visitor may upload a file and never send it, so no run would name it."""
    chats = await db.fetch("SELECT id FROM cortex.chats WHERE canvas_id = ANY($1)", canvas_ids)
    senders = [visitor_id(chat["id"], subject) for chat in chats]
    rows = await db.fetch("SELECT id FROM cortex.attachments WHERE sender_id = ANY($1)", senders)
    return {row["id"] for row in rows}


async def _copies_about(
    db: Queries, canvas_ids: list[UUID], subject: str
) -> list[tuple[UUID, Drawing]]:
    """They outlast the canvas's own versions, which are thinned out."""
    rows = await db.fetch(
        f"""
        SELECT canvas_id, graph FROM cortex.executions
        WHERE canvas_id = ANY($1) AND {samples.IS_ABOUT.format("graph")}
        UNION SELECT canvas_id, graph FROM cortex.publication_history
        WHERE canvas_id = ANY($1) AND {samples.IS_ABOUT.format("graph")}
        """,
        canvas_ids,
        subject,
    )
    return [(canvas_id, graph) for canvas_id, graph in rows]


async def _tables_of(db: Queries, batch_id: UUID) -> list[TableTrace]:
    """A batch has its table's name. Other uploads with that header may be copies of it."""
    files = await db.fetch(
        """
        WITH own AS (
            SELECT file.*, batch.name AS table_name, split_part(preview, E'\\n', 1) AS header
            FROM cortex.batches batch JOIN cortex.canvases canvas ON canvas.id = canvas_id
            JOIN cortex.attachments file
                ON file.owner_id = batch.user_id OR canvas.org_id = ANY(file.org_ids)
            WHERE batch.id = $1 AND jsonb_array_length(documents) = 1
        )
        SELECT id, table_name, documents -> 0 ->> 'text' AS text FROM own
        WHERE header IN (SELECT header FROM own WHERE name = table_name)
        ORDER BY name <> table_name, created_at DESC
        """,
        batch_id,
    )
    runs = await db.fetch(
        """
        SELECT DISTINCT batch_row, subject FROM cortex.executions
        WHERE batch_id = $1 ORDER BY batch_row
        """,
        batch_id,
    )
    subjects = [run["subject"] for run in runs]
    columns = (subject_column(file["text"], subjects) for file in files)
    column = await asyncio.to_thread(lambda: next(filter(None, columns), None))
    return [TableTrace(id=file["id"], name=file["table_name"], column=column) for file in files]
