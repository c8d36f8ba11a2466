"""The connections that all providers of a process share."""

from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import aiohttp
import orjson

from cortex_core.outbound import cause_of, proxy_for, start_of
from cortex_core.providers.call import UNREACHABLE, Refusal
from cortex_core.providers.local import LocalModel
from cortex_core.providers.priority import Priority

CONNECT_SECONDS = 10
LISTING_SECONDS = 15
MAX_ERROR_BYTES = 64 * 1024
MAX_LISTING_BYTES = 16 * 2**20


@dataclass(frozen=True)
class Transport:
    session: aiohttp.ClientSession
    local: LocalModel
    closing: AsyncExitStack
    priority: Priority = field(default_factory=Priority)
    kept: dict[object, Any] = field(default_factory=dict)  # What a provider needs between calls.

    @asynccontextmanager
    async def request(
        self, url: str, headers: Mapping[str, str], key: str | None, body: Any, silence: float
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """One attempt: a POST, or without a body a GET. Raises `Refusal`."""
        try:
            async with self.session.request(
                "GET" if body is None else "POST",
                url,
                data=None if body is None else orjson.dumps(body),
                headers={"Content-Type": "application/json", **headers},
                proxy=proxy_for(url),
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS, sock_read=silence),
            ) as response:
                if response.status != 200:
                    error = await start_of(response, MAX_ERROR_BYTES)
                    retry_after = response.headers.get("retry-after")
                    raise Refusal.read(key, response.status, error, retry_after)
                yield response
        except (aiohttp.ClientError, OSError, UnicodeError) as error:
            raise Refusal(UNREACHABLE, cause_of(error)) from error

    async def json(
        self,
        url: str,
        headers: Mapping[str, str],
        key: str | None,
        body: Any = None,
        silence: float = LISTING_SECONDS,
    ) -> Any:
        async with self.request(url, headers, key, body, silence) as response:
            try:
                return orjson.loads(await start_of(response, MAX_LISTING_BYTES))
            except orjson.JSONDecodeError as error:
                raise Refusal(200, "its answer is not JSON") from error


@asynccontextmanager
async def open_transport(local: LocalModel) -> AsyncIterator[Transport]:
    connector = aiohttp.TCPConnector(limit=0)  # The worker's own concurrency bounds them.
    async with (
        aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar()) as session,
        AsyncExitStack() as closing,
    ):
        yield Transport(session, local, closing)
