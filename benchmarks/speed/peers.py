"""The peers' environments, each installed from its lock file on first use."""

import asyncio
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import orjson

from benchmarks.speed.bench import KEPT
from benchmarks.speed.servers import Failed, environment

Peer = Literal["langflow", "langgraph", "mem0", "support"]

PROGRAMS = Path(__file__).parents[1] / "peers"
QUIET = {
    "DO_NOT_TRACK": "true",
    "HF_HUB_OFFLINE": "1",
    "LANGFLOW_DO_NOT_TRACK": "true",
    "LANGFLOW_MCP_COMPOSER_ENABLED": "false",  # It would fetch a package.
    "LANGFLOW_MODELS_DEV_REFRESH": "false",
    "LANGFLOW_STORE": "false",
    "LANGSMITH_TRACING": "false",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "MEM0_TELEMETRY": "False",
    "ORT_DISABLE_TELEMETRY": "1",
    "PYTHONPATH": str(PROGRAMS.parents[1]),  # For `same_embedder`.
}


async def python_of(peer: Peer) -> Path:
    folder, lock = KEPT / peer, PROGRAMS / f"{peer}.txt"
    python, installed = folder / "bin" / "python", folder / "installed.txt"
    if not installed.exists() or installed.read_text() != lock.read_text():
        print(f"Installing {peer} in {folder}", file=sys.stderr)
        uv, settings = [sys.executable, "-m", "uv"], {"UV_SYSTEM_CERTS": "1", **os.environ}
        await _output([*uv, "venv", "--clear", "--python", sys.executable, folder], settings)
        await _output([*uv, "pip", "sync", "--compile-bytecode", "-p", python, lock], settings)
        installed.write_text(lock.read_text())
    return python


async def ask_peer(peer: Peer, folder: Path, **job: object) -> Any:
    command = [await python_of(peer), "-P", PROGRAMS / f"on_{peer}.py", orjson.dumps(job).decode()]
    return orjson.loads((await _output(command, environment(folder, QUIET))).splitlines()[-1])


async def _output(command: list[Any], settings: Mapping[str, str]) -> bytes:
    process = await asyncio.create_subprocess_exec(
        *command, env=settings, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.PIPE
    )
    try:
        output, errors = await process.communicate()
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
    if process.returncode:
        raise Failed(f"{command[2]} failed:\n{errors.decode(errors='replace')[-2000:]}")
    return output
