from typing import Annotated, Self
from uuid import UUID, uuid4

from fastapi import APIRouter, Path
from pydantic import Field, StringConstraints

from cortex_api import removal
from cortex_api.access import (
    Caller,
    EditableCanvas,
    Editing,
    Space,
    VisibleCanvas,
)
from cortex_api.http.errors import StaleCanvasBody
from cortex_api.http.pages import DEFAULT_LIMIT, Cursor, Limit
from cortex_api.services import Cortex
from cortex_core.schema import Page, Schema
from cortex_engine.graph.blueprint import MAX_PIPELINES
from cortex_engine.graph.idle_settings import IdleSetting, idle_settings
from cortex_engine.graph.models import Graph
from cortex_engine.graph.portable import portable, relinked
from cortex_engine.graph.problems import Problem
from cortex_workspace.access import suffices
from cortex_workspace.canvases.models import CanvasEntry, StoredCanvas, VersionEntry
from cortex_workspace.canvases.service import CanvasEdit, require_manager

router = APIRouter(prefix="/canvases", tags=["canvases"])

MAX_NAME_CHARS = 200
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_CHARS)
]
Revision = Annotated[int, Path(ge=0, lt=2**31)]


class Naming(Schema):
    name: Name


class NamedGraph(Naming):
    graph: Graph


class CanvasFile(NamedGraph):
    # The canvases that it runs, by the ids that its nodes name. Importing makes copies of them.
    pipelines: dict[UUID, NamedGraph] = Field(default={}, max_length=MAX_PIPELINES)


class NewCanvas(CanvasFile):
    org_id: str | None = None


class Drawn(Schema):
    graph: Graph


class CanvasDraft(Drawn):
    revision: int = Field(ge=0, lt=2**31)
    name: Name | None = None
    overwrite: bool = False  # Where it clashes with a later save, this one wins.


class Canvas(CanvasEntry):
    """Routes answer with `response_model_exclude_unset`, so a graph comes back as written."""

    graph: Graph

    @classmethod
    def of(cls, stored: StoredCanvas) -> Self:
        return cls(**dict(stored))


class CanvasVersion(VersionEntry):
    graph: Graph


class Findings(Schema):
    problems: list[Problem]
    idle_settings: list[IdleSetting]


@router.post("", response_model_exclude_unset=True)
async def create_canvas(new: NewCanvas, caller: Caller, editing: Editing, cortex: Cortex) -> Canvas:
    org_id = await editing.home(new.org_id)
    ids = {old: uuid4() for old in new.pipelines}
    copies = {ids[old]: (it.name, relinked(it.graph, ids)) for old, it in new.pipelines.items()}
    return Canvas.of(
        await cortex.canvases.create(caller, org_id, new.name, relinked(new.graph, ids), copies)
    )


@router.get("")
async def list_canvases(
    caller: Caller,
    space: Space,
    cortex: Cortex,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[CanvasEntry]:
    return await cortex.canvases.list(caller, space, limit, cursor)


@router.get("/{canvas_id}", response_model_exclude_unset=True)
async def get_canvas(canvas: VisibleCanvas) -> Canvas:
    return Canvas.of(canvas)


@router.get("/{canvas_id}/export", response_model_exclude_unset=True)
async def export_canvas(canvas: VisibleCanvas, caller: Caller, cortex: Cortex) -> CanvasFile:
    """The drawing, with those of its sub-pipelines. No memories, files, runs or keys."""
    file = NamedGraph(name=canvas.name, graph=portable(canvas.graph))
    pipelines: dict[UUID, NamedGraph] = {}
    unvisited = file.graph.nestings
    while unvisited and len(pipelines) < MAX_PIPELINES:
        inner_id = unvisited.pop().config.canvas_id
        is_new = inner_id not in (canvas.id, *pipelines)
        if inner_id and is_new and (inner := await cortex.canvases.find(caller, inner_id)):
            pipelines[inner_id] = NamedGraph(name=inner.name, graph=portable(inner.graph))
            unvisited += pipelines[inner_id].graph.nestings
    return CanvasFile(**dict(file), pipelines=pipelines) if pipelines else CanvasFile(**dict(file))


@router.put(
    "/{canvas_id}", response_model_exclude_unset=True, responses={409: {"model": StaleCanvasBody}}
)
async def save_canvas(
    canvas: EditableCanvas, draft: CanvasDraft, caller: Caller, cortex: Cortex
) -> Canvas:
    """A draft of an older revision is merged with later saves, so use the graph that comes back."""
    change = CanvasEdit(draft.revision, draft.graph.document(), draft.name, draft.overwrite)
    return Canvas.of(await cortex.canvases.save(caller, canvas, change))


@router.patch("/{canvas_id}", response_model_exclude_unset=True)
async def rename_canvas(
    canvas: EditableCanvas, new: Naming, caller: Caller, cortex: Cortex
) -> Canvas:
    return Canvas.of(await cortex.canvases.rename(caller, canvas, new.name))


@router.post("/{canvas_id}/duplicate", response_model_exclude_unset=True)
async def duplicate_canvas(canvas: VisibleCanvas, caller: Caller, cortex: Cortex) -> Canvas:
    """Copy the drawing. The copy's own pool starts empty, and a viewer's copy is personal."""
    org_id = canvas.org_id if suffices(canvas.role, "editor") else None
    name = f"{canvas.name[: MAX_NAME_CHARS - len(' copy')]} copy"
    return Canvas.of(await cortex.canvases.create(caller, org_id, name, canvas.graph))


@router.post("/{canvas_id}/check")
async def check_canvas(
    canvas: EditableCanvas, drawn: Drawn, caller: Caller, cortex: Cortex
) -> Findings:
    """Why this graph could not run on this canvas, and what in it does nothing. Saves nothing."""
    problems = await cortex.starter.problems(caller, canvas, drawn.graph)
    return Findings(problems=problems, idle_settings=idle_settings(drawn.graph))


@router.get("/{canvas_id}/versions")
async def list_versions(
    canvas: VisibleCanvas, cortex: Cortex, limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> Page[VersionEntry]:
    return await cortex.canvases.history(canvas, limit, cursor)


@router.get("/{canvas_id}/versions/{revision}", response_model_exclude_unset=True)
async def get_version(canvas: VisibleCanvas, revision: Revision, cortex: Cortex) -> CanvasVersion:
    return CanvasVersion(**dict(await cortex.canvases.version(canvas, revision)))


@router.post("/{canvas_id}/versions/{revision}/restore", response_model_exclude_unset=True)
async def restore_version(
    canvas: EditableCanvas, revision: Revision, caller: Caller, cortex: Cortex
) -> Canvas:
    return Canvas.of(await cortex.canvases.restore(caller, canvas, revision))


@router.delete("/{canvas_id}", status_code=204)
async def delete_canvas(canvas: EditableCanvas, caller: Caller, cortex: Cortex) -> None:
    """Delete the canvas with its runs, its memories, and the files that nothing else uses."""
    require_manager(canvas)
    await removal.delete_canvas(cortex, caller, canvas)
