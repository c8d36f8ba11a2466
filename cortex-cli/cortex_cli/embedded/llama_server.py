"""llama.cpp's server, on loopback and behind a key."""

import asyncio
import json
import os
import secrets
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import NamedTemporaryFile

import psutil

from cortex_cli.embedded.capacity import (
    CONTEXT_TOKENS,
    USE_A_PROVIDER,
    streams_that_fit,
    thread_count,
)
from cortex_cli.embedded.child import Child, last_line
from cortex_cli.embedded.conda import Program
from cortex_core.errors import SetupError
from cortex_core.providers.local import LocalEndpoint

# The Linux wheel of llama.cpp needs GCC's OpenMP library, which slim systems lack.
OPENMP = Program("OpenMP", ("libgomp",))
HOST = "127.0.0.1"
LOAD_SECONDS = 300
# Idle threads would otherwise spin for long, on cores that the rest of Cortex needs.
OPTIONS = {"GOMP_SPINCOUNT": "3000"}


@dataclass(frozen=True)
class LlamaServer:
    child: Child
    endpoint: LocalEndpoint


async def start_server(
    model: Path, name: str, log: Path, libraries: Path | None, in_background: bool
) -> LlamaServer:
    """Return once the model is loaded."""
    streams = streams_that_fit(name, (await asyncio.to_thread(model.stat)).st_size)
    key = secrets.token_urlsafe(32)
    # Arguments and the environment both show in `ps`.
    with NamedTemporaryFile("wb", prefix="cortex-", buffering=0) as key_file:
        key_file.write(key.encode())
        options = {
            "model": str(model),
            "name": name,
            "host": HOST,
            "key_file": key_file.name,
            "threads": thread_count(),
            "streams": streams,
            "context": CONTEXT_TOKENS,
            "in_background": in_background,
        }
        child = _launch(json.dumps(options), log, libraries)
        try:
            port = await _wait_until_loaded(child)
            if port is None:
                raise _failure(child, model, name, log)
        except BaseException:
            await child.stop()
            raise
    return LlamaServer(child, LocalEndpoint(f"http://{HOST}:{port}/v1", key))


def _failure(child: Child, model: Path, name: str, log: Path) -> SetupError:
    if child.process.poll() == -signal.SIGILL:
        return SetupError(
            f"{name} needs a processor with AVX2; let this virtual machine use the host's "
            f"processor type, {USE_A_PROVIDER}"
        )
    return SetupError(
        f"llama.cpp could not load {name} ({last_line(log, containing=('error',))}); check that "
        f"{model} is a whole GGUF file and that memory is free, then try again."
    )


def _launch(options: str, log: Path, libraries: Path | None) -> Child:
    log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    log.touch(mode=0o600)
    inherited = {name: os.environ[name] for name in ("HOME", "TMPDIR") if name in os.environ}
    if libraries:
        inherited["LD_LIBRARY_PATH"] = str(libraries)
    with log.open("wb") as output:
        return Child(
            [sys.executable, "-P", "-m", "cortex_cli.embedded.llama_program", options],
            # It has nothing to save, and on SIGTERM it would wait for the prompt it is reading.
            stop_signal=signal.SIGKILL,
            env=inherited | OPTIONS,
            stdout=output,
            stderr=subprocess.STDOUT,
        )


async def _wait_until_loaded(child: Child) -> int | None:
    deadline = time.monotonic() + LOAD_SECONDS
    while child.running and time.monotonic() < deadline:
        if port := await asyncio.to_thread(_healthy_port, child.process.pid):
            return port
        await asyncio.sleep(0.05)
    return None


def _healthy_port(pid: int) -> int | None:
    with suppress(psutil.Error, OSError, HTTPException):
        for socket in psutil.Process(pid).net_connections("tcp4"):
            if socket.status == psutil.CONN_LISTEN:
                port = socket.laddr[1]
                with closing(HTTPConnection(HOST, port, timeout=2)) as connection:
                    connection.request("GET", "/health")
                    return port if connection.getresponse().status == 200 else None
    return None
