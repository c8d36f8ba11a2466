"""Puts the services together. Only this package knows their implementations.

Each piece stands on a `Base`. `all_in_one` has them all; `split/` has one to a process.
"""

import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from starlette.types import ASGIApp

from cortex_api.app import create_app
from cortex_api.http.edge import at_the_edge
from cortex_api.services import Services, Site
from cortex_assistant.kit import Kit
from cortex_assistant.tools import registry_of
from cortex_cli.base import Base, open_base
from cortex_cli.embedded.chat_model import EmbeddedModel
from cortex_cli.embedded.postgres import embedded_postgres
from cortex_cli.home import open_home
from cortex_core.keys import Keys
from cortex_core.progress import OnProgress
from cortex_core.settings import Settings
from cortex_core.text import is_loopback
from cortex_engine.worker.dispatch import dispatching
from cortex_engine.worker.heartbeat import Heartbeat
from cortex_engine.worker.journal import JournalWriter
from cortex_engine.worker.worker import Worker
from cortex_memory.interface import MemoryService
from cortex_memory.proxy import observed
from cortex_workspace.attachments.service import Attachments


def is_signup_open(settings: Settings, listener: socket.socket) -> bool:
    return settings.signup == "open" if settings.signup else is_loopback(listener.getsockname()[0])


def api_services(base: Base, memory: MemoryService, address: str, open_signup: bool) -> Services:
    site = Site(base.settings, base.keys, base.settings.public_url or address, open_signup)
    return Services.over(base.db, base.notifications, site, memory, base.gateway)


def api_app(services: Services, settings: Settings) -> ASGIApp:
    app = create_app()
    app.state.services = services
    return at_the_edge(app, settings)


@asynccontextmanager
async def working(base: Base, memory: MemoryService, executor_id: str) -> AsyncIterator[None]:
    """Take runs from the queue until the block ends. A process has one worker at most."""
    worker = Worker(
        executor_id,
        base.settings,
        base.db,
        base.notifications,
        base.gateway,
        memory,
        Attachments(base.db),
        registry_of(Kit.over(base.db, base.settings, base.keys, memory)),
        JournalWriter(base.db),
        Heartbeat(base.db, executor_id, base.settings.worker_timeout),
    )
    async with dispatching(worker, base.url):
        yield


@asynccontextmanager
async def all_in_one(
    settings: Settings, on_progress: OnProgress, address: str, open_signup: bool
) -> AsyncIterator[Services]:
    """Start everything, and stop it in reverse order: the worker first, Postgres last."""
    from cortex_memory.service import open_memory  # A separate API or worker must not load it.

    async with AsyncExitStack() as stack:
        start = stack.enter_async_context
        home = stack.enter_context(open_home(settings))
        if settings.database_url:
            url = settings.database_url.get_secret_value()
        else:
            url = await start(embedded_postgres(settings, on_progress))
        local_model = EmbeddedModel(settings, on_progress)
        stack.push_async_callback(local_model.close)
        base = await start(open_base(settings, Keys(home.secret), url, local_model))
        memory = observed(await start(open_memory(url, settings, base.gateway, on_progress)))
        await start(working(base, memory, home.executor_id))
        yield api_services(base, memory, address, open_signup)
