"""The socket that streams a run's events."""

from typing import Annotated

from fastapi import APIRouter, Query, WebSocket

from cortex_api.services import Cortex
from cortex_api.socket_access import serve_socket
from cortex_engine.executions.feed import MAX_SEQ

router = APIRouter()


@router.websocket("/ws/execution/{session_id}")
async def stream_events(
    socket: WebSocket,
    session_id: str,
    cortex: Cortex,
    after: Annotated[int, Query(ge=0, le=MAX_SEQ)] = 0,
) -> None:
    await serve_socket(
        socket,
        cortex,
        lambda opener: opener.execution(session_id),
        lambda _, execution: cortex.feed.follow(execution.id, after),
        for_canvas_keys=True,
    )
