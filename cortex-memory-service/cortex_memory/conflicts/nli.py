"""The local inference model, in a child process.

There it keeps to one core, never holds this process's interpreter lock, and gives back all of its
memory when it has been idle for a while.
"""

import asyncio
import json
import os
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cortex_core.progress import OnProgress
from cortex_memory.errors import MemoryUnavailable
from cortex_memory.model_hub import HubModel, fetch

# Apache-2.0, and trained on SNLI and MultiNLI alone, neither of which rules out commercial use.
NLI_MODEL = HubModel(
    repository="cross-encoder/nli-deberta-v3-base",
    revision="6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
    files=("tokenizer.json", "model.safetensors"),
    size=746_383_176,
)
IDLE_SECONDS = 30.0
ANSWER_TIMEOUT = 180.0
THREAD_SETTINGS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Inference(NamedTuple):
    contradiction: float
    entailment: float
    neutral: float


class Nli:
    """Its callers take turns."""

    def __init__(self, cache: Path, on_progress: OnProgress) -> None:
        self._cache = cache
        self._on_progress = on_progress
        self._process: Process | None = None
        self._last_used = 0.0
        self._turn = asyncio.Lock()

    async def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """What each premise implies about its hypothesis."""
        async with self._turn:
            return await self._infer(pairs)

    async def _infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        if self._process is None or self._process.returncode is not None:
            self._process = await self._start()
        try:
            async with asyncio.timeout(ANSWER_TIMEOUT):
                return await _ask(self._process, pairs)
        except BaseException:
            await self.stop()  # Its late answer would be taken for the next question's.
            raise
        finally:
            self._last_used = time.monotonic()

    async def stop_if_idle(self) -> None:
        async with self._turn:
            if time.monotonic() - self._last_used > IDLE_SECONDS:
                await self.stop()

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def _start(self) -> Process:
        folder = await fetch(NLI_MODEL, self._cache, self._on_progress)
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "cortex_memory.conflicts.deberta", str(folder)),
            stdin=PIPE,
            stdout=PIPE,
            env=os.environ | dict.fromkeys(THREAD_SETTINGS, "1"),
            start_new_session=True,  # Ctrl-C is for the parent, which stops it in good order.
        )


async def _ask(process: Process, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
    assert process.stdin
    assert process.stdout
    process.stdin.write(json.dumps(pairs).encode() + b"\n")
    await process.stdin.drain()
    answer = await process.stdout.readline()
    if not answer:
        raise MemoryUnavailable("The local judge stopped; check that 800 MB of memory is free.")
    return [Inference(*row) for row in json.loads(answer)]
