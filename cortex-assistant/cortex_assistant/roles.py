"""The models that route, plan and read confirmations. Each can have a provider of its own."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from time import monotonic
from typing import Literal, Protocol
from uuid import UUID

from cortex_core.providers.chat import Answer, ChatRequest, Message, ModelChoice, Reply
from cortex_core.providers.choices import provider_for
from cortex_core.providers.errors import ModelUnreachable
from cortex_core.providers.gateway import Gateway
from cortex_core.providers.meter import metered, record
from cortex_core.providers.models import ProviderChoice
from cortex_core.providers.provider import Provider
from cortex_core.settings import Settings

Role = Literal["router", "planner", "confirmation"]

# Someone is waiting for a reply, so no rate limit and no download is sat out.
PATIENCE_SECONDS = 15
# For all of a turn's questions. On a small CPU, reading one for the first time takes a minute.
LOCAL_PATIENCE_SECONDS = 300


class Models(Protocol):
    async def write(self, role: Role, request: ChatRequest) -> Reply:
        """Raises `CortexError`."""


@dataclass(frozen=True)
class Roles:
    gateway: Gateway
    settings: Settings
    user_id: UUID | None = None  # Whom the calls count toward.
    since: float = field(default_factory=monotonic)

    def for_turn(self, user_id: UUID) -> "Roles":
        return Roles(self.gateway, self.settings, user_id)

    async def can_plan(self) -> bool:
        """The local model answers narrow questions, but is too small to write a plan."""
        return not (await self.provider("planner")).is_local

    async def provider(self, role: Role) -> Provider:
        where, model, key = (
            getattr(self.settings, f"{role}_{part}") for part in ("provider", "model", "api_key")
        )
        catalog = await self.gateway.providers.catalog()
        chosen = catalog.roles.get(role) or (
            None if where or model else catalog.roles.get("assistant")
        )
        if chosen or where is None:
            found = catalog.get(chosen.provider if chosen else None)
            model = (chosen.model if chosen else model) or found.model
            return found if found.is_local else replace(found, model=model)
        kind, address = ("groq", None) if where == "groq" else ("compatible", where)
        choice = ProviderChoice(kind=kind, base_url=address, api_key=key, model=model)
        provider = provider_for(choice, "environment", self.settings)
        if address is None and provider.api_key is None:
            own = self.settings.groq_api_key
            shared = (
                catalog.default.api_key if catalog.default.base_url == provider.base_url else None
            )
            return replace(provider, api_key=own.get_secret_value() if own else shared)
        return provider

    async def ask(self, role: Role, instructions: str, task: str, answer: type[Answer]) -> Answer:
        """For JSON, which takes a provider. Raises `ModelError`."""
        provider = await self.provider(role)
        if provider.is_local:
            raise ModelUnreachable(f"No provider is set as the {role}.")
        messages = (Message("system", instructions), Message("user", task))
        request = ChatRequest(messages, provider.model, 0, fallback=await self._fallback(role))
        async with self._asking(role, provider):
            return await self.gateway.ask_at(provider, request, answer, _where(role))

    async def write(self, role: Role, request: ChatRequest) -> Reply:
        provider = await self.provider(role)
        request = replace(request, model=provider.model, fallback=await self._fallback(role))
        if not provider.is_local:  # It may spend tokens on reasoning.
            request = replace(request, max_tokens=provider.memory_max_tokens, wants_odds=False)
        async with self._asking(role, provider):
            return await self.gateway.write_at(provider, request, _where(role))

    async def _fallback(self, role: Role) -> ModelChoice | None:
        roles = (await self.gateway.providers.catalog()).roles
        chosen = roles.get(role) or roles.get("assistant")
        return chosen.fallback if chosen else None

    @asynccontextmanager
    async def _asking(self, role: Role, provider: Provider) -> AsyncIterator[None]:
        seconds: float = PATIENCE_SECONDS
        late = f"The {role} gave no answer in {PATIENCE_SECONDS} s."
        if provider.is_local:
            local = self.gateway.client.transport.local.status()
            late = f"{local.name} is still being prepared."
            if local.state in ("installed", "running"):
                seconds = self.since + LOCAL_PATIENCE_SECONDS - monotonic()
                late = f"{local.name} gave no answer in {LOCAL_PATIENCE_SECONDS} s."
        with metered() as spent:
            try:
                async with asyncio.timeout(seconds):
                    yield
            except TimeoutError:
                raise ModelUnreachable(late) from None
            finally:
                if spent and self.user_id:
                    await record(self.gateway.providers.db, spent, self.user_id, "assistant")


def _where(role: Role) -> str:
    return f"in Settings or with CORTEX_{role.upper()}_MODEL"
