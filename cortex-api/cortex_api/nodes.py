"""One node of a drawing, which need not be saved."""

from fastapi import APIRouter

from cortex_api.access import Caller, EditableCanvas
from cortex_api.canvases import Drawn
from cortex_api.executions import Started
from cortex_api.http.errors import UNRUNNABLE
from cortex_api.services import Cortex
from cortex_engine.executions.single_nodes import Preview

router = APIRouter(prefix="/canvases/{canvas_id}/nodes/{node_id}", tags=["canvases"])


@router.post("/preview")
async def preview_node(
    canvas: EditableCanvas, node_id: str, drawn: Drawn, caller: Caller, cortex: Cortex
) -> Preview:
    """The variables that it can use, and what it would receive, going by the last run."""
    return await cortex.single_nodes.preview(caller, canvas, drawn.graph, node_id)


@router.post("/try", responses=UNRUNNABLE)
async def try_node(
    canvas: EditableCanvas, node_id: str, drawn: Drawn, caller: Caller, cortex: Cortex
) -> Started:
    """Run it alone, as a trial, on the last run's inputs. The run's output is the node's."""
    started = await cortex.single_nodes.start(caller, canvas, drawn.graph, node_id)
    return Started(execution_id=started, session_id=started)
