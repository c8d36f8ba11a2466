"""Puts the services together. Only this package knows their implementations.

Each piece stands on a `Base`. `all_in_one` has them all; `split/` has one to a process.
"""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from starlette.types import ASGIApp

from cortex_api.app import create_app
from cortex_api.http.edge import at_the_edge
from cortex_api.services import Services, Site
from cortex_assistant.threads.scheduled import forget_threads, post_thread
from cortex_cli.base import Base, open_base
from cortex_cli.embedded.chat_model import EmbeddedModel
from cortex_cli.embedded.postgres import embedded_postgres
from cortex_cli.home import open_home
from cortex_core.address_guard import AddressGuard
from cortex_core.keys import Keys
from cortex_core.mail import Mailer
from cortex_core.progress import OnProgress
from cortex_core.settings import Settings
from cortex_engine.executions.starter import Starter
from cortex_engine.graph.blueprint import Blueprints
from cortex_engine.subjects.erasure import Erasures
from cortex_engine.tools.registry import Registry
from cortex_engine.triggers.alerts import Alerts
from cortex_engine.triggers.deliveries import Deliveries
from cortex_engine.triggers.launcher import Launcher
from cortex_engine.triggers.loops import TriggerLoops
from cortex_engine.worker.attempt.journal import JournalWriter
from cortex_engine.worker.heartbeat import Heartbeat
from cortex_engine.worker.queue.dispatch import dispatching
from cortex_engine.worker.worker import Worker
from cortex_memory.interface import MemoryService
from cortex_memory.proxy import observed
from cortex_tools.kit import Kit
from cortex_tools.registry import registry_of
from cortex_workspace.accounts.admission import SETUP_PAGE
from cortex_workspace.attachments.service import Attachments
from cortex_workspace.canvases.service import Canvases
from cortex_workspace.pools.service import Pools


def api_services(base: Base, memory: MemoryService, address: str) -> Services:
    site = Site(base.settings, base.keys, base.settings.public_url or address)
    return Services.over(base.db, base.notifications, site, memory, base.gateway)


async def print_setup_link(services: Services) -> None:
    if token := await services.accounts.admission.setup_token():
        link = services.recovery.mailer.link(SETUP_PAGE, token)
        print(f"Create the first account, which is the admin, at {link}", flush=True)


def api_app(services: Services, settings: Settings) -> ASGIApp:
    app = create_app()
    app.state.services = services
    return at_the_edge(app, settings)


@asynccontextmanager
async def working(
    base: Base, memory: MemoryService, executor_id: str, address: str
) -> AsyncIterator[None]:
    """Take runs from the queue until the block ends. A process has one worker at most."""
    kit = Kit.over(base.db, base.settings, base.keys, memory)
    tools = registry_of(kit)
    worker = Worker(
        executor_id,
        base.settings,
        base.db,
        base.notifications,
        base.gateway,
        memory,
        Attachments(base.db),
        tools,
        JournalWriter(base.db),
        Heartbeat(base.db, executor_id, base.settings.worker_timeout),
        kit.profiles.time_zone,
    )
    triggers = _trigger_loops(base, kit, tools, address)
    erasures = Erasures(base.db, worker.executions, partial(forget_threads, base.db))
    async with dispatching(worker, triggers, erasures, base.url):
        yield


def _trigger_loops(base: Base, kit: Kit, tools: Registry, address: str) -> TriggerLoops:
    db, settings = base.db, base.settings
    blueprints = Blueprints(Canvases(db), Pools(db), tools, base.gateway.providers)
    starter = Starter(db, blueprints, Attachments(db), settings.user_queue)
    alerts = Alerts(db, Mailer(settings, settings.public_url or address))
    guard = AddressGuard(settings.allowed_addresses)
    deliveries = Deliveries(db, base.keys, guard, alerts, partial(post_thread, kit))
    return TriggerLoops(base.notifications, Launcher(db, starter, base.keys), deliveries)


@asynccontextmanager
async def all_in_one(
    settings: Settings, on_progress: OnProgress, address: str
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
        await start(working(base, memory, home.executor_id, address))
        yield api_services(base, memory, address)
