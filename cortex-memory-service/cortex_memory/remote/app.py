"""A route for each method of the interface, behind the service token."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect

from cortex_core.errors import CortexError
from cortex_core.keys import Keys
from cortex_core.telemetry.logs import about_run
from cortex_core.telemetry.traces import span
from cortex_memory.calls import Call, current_call
from cortex_memory.interface import MemoryService
from cortex_memory.proxy import METHODS
from cortex_memory.remote import wire

JSON = "application/json"


def create_memory_app(memory: MemoryService, keys: Keys) -> FastAPI:
    app = FastAPI(title="Cortex memory", openapi_url=None)
    for name in METHODS:
        app.add_route(f"{wire.PATH}/{name}", _route(memory, name, keys), ["POST"])
    return app


def _route(
    memory: MemoryService, name: str, keys: Keys
) -> Callable[[Request], Awaitable[Response]]:
    method = wire.method(name)

    async def perform(request: Request, arguments: dict[str, Any], call: Call) -> tuple[int, bytes]:
        current_call.set(call)
        try:
            with (
                about_run(request.headers.get(wire.RUN_HEADER)),
                span(f"serve memory {name}", caller=request.headers),
            ):
                result = await getattr(memory, name)(**arguments)
            call.is_over = True
            return 200, method.write_result(result)
        except CortexError as error:
            return error.status, wire.write_error(error)

    async def route(request: Request) -> Response:
        call = Call()
        try:
            keys.admit_service(request.headers.get("authorization"))
            arguments = method.read_call(await request.body())
            # A call that sat out a freeze has been given to another replica, maybe long ago.
            if await request.is_disconnected():
                raise ClientDisconnect
        except ClientDisconnect:
            return Response(status_code=400)
        except CortexError as error:
            return Response(wire.write_error(error), error.status, media_type=JSON)
        work = asyncio.create_task(perform(request, arguments, call))
        if not await _done_soon(work):
            return StreamingResponse(_pulsing(work, call), 200, {"X-Accel-Buffering": "no"}, JSON)
        status, body = work.result()
        return Response(body, status, media_type=JSON)

    return route


async def _done_soon(work: asyncio.Task[tuple[int, bytes]]) -> bool:
    done, _ = await asyncio.wait([work], timeout=wire.PULSE_SECONDS)
    return bool(done)


async def _pulsing(work: asyncio.Task[tuple[int, bytes]], call: Call) -> AsyncIterator[bytes]:
    try:
        while not work.done():
            call.pulse()
            yield b" "
            await _done_soon(work)
        yield work.result()[1]
    finally:
        work.cancel()  # The caller has left, as a cancelled run does.
