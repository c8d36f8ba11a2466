from typing import Annotated, Self

from fastapi import APIRouter
from pydantic import Field, StringConstraints

from cortex_api.access import Caller, OwnCanvas
from cortex_api.http.paging import DEFAULT_LIMIT, Cursor, Limit
from cortex_api.services import Cortex
from cortex_core.errors import NotFound
from cortex_core.schema import Page, Schema
from cortex_engine.graph.models import Graph
from cortex_workspace.canvases.models import CanvasEntry, StoredCanvas

router = APIRouter(prefix="/canvases", tags=["canvases"])

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class CanvasFile(Schema):
    name: Name
    graph: Graph


class NewCanvas(CanvasFile):
    org_id: str | None = None


class CanvasDraft(Schema):
    graph: Graph
    revision: int = Field(ge=0, lt=2**31)
    name: Name | None = None


class Canvas(CanvasEntry):
    """Routes answer with `response_model_exclude_unset`, so a graph comes back as written."""

    graph: Graph

    @classmethod
    def of(cls, stored: StoredCanvas) -> Self:
        return cls(**dict(stored))


@router.post("", response_model_exclude_unset=True)
async def create_canvas(new: NewCanvas, caller: Caller, cortex: Cortex) -> Canvas:
    if new.org_id is not None:
        raise NotFound("org")
    return Canvas.of(await cortex.canvases.create(caller, new.name, new.graph.document()))


@router.get("")
async def list_canvases(
    caller: Caller, cortex: Cortex, limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> Page[CanvasEntry]:
    return await cortex.canvases.list(caller, limit, cursor)


@router.get("/{canvas_id}", response_model_exclude_unset=True)
async def get_canvas(canvas: OwnCanvas) -> Canvas:
    return Canvas.of(canvas)


@router.get("/{canvas_id}/export", response_model_exclude_unset=True)
async def export_canvas(canvas: OwnCanvas) -> CanvasFile:
    return CanvasFile(**dict(canvas))


@router.put("/{canvas_id}", response_model_exclude_unset=True)
async def save_canvas(canvas: OwnCanvas, draft: CanvasDraft, cortex: Cortex) -> Canvas:
    saved = await cortex.canvases.save(canvas, draft.revision, draft.name, draft.graph.document())
    return Canvas.of(saved)


@router.delete("/{canvas_id}", status_code=204)
async def delete_canvas(canvas: OwnCanvas, cortex: Cortex) -> None:
    """Delete the canvas with its runs and its memories."""
    # The canvas goes last, so that after a failure it is still there to delete again.
    await cortex.executions.delete_all(canvas.id)
    await cortex.memory.erase_pool(canvas.owner_id, canvas.id)
    await cortex.canvases.delete(canvas)
