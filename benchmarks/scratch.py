"""A throwaway installation, so that no benchmark touches anyone's data."""

import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from cortex_cli.embedded.chat_model import EmbeddedModel
from cortex_cli.embedded.postgres import embedded_postgres
from cortex_core.db.connection import open_database
from cortex_core.db.migrate import migrate
from cortex_core.db.notifications import open_notifications
from cortex_core.keys import Keys
from cortex_core.providers.chat import ignore
from cortex_core.providers.gateway import Gateway, open_gateway
from cortex_core.settings import Settings


@asynccontextmanager
async def scratch_database(settings: Settings) -> AsyncIterator[tuple[str, Settings]]:
    """The URL of a migrated database, and the settings with a home to match."""
    with TemporaryDirectory(prefix="cortex-benchmark-") as home:
        settings = settings.model_copy(update={"home": Path(home)})
        async with embedded_postgres(settings, ignore) as url:
            await migrate(url)
            yield url, settings


@asynccontextmanager
async def gateway_for(url: str, settings: Settings) -> AsyncIterator[Gateway]:
    async with AsyncExitStack() as stack:
        start = stack.enter_async_context
        db = await start(open_database(url))
        notifications = await start(open_notifications(url))
        local_model = EmbeddedModel(settings, ignore)
        stack.push_async_callback(local_model.close)
        keys = Keys(secrets.token_hex())
        yield await start(open_gateway(db, notifications, settings, keys, local_model))
