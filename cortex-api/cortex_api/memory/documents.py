"""A pool's documents."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse

from cortex_api.access import Author, Caller, EditablePool, VisiblePool, scope_of
from cortex_api.http.guard import read_body
from cortex_api.http.pages import DEFAULT_LIMIT, MAX_LIMIT, Cursor, Limit
from cortex_api.http.progress import Report, stream_of
from cortex_api.memory.transfer import FILE_BODY
from cortex_api.services import Cortex
from cortex_core.files.contents import MAX_UPLOAD_BYTES, Contents, Document
from cortex_core.files.errors import UnreadableFile
from cortex_core.files.joined import by_file
from cortex_core.files.passages import searched_text
from cortex_core.files.reader import read_file
from cortex_core.schema import Page
from cortex_engine.graph.models import Subject
from cortex_memory.document_models import (
    MAX_DOCUMENT_NAME_CHARS,
    DocumentEntry,
    DocumentName,
    DocumentText,
    NewDocument,
    StoredDocument,
    document_name,
)
from cortex_memory.interface import MemoryService
from cortex_memory.models import Source
from cortex_memory.scopes import Scope
from cortex_workspace import audit

PATH = "/pools/{pool_id}/documents"
PASSAGES_A_STEP = 64

router = APIRouter(prefix=PATH, tags=["documents"])


class DocumentReport(Report):
    total: int  # Passages.
    done: int = 0
    embedded: int = 0  # The others had not changed.
    documents: list[StoredDocument] = []  # Once finished. A zip gives one for each file.
    removed: list[str] = []  # Those that the last zip of this name had, and this one has not.
    left_out: list[str] = []
    finished: bool = False


@router.get("")
async def list_documents(
    pool: VisiblePool,
    cortex: Cortex,
    subject: Subject = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
    removed: Annotated[bool, Query(description="List the removed ones instead")] = False,
) -> Page[DocumentEntry]:
    return await cortex.memory.list_documents(scope_of(pool), subject, limit, cursor, removed)


@router.put("/{name:path}", response_model=DocumentReport, openapi_extra=FILE_BODY)
async def put_document(
    name: str,
    request: Request,
    pool: EditablePool,
    caller: Caller,
    author: Author,
    cortex: Cortex,
    subject: Annotated[Subject, Query(description="Only runs about them recall it")] = None,
    encoding: Annotated[str | None, Query(max_length=40)] = None,
    origin: Annotated[str | None, Query(max_length=MAX_DOCUMENT_NAME_CHARS)] = None,
    progress: Annotated[bool, Query(description="Stream a report a line, as it grows")] = False,
) -> Response:
    """The body is the file itself. The same name again is a new version."""
    name = document_name(name)
    data = await read_body(request, MAX_UPLOAD_BYTES)
    contents = await read_file(name, data, encoding)
    if contents.image_url:
        raise UnreadableFile(f"“{name}” is a picture, and a pool takes only text.")
    documents = await asyncio.to_thread(by_file, contents)
    upload = _Upload(cortex.memory, scope_of(pool), name, subject, author)

    async def reports() -> AsyncIterator[DocumentReport]:
        digest = sha256(data).hexdigest()
        async for report in upload.store(documents, digest, origin, contents):
            if report.finished:
                # The log outlasts a subject's erasure, and a name can say much.
                what = "A subject's document" if subject else f"The document “{name}”"
                detail = f"{what} in “{pool.name}”"
                await audit.record(cortex.db, pool.org_id, caller, "configured", detail)
            yield report

    if progress:
        return stream_of(reports(), DocumentReport(total=0))
    return JSONResponse([report async for report in reports()][-1].model_dump(mode="json"))


@router.get("/{name:path}")
async def get_document(
    name: str,
    pool: VisiblePool,
    caller: Caller,
    cortex: Cortex,
    subject: Subject = None,
    version: Annotated[int | None, Query(ge=1, lt=2**31)] = None,
    passage: Annotated[UUID | None, Query(description="Opens the version that has it")] = None,
) -> DocumentText:
    """What Cortex read, and what that version changed."""
    named = DocumentName(scope=scope_of(pool), name=document_name(name), subject=subject)
    document = await cortex.memory.get_document(named, version, passage)
    visible = await cortex.executions.visible(caller.id, [it.execution_id for it in document.runs])
    runs = [it for it in document.runs if it.execution_id in {run.id for run in visible}]
    return document.model_copy(update={"runs": runs})


@router.delete("/{name:path}", status_code=204)
async def erase_document(
    name: str,
    pool: EditablePool,
    caller: Caller,
    author: Author,
    cortex: Cortex,
    subject: Subject = None,
    keep_history: Annotated[bool, Query(description="Only stop it from being recalled")] = False,
) -> None:
    """Erase every version for good, also from the recorded prompts of runs."""
    named = DocumentName(scope=scope_of(pool), name=document_name(name), subject=subject)
    if keep_history:
        await cortex.memory.remove_document(named, author)
    else:
        await cortex.memory.erase_document(named)
    action: audit.Action = "configured" if keep_history else "erased"
    await audit.record(cortex.db, pool.org_id, caller, action, f"A document in “{pool.name}”")


@dataclass(frozen=True)
class _Upload:
    memory: MemoryService
    scope: Scope
    name: str
    subject: str | None
    author: Source

    async def store(
        self, documents: list[Document], digest: str, origin: str | None, read: Contents
    ) -> AsyncIterator[DocumentReport]:
        """Nothing is replaced until all of it has been embedded."""
        if is_zip := [it.name for it in documents] != [self.name]:
            origin = self.name
            names = (document_name(f"{self.name}/{it.name}") for it in documents)
            documents = [it.model_copy(update={"name": next(names)}) for it in documents]
        texts = await asyncio.to_thread(
            lambda: [searched_text(it, span) for it in documents for span in it.passages]
        )
        embedded = 0
        for start in range(0, len(texts), PASSAGES_A_STEP):
            yield DocumentReport(total=len(texts), done=start, embedded=embedded)
            step = texts[start : start + PASSAGES_A_STEP]
            embedded += await self.memory.prepare_passages(self.scope, step)
        stored = []
        for document in documents:
            own = document.name.removeprefix(f"{self.name}/")
            new = NewDocument(
                document=document,
                subject=self.subject,
                origin=origin,
                file_digest=digest,
                left_out=[it for it in read.left_out if not is_zip or f"“{own}”" in it],
            )
            stored.append(await self.memory.put_document(self.scope, new, self.author))
        yield DocumentReport(
            **dict.fromkeys(("total", "done"), len(texts)),
            embedded=embedded,
            documents=stored,
            removed=await self._remove_others(stored, read.unread) if is_zip else [],
            left_out=read.left_out,
            finished=True,
        )

    async def _remove_others(self, stored: list[StoredDocument], unread: list[str]) -> list[str]:
        """A file that is still in the zip, but could not be read, keeps its old version."""
        kept, gone, cursor = {it.name for it in stored}, list[str](), None
        kept |= {document_name(f"{self.name}/{path}") for path in unread}
        while True:
            page = await self.memory.list_documents(self.scope, self.subject, MAX_LIMIT, cursor)
            own = (it for it in page.items if (it.origin, it.subject) == (self.name, self.subject))
            gone += (it.name for it in own if it.name not in kept)
            if not (cursor := page.next_cursor):
                break
        for name in gone:
            named = DocumentName(scope=self.scope, name=name, subject=self.subject)
            await self.memory.remove_document(named, self.author)
        return gone
