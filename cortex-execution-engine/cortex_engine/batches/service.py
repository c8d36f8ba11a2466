"""Starting a batch, reading its table, and retrying or stopping its rows."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid4

import orjson

from cortex_core.db.connection import Database
from cortex_core.db.cursors import page_of, read_cursor, read_number
from cortex_core.errors import InvalidRequest, NotFound
from cortex_core.files.contents import Contents
from cortex_core.files.joined import only_document
from cortex_core.providers.provider import Provider
from cortex_core.schema import Page
from cortex_core.text import counted, read_id
from cortex_engine.approvals import repository as approvals
from cortex_engine.batches import repository
from cortex_engine.batches.items import Item, Sheet, file_items, read_sheet, row_items
from cortex_engine.batches.models import Batch, BatchRequest, BatchRow
from cortex_engine.executions import queue
from cortex_engine.executions.models import Given, Order
from cortex_engine.executions.service import Executions, StillRunning
from cortex_engine.executions.starter import Starter, ordered_from, store
from cortex_engine.graph.blueprint import Blueprint
from cortex_engine.graph.models import MAX_BATCH_ROWS
from cortex_workspace.access import Role, granted
from cortex_workspace.accounts.models import User
from cortex_workspace.attachments.models import Attachment
from cortex_workspace.canvases.models import StoredCanvas

# Providers limit rates, and time in the local model's queue counts toward a run's timeout.
SAMPLE_ROWS = 50


@dataclass(frozen=True)
class Batches:
    db: Database
    starter: Starter
    executions: Executions

    async def start(self, user: User, canvas: StoredCanvas, request: BatchRequest) -> Batch:
        """Store every row's run, or none."""
        blueprint = await self.starter.blueprint(user, canvas)
        given = Given(input="", attachment_ids=request.attachment_ids)
        common = await self.starter.files(user, blueprint, given)
        sources = await self._sources(user, request)
        common = [file for file in common if file.digest not in {it.digest for it in sources}]
        if request.table and common:
            common = await self._without_rows_of(sources[0], common)
        name, items = await self._items(blueprint, request, sources, common)
        common_ids = [file.id for file in common]
        sample = blueprint.graph.trigger_config.input if request.input is None else request.input
        usual = [provider.batch_concurrency for provider in blueprint.providers]
        concurrency = request.concurrency or min(usual, default=Provider.batch_concurrency)
        batch_id, for_org = uuid4(), blueprint.stays_in_org
        await self.starter.require_room(user, blueprint, len(items))
        async with self.starter.storing() as conn:
            await repository.insert(conn, batch_id, canvas.id, user.id, name, concurrency, for_org)
            for row, item in enumerate(items, start=1):
                order = Order(
                    **ordered_from(user, blueprint, for_org),
                    input=item.input or sample,
                    subject=item.subject,
                    shared_memory=request.shared_memory,
                    attachment_ids=[*common_ids, item.file_id] if item.file_id else common_ids,
                    batch_id=batch_id,
                    batch_row=row,
                    label=item.label,
                )
                await store(conn, blueprint, order)
            await queue.admit(conn, batch_id)
        return await self.open(user, batch_id, "viewer")

    async def sheet(self, file: Attachment) -> Sheet:
        contents = (await self.starter.attachments.contents([file.id])).get(file.id)
        table = only_document(file.name, contents or Contents())
        return await asyncio.to_thread(read_sheet, file.name, table.text)

    async def open(self, user: User, batch_id: UUID, need: Role) -> Batch:
        return granted(await repository.by_id(self.db, user.id, batch_id), need, "batch")

    async def search(
        self, user: User, canvas_id: UUID | None, limit: int, cursor: str | None
    ) -> Page[Batch]:
        before = read_cursor(cursor)
        rows = await repository.open_to(self.db, user.id, canvas_id, before, limit + 1)
        return page_of(rows, limit, lambda batch: (batch.created_at, batch.id))

    async def rows(
        self, batch: Batch, limit: int = MAX_BATCH_ROWS, cursor: str | None = None
    ) -> Page[BatchRow]:
        runs = await repository.latest_runs(self.db, batch.id, read_number(cursor, 0), limit + 1)
        asked = await approvals.of_runs(self.db, [run["execution_id"] for run in runs[:limit]])
        telling = {a.execution_id: a for a in sorted(asked, key=lambda a: a.status == "pending")}
        rows = []
        for run in runs[:limit]:
            approval = telling.get(run["execution_id"])
            text = run["output"] or (approval.arguments.get("text", "") if approval else "")
            rows.append(BatchRow(**run, text=text, fields=_fields(text), approval=approval))
        return Page(items=rows, next_cursor=str(rows[-1].row) if len(runs) > limit else None)

    async def retry(self, user: User, canvas: StoredCanvas, batch: Batch) -> None:
        """Run the failed and the stopped rows again, one by one until the queue is full."""
        started, gone = False, None
        for row in (await self.rows(batch)).items:
            if row.result in ("failed", "partly_failed", "cancelled"):
                earlier = await self.executions.open(user.id, row.execution_id, "editor")
                try:
                    with suppress(StillRunning):
                        await self.starter.retry(user, canvas, earlier, original_graph=False)
                    started = True
                except NotFound as error:  # One row's deleted file must not hold up the rest.
                    gone = error
        if gone and not started:
            raise gone

    async def cancel(self, batch: Batch) -> None:
        # From the end, so that stopping one row does not admit the next.
        for row in reversed((await self.rows(batch)).items):
            if row.status in ("queued", "running", "waiting"):
                await self.executions.cancel(row.execution_id)

    async def _sources(self, user: User, request: BatchRequest) -> list[Attachment]:
        if bool(request.file_ids) == bool(request.table):
            raise InvalidRequest("Give either file_ids, for a run on each file, or a table.")
        named = [request.table.attachment_id] if request.table else request.file_ids or []
        ids = [read_id(text, "attachment") for text in named]
        return await self.starter.attachments.open(user, ids)

    async def _without_rows_of(
        self, table: Attachment, files: list[Attachment]
    ) -> list[Attachment]:
        """Another copy of the table would give each row all the others."""
        rows = [row.source for row in (await self.sheet(table)).rows[:SAMPLE_ROWS]]
        contents = await self.starter.attachments.contents([file.id for file in files])
        kept = []
        for file in files:
            documents = contents[file.id].documents if file.id in contents else []
            if not any(_has_most(rows, document.text) for document in documents):
                kept.append(file)
            elif len(documents) > 1:
                raise InvalidRequest(
                    f"“{file.name}” holds this table too, so each run would see every row. "
                    "Take the table out of it, or the file off the trigger."
                )
        return kept

    async def _items(
        self,
        blueprint: Blueprint,
        request: BatchRequest,
        files: Sequence[Attachment],
        common: Sequence[Attachment],
    ) -> tuple[str, list[Item]]:
        """The batch's name and its items."""
        if request.table:
            self.starter.check_files(blueprint, common)
            return files[0].name, row_items(await self.sheet(files[0]), request.table)
        for file in files:
            self.starter.check_files(blueprint, [*common, file])
        return counted(len(files), "file"), file_items(files)


def _has_most(rows: list[str], text: str) -> bool:
    lines = set(map(str.strip, text.split("\n")))
    return 2 * sum(row.partition("\n")[0] in lines for row in rows) >= len(rows)


def _fields(text: str) -> dict[str, Any] | None:
    with suppress(orjson.JSONDecodeError):
        if isinstance(value := orjson.loads(text), dict):
            return value
    return None
