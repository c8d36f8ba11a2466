"""Puts the services together in one process. Only this package knows their implementations."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from cortex_api.services import Services, Site
from cortex_cli.embedded.chat_model import EmbeddedModel
from cortex_cli.embedded.postgres import embedded_postgres
from cortex_cli.home import open_home
from cortex_core.db.connection import open_database
from cortex_core.db.migrate import migrate
from cortex_core.db.notifications import open_notifications
from cortex_core.gateway.gateway import open_gateway
from cortex_core.keys import Keys
from cortex_core.progress import OnProgress
from cortex_core.settings import Settings
from cortex_engine.worker.dispatch import dispatching
from cortex_engine.worker.journal import JournalWriter
from cortex_engine.worker.worker import Worker
from cortex_memory.service import open_memory


@asynccontextmanager
async def all_in_one(
    settings: Settings, on_progress: OnProgress, address: str, open_signup: bool
) -> AsyncIterator[Services]:
    """Start everything, and stop it in reverse order: the worker first, Postgres last."""
    async with AsyncExitStack() as stack:
        start = stack.enter_async_context
        home = stack.enter_context(open_home(settings))
        keys = Keys(home.secret)

        if settings.database_url:
            url = settings.database_url.get_secret_value()
        else:
            url = await start(embedded_postgres(settings, on_progress))
        await migrate(url)
        db = await start(open_database(url))
        notifications = await start(open_notifications(url))

        local_model = EmbeddedModel(settings, on_progress)
        stack.push_async_callback(local_model.close)
        gateway = await start(open_gateway(db, notifications, settings, keys, local_model))
        memory = await start(open_memory(url, settings, gateway, on_progress))

        site = Site(settings, keys, settings.public_url or address, open_signup)
        services = Services.over(db, notifications, site, memory, gateway.providers)
        worker = Worker(
            home.executor_id,
            settings,
            db,
            notifications,
            gateway,
            memory,
            services.attachments,
            JournalWriter(db),
        )
        await start(dispatching(worker, url))
        yield services
