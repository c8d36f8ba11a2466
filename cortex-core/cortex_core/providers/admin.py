"""What admins do to providers. Each change holds from the next model call on, with no restart."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from uuid import UUID

from pydantic import SecretStr

from cortex_core.errors import CortexError, InvalidRequest, NotFound, SetupError
from cortex_core.providers import repository, trial
from cortex_core.providers.choices import provider_for
from cortex_core.providers.client import ModelClient
from cortex_core.providers.errors import ModelError
from cortex_core.providers.models import (
    ListedProvider,
    ModelRole,
    ProviderCheck,
    ProviderChoice,
    ProviderStatus,
    RoleChoice,
)
from cortex_core.providers.provider import DEFAULT, LOCAL_MEMORY, Provider
from cortex_core.providers.service import Providers
from cortex_core.text import listed

MOST_PROVIDERS = 100  # For the installation, and for each org.
OLLAMA_SECONDS = 2


class NameTaken(CortexError):
    status = 409
    code = "name_taken"


class ProviderInUse(CortexError):
    status = 409
    code = "provider_in_use"


@dataclass(frozen=True)
class ProviderAdmin:
    providers: Providers
    client: ModelClient
    _preparing: set[asyncio.Task[None]] = field(default_factory=set)

    async def status(self, can_change: bool) -> ProviderStatus:
        provider, local = await self.providers.default(), self.client.transport.local.status()
        return ProviderStatus(
            **dict(self.shown(provider, can_change)),
            source=provider.source,
            memory_model=provider.memory_model,
            local=local,
            needs_choice=provider.source == "default" and local.state in ("absent", "failed"),
        )

    def shown(self, provider: Provider, can_change: bool) -> ListedProvider:
        is_usual = provider.base_url == provider.address(None, self.providers.settings)
        shows_address = can_change and not (is_usual and provider.needs_key)
        model = self.client.transport.local.status().name if provider.is_local else provider.model
        return ListedProvider(
            **vars(provider)
            | {"base_url": (shows_address and provider.base_url) or None, "model": model},
            kind=provider.kind,
            is_default=provider.name == DEFAULT,
            has_key=provider.api_key is not None,
            can_change=can_change,
        )

    async def own(self, org_id: UUID | None, name: str) -> Provider:
        if provider := (await self.providers.catalog()).named.get((org_id, name.lower())):
            return provider
        raise NotFound("provider")

    async def offered_models(self, provider: Provider) -> list[str]:
        """Those that an agent can name. The local model has no alternatives."""
        with suppress(ModelError):  # Its message may name an address that only admins are shown.
            return [] if provider.is_local else sorted(await self.client.models(provider))
        return []

    async def local_ollama(self) -> tuple[str, list[str]] | None:
        """Its address and chat models, if one is running beside Cortex."""
        settings = self.providers.settings
        if settings.ollama_url != "off":
            choice = ProviderChoice(kind="ollama", base_url=settings.ollama_url)
            with suppress(CortexError, TimeoutError):
                async with asyncio.timeout(OLLAMA_SECONDS):
                    provider = provider_for(choice, "saved", settings)
                    return provider.base_url, await self.client.models(provider)
        return None

    async def check(self, choice: ProviderChoice, org_id: UUID | None, name: str) -> ProviderCheck:
        provider = self._provider(await self._with_key(choice, org_id, name), org_id, name)
        return await trial.check(self.client, provider, every_feature=True)

    async def choose_default(self, choice: ProviderChoice | None) -> None:
        choice = choice and await self._tried(choice, None, DEFAULT)
        async with self.providers.changing() as conn:
            await repository.set_default(conn, self.providers.keys, choice)
        if choice and (await self.providers.default()).memory_model == LOCAL_MEMORY:
            self._preparing.add(task := asyncio.create_task(self._prepare_local()))
            task.add_done_callback(self._preparing.discard)

    async def save(
        self, choice: ProviderChoice, org_id: UUID | None, name: str, replaces: bool
    ) -> Provider:
        taken = NameTaken(f"There is a provider called “{name}” already. Choose another name.")
        others = [it for owner, it in (await self.providers.catalog()).named if owner == org_id]
        if not replaces and name.lower() in (DEFAULT, *others):
            raise taken
        if not replaces and len(others) >= MOST_PROVIDERS:
            raise InvalidRequest(f"There can be {MOST_PROVIDERS} providers. Remove one first.")
        choice = await self._tried(choice, org_id, name)
        async with self.providers.changing() as conn:
            if replaces:
                await repository.delete(conn, org_id, name)
            if not await repository.add(conn, self.providers.keys, org_id, name, choice):
                raise taken
        return await self.own(org_id, name)

    async def remove(self, provider: Provider) -> None:
        catalog = await self.providers.catalog()
        if roles := [
            role
            for role, choice in catalog.roles.items()
            if any(it and catalog.find(it.provider) == provider for it in (choice, choice.fallback))
        ]:
            raise ProviderInUse(f"It serves as the {listed(roles)} model. Choose another first.")
        async with self.providers.changing() as conn:
            await repository.delete(conn, provider.org_id, provider.name)

    async def set_role(self, role: ModelRole, choice: RoleChoice) -> None:
        catalog = await self.providers.catalog()
        for it in filter(None, (choice, choice.fallback)):
            catalog.get(it.provider)
        async with self.providers.changing() as conn:
            await repository.set_role(conn, role, choice)

    def _provider(self, choice: ProviderChoice, org_id: UUID | None, name: str) -> Provider:
        provider = provider_for(choice, "saved", self.providers.settings, name, org_id)
        if org_id and (provider.is_local or provider.memory_model == LOCAL_MEMORY):
            raise InvalidRequest("Only the admin of this Cortex can offer its local model.")
        return provider

    async def _tried(
        self, choice: ProviderChoice, org_id: UUID | None, name: str
    ) -> ProviderChoice:
        choice = await self._with_key(choice, org_id, name)
        provider = self._provider(choice, org_id, name)
        checked = await trial.check(self.client, provider, every_feature=False)
        if provider.model or provider.is_local:
            return choice
        return choice.model_copy(update={"model": checked.model})  # A server's list changes.

    async def _with_key(
        self, choice: ProviderChoice, org_id: UUID | None, name: str
    ) -> ProviderChoice:
        """Fill in the key in use, but never for another address: that would hand it over."""
        current = (await self.providers.catalog()).find(name, org_id)
        if choice.api_key or not (current and current.api_key and current.org_id == org_id):
            return choice
        if (
            choice.api_key is None
            and self._provider(choice, org_id, name).base_url == current.base_url
        ):
            return choice.model_copy(update={"api_key": SecretStr(current.api_key)})
        return choice

    async def _prepare_local(self) -> None:
        with suppress(SetupError):  # The model's status carries the reason.
            await self.client.transport.local.start()
