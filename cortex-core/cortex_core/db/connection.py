"""Opening the database, with a plain explanation when that fails."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

import asyncpg
import orjson

from cortex_core.errors import SetupError

if TYPE_CHECKING:
    from asyncpg.pool import PoolConnectionProxy

    Database = asyncpg.Pool[asyncpg.Record]
    Connection = asyncpg.Connection[asyncpg.Record] | PoolConnectionProxy[asyncpg.Record]
    Queries = Database | Connection  # For a single statement, which needs no transaction.
else:
    Database = asyncpg.Pool
    Connection = Queries = asyncpg.Connection

Result = TypeVar("Result")

CONNECTION_LOST = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.InterfaceError,
    asyncpg.OperatorInterventionError,
    asyncpg.TooManyConnectionsError,
    asyncpg.IdleInTransactionSessionTimeoutError,
)
"""What a statement raises when the database is away rather than displeased."""

CONNECT_TIMEOUT = 10.0
LONGEST_RETRY_DELAY = 2.0
POOL_SIZE = 10
# Hosted providers put these in their URLs; asyncpg would pass them on as server settings.
CLIENT_ONLY_OPTIONS = {"channel_binding", "connect_timeout", "pgbouncer"}


async def connect(url: str) -> "asyncpg.Connection[asyncpg.Record]":
    """Open one connection, or raise a `SetupError` that holds no password."""
    try:
        return await asyncpg.connect(_for_asyncpg(url), timeout=CONNECT_TIMEOUT)
    except asyncpg.InvalidAuthorizationSpecificationError as error:
        raise SetupError(
            "Postgres refused the sign-in; correct the user and password in DATABASE_URL."
        ) from error
    except asyncpg.InvalidCatalogNameError as error:
        raise SetupError(
            f"Postgres says that {error.message}; create it, or correct the name in DATABASE_URL."
        ) from error
    except ValueError:
        raise SetupError(
            "DATABASE_URL is not a Postgres address; write it as "
            "postgresql://user:password@host:5432/database, with special characters "
            "percent-encoded."
        ) from None
    except (*CONNECTION_LOST, asyncpg.PostgresError) as error:
        address = urlsplit(url).netloc.rpartition("@")[2] or "its socket"
        raise SetupError(
            f"Cannot reach Postgres at {address}; start it, correct DATABASE_URL, "
            "or unset that to use the embedded database."
        ) from error


@asynccontextmanager
async def open_database(url: str) -> AsyncIterator[Database]:
    pool = await asyncpg.create_pool(
        _for_asyncpg(url),
        min_size=2,
        max_size=POOL_SIZE,
        timeout=CONNECT_TIMEOUT,
        init=_set_up,
        reset=_leave_as_is,
    )
    try:
        yield pool
    finally:
        pool.terminate()


async def until_reachable(statement: Callable[[], Awaitable[Result]]) -> Result:
    """Repeat a statement, which must be safe to repeat, for as long as the database is away."""
    delay = 0.05
    while True:
        try:
            return await statement()
        except CONNECTION_LOST:
            await asyncio.sleep(delay)
            delay = min(2 * delay, LONGEST_RETRY_DELAY)


def _for_asyncpg(url: str) -> str:
    address, _, query = url.partition("?")
    options = [pair for pair in parse_qsl(query) if pair[0] not in CLIENT_ONLY_OPTIONS]
    return f"{address}?{urlencode(options)}" if options else address


async def _set_up(conn: Connection) -> None:
    def encode(value: Any) -> str:
        return orjson.dumps(value).decode()

    await conn.set_type_codec("jsonb", schema="pg_catalog", encoder=encode, decoder=orjson.loads)
    # A process that freezes inside a transaction must not keep its locks from the others.
    await conn.execute("SET idle_in_transaction_session_timeout = '10s'")


async def _leave_as_is(_: Connection) -> None:
    """Pooled connections gain no session state, so the default reset would waste a round trip."""
