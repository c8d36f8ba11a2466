"""What every socket does: take a token, and stay open only while its holder has access."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from datetime import UTC, datetime
from math import inf
from typing import TypeVar

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import BaseModel, ValidationError

from cortex_api.access import Opener
from cortex_api.services import Services
from cortex_core.db.connection import CONNECTION_LOST
from cortex_core.errors import CortexError
from cortex_core.schema import Schema
from cortex_core.tasks import first_of
from cortex_workspace import access
from cortex_workspace.accounts.errors import KeyTooNarrow, SignedOut

GREETING_SECONDS = 10
LOOK_ANYWAY_SECONDS = 60
DONE = 1000
TRY_AGAIN = 1013
REFUSED = 4000  # Plus the HTTP status: 4401, 4404.

Thing = TypeVar("Thing")


class Greeting(Schema):
    token: str


class NoGreeting(CortexError):
    """Not `SignedOut`: a page that stalled has a good token, and only has to connect again."""

    status = 408
    code = "no_greeting"

    def __init__(self) -> None:
        super().__init__("No token came in time. Connect again, and send it first.")


async def serve_socket(
    socket: WebSocket,
    cortex: Services,
    open_thing: Callable[[Opener], Awaitable[Thing]],
    frames: Callable[[Opener, Thing], AsyncGenerator[BaseModel, None]],
    for_canvas_keys: bool = False,
) -> None:
    """Send the frames about what `open_thing` gives, for as long as it would give it again."""
    await socket.accept()
    doubted, checking = asyncio.Event(), asyncio.Lock()

    async def admit() -> tuple[Opener, Thing, float]:
        """Also how many seconds that holds, unless something is announced."""
        async with checking:
            doubted.clear()
            bearer = await cortex.sessions.authenticate(token, narrow=True)
            if bearer.narrow_key and not for_canvas_keys:
                raise KeyTooNarrow(bearer.narrow_key.canvas_id is not None)
            opener = Opener(cortex, bearer.user, "viewer", bearer.narrow_key)
            left = (
                (bearer.expires_at - datetime.now(UTC)).total_seconds()
                if bearer.expires_at
                else inf
            )
            return opener, await open_thing(opener), min(max(left, 0.1), LOOK_ANYWAY_SECONDS)

    async def send(opener: Opener, thing: Thing) -> None:
        async with aclosing(frames(opener, thing)) as source:
            async for frame in source:
                if doubted.is_set() or checking.locked():
                    await admit()
                await socket.send_text(frame.model_dump_json())

    async def watch(seconds: float) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await doubted.wait()
            *_, seconds = await admit()

    with suppress(WebSocketDisconnect):
        try:
            token = await _token(socket)
            with cortex.notifications.subscribe(access.CHANGED, doubted.set):
                opener, thing, seconds = await admit()
                with cortex.allowances.socket(opener.user.id):
                    await first_of(_until_gone(socket), watch(seconds), send(opener, thing))
        except CortexError as error:
            code = REFUSED + error.status if error.status < 500 else TRY_AGAIN
            await socket.close(code, error.code)
        except CONNECTION_LOST:
            await socket.close(TRY_AGAIN, "database_unavailable")
        else:
            await socket.close(DONE)


async def _token(socket: WebSocket) -> str:
    try:
        async with asyncio.timeout(GREETING_SECONDS):
            message = await socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        return Greeting.model_validate_json(message.get("text") or message.get("bytes") or "").token
    except TimeoutError:
        raise NoGreeting from None
    except ValidationError:
        raise SignedOut from None


async def _until_gone(socket: WebSocket) -> None:
    """A quiet socket sends nothing, so only reading shows that the client has left."""
    while (await socket.receive())["type"] != "websocket.disconnect":
        pass
    raise WebSocketDisconnect
