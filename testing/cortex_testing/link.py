"""The network between one service and Postgres, which a test can cut."""

import asyncio
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from urllib.parse import parse_qs, urlencode, urlsplit

from anyio.from_thread import start_blocking_portal


class Link:
    """While it is cut, nothing arrives and neither end is told. Later it all does, as in TCP."""

    def __init__(self, portal, socket_path):
        self._portal, self._socket_path = portal, socket_path
        self._is_whole = asyncio.Event()
        self._is_whole.set()

    def cut(self):
        self._portal.call(self._is_whole.clear)

    def mend(self):
        self._portal.call(self._is_whole.set)

    async def serve(self, path, task_status):
        async with await asyncio.start_unix_server(self._carry, path) as server:
            task_status.started()
            await server.serve_forever()

    async def _carry(self, reader, writer):
        await self._is_whole.wait()
        try:
            theirs, to_postgres = await asyncio.open_unix_connection(self._socket_path)
        except OSError:
            writer.close()
            return
        with suppress(asyncio.CancelledError):  # At the end. Python 3.11 would log each one.
            await asyncio.gather(self._pass(reader, to_postgres), self._pass(theirs, writer))

    async def _pass(self, reader, writer):
        try:
            with suppress(OSError):
                while data := await reader.read(2**16):
                    await self._is_whole.wait()
                    writer.write(data)
                    await writer.drain()
            await self._is_whole.wait()
        finally:
            writer.close()


@contextmanager
def link_to(postgres_url):
    """Gives the link, and the address of the embedded Postgres by way of it."""
    query = {name: value for name, [value] in parse_qs(urlsplit(postgres_url).query).items()}
    name = f".s.PGSQL.{query.get('port', 5432)}"
    with TemporaryDirectory(prefix="cortex-link-") as folder, start_blocking_portal() as portal:
        link = Link(portal, f"{query['host']}/{name}")
        serving, _ = portal.start_task(link.serve, f"{folder}/{name}")
        try:
            yield link, f"{postgres_url.partition('?')[0]}?{urlencode(query | {'host': folder})}"
        finally:
            serving.cancel()
