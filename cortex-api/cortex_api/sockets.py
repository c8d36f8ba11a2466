"""The socket that streams a run's events."""

import asyncio
from collections.abc import Coroutine
from contextlib import aclosing, suppress
from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect
from pydantic import ValidationError

from cortex_api.access import own_execution
from cortex_api.services import Cortex, Services
from cortex_core.db.connection import CONNECTION_LOST
from cortex_core.errors import CortexError
from cortex_core.schema import Schema
from cortex_core.tasks import first_of
from cortex_engine.executions.feed import MAX_SEQ
from cortex_workspace.accounts.errors import SignedOut
from cortex_workspace.accounts.service import Bearer

router = APIRouter()

GREETING_SECONDS = 10
DONE = 1000
TRY_AGAIN = 1013
REFUSED = 4000  # Plus the HTTP status: 4401, 4404.


class Greeting(Schema):
    token: str


@router.websocket("/ws/execution/{session_id}")
async def stream_events(
    socket: WebSocket,
    session_id: str,
    cortex: Cortex,
    after: Annotated[int, Query(ge=0, le=MAX_SEQ)] = 0,
) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect):
        try:
            bearer = await cortex.accounts.authenticate(await _token(socket))
            await _until_disconnected(socket, _send(socket, cortex, bearer, session_id, after))
        except CortexError as error:
            await socket.close(
                REFUSED + error.status if error.status < 500 else TRY_AGAIN, error.code
            )
        except CONNECTION_LOST:
            await socket.close(TRY_AGAIN, "database_unavailable")
        else:
            await socket.close(DONE)


async def _token(socket: WebSocket) -> str:
    try:
        message = await asyncio.wait_for(socket.receive(), GREETING_SECONDS)
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        return Greeting.model_validate_json(message.get("text") or message.get("bytes") or "").token
    except (TimeoutError, ValidationError):
        raise SignedOut from None


async def _send(
    socket: WebSocket, cortex: Services, bearer: Bearer, execution_id: str, after: int
) -> None:
    execution = await own_execution(execution_id, bearer.user, cortex)
    session = asyncio.timeout((bearer.expires_at - datetime.now(UTC)).total_seconds())
    try:
        async with session, aclosing(cortex.feed.follow(execution.id, after)) as events:
            async for event in events:
                await socket.send_text(event.model_dump_json())
    except TimeoutError:
        if session.expired():
            raise SignedOut from None
        raise


async def _until_disconnected(socket: WebSocket, work: Coroutine[Any, Any, None]) -> None:
    """A quiet run sends nothing, so only reading shows that the client has left."""

    async def leave() -> None:
        while (await socket.receive())["type"] != "websocket.disconnect":
            pass
        raise WebSocketDisconnect

    await first_of(leave(), work)
