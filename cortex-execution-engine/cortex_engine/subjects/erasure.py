"""Erasing a subject. The job is recorded first, and each of its steps can be done twice."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from cortex_core.db.connection import Connection, Database
from cortex_engine.evaluations import sets as case_sets
from cortex_engine.executions import removal
from cortex_engine.executions.service import Executions
from cortex_engine.subjects import tables, traces
from cortex_engine.subjects.traces import Traces
from cortex_engine.triggers import repository as triggers
from cortex_workspace import audit
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases import samples
from cortex_workspace.pools.models import Pool

LEASE = timedelta(seconds=10)  # After this, a worker takes the job over. Two at once do no harm.

ForgetThreads = Callable[[list[UUID]], Awaitable[None]]
"""Deletes what the assistant was told of these runs."""


@dataclass(frozen=True)
class Erasures:
    db: Database
    executions: Executions
    forget_threads: ForgetThreads

    async def erase(self, user: User, subject: str, pool: Pool | None) -> int:
        """From one pool, or from all that the person can edit. Returns how many runs went."""
        pools = [pool] if pool else await traces.editable_pools(self.db, user.id)
        found = await traces.find(self.db, user.id, subject, pools)
        held = await self.executions.memory.count_subject(found.pools, subject)
        reached = {pool_id for run in found.runs for pool_id in run.pool_ids}
        async with self.db.acquire() as conn, conn.transaction():
            await conn.execute(
                "INSERT INTO cortex.erasures (subject, traces, due_at) VALUES ($1, $2, now() + $3)",
                subject,
                found.model_dump(mode="json"),
                LEASE,
            )
            for each, holdings in zip(pools, held, strict=True):
                if pool or any(dict(holdings).values()) or each.id in reached:
                    detail = f"The subject “{subject}” in “{each.name}”"
                    await audit.record(conn, each.org_id, user, "erased", detail)
        # With any that was interrupted, which knows of runs that are gone by now.
        await self._finish("SELECT id, traces FROM cortex.erasures WHERE subject = $1", subject)
        return len(found.runs)

    async def finish_interrupted(self) -> None:
        query = "UPDATE cortex.erasures SET due_at = now() + $1 WHERE due_at <= now()"
        await self._finish(f"{query} RETURNING id, traces", LEASE)

    async def _finish(self, query: str, value: object) -> None:
        for job in await self.db.fetch(query, value):
            found = Traces(**job["traces"])
            await self._erase_runs(found)  # First, so that none of them writes the subject back.
            await self.executions.memory.erase_subject(found.pools, found.subject)
            await self._erase_samples(found)
            await self._erase_files(found)
            await self.db.execute("DELETE FROM cortex.erasures WHERE id = $1", job["id"])

    async def _erase_runs(self, found: Traces) -> None:
        memory, ids = self.executions.memory, [run.id for run in found.runs]
        # Finished ones too: a worker that lost one while it was frozen may wake and write.
        await memory.bar_runs([(r.id, pool) for r in found.runs for pool in (r.id, *r.pool_ids)])
        async with self.db.acquire() as conn, conn.transaction():  # With their conversations.
            await removal.delete_named(conn, ids)
        await self.forget_threads(ids)
        for run in found.runs:
            if run.has_scratch:
                await memory.erase_all(run.id)
        await self.db.execute(
            """
            DELETE FROM cortex.batches batch WHERE id = ANY($1)
                AND NOT EXISTS (SELECT FROM cortex.executions WHERE batch_id = batch.id)
            """,
            found.batch_ids,
        )

    async def _erase_samples(self, found: Traces) -> None:
        for canvas_id in found.canvas_ids:
            async with self.db.acquire() as conn, conn.transaction():
                await samples.erase(conn, canvas_id, found.subject)
                await case_sets.erase_subject(conn, canvas_id, found.subject)
                for table in ("executions", "publications", "publication_history"):
                    await _erase_copies(conn, table, canvas_id, found.subject)
                for schedule in await traces.schedules(conn, [canvas_id], found.subject):
                    await triggers.delete(conn, schedule.id)

    async def _erase_files(self, found: Traces) -> None:
        attachments = self.executions.attachments
        await self.executions.release_files(found.file_ids, found.subject)
        for table in found.tables:
            for contents in (await attachments.contents([table.id])).values():
                (document,) = contents.documents
                left = await asyncio.to_thread(tables.without, table, document, found.subject)
                if left != document:
                    await attachments.rewrite(table.id, left)


async def _erase_copies(conn: Connection, table: str, canvas_id: UUID, subject: str) -> None:
    """Runs and publications hold the canvas's drawing, as their own or as a sub-pipeline."""
    nested = "pipelines -> $1::uuid::text"
    for drawing, among, change in (
        ("graph", "canvas_id = $1", "graph = $3"),
        (
            nested,
            "pipelines <> '{}'",
            "pipelines = jsonb_set(pipelines, ARRAY[$1::uuid::text], $3)",
        ),
    ):
        is_about = samples.IS_ABOUT.format(drawing)
        query = f"SELECT DISTINCT {drawing} FROM cortex.{table} WHERE {among} AND {is_about}"
        for (graph,) in await conn.fetch(query, canvas_id, subject):
            await conn.execute(
                f"UPDATE cortex.{table} SET {change} WHERE {among} AND {drawing} = $2",
                canvas_id,
                graph,
                samples.without(graph, subject),
            )
