from collections.abc import AsyncGenerator
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import PlainTextResponse
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from cortex_api.access import (
    Caller,
    Viewing,
    VisibleAttachment,
)
from cortex_api.http.guard import BodyTooLarge, read_body
from cortex_api.http.pages import Paging
from cortex_api.services import Cortex
from cortex_core.errors import InvalidRequest, NotFound
from cortex_core.files.contents import MAX_UPLOAD_BYTES
from cortex_core.schema import Page
from cortex_core.text import read_id
from cortex_engine.batches.models import TablePreview
from cortex_workspace.attachments.models import Attachment

UPLOAD_PATH = "/attachments"
FORM_BYTES = 64 * 1024  # Room for the form round the file.
SAMPLE_ROWS = 5
SEND_A_FORM = "Send the file as multipart/form-data, in a field called `file`."
FORM = {
    "type": "object",
    "properties": {"file": {"type": "string", "format": "binary"}},
    "required": ["file"],
}

router = APIRouter(prefix=UPLOAD_PATH, tags=["attachments"])


@router.post(
    "",
    # The route reads the form itself, because FastAPI would do so before checking access.
    openapi_extra={"requestBody": {"content": {"multipart/form-data": {"schema": FORM}}}},
)
async def upload_attachment(
    request: Request,
    viewing: Viewing,
    cortex: Cortex,
    encoding: Annotated[str | None, Query(max_length=40)] = None,
) -> Attachment:
    name, data = await file_in(request, MAX_UPLOAD_BYTES)
    return await cortex.attachments.add(viewing.user, name, data, encoding, viewing.key_id)


@router.get("")
async def list_attachments(
    caller: Caller,
    cortex: Cortex,
    paging: Paging,
    ids: Annotated[list[str], Query(alias="id", max_length=200)],
) -> Page[Attachment]:
    """Those of the given ids that exist."""
    found = await cortex.attachments.find(caller, [read_id(id_, "attachment") for id_ in ids])
    return paging.of(sorted(found.values(), key=lambda file: file.id))


@router.get("/{attachment_id}")
async def get_attachment(attachment: VisibleAttachment) -> Attachment:
    return attachment


@router.get("/{attachment_id}/text", response_class=PlainTextResponse)
async def read_attachment(attachment: VisibleAttachment, cortex: Cortex) -> str:
    """All that Cortex read. If it holds several files or sheets, each follows its name."""
    contents = (await cortex.attachments.contents([attachment.id])).get(attachment.id)
    if contents is None:
        raise NotFound("attachment")
    if not contents.documents:
        raise InvalidRequest(f"“{attachment.name}” is an image, so it has no text.")
    if len(contents.documents) == 1:
        return contents.documents[0].text
    return "\n\n".join(f"=== {part.label} ===\n{part.text}" for part in contents.documents)


@router.get("/{attachment_id}/table")
async def preview_table(attachment: VisibleAttachment, cortex: Cortex) -> TablePreview:
    """The file as a batch would read it."""
    sheet = await cortex.batches.sheet(attachment)
    sample = [row.cells for row in sheet.rows[:SAMPLE_ROWS]]
    return TablePreview(columns=sheet.columns, rows=len(sheet.rows), sample=sample)


@router.delete("/{attachment_id}", status_code=204)
async def delete_attachment(attachment: VisibleAttachment, caller: Caller, cortex: Cortex) -> None:
    """Remove its text, also from the recorded prompts of the runs that used it."""
    await cortex.attachments.delete(caller, attachment)


async def file_in(request: Request, most_bytes: int) -> tuple[str, bytes]:
    body = await read_body(request, most_bytes + FORM_BYTES)
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise InvalidRequest(SEND_A_FORM)

    async def parts() -> AsyncGenerator[bytes, None]:
        yield body

    try:
        form = await MultiPartParser(request.headers, parts(), max_files=1, max_fields=10).parse()
    except (MultiPartException, ValueError) as error:
        raise InvalidRequest(f"{SEND_A_FORM} One file at a time.") from error
    try:
        file = form.get("file")
        if not isinstance(file, UploadFile):
            raise InvalidRequest(SEND_A_FORM)
        if (file.size or 0) > most_bytes:
            raise BodyTooLarge(most_bytes)
        return file.filename or "", await file.read()
    finally:
        await form.close()
