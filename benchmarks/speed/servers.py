"""Starting a server, and weighing it."""

import asyncio
import os
import socket
import subprocess
import time
from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import aiohttp
import orjson
import psutil

START_SECONDS = 600
STOP_SECONDS = 30
MB = 10**6


class Failed(Exception):
    """A contender did not do the work, so its time would mean nothing."""


@dataclass(frozen=True)
class Server:
    url: str
    process: psutil.Process
    launched_at: float  # By `time.perf_counter`.

    def megabytes(self) -> float:
        """With its children, counting once the pages that they share.

        Linux's proportional size would also split a library's pages with other programs, and this
        one loads the same files as Cortex. So a mapping counts no less than one process holds.
        """
        family = (self.process, *self.process.children(recursive=True))
        if not psutil.LINUX:
            return sum(process.memory_full_info().uss for process in family) / MB
        shares, largest = Counter[str](), Counter[str]()
        for process in family:
            with suppress(psutil.NoSuchProcess):
                for mapping in process.memory_maps():
                    shares[mapping.path] += mapping.pss
                    largest[mapping.path] = max(largest[mapping.path], mapping.rss)
        return (shares | largest).total() / MB


def environment(folder: Path, settings: Mapping[str, object]) -> dict[str, str]:
    """Nothing of the caller's own keys or settings, and a home that is thrown away."""
    passed = ("PATH", "LANG", "PYTHONPATH", "SSL_", "HF_", "CONDA_", "MAMBA_", "HTTPS_PROXY")
    inherited = {name: value for name, value in os.environ.items() if name.startswith(passed)}
    return inherited | {"HOME": str(folder)} | {name: str(it) for name, it in settings.items()}


@asynccontextmanager
async def serving(
    command: Sequence[object], ready_path: str, folder: Path, settings: Mapping[str, object]
) -> AsyncIterator[Server]:
    """Run the command with a free port as its last argument, and wait until it answers."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log, launched_at = folder / "server.log", time.perf_counter()
    with log.open("ab") as output:
        process = psutil.Popen(
            [*map(str, command), str(port)],
            cwd=folder,
            env=environment(folder, settings),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        server = Server(f"http://127.0.0.1:{port}", process, launched_at)
        async with aiohttp.ClientSession(server.url) as http:
            while not await _answers(http, ready_path):
                if process.poll() is not None or time.perf_counter() > launched_at + START_SECONDS:
                    raise Failed(f"{command[0]} did not start:\n{log.read_text()[-2000:]}")
                await asyncio.sleep(0.02)
        yield server
    finally:
        with suppress(psutil.NoSuchProcess):
            process.terminate()
        try:
            await asyncio.to_thread(process.wait, STOP_SECONDS)
        except psutil.TimeoutExpired:
            process.kill()


async def _answers(http: aiohttp.ClientSession, path: str) -> bool:
    with suppress(aiohttp.ClientError):
        async with http.get(path) as response:
            return response.ok
    return False


async def json_of(response: aiohttp.ClientResponse) -> Any:
    if not response.ok:
        raise Failed(f"{response.url.path} answered {response.status}: {await response.text()}")
    return await response.json(loads=orjson.loads)
