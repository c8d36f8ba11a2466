"""Blocking connections, one for each of a few threads.

Mem0 is synchronous and has to share the caller's transaction, which rules out asyncpg here.
"""

import sys
import threading
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

import psycopg
from psycopg.rows import DictRow, dict_row

from cortex_memory.errors import MemoryAway, MemoryDiskFull
from cortex_memory.threads import Threads

Connection = psycopg.Connection[DictRow]
Result = TypeVar("Result")
Args = TypeVarTuple("Args")

CONNECTIONS = 4
CONNECT_TIMEOUT = 5
SILENCE_TIMEOUT_MS = 30_000  # A server that vanished would otherwise hold a thread for minutes.
# A condition that spares its transaction the wait for the disk. It is for writes that are made
# again if a crash loses them, and the next commit that does wait takes them along.
UNFLUSHED = "set_config('synchronous_commit', 'off', true) = 'off'"


class Database:
    def __init__(self, url: str) -> None:
        self._url = url
        self._threads = Threads("database", CONNECTIONS)
        self._connections: dict[int, Connection] = {}

    async def run(self, work: Callable[[Connection, *Args], Result], *args: *Args) -> Result:
        """Call `work` with a connection in autocommit mode. It must be safe to call twice."""
        try:
            return await self._threads.run(self._run, lambda conn: work(conn, *args))
        except psycopg.errors.DiskFull as error:
            raise MemoryDiskFull from error
        except psycopg.OperationalError as error:
            raise MemoryAway(
                "Memory cannot reach its database. Check that Postgres is running, and try again."
            ) from error

    async def close(self) -> None:
        await self._threads.close()
        for conn in self._connections.values():
            conn.close()

    def _run(self, work: Callable[[Connection], Result]) -> Result:
        conn = self._connection()
        try:
            return work(conn)
        except psycopg.Error as error:
            # A connection that a restart has killed shows it only when it is used.
            if not (conn.closed or isinstance(error, psycopg.errors.DeadlockDetected)):
                raise
        return work(self._connection())

    def _connection(self) -> Connection:
        thread = threading.get_ident()
        conn = self._connections.get(thread)
        if conn is None or conn.closed:
            conn = self._connections[thread] = psycopg.connect(
                self._url,
                autocommit=True,
                row_factory=dict_row,
                # Only statements that ask are prepared: most need a plan for the pool at hand.
                # They wrap arrays in a subquery, or Postgres would plan anew for each length.
                prepare_threshold=sys.maxsize,
                application_name="cortex-memory",
                client_encoding="utf8",
                connect_timeout=CONNECT_TIMEOUT,
                tcp_user_timeout=SILENCE_TIMEOUT_MS,
            )
            conn.execute("SET jit = off")  # Compiling costs these queries more than it saves.
        return conn
