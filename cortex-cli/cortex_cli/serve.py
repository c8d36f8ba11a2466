"""`cortex serve`: everything in one process, until a signal stops it."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.types import ASGIApp

from cortex_cli.assembly import all_in_one, api_app, print_setup_link
from cortex_cli.port import address_of
from cortex_cli.server import run_until_stopped
from cortex_cli.terminal import TerminalProgress
from cortex_core.settings import Settings

DRAIN_SECONDS = 3  # Someone is waiting at the terminal.


async def run(settings: Settings, listener: socket.socket) -> None:
    # It never gives up on a stop, because the embedded Postgres is to be shut down in good order.
    everything = _everything(settings, listener)
    await run_until_stopped("Cortex", everything, listener, DRAIN_SECONDS, give_up_seconds=None)


@asynccontextmanager
async def _everything(settings: Settings, listener: socket.socket) -> AsyncIterator[ASGIApp]:
    with TerminalProgress() as progress:
        async with all_in_one(settings, progress, address_of(listener)) as services:
            await print_setup_link(services)
            yield api_app(services, settings)
