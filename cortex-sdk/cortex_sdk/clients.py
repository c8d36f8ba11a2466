"""The two clients. Libraries are imported when first needed, so that importing this is quick."""

import os
import time
from collections.abc import AsyncGenerator, Generator
from contextlib import suppress
from typing import Any, Self
from urllib.parse import urlsplit

from cortex_sdk.errors import CortexError, Unreachable
from cortex_sdk.event_stream import EventStream
from cortex_sdk.flows import Awaited, Blocking, Flow, Request, Result
from cortex_sdk.models import Event
from cortex_sdk.operations import Operations

DEFAULT_URL = "http://127.0.0.1:8001"
LOOPBACK = ("127.0.0.1", "localhost", "::1")


class _Client(Operations):
    def __init__(self, url: str | None, api_key: str | None) -> None:
        self.url = (url or os.environ.get("CORTEX_URL") or DEFAULT_URL).strip().rstrip("/")
        self._key = (api_key or os.environ.get("CORTEX_API_KEY") or "").strip()
        if not (self._key and self._key.isascii() and self._key.isprintable()):
            raise CortexError("Make an API key in Cortex, and set CORTEX_API_KEY to it.")
        with suppress(ValueError):
            parts = urlsplit(self.url)
            if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
                self._direct = parts.hostname in LOOPBACK  # No proxy could reach it.
                return
        raise CortexError(f"Write Cortex's address like {DEFAULT_URL}.")

    def _options(self, timeout: float) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self._key}"}
        plain_and_direct = self._direct and self.url.startswith("http:")
        return {
            "base_url": self.url,
            "headers": headers,
            "timeout": timeout,
            "trust_env": not plain_and_direct,
        }

    def _event_stream(self, run_id: str, after: int) -> EventStream:
        return EventStream(self.url, self._key, run_id, after, self._direct)

    def _unreachable(self, error: Exception) -> Unreachable:
        return Unreachable(f"Cortex did not answer at {self.url} ({str(error) or 'it timed out'}).")


class Cortex(_Client, Blocking):
    """The address and the key default to `CORTEX_URL` and `CORTEX_API_KEY`."""

    def __init__(
        self, url: str | None = None, api_key: str | None = None, *, timeout: float = 120
    ) -> None:
        import httpx2

        super().__init__(url, api_key)
        self._http = httpx2.Client(**self._options(timeout))

    def events(self, run_id: str, *, after: int = 0) -> Generator[Event, None, None]:
        """Each event once and in order, through the last, also across a lost connection."""
        from websockets.sync.client import connect

        stream = self._event_stream(run_id, after)
        while not stream.is_over:
            time.sleep(stream.delay)
            with stream.attempt(), connect(stream.address, **stream.options) as socket:
                socket.send(stream.greeting)
                stream.connected()
                while not stream.is_over:
                    yield stream.take(socket.recv())

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _perform(self, flow: Flow[Result]) -> Result:
        import httpx2

        try:
            step = next(flow)
            while True:
                if not isinstance(step, Request):
                    time.sleep(step)
                    step = next(flow)
                    continue
                try:
                    response = self._http.request(step.method, step.path, **step.options)
                except httpx2.RequestError as error:
                    step = flow.throw(self._unreachable(error))
                else:
                    step = flow.send(response)
        except StopIteration as end:
            result: Result = end.value
            return result


class AsyncCortex(_Client, Awaited):
    """As `Cortex`, with every method awaited."""

    def __init__(
        self, url: str | None = None, api_key: str | None = None, *, timeout: float = 120
    ) -> None:
        import httpx2

        super().__init__(url, api_key)
        self._http = httpx2.AsyncClient(**self._options(timeout))

    async def events(self, run_id: str, *, after: int = 0) -> AsyncGenerator[Event, None]:
        """Each event once and in order, through the last, also across a lost connection."""
        import asyncio

        from websockets.asyncio.client import connect

        stream = self._event_stream(run_id, after)
        while not stream.is_over:
            await asyncio.sleep(stream.delay)
            with stream.attempt():
                async with connect(stream.address, **stream.options) as socket:
                    await socket.send(stream.greeting)
                    stream.connected()
                    while not stream.is_over:
                        yield stream.take(await socket.recv())

    async def close(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _perform(self, flow: Flow[Result]) -> Result:
        import asyncio

        import httpx2

        try:
            step = next(flow)
            while True:
                if not isinstance(step, Request):
                    await asyncio.sleep(step)
                    step = next(flow)
                    continue
                try:
                    response = await self._http.request(step.method, step.path, **step.options)
                except httpx2.RequestError as error:
                    step = flow.throw(self._unreachable(error))
                else:
                    step = flow.send(response)
        except StopIteration as end:
            result: Result = end.value
            return result
