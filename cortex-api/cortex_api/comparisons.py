from fastapi import APIRouter

from cortex_api.access import (
    Caller,
    Editing,
)
from cortex_api.http.errors import UNRUNNABLE
from cortex_api.services import Cortex
from cortex_core.text import read_id
from cortex_engine.executions.comparisons import Comparison
from cortex_engine.executions.models import Given

router = APIRouter(prefix="/comparisons", tags=["comparisons"])


class NewComparison(Given):
    canvas_id: str


@router.post("", responses=UNRUNNABLE)
async def start_comparison(
    new: NewComparison, caller: Caller, editing: Editing, cortex: Cortex
) -> Comparison:
    """Run one input with shared memory on and off. Neither run writes to a real pool."""
    canvas = await editing.canvas(new.canvas_id)
    return await cortex.comparisons.start(caller, canvas, new)


@router.get("/{comparison_id}")
async def get_comparison(comparison_id: str, caller: Caller, cortex: Cortex) -> Comparison:
    return await cortex.comparisons.open(caller, read_id(comparison_id, "comparison"))
