"""What stands between a canvas and being published, and going back."""

from fastapi import APIRouter
from pydantic import Field

from cortex_api.access import Caller, EditableCanvas, VisibleCanvas
from cortex_api.http.errors import UNRUNNABLE
from cortex_api.services import Cortex
from cortex_core.schema import Schema, Strict
from cortex_engine.evaluations.gate import Requirement
from cortex_engine.triggers.models import PastPublication

router = APIRouter(prefix="/canvases/{canvas_id}", tags=["triggers"])


class Publications(Schema):
    history: list[PastPublication]  # The latest first.
    requirements: list[Requirement]  # For the canvas as it is saved now.


class Rollback(Strict):
    # By default, what was live before the present one.
    revision: int | None = Field(default=None, ge=0, lt=2**31)


@router.get("/publications")
async def list_publications(canvas: VisibleCanvas, cortex: Cortex) -> Publications:
    """Someone with whom a personal canvas is shared gets none: only the drawing is shared."""
    if canvas.org_id is None and canvas.role != "owner":
        return Publications(history=[], requirements=[])
    publisher = cortex.triggers.publisher
    return Publications(
        history=await publisher.history(canvas), requirements=await publisher.requirements(canvas)
    )


@router.post("/rollback", responses=UNRUNNABLE)
async def roll_back_canvas(
    canvas: EditableCanvas, caller: Caller, cortex: Cortex, wanted: Rollback | None = None
) -> Publications:
    """Its triggers, chat and OpenAI clients run an earlier published revision again."""
    publisher = cortex.triggers.publisher
    earlier = await publisher.earlier(canvas, wanted.revision if wanted else None)
    await cortex.chats.check_before_publishing(caller, canvas, earlier)
    await publisher.roll_back(caller, canvas, earlier)
    return await list_publications(canvas, cortex)
