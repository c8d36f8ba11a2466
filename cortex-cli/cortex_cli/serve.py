"""`cortex serve`: everything in one process, until a signal stops it."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.types import ASGIApp

from cortex_cli.assembly import all_in_one, api_app, is_signup_open
from cortex_cli.port import address_of
from cortex_cli.serving import run_until_stopped
from cortex_cli.terminal import TerminalProgress
from cortex_core.settings import Settings

DRAIN_SECONDS = 3  # Someone is waiting at the terminal.


async def run(settings: Settings, listener: socket.socket) -> None:
    # It never gives up on a stop, because the embedded Postgres is to be shut down in good order.
    everything = _everything(settings, listener)
    await run_until_stopped("Cortex", everything, listener, DRAIN_SECONDS, give_up_seconds=None)


@asynccontextmanager
async def _everything(settings: Settings, listener: socket.socket) -> AsyncIterator[ASGIApp]:
    open_signup = is_signup_open(settings, listener)
    with TerminalProgress() as progress:
        async with all_in_one(settings, progress, address_of(listener), open_signup) as services:
            yield api_app(services, settings)
