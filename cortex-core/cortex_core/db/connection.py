"""Opening the database, with a plain explanation when that fails."""

import re
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import TYPE_CHECKING, Any

import asyncpg
import orjson

from cortex_core.db.address import for_asyncpg, place_of
from cortex_core.errors import SetupError

if TYPE_CHECKING:
    from asyncpg.pool import PoolConnectionProxy

    Database = asyncpg.Pool[asyncpg.Record]
    Connection = asyncpg.Connection[asyncpg.Record] | PoolConnectionProxy[asyncpg.Record]
    Queries = Database | Connection  # For a single statement, which needs no transaction.
else:
    Database = asyncpg.Pool
    Connection = Queries = asyncpg.Connection


CONNECTION_LOST = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.InterfaceError,
    asyncpg.OperatorInterventionError,
    asyncpg.DiskFullError,  # Work waits for room, as it does for a restart.
    asyncpg.TooManyConnectionsError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.InternalClientError,  # From an idle connection that has just read the server's goodbye.
)
"""What a statement raises when the database is away rather than displeased."""

CONNECT_TIMEOUT = 10.0
POOL_SIZE = 10


async def connect(url: str) -> "asyncpg.Connection[asyncpg.Record]":
    """Open one connection, or raise a `SetupError` that holds no password."""
    try:
        # Without named statements, so that even behind a pooler it gets far enough to say so.
        return await asyncpg.connect(
            for_asyncpg(url), timeout=CONNECT_TIMEOUT, statement_cache_size=0
        )
    except (*CONNECTION_LOST, asyncpg.PostgresError, ValueError) as error:
        raise SetupError(_explain(error, place_of(url))) from error


@asynccontextmanager
async def connected(url: str) -> AsyncIterator[Connection]:
    conn = await connect(url)
    try:
        yield conn
    finally:
        with suppress(*CONNECTION_LOST):
            await conn.close(timeout=CONNECT_TIMEOUT)


@contextmanager
def plain_errors(outcome: str) -> Iterator[None]:
    """For commands. An error's details are left out, since they can quote a row."""
    try:
        yield
    except (asyncpg.PostgresError, asyncpg.InterfaceError, ConnectionError) as error:
        cause = str(error).partition("\n")[0]
        raise SetupError(
            f"{outcome}, because of the database ({cause}); mend that and try again."
        ) from error


@asynccontextmanager
async def open_database(url: str) -> AsyncIterator[Database]:
    pool = await asyncpg.create_pool(
        for_asyncpg(url),
        min_size=2,
        max_size=POOL_SIZE,
        timeout=CONNECT_TIMEOUT,
        connect=_connect_pooled,
        init=_set_up,
        reset=_leave_as_is,
    )
    try:
        yield pool
    finally:
        pool.terminate()


def _explain(error: Exception, place: str) -> str:
    match error:
        case asyncpg.InvalidAuthorizationSpecificationError() if "pg_hba" in str(error):
            return (
                f"Postgres at {place} does not admit this machine; allow its address there, "
                "or add sslmode=require to DATABASE_URL."
            )
        case asyncpg.InvalidAuthorizationSpecificationError():
            return "Postgres refused the sign-in; correct the user and password in DATABASE_URL."
        case asyncpg.InvalidCatalogNameError():
            return f"Postgres says that {error}; create it, or correct the name in DATABASE_URL."
        case ssl.SSLCertVerificationError():
            return (
                f"The certificate of {place} is not trusted ({error.verify_message}); "
                "name its authority's file with sslrootcert in DATABASE_URL."
            )
        case ConnectionError() if "rejected SSL" in str(error):
            return (
                f"Postgres at {place} offers no TLS; turn it on, or drop sslmode from DATABASE_URL."
            )
        case asyncpg.PostgresError() if not isinstance(error, asyncpg.ConnectionDoesNotExistError):
            return f"Postgres at {place} says: {error.args[0]}; mend that, or correct DATABASE_URL."
        case ValueError():
            return "The driver cannot use an option in DATABASE_URL; check sslmode and its files."
    if re.search(r"^db\.\w+\.supabase\.co\b", place):
        return (
            f"Cannot reach Postgres at {place}, which needs IPv6; set DATABASE_URL to the "
            "session pooler's address in Supabase's Connect dialog."
        )
    return (
        f"Cannot reach Postgres at {place}; start it, correct DATABASE_URL, "
        "or unset that to use the embedded database."
    )


async def _connect_pooled(*args: Any, **options: Any) -> "asyncpg.Connection[asyncpg.Record]":
    """A database that admits nobody, as during maintenance, is away whatever reason it gives."""
    try:
        conn: asyncpg.Connection[asyncpg.Record] = await asyncpg.connect(*args, **options)
    except asyncpg.PostgresError as error:
        raise ConnectionError(str(error)) from error
    return conn


async def _set_up(conn: Connection) -> None:
    def encode(value: Any) -> str:
        return orjson.dumps(value).decode()

    await conn.set_type_codec("jsonb", schema="pg_catalog", encoder=encode, decoder=orjson.loads)
    # A process that freezes inside a transaction must not keep its locks from the others.
    await conn.execute("SET idle_in_transaction_session_timeout = '10s'")


async def _leave_as_is(_: Connection) -> None:
    """Pooled connections gain no session state, so the default reset would waste a round trip."""
