"""llama.cpp's server, on loopback and behind a key."""

import asyncio
import os
import secrets
import signal
import subprocess
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import NamedTemporaryFile

import psutil

from cortex_cli.embedded.capacity import CONTEXT_TOKENS, streams_that_fit, thread_count
from cortex_cli.embedded.child import Child, last_line
from cortex_cli.embedded.conda import Program
from cortex_core.errors import SetupError
from cortex_core.gateway.local import LocalEndpoint

LLAMA = Program("llama.cpp", ("llama.cpp * cpu*",))
HOST = "127.0.0.1"
LOAD_SECONDS = 300
# llama.cpp renames its options often. It refuses an unknown flag but ignores an unknown variable.
OPTIONS = {
    "LLAMA_ARG_UI": "false",
    "LLAMA_ARG_WEBUI": "false",
    "LLAMA_ARG_ENDPOINT_SLOTS": "false",
    "LLAMA_ARG_CACHE_RAM": "512",  # MiB of prompts kept besides each stream's last.
    "LLAMA_ARG_FIT": "off",
    "LLAMA_OFFLINE": "true",
    "LLAMA_LOG_VERBOSITY": "2",  # Warnings and errors, which hold no prompts.
    # Idle OpenMP threads spin for 200 ms by default, on the cores that BLAS needs for the prompt.
    "KMP_BLOCKTIME": "1",
}


@dataclass(frozen=True)
class LlamaServer:
    child: Child
    endpoint: LocalEndpoint


async def start_server(programs: Path, model: Path, name: str, log: Path) -> LlamaServer:
    """Return once the model is loaded."""
    streams = streams_that_fit(name, (await asyncio.to_thread(model.stat)).st_size)
    key = secrets.token_urlsafe(32)
    # Arguments and the environment both show in `ps`.
    with NamedTemporaryFile("w", prefix="cortex-", buffering=1) as key_file:
        key_file.write(f"{key}\n")
        flags = {
            "--model": model,
            "--alias": name,
            "--host": HOST,
            "--port": 0,  # A port chosen here could be taken before the server binds it.
            "--api-key-file": key_file.name,
            "--threads": thread_count(),
            "--parallel": streams,
            "--ctx-size": streams * CONTEXT_TOKENS,
        }
        child = _launch(programs, [str(word) for pair in flags.items() for word in pair], log)
        try:
            port = await _wait_until_loaded(child)
            if port is None:
                reason = last_line(log, containing=("error",))
                raise SetupError(
                    f"llama.cpp could not load {name} ({reason}); check that {model} is a whole "
                    "GGUF file and that memory is free, then try again."
                )
        except BaseException:
            await child.stop()
            raise
    return LlamaServer(child, LocalEndpoint(f"http://{HOST}:{port}/v1", key))


def _launch(programs: Path, flags: list[str], log: Path) -> Child:
    log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    log.touch(mode=0o600)
    inherited = {name: os.environ[name] for name in ("HOME", "TMPDIR") if name in os.environ}
    with log.open("wb") as output:
        return Child(
            [programs / "bin" / "llama-server", *flags],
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
