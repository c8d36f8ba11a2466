"""Server-sent events."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

import anyio
from starlette.responses import StreamingResponse

QUIET_SECONDS = 15  # Proxies hang up on a connection that is silent for long.


class EventStream(StreamingResponse):
    media_type = "text/event-stream"

    def __init__(self, content: AsyncGenerator[str, None], status_code: int = 200) -> None:
        """Each text is one line, the data of one event."""
        super().__init__(_framed(content), status_code, {"X-Accel-Buffering": "no"})


async def _framed(events: AsyncGenerator[str, None]) -> AsyncGenerator[str, None]:
    async with aclosing(events):
        coming = asyncio.ensure_future(anext(events, None))
        try:
            while True:
                if not (await asyncio.wait([coming], timeout=QUIET_SECONDS))[0]:
                    yield ": waiting\n\n"
                elif (data := coming.result()) is None:
                    return
                else:
                    yield f"data: {data}\n\n"
                    coming = asyncio.ensure_future(anext(events, None))
        finally:
            coming.cancel()
            with anyio.CancelScope(shield=True):  # The client has left, and its source cleans up.
                await asyncio.wait([coming])
