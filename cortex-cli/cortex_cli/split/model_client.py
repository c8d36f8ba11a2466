"""The embedded chat model as another process sees it, when `cortex model` serves it or nobody."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

import aiohttp

from cortex_core.errors import SetupError
from cortex_core.keys import Keys, WrongServiceToken
from cortex_core.providers.local import LocalEndpoint, LocalModel, LocalModelStatus
from cortex_core.tasks import in_background

BUSY_POLL_SECONDS = 0.5
IDLE_POLL_SECONDS = 3.0
ANSWER_SECONDS = 5.0
RESTART_SECONDS = 30.0  # How long a run waits for the service to come back.
NAME = "The local model"
NO_MODEL = (
    "No model is set up; set GROQ_API_KEY or CORTEX_LLM_BASE_URL, choose a provider in Settings, "
    "or run `cortex model` and set CORTEX_LOCAL_MODEL_URL to its address."
)
UNREACHABLE = "The model service is not answering; start `cortex model` at CORTEX_LOCAL_MODEL_URL."


@asynccontextmanager
async def open_remote_model(url: str | None, keys: Keys) -> AsyncIterator[LocalModel]:
    if url is None:
        yield NoModel()
        return
    async with aiohttp.ClientSession(
        headers={"Authorization": f"Bearer {keys.service}"},
        timeout=aiohttp.ClientTimeout(total=ANSWER_SECONDS),
    ) as session:
        model = RemoteModel(session, url, keys)
        await model.ask("GET", "/status")
        async with in_background(model.watch()):
            yield model


class NoModel:
    def status(self) -> LocalModelStatus:
        return _failed(NAME, NO_MODEL)

    async def start(self) -> LocalEndpoint:
        raise SetupError(NO_MODEL)


class RemoteModel:
    def __init__(self, session: aiohttp.ClientSession, url: str, keys: Keys) -> None:
        self._session = session
        self._url = url
        self._endpoint = LocalEndpoint(f"{url}/v1", keys.service)
        self._status = _failed(NAME, UNREACHABLE)

    def status(self) -> LocalModelStatus:
        return self._status

    async def start(self) -> LocalEndpoint:
        status, seen = self._status, monotonic()
        while status.state != "running":
            if status.state == "preparing":
                await asyncio.sleep(BUSY_POLL_SECONDS)
                status = await self.ask("GET", "/status")
            else:
                status = await self.ask("POST", "/start")
            if status.error != UNREACHABLE:
                seen = monotonic()
            elif monotonic() - seen < RESTART_SECONDS:
                await asyncio.sleep(BUSY_POLL_SECONDS)
                continue
            if status.error:
                raise SetupError(status.error)
        return self._endpoint

    async def watch(self) -> None:
        while True:
            busy = self._status.state == "preparing"
            await asyncio.sleep(BUSY_POLL_SECONDS if busy else IDLE_POLL_SECONDS)
            await self.ask("GET", "/status")

    async def ask(self, method: str, path: str) -> LocalModelStatus:
        try:
            async with self._session.request(method, self._url + path) as response:
                if response.status == WrongServiceToken.status:
                    refused = f"The model service refused this server. {WrongServiceToken()}"
                    self._status = _failed(self._status.name, refused)
                else:
                    self._status = LocalModelStatus.model_validate_json(await response.read())
        except (aiohttp.ClientError, OSError, ValueError):
            self._status = _failed(self._status.name, UNREACHABLE)
        return self._status


def _failed(name: str, error: str) -> LocalModelStatus:
    return LocalModelStatus(name=name, state="failed", download_bytes=None, error=error)
