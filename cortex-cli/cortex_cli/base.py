"""What the API, the worker and the memory service each stand on."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from cortex_core.db.connection import Database, open_database
from cortex_core.db.migrate import migrate
from cortex_core.db.notifications import Notifications, open_notifications
from cortex_core.keys import Keys
from cortex_core.providers.gateway import Gateway, open_gateway
from cortex_core.providers.local import LocalModel
from cortex_core.settings import Settings


@dataclass(frozen=True)
class Base:
    settings: Settings
    keys: Keys
    url: str = field(repr=False)
    db: Database
    notifications: Notifications
    gateway: Gateway


@asynccontextmanager
async def open_base(
    settings: Settings, keys: Keys, url: str, local_model: LocalModel
) -> AsyncIterator[Base]:
    await migrate(url)
    async with (
        open_database(url) as db,
        open_notifications(url) as notifications,
        open_gateway(db, notifications, settings, keys, local_model) as gateway,
    ):
        await gateway.providers.catalog()  # From now on it is known, also during an outage.
        yield Base(settings, keys, url, db, notifications, gateway)
