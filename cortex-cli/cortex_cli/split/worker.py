"""`cortex worker`: takes runs from the queue."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from secrets import token_hex

from fastapi import FastAPI

from cortex_cli.assembly import working
from cortex_cli.port import USUAL_ADDRESS
from cortex_cli.server import run_until_stopped
from cortex_cli.split.connections import join, remote_memory
from cortex_cli.split.probes import with_probes
from cortex_core.settings import Settings
from cortex_memory.proxy import observed


async def run(settings: Settings, listener: socket.socket | None) -> None:
    await run_until_stopped("Cortex's worker", _worker(settings), listener)


@asynccontextmanager
async def _worker(settings: Settings) -> AsyncIterator[FastAPI]:
    # New at every start: containers share host names and process ids, and nothing is kept on disk.
    executor_id = f"{socket.gethostname()}-{token_hex(6)}"
    async with (
        remote_memory(settings) as memory,
        join(settings) as base,
        working(base, observed(memory), executor_id, USUAL_ADDRESS),
    ):
        yield with_probes(FastAPI(openapi_url=None), settings, base.db)
