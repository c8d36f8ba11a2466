"""`cortex memory`: Mem0, the embedder and the conflict judge, for the other services."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from cortex_cli.server import run_until_stopped
from cortex_cli.split.connections import join
from cortex_cli.split.probes import with_probes
from cortex_cli.terminal import TerminalProgress
from cortex_core.settings import Settings
from cortex_memory.proxy import observed
from cortex_memory.remote.app import create_memory_app
from cortex_memory.service import open_memory


async def run(settings: Settings, listener: socket.socket) -> None:
    await run_until_stopped("Cortex's memory service", _memory(settings), listener)


@asynccontextmanager
async def _memory(settings: Settings) -> AsyncIterator[FastAPI]:
    with TerminalProgress() as progress:
        async with (
            join(settings) as base,
            open_memory(base.url, settings, base.gateway, progress) as memory,
        ):
            yield with_probes(create_memory_app(observed(memory), base.keys), settings, base.db)
