"""The chat model for agents and memory when no provider is set. It is fetched on first use."""

import asyncio
import os
import sys
from pathlib import Path
from typing import Literal

from cortex_cli.embedded.jobs import run_job
from cortex_cli.embedded.llama_server import OPENMP, LlamaServer, start_server
from cortex_core.errors import SetupError
from cortex_core.progress import OnProgress, Progress
from cortex_core.providers.local import LocalEndpoint, LocalModelStatus
from cortex_core.providers.provider import LOCAL_MEMORY
from cortex_core.settings import Settings

MB = 10**6
# The browser shows the size before anything may touch the network.
KNOWN_DOWNLOADS = {
    "HuggingFaceTB/SmolLM3-3B": 1915 * MB,
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": 3425 * MB,
    "HuggingFaceTB/SmolLM2-360M-Instruct": 726 * MB,
}
HUB_ENVIRONMENT = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}

State = Literal["absent", "preparing", "installed", "running", "failed"]


class EmbeddedModel:
    """A `LocalModel` on llama.cpp's server."""

    def __init__(self, settings: Settings, on_progress: OnProgress) -> None:
        self._settings = settings
        self._on_progress = on_progress
        self._progress: Progress | None = None
        self._preparation: asyncio.Task[LlamaServer] | None = None
        self._closed = False

        source = settings.local_model
        self._repository: str | None = None
        if source.lower().endswith(".gguf") or source.startswith(("/", "./", "../", "~")):
            self._file = Path(source).expanduser().absolute()
            self._name = self._file.stem
        else:
            self._repository = source
            self._file = settings.cache / "chat-models" / f"{source.replace('/', '--')}.gguf"
            self._name = source.rpartition("/")[2]

    def status(self) -> LocalModelStatus:
        state = self._state()
        return LocalModelStatus(
            name=self._name,
            state=state,
            download_bytes=self._download_bytes(),
            progress=self._progress if state == "preparing" else None,
            error=str(self._failure()) if state == "failed" else None,
        )

    async def start(self) -> LocalEndpoint:
        if not self._closed:
            if self._preparation is None or self._state() not in ("preparing", "running"):
                self._preparation = asyncio.create_task(self._prepare(self._server()))
                # Every caller may have left by the time it fails; `status` still reports it.
                self._preparation.add_done_callback(lambda _: self._failure())
            preparation = self._preparation
            await asyncio.wait([preparation])  # Unlike awaiting it, this never cancels it.
            if not preparation.cancelled():
                return preparation.result().endpoint
        raise SetupError("Cortex is shutting down; start it again to use the local model.")

    async def close(self) -> None:
        """End the server, or whatever is being fetched."""
        self._closed = True
        if self._preparation is not None:
            self._preparation.cancel()
            await asyncio.wait([self._preparation])
        if server := self._server():
            await server.child.stop()

    def _state(self) -> State:
        if self._preparation is not None and not self._preparation.done():
            return "preparing"
        if self._failure():
            return "failed"
        if (server := self._server()) and server.child.running:
            return "running"
        return "installed" if self._has_file() else "absent"

    def _failure(self) -> BaseException | None:
        task = self._preparation
        return task.exception() if task and task.done() and not task.cancelled() else None

    def _server(self) -> LlamaServer | None:
        task = self._preparation
        if task and task.done() and not task.cancelled() and not task.exception():
            return task.result()
        return None

    def _has_file(self) -> bool:
        return os.path.isfile(self._file)  # noqa: PTH113 (Path's raises in a closed folder)

    def _download_bytes(self) -> int | None:
        if self._repository is None or self._has_file():
            return 0
        return KNOWN_DOWNLOADS.get(self._repository)

    async def _prepare(self, dead: LlamaServer | None) -> LlamaServer:
        if dead:
            await dead.child.stop()
        try:
            await self._fetch()
            libraries = None
            if sys.platform == "linux":
                libraries = await OPENMP.install(self._settings.cache, self._report) / "lib"
            self._report(Progress(label=f"Loading {self._name}"))
            log = self._settings.home / "llama-server.log"
            for_memory = self._settings.memory_model == LOCAL_MEMORY  # Nobody waits for that work.
            return await start_server(self._file, self._name, log, libraries, for_memory)
        except OSError as error:
            raise SetupError(
                f"Cannot start {self._name} ({error}); check CORTEX_HOME and CORTEX_LOCAL_MODEL."
            ) from error
        finally:
            if self._progress is not None and not self._progress.finished:
                self._report(Progress(label=self._progress.label, finished=True))
            self._progress = None

    async def _fetch(self) -> None:
        if self._has_file():
            return
        if self._repository is None:
            raise SetupError(
                f"There is no file {self._file}; set CORTEX_LOCAL_MODEL to a GGUF file or to "
                "a Hugging Face repository."
            )
        job = {"repository": self._repository, "name": self._name, "file": self._file}
        await run_job("cortex_cli.embedded.model_job", job, self._report, HUB_ENVIRONMENT)

    def _report(self, progress: Progress) -> None:
        self._progress = progress
        self._on_progress(progress)
