"""`cortex api`: routes, sockets and the front end."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.types import ASGIApp

from cortex_cli.assembly import api_app, api_services, print_setup_link
from cortex_cli.port import address_of
from cortex_cli.server import run_until_stopped
from cortex_cli.split.connections import join, remote_memory
from cortex_core.settings import Settings
from cortex_engine.worker.queue.dispatch import prepare_queue
from cortex_memory.proxy import observed


async def run(settings: Settings, listener: socket.socket) -> None:
    await run_until_stopped("Cortex's API", _api(settings, listener), listener)


@asynccontextmanager
async def _api(settings: Settings, listener: socket.socket) -> AsyncIterator[ASGIApp]:
    async with remote_memory(settings) as memory, join(settings) as base:
        await prepare_queue(base.url)
        services = api_services(base, observed(memory), address_of(listener))
        await print_setup_link(services)
        yield api_app(services, settings)
