"""Importing and exporting a pool."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Annotated, Any, Literal
from urllib.parse import quote
from uuid import UUID

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import JSONResponse, Response, StreamingResponse
from pydantic import Field

from cortex_api.access import (
    Author,
    Caller,
    EditablePool,
    Editing,
    VisiblePool,
    scope_of,
)
from cortex_api.http.errors import AmbiguousFileBody
from cortex_api.http.guard import read_body
from cortex_api.http.progress import JSON_LINES, Report, stream_of
from cortex_api.memory.formats import exporter
from cortex_api.memory.formats.columns import Column
from cortex_api.memory.formats.importer import ParsedFile, read_file
from cortex_api.memory.formats.rows import ReadOptions, Rejected, Row
from cortex_api.memory.memories import Filters
from cortex_api.services import Cortex
from cortex_core.errors import InvalidRequest
from cortex_core.files import reader
from cortex_core.files.dates import DateOrder
from cortex_core.files.formats import is_plain
from cortex_core.files.joined import only_document
from cortex_core.schema import Schema, Strict
from cortex_engine.graph.models import Subject
from cortex_memory.interface import MemoryService
from cortex_memory.models import Listing, NewMemory, Source
from cortex_memory.records import Record
from cortex_memory.scopes import Scope

router = APIRouter(tags=["memory"])

UPLOAD_PATH = "/memory/import/file"
PREVIEW_PATH = "/memory/import/preview"
MAX_ITEMS = 10_000
MAX_FILE_BYTES = 100 * 2**20
BATCH_SIZE = 200
IDS_A_PAGE = 2_000
PREVIEWED_ROWS = 5
MOST_REJECTIONS_LISTED = 1_000
FILE_BODY: dict[str, Any] = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}


class Item(NewMemory, Strict):
    pass


class Items(Strict):
    pool_id: str
    items: list[Item] = Field(max_length=MAX_ITEMS)


class ImportReport(Report):
    total: int
    done: int = 0
    added: int = 0
    repeated: int = 0  # Already in the pool, or earlier in the file.
    rejected_count: int = 0
    rejected: list[Rejected] = []  # The first thousand, once finished.
    notes: list[str] = []  # About the file as a whole.
    finished: bool = False


class ImportPreview(Schema):
    total: int
    columns: list[Column]  # Empty for a file that has none.
    sample: list[NewMemory]  # The first rows, as they would be stored.
    general: int  # Rows without a subject, which every run could recall.
    rejected_count: int
    notes: list[str]


FileName = Annotated[str, Query(min_length=1, max_length=255, description="The file's name")]
ColumnName = Annotated[str | None, Query(max_length=200)]


async def _read_options(
    subject: Annotated[Subject, Query(description="For rows that name none")] = None,
    encoding: Annotated[str | None, Query(max_length=40)] = None,
    date_order: DateOrder | None = None,
    text_column: ColumnName = None,
    subject_column: ColumnName = None,
) -> ReadOptions:
    return ReadOptions(subject, encoding, date_order, text_column, subject_column)


Options = Annotated[ReadOptions, Depends(_read_options)]


@router.post("/memory/import")
async def import_items(
    body: Items, editing: Editing, author: Author, cortex: Cortex
) -> ImportReport:
    pool = await editing.pool(body.pool_id)
    rows = [Row(number, Record(**dict(item))) for number, item in enumerate(body.items, 1)]
    reports = _store(cortex.memory, scope_of(pool), ParsedFile([*rows], [], []), author)
    return [report async for report in reports][-1]


@router.post(PREVIEW_PATH, responses={422: {"model": AmbiguousFileBody}}, openapi_extra=FILE_BODY)
async def preview_import(
    request: Request, pool: EditablePool, name: FileName, options: Options
) -> ImportPreview:
    """What importing the file would store. The body is the file itself."""
    reading = await _read(request, name, options)
    records = [row.record for row in reading.rows if isinstance(row, Row)]
    return ImportPreview(
        total=len(reading.rows),
        columns=reading.columns,
        sample=[NewMemory(**dict(record)) for record in records[:PREVIEWED_ROWS]],
        general=sum(record.subject is None for record in records),
        rejected_count=len(reading.rows) - len(records),
        notes=reading.notes,
    )


@router.post(
    UPLOAD_PATH,
    response_model=ImportReport,
    responses={422: {"model": AmbiguousFileBody}},
    openapi_extra=FILE_BODY,
)
async def import_file(
    request: Request,
    pool: EditablePool,
    caller: Caller,
    cortex: Cortex,
    name: FileName,
    options: Options,
    progress: Annotated[bool, Query(description="Stream a report a line, as it grows")] = False,
) -> Response:
    """The body is the file itself."""
    reading = await _read(request, name, options)
    source = Source(kind="file", name=name, user_id=caller.id)
    reports = _store(cortex.memory, scope_of(pool), reading, source)
    if progress:
        return stream_of(reports, ImportReport(total=0))
    return JSONResponse([report async for report in reports][-1].model_dump(mode="json"))


@router.get("/memory/export", response_class=StreamingResponse)
async def export_pool(
    pool: VisiblePool,
    filters: Filters,
    request: Request,
    cortex: Cortex,
    kind: Annotated[Literal["jsonl", "csv"], Query(alias="format")] = "jsonl",
) -> StreamingResponse:
    """Everything, or all about one subject. Any other filter gives the facts that the list would,
    and the messages that state them."""
    subject = filters.subject
    if subject is None and "subject" in request.query_params:
        raise InvalidRequest("This subject is blank. Name one, or leave it out to export everyone.")
    whole = Listing(scope=scope_of(pool), subject=subject)
    is_narrowed = filters != whole or request.query_params.get("status") == whole.status
    is_narrowed &= filters != whole.model_copy(update={"status": "any"})
    wanted = await _listed_ids(cortex.memory, filters) if is_narrowed else None
    first = await cortex.memory.export_records(scope_of(pool), None, subject)  # Can fail as JSON.
    write = exporter.csv_rows if kind == "csv" else exporter.json_lines

    async def parts() -> AsyncIterator[str]:
        page = first
        yield (exporter.CSV_START if kind == "csv" else "") + write(_among(page.items, wanted))
        while page.next_cursor:
            page = await cortex.memory.export_records(scope_of(pool), page.next_cursor, subject)
            yield write(_among(page.items, wanted))

    filename = quote(f"{pool.name}.{kind}", safe="")
    return StreamingResponse(
        parts(),
        media_type="text/csv" if kind == "csv" else JSON_LINES,
        headers={"Content-Disposition": f"attachment; filename*=UTF-8''{filename}"},
    )


async def _read(request: Request, name: str, options: ReadOptions) -> ParsedFile:
    data = await read_body(request, MAX_FILE_BYTES)
    if is_plain(name, data):
        return await asyncio.to_thread(read_file, name, data, options)
    contents = await reader.read_file(name, data, options.encoding)
    document = only_document(name, contents)
    as_text = f"{name}.csv" if document.form == "table" else f"{name}.md", document.text.encode()
    parsed = await asyncio.to_thread(read_file, *as_text, replace(options, encoding="utf-8"))
    return replace(parsed, notes=[*contents.left_out, *parsed.notes])


async def _listed_ids(memory: MemoryService, filters: Listing) -> set[UUID]:
    ids: set[UUID] = set()
    listing = filters.model_copy(update={"limit": IDS_A_PAGE})
    while True:
        page = await memory.list_memories(listing)
        ids.update(fact.id for fact in page.items)
        if page.next_cursor is None:
            return ids
        listing = listing.model_copy(update={"cursor": page.next_cursor})


def _among(records: list[Record], fact_ids: set[UUID] | None) -> list[Record]:
    if fact_ids is None:
        return records
    return [
        record
        for record in records
        if record.id in fact_ids
        or (record.message and any(it.memory_id in fact_ids for it in record.message.quotes))
    ]


async def _store(
    memory: MemoryService, pool: Scope, reading: ParsedFile, source: Source
) -> AsyncIterator[ImportReport]:
    """Report before the first batch and after each; the last report is the finished one."""
    rows = reading.rows
    rejected = [row for row in rows if isinstance(row, Rejected)]
    readable = [row for row in rows if isinstance(row, Row)]
    added = repeated = 0

    def report(**more: Any) -> ImportReport:
        counts = {"added": added, "repeated": repeated, "rejected_count": len(rejected)}
        return ImportReport(total=len(rows), done=sum(counts.values()), **counts, **more)

    for start in range(0, len(readable), BATCH_SIZE):
        yield report()
        batch = readable[start : start + BATCH_SIZE]
        stored = await memory.import_records(pool, [row.record for row in batch], source)
        added += stored.added
        repeated += stored.repeated
        for refusal in stored.rejected:
            row = batch[refusal.index]
            rejected.append(Rejected.of(row.number, refusal.reason, row.record.text))
    rejected.sort(key=lambda row: row.row)
    yield report(rejected=rejected[:MOST_REJECTIONS_LISTED], notes=reading.notes, finished=True)
