"""Which providers there are. Every process keeps that in memory, and hears of each change."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from uuid import UUID

from cortex_core.db.connection import CONNECTION_LOST, Connection, Database
from cortex_core.keys import Keys
from cortex_core.providers import repository
from cortex_core.providers.choices import provider_for, unsaved_provider
from cortex_core.providers.errors import UnknownProvider
from cortex_core.providers.models import ModelRole, Price, RoleChoice
from cortex_core.providers.provider import DEFAULT, Provider
from cortex_core.settings import Settings


@dataclass(frozen=True)
class Catalog:
    default: Provider
    named: dict[tuple[UUID | None, str], Provider]  # By org and name in lower case.
    roles: dict[ModelRole, RoleChoice]
    prices: dict[str, Price]
    budgets: dict[UUID, float]

    def find(self, name: str | None, owner_id: UUID | None = None) -> Provider | None:
        """An org's own comes before the installation's of the same name."""
        if (name := (name or "").strip().lower()) in ("", DEFAULT):
            return self.default
        return self.named.get((owner_id, name)) or self.named.get((None, name))

    def get(self, name: str | None, owner_id: UUID | None = None) -> Provider:
        if provider := self.find(name, owner_id):
            return provider
        raise UnknownProvider(f"There is no provider called “{name}”. Add it in Settings.")


class Providers:
    """For the default, a saved choice outranks the environment, which outranks the local model."""

    def __init__(self, db: Database, settings: Settings, keys: Keys) -> None:
        self.db = db
        self.settings = settings
        self.keys = keys
        self._unsaved = unsaved_provider(settings)
        self._catalog: Catalog | None = None
        self._last_known: Catalog | None = None
        self._changes = 0

    async def catalog(self) -> Catalog:
        while self._catalog is None:
            changes = self._changes
            try:
                saved = await repository.load(self.db, self.keys)
            except CONNECTION_LOST:
                if self._last_known is None:
                    raise
                return self._last_known  # An agent must not fail because Postgres is restarting.
            if changes == self._changes:
                self._catalog = self._last_known = self._catalog_of(saved)
        return self._catalog

    async def default(self) -> Provider:
        return (await self.catalog()).default

    def changed(self) -> None:
        self._catalog = None
        self._changes += 1

    @asynccontextmanager
    async def changing(self) -> AsyncIterator[Connection]:
        async with self.db.acquire() as conn, conn.transaction():
            yield conn
            await conn.execute("SELECT pg_notify('cortex', $1)", repository.CHANGED)
        self.changed()

    def _catalog_of(self, saved: repository.Saved) -> Catalog:
        default = saved.default and provider_for(saved.default, "saved", self.settings)
        named = {
            (org_id, name.lower()): provider_for(choice, "saved", self.settings, name, org_id)
            for (org_id, name), choice in saved.named.items()
        }
        return Catalog(default or self._unsaved, named, saved.roles, saved.prices, saved.budgets)
