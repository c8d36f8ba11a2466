from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Header, Query

from cortex_api.access import (
    Caller,
    EditableExecution,
    Editing,
    VisibleExecution,
)
from cortex_api.http.errors import UNRUNNABLE
from cortex_api.http.pages import MAX_LIMIT, Cursor, Limit
from cortex_api.services import Cortex
from cortex_core.db.cursors import read_number
from cortex_core.errors import InvalidRequest
from cortex_core.schema import Schema, Strict
from cortex_engine.events import ExecutionEvent
from cortex_engine.executions.feed import MAX_SEQ
from cortex_engine.executions.models import Execution, RunRequest

router = APIRouter(prefix="/execution", tags=["executions"])


class Start(RunRequest, Strict):
    canvas_id: str


class RetryRequest(Schema):
    original_graph: bool = False  # Otherwise the canvas as it is now, so that a fix counts.


class Started(Schema):
    execution_id: UUID
    session_id: UUID  # The same id, under the name that the socket's address uses.


class EventPage(Schema):
    items: list[ExecutionEvent]
    next_cursor: str | None


@router.post("/start", responses=UNRUNNABLE)
async def start_execution(
    start: Start,
    caller: Caller,
    editing: Editing,
    cortex: Cortex,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Started:
    canvas = await editing.canvas(start.canvas_id)
    started = await cortex.starter.start(caller, canvas, start, idempotency_key, editing.key_id)
    return Started(execution_id=started, session_id=started)


@router.get("/{execution_id}")
async def get_execution(
    execution: VisibleExecution, caller: Caller, cortex: Cortex, wait: bool = False
) -> Execution:
    """With `wait`, answer once the run has ended or asks for an approval, or after 55 seconds."""
    if not wait or execution.summary is not None:
        return execution
    await cortex.feed.wait_a_while(execution.id)
    return await cortex.executions.open(caller.id, execution.id, "viewer")


@router.get("/{execution_id}/events")
async def list_events(
    execution: VisibleExecution,
    cortex: Cortex,
    after: Annotated[int, Query(ge=0, le=MAX_SEQ)] = 0,
    limit: Limit = MAX_LIMIT,
    cursor: Cursor = None,
) -> EventPage:
    events = await cortex.feed.read(execution.id, read_number(cursor, after), limit + 1)
    more = str(events[limit - 1].seq) if len(events) > limit else None
    return EventPage(items=events[:limit], next_cursor=more)


@router.post("/{execution_id}/cancel")
async def cancel_execution(
    execution: EditableExecution, caller: Caller, cortex: Cortex
) -> Execution:
    """Stop the run. One that has already ended stays as it is."""
    await cortex.executions.cancel(execution.id)
    return await cortex.executions.open(caller.id, execution.id, "viewer")


@router.post("/{execution_id}/retry", responses=UNRUNNABLE)
async def retry_execution(
    execution: EditableExecution, caller: Caller, cortex: Cortex, retry: RetryRequest | None = None
) -> Started:
    """Start a new run that reuses every finished node which is unaffected."""
    if execution.thread_id:
        raise InvalidRequest("This run is a turn of the assistant. Send the message again instead.")
    canvas = await cortex.canvases.open(caller, execution.canvas_id, "editor")
    started = await cortex.starter.retry(
        caller, canvas, execution, (retry or RetryRequest()).original_graph
    )
    return Started(execution_id=started, session_id=started)
