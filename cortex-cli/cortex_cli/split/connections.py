"""How a separate service finds the others."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from cortex_cli.base import Base, open_base
from cortex_cli.split.model_client import open_remote_model
from cortex_core.db.connection import CONNECTION_LOST, connected
from cortex_core.errors import Away, SetupError
from cortex_core.keys import Keys
from cortex_core.outages import OutageWait
from cortex_core.settings import Settings
from cortex_memory.interface import MemoryService
from cortex_memory.remote.client import open_remote_memory

POSTGRES_SECONDS = 10.0


def shared_keys(settings: Settings) -> Keys:
    if settings.secret is None:
        raise SetupError(
            "Set CORTEX_SECRET to the same value for every service: the text of the `secret` file "
            "in the home of a `cortex serve`, or a new one from `openssl rand -hex 32`."
        )
    return Keys(settings.secret.get_secret_value())


@asynccontextmanager
async def join(settings: Settings) -> AsyncIterator[Base]:
    if settings.database_url is None:
        raise SetupError(
            "Set DATABASE_URL to the Postgres that the services share; "
            "only `cortex serve` has an embedded one."
        )
    keys, url = shared_keys(settings), settings.database_url.get_secret_value()
    await _wait_for_postgres(url)
    async with (
        open_remote_model(settings.local_model_url, keys) as local_model,
        open_base(settings, keys, url, local_model) as base,
    ):
        yield base


def remote_memory(settings: Settings) -> AbstractAsyncContextManager[MemoryService]:
    if not settings.memory_url:
        raise SetupError(
            "Set CORTEX_MEMORY_URL to where `cortex memory` listens, such as http://127.0.0.1:8002."
        )
    return open_remote_memory(settings.memory_url, shared_keys(settings))


async def _wait_for_postgres(url: str) -> None:
    """It may have been started together with this service, or be restarting."""

    async def connect_once() -> None:
        try:
            async with connected(url):
                return
        except SetupError as error:
            cause = error.__cause__
            if isinstance(cause, CONNECTION_LOST) and not isinstance(cause, ValueError):
                raise Away(str(error)) from cause
            raise

    try:
        await OutageWait(POSTGRES_SECONDS)(connect_once)
    except Away as error:
        raise SetupError(str(error)) from error
