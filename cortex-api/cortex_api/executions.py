from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Header, Query
from pydantic import Field

from cortex_api.access import Caller, OwnCanvas, OwnExecution, own_canvas
from cortex_api.http.errors import InvalidGraphBody
from cortex_api.http.paging import DEFAULT_LIMIT, MAX_LIMIT, Cursor, Limit
from cortex_api.services import Cortex
from cortex_core.db.paging import BadCursor
from cortex_core.errors import NotFound
from cortex_core.schema import Page, Schema
from cortex_engine.events import ExecutionEvent
from cortex_engine.executions.feed import MAX_SEQ
from cortex_engine.executions.models import Execution, RunRequest
from cortex_engine.graph.models import Graph

router = APIRouter(prefix="/execution", tags=["executions"])


class Start(RunRequest):
    canvas_id: str
    attachment_ids: list[str] | None = Field(default=None, max_length=100)


class Started(Schema):
    execution_id: UUID
    session_id: UUID  # The same id, under the name that the socket's address uses.


class EventPage(Schema):
    items: list[ExecutionEvent]
    next_cursor: str | None


@router.post("/start", responses={422: {"model": InvalidGraphBody}})
async def start_execution(
    start: Start,
    caller: Caller,
    cortex: Cortex,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Started:
    canvas = await own_canvas(start.canvas_id, caller, cortex)
    if start.attachment_ids:
        raise NotFound("attachment")
    graph = Graph.model_validate(canvas.graph)
    for pool_id, node in graph.named_pools.items():
        if await cortex.pools.find(caller, pool_id) is None:
            raise NotFound(f"canvas's pool “{node.label}”")
    started = await cortex.executions.start(caller.id, canvas.id, graph, start, idempotency_key)
    return Started(execution_id=started, session_id=started)


@router.get("")
async def list_executions(
    canvas: OwnCanvas,
    caller: Caller,
    cortex: Cortex,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[Execution]:
    return await cortex.executions.list(caller.id, canvas.id, limit, cursor)


@router.get("/{execution_id}")
async def get_execution(execution: OwnExecution) -> Execution:
    return execution


@router.get("/{execution_id}/events")
async def list_events(
    execution: OwnExecution,
    cortex: Cortex,
    after: Annotated[int, Query(ge=0, le=MAX_SEQ)] = 0,
    limit: Limit = MAX_LIMIT,
    cursor: Cursor = None,
) -> EventPage:
    if cursor:
        if not cursor.isdecimal() or int(cursor) > MAX_SEQ:
            raise BadCursor
        after = int(cursor)
    events = await cortex.feed.read(execution.id, after, limit + 1)
    more = str(events[limit - 1].seq) if len(events) > limit else None
    return EventPage(items=events[:limit], next_cursor=more)


@router.post("/{execution_id}/cancel")
async def cancel_execution(execution: OwnExecution, caller: Caller, cortex: Cortex) -> Execution:
    """Stop the run. One that has already ended stays as it is."""
    await cortex.executions.cancel(execution.id)
    return await cortex.executions.open(caller.id, execution.id)
