from fastapi import APIRouter, Response

from cortex_api.access import (
    Caller,
    EditableBatch,
    Editing,
    Viewing,
    VisibleBatch,
)
from cortex_api.http.errors import UNRUNNABLE
from cortex_api.http.pages import DEFAULT_LIMIT, MAX_LIMIT, Cursor, Limit
from cortex_api.services import Cortex
from cortex_core.schema import Page
from cortex_engine.batches.export import as_csv
from cortex_engine.batches.models import Batch, BatchRequest, BatchRow

router = APIRouter(prefix="/batches", tags=["batches"])


class NewBatch(BatchRequest):
    canvas_id: str


@router.post("", responses=UNRUNNABLE)
async def start_batch(new: NewBatch, caller: Caller, editing: Editing, cortex: Cortex) -> Batch:
    return await cortex.batches.start(caller, await editing.canvas(new.canvas_id), new)


@router.get("")
async def list_batches(
    caller: Caller,
    viewing: Viewing,
    cortex: Cortex,
    canvas_id: str | None = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[Batch]:
    canvas = await viewing.canvas(canvas_id) if canvas_id else None
    return await cortex.batches.search(caller, canvas.id if canvas else None, limit, cursor)


@router.get("/{batch_id}")
async def get_batch(batch: VisibleBatch) -> Batch:
    return batch


@router.get("/{batch_id}/rows")
async def list_batch_rows(
    batch: VisibleBatch, cortex: Cortex, limit: Limit = MAX_LIMIT, cursor: Cursor = None
) -> Page[BatchRow]:
    return await cortex.batches.rows(batch, limit, cursor)


@router.get(
    "/{batch_id}/export", response_class=Response, responses={200: {"content": {"text/csv": {}}}}
)
async def export_batch(batch: VisibleBatch, cortex: Cortex) -> Response:
    table = as_csv((await cortex.batches.rows(batch)).items)
    disposition = f'attachment; filename="batch-{batch.created_at:%Y-%m-%d}.csv"'
    return Response(table, media_type="text/csv", headers={"Content-Disposition": disposition})


@router.post("/{batch_id}/retry", responses=UNRUNNABLE)
async def retry_batch(batch: EditableBatch, caller: Caller, cortex: Cortex) -> Batch:
    """Run the failed and the stopped rows again, on the canvas as it is now."""
    await cortex.batches.retry(
        caller, await cortex.canvases.open(caller, batch.canvas_id, "editor"), batch
    )
    return await cortex.batches.open(caller, batch.id, "viewer")


@router.post("/{batch_id}/cancel")
async def cancel_batch(batch: EditableBatch, caller: Caller, cortex: Cortex) -> Batch:
    await cortex.batches.cancel(batch)
    return await cortex.batches.open(caller, batch.id, "viewer")
