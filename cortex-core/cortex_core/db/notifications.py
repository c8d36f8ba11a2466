"""One LISTEN connection for the process, reopened whenever it drops."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

from cortex_core.db.connection import CONNECTION_LOST, Connection, connect
from cortex_core.errors import SetupError
from cortex_core.tasks import in_background

log = logging.getLogger(__name__)

CHANNEL = "cortex"
IN_USE = "hashtextextended('cortex.in_use', 0)"  # A lock that every listener shares.
PING_SECONDS = 15.0
RECONNECT_SECONDS = 0.5


class Notifications:
    """Calls back when someone runs `pg_notify('cortex', topic)`.

    A notification is only a hint to look at the database. After a reconnection every subscriber
    is called, since any of them may have missed one.
    """

    def __init__(self) -> None:
        self._subscribers: defaultdict[str, set[Callable[[], None]]] = defaultdict(set)

    @contextmanager
    def subscribe(self, topic: str, callback: Callable[[], None]) -> Iterator[None]:
        self._subscribers[topic].add(callback)
        try:
            yield
        finally:
            self._subscribers[topic].discard(callback)
            if not self._subscribers[topic]:
                del self._subscribers[topic]

    async def listen(self, url: str) -> None:
        while True:
            with suppress(SetupError, *CONNECTION_LOST):
                await self._listen_until_dropped(url)
            await asyncio.sleep(RECONNECT_SECONDS)

    async def _listen_until_dropped(self, url: str) -> None:
        conn = await connect(url)
        try:
            dropped = asyncio.Event()
            conn.add_termination_listener(lambda _: dropped.set())
            await conn.add_listener(CHANNEL, lambda _c, _p, _n, topic: self._deliver(str(topic)))
            await conn.execute(f"SELECT pg_advisory_lock_shared({IN_USE})")
            for topic in list(self._subscribers):
                self._deliver(topic)
            while not dropped.is_set():
                with suppress(TimeoutError):
                    await asyncio.wait_for(dropped.wait(), PING_SECONDS)
                # A connection cut by a proxy or a sleeping laptop reports nothing by itself.
                await conn.execute("SELECT 1", timeout=PING_SECONDS)
        finally:
            conn.terminate()

    def _deliver(self, topic: str) -> None:
        for callback in list(self._subscribers.get(topic, ())):
            try:
                callback()
            except Exception:
                log.exception("A subscriber to %s failed", topic)


async def is_in_use(conn: Connection) -> bool:
    """Whether any Cortex is running on this database."""
    return not await conn.fetchval(f"SELECT pg_try_advisory_xact_lock({IN_USE})")


@asynccontextmanager
async def open_notifications(url: str) -> AsyncIterator[Notifications]:
    notifications = Notifications()
    async with in_background(notifications.listen(url)):
        yield notifications
