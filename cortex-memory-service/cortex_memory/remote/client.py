"""`MemoryService` over HTTP, spread over the replicas that answer."""

import logging
from collections import deque
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from time import monotonic
from typing import Any

import aiohttp
import orjson

from cortex_core.errors import SetupError
from cortex_core.keys import Keys, WrongServiceToken
from cortex_core.telemetry.logs import current_run
from cortex_core.telemetry.traces import trace_headers
from cortex_memory.calls import SILENCE_SECONDS
from cortex_memory.errors import MemoryAway
from cortex_memory.interface import MemoryService
from cortex_memory.proxy import proxy
from cortex_memory.remote import wire

log = logging.getLogger(__name__)

CONNECT_SECONDS = 3.0
SHUN_SECONDS = 10.0  # A replica that failed is the last to be asked for this long.


@asynccontextmanager
async def open_remote_memory(
    urls: Sequence[str], keys: Keys, silence: float = SILENCE_SECONDS
) -> AsyncIterator[MemoryService]:
    async with aiohttp.ClientSession(
        # Slow calls must not keep quick ones from a connection. Runs and requests bound them.
        connector=aiohttp.TCPConnector(limit=0),
        headers={"Authorization": f"Bearer {keys.service}", "Content-Type": "application/json"},
        timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS, sock_read=silence),
    ) as session:
        yield proxy(_Replicas(session, urls).call)


class _Replicas:
    def __init__(self, session: aiohttp.ClientSession, urls: Sequence[str]) -> None:
        self._session = session
        self._urls = deque(urls)
        self._shunned_until = dict.fromkeys(urls, 0.0)

    async def call(self, name: str, /, *args: Any, **options: Any) -> Any:
        method = wire.method(name)
        answer = await self._ask_any(name, method.write_call(*args, **options))
        if "result" in answer:
            return method.read_result(answer["result"])
        error = wire.read_error(answer)
        if isinstance(error, WrongServiceToken):  # Passed on as a 401, it would sign users out.
            raise SetupError(f"The memory service refused this server. {error}")
        raise error

    async def _ask_any(self, name: str, body: bytes) -> dict[str, Any]:
        """A call may reach two replicas. The service itself repeats one that is in doubt."""
        self._urls.rotate()
        now = monotonic()
        for url in sorted(self._urls, key=lambda url: self._shunned_until[url] > now):
            try:
                return await self._ask(f"{url}{wire.PATH}/{name}", body)
            except (aiohttp.ClientError, OSError) as error:
                if self._shunned_until[url] <= monotonic():
                    log.warning("Memory at %s is not answering (%s)", url, type(error).__name__)
                    self._shunned_until[url] = monotonic() + SHUN_SECONDS
        raise MemoryAway(
            "The memory service is not answering. Try again in a moment; if it goes on, check "
            "that `cortex memory` is running at CORTEX_MEMORY_URL."
        )

    async def _ask(self, url: str, body: bytes) -> dict[str, Any]:
        headers = {wire.RUN_HEADER: current_run.get() or "", **trace_headers()}
        async with self._session.post(
            url, data=body, headers=headers, allow_redirects=False
        ) as response:
            try:
                answer = orjson.loads(await response.read())
            except orjson.JSONDecodeError:
                answer = None
        if isinstance(answer, dict) and answer.keys() & {"result", "classes"}:
            return answer
        if response.status >= 500 or response.status in (200, 429):  # A proxy, or a cut answer.
            raise aiohttp.ClientPayloadError
        raise SetupError(str(wire.NotUnderstood()))
