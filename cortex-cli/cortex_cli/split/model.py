"""`cortex model`: the embedded chat model, for services that have no provider's key."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress

import aiohttp
from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.responses import Response, StreamingResponse

from cortex_cli.embedded.chat_model import EmbeddedModel
from cortex_cli.server import run_until_stopped
from cortex_cli.split.connections import shared_keys
from cortex_cli.split.probes import with_probes
from cortex_cli.terminal import TerminalProgress
from cortex_core.errors import SetupError
from cortex_core.keys import Keys
from cortex_core.providers.local import LocalModel, LocalModelStatus
from cortex_core.providers.priority import BACKGROUND_HEADER, Priority
from cortex_core.settings import Settings

START_WAIT_SECONDS = 0.1  # Long enough for a preparation to have begun.


async def run(settings: Settings, listener: socket.socket) -> None:
    await run_until_stopped("Cortex's model service", _model(settings), listener)


@asynccontextmanager
async def _model(settings: Settings) -> AsyncIterator[FastAPI]:
    keys = shared_keys(settings)
    with TerminalProgress() as progress:
        model = EmbeddedModel(settings, progress)
        try:
            async with open_model_app(model, keys) as app:
                yield with_probes(app, settings, db=None)
        finally:
            await model.close()


@asynccontextmanager
async def open_model_app(model: LocalModel, keys: Keys) -> AsyncIterator[FastAPI]:
    async def from_a_service(request: Request) -> None:
        keys.admit_service(request.headers.get("authorization"))

    priority = Priority()
    router = APIRouter(dependencies=[Depends(from_a_service)])

    @router.get("/status")
    async def status() -> LocalModelStatus:
        return model.status()

    @router.post("/start")
    async def start() -> LocalModelStatus:
        """The preparation goes on after the answer, and the status carries any failure."""
        with suppress(SetupError, TimeoutError):
            await asyncio.wait_for(model.start(), START_WAIT_SECONDS)
        return model.status()

    async def send(body: bytes) -> aiohttp.ClientResponse:
        endpoint = await model.start()
        headers = {
            "Authorization": f"Bearer {endpoint.api_key}",
            "Content-Type": "application/json",
        }
        return await session.post(
            f"{endpoint.base_url}/chat/completions", data=body, headers=headers
        )

    async def whole(body: bytes) -> Response:
        """Not streamed, since an agent's call may make it begin again."""
        with closing(await send(body)) as answer:
            return Response(await answer.read(), answer.status, media_type=answer.content_type)

    @router.post("/v1/chat/completions")
    async def complete(request: Request) -> Response:
        body = await request.body()
        try:
            if BACKGROUND_HEADER in request.headers:
                return await priority.when_idle(lambda: whole(body))
            with priority.urgent():
                answer = await send(body)
        except aiohttp.ClientError as error:
            raise SetupError("llama.cpp has stopped; run again to start it afresh.") from error
        relayed = _relay(answer, priority)
        return StreamingResponse(relayed, answer.status, media_type=answer.content_type)

    app = FastAPI(openapi_url=None)
    app.include_router(router)
    async with aiohttp.ClientSession(
        # llama.cpp drops a connection after a stream, unannounced. Callers set the time limits.
        connector=aiohttp.TCPConnector(limit=0, force_close=True),
        timeout=aiohttp.ClientTimeout(),
    ) as session:
        yield app


async def _relay(answer: aiohttp.ClientResponse, priority: Priority) -> AsyncIterator[bytes]:
    """Hanging up makes llama.cpp stop writing. A stream cut short is the caller's to notice."""
    with priority.urgent(), closing(answer), suppress(aiohttp.ClientError):
        async for data in answer.content.iter_any():
            yield data
