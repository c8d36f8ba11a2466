"""Sets of cases, their evaluations, and replays after a correction."""

from asyncio import to_thread
from typing import Annotated

from fastapi import APIRouter, Depends, Request

from cortex_api.access import (
    Caller,
    EditableCanvas,
    EditableEvaluation,
    EditableMemory,
    VisibleCanvas,
    VisibleEvaluation,
    VisibleExecution,
    VisibleMemory,
)
from cortex_api.attachments import FORM, file_in
from cortex_api.http.errors import UNRUNNABLE
from cortex_api.http.guard import MAX_BODY_BYTES
from cortex_api.http.pages import DEFAULT_LIMIT, MAX_LIMIT, Cursor, Limit, Paging
from cortex_api.services import Cortex
from cortex_core.files.joined import only_document
from cortex_core.files.reader import read_file
from cortex_core.schema import Page, Schema
from cortex_core.text import read_id, storable
from cortex_engine.evaluations.case_files import CaseFile, read_cases
from cortex_engine.evaluations.cases import EvaluationCase
from cortex_engine.evaluations.from_runs import case_from
from cortex_engine.evaluations.replays import MOST_RUNS, Replay
from cortex_engine.evaluations.results import CaseResult, Evaluation
from cortex_engine.evaluations.service import EvaluationRequest
from cortex_engine.evaluations.sets import CaseSet, NewSet, SetChange, SetEntry

UPLOAD_PATH = "/cases/read"
SETS = "/canvases/{canvas_id}/case-sets"

router = APIRouter(tags=["evaluations"])


class Replayable(Schema):
    runs: int  # That read the fact before it was corrected, and that the caller can repeat.


async def _set(canvas: VisibleCanvas, set_id: str, cortex: Cortex) -> CaseSet:
    return await cortex.evaluations.sets.open(canvas, read_id(set_id, "set of cases"))


CanvasSet = Annotated[CaseSet, Depends(_set)]


@router.get(SETS)
async def list_case_sets(canvas: VisibleCanvas, cortex: Cortex, paging: Paging) -> Page[SetEntry]:
    return paging.of(await cortex.evaluations.sets.of(canvas))


@router.post(SETS)
async def create_case_set(
    canvas: EditableCanvas, new: NewSet, caller: Caller, cortex: Cortex
) -> CaseSet:
    return await cortex.evaluations.sets.create(caller, canvas, new)


@router.get(SETS + "/{set_id}")
async def get_case_set(found: CanvasSet) -> CaseSet:
    return found


@router.patch(SETS + "/{set_id}")
async def change_case_set(
    canvas: EditableCanvas, found: CanvasSet, change: SetChange, caller: Caller, cortex: Cortex
) -> CaseSet:
    return await cortex.evaluations.sets.change(caller, canvas, found, change)


@router.delete(SETS + "/{set_id}", status_code=204)
async def delete_case_set(
    canvas: EditableCanvas, found: CanvasSet, caller: Caller, cortex: Cortex
) -> None:
    """Its evaluations stay."""
    await cortex.evaluations.sets.delete(caller, canvas, found)


@router.post(
    UPLOAD_PATH,
    openapi_extra={"requestBody": {"content": {"multipart/form-data": {"schema": FORM}}}},
)
async def read_case_file(request: Request, _: Caller) -> CaseFile:
    """The cases in a CSV, Excel or JSON Lines file. Nothing is stored."""
    name, data = await file_in(request, MAX_BODY_BYTES)
    document = only_document(name := storable(name), await read_file(name, data, None))
    return await to_thread(read_cases, name, document.text)


@router.get("/execution/{execution_id}/case")
async def draft_case(execution: VisibleExecution, cortex: Cortex) -> EvaluationCase:
    """The run as a case, to add to a set. Nothing is stored."""
    return await case_from(cortex.db, execution.id)


@router.post("/canvases/{canvas_id}/evaluations", responses=UNRUNNABLE)
async def start_evaluation(
    canvas: EditableCanvas, asked: EvaluationRequest, caller: Caller, cortex: Cortex
) -> Evaluation:
    return await cortex.evaluations.start(caller, canvas, asked)


@router.get("/canvases/{canvas_id}/evaluations")
async def list_evaluations(
    canvas: VisibleCanvas,
    caller: Caller,
    cortex: Cortex,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[Evaluation]:
    """Replays too. The latest first."""
    return await cortex.evaluations.search(caller, canvas.id, limit, cursor)


@router.get("/evaluations/{evaluation_id}")
async def get_evaluation(evaluation: VisibleEvaluation) -> Evaluation:
    return evaluation


@router.get("/evaluations/{evaluation_id}/cases")
async def list_case_results(
    evaluation: VisibleEvaluation, cortex: Cortex, limit: Limit = MAX_LIMIT, cursor: Cursor = None
) -> Page[CaseResult]:
    return await cortex.evaluations.cases(evaluation.id, limit, cursor)


@router.post("/evaluations/{evaluation_id}/cancel")
async def cancel_evaluation(
    evaluation: EditableEvaluation, caller: Caller, cortex: Cortex
) -> Evaluation:
    await cortex.evaluations.cancel(evaluation.id)
    return await cortex.evaluations.open(caller, evaluation.id, "viewer")


@router.get("/memory/{memory_id}/replay")
async def count_replayable(memory: VisibleMemory, caller: Caller, cortex: Cortex) -> Replayable:
    return Replayable(runs=min(len(await cortex.replays.readers(caller, memory)), MOST_RUNS))


@router.post("/memory/{memory_id}/replay")
async def start_replay(memory: EditableMemory, caller: Caller, cortex: Cortex) -> Replay:
    """Run again, as trials, the runs that read this fact as it was, or one that it replaced."""
    return await cortex.replays.start(caller, memory)
