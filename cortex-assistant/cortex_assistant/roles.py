"""The models that route, plan and read confirmations. Each can have a provider of its own."""

import asyncio
from dataclasses import dataclass, replace
from typing import Literal
from uuid import UUID

from cortex_core.providers.chat import Answer, ChatRequest, Message
from cortex_core.providers.choices import provider_for
from cortex_core.providers.errors import ModelUnreachable
from cortex_core.providers.gateway import Gateway
from cortex_core.providers.meter import metered, record
from cortex_core.providers.models import ProviderChoice
from cortex_core.providers.provider import Provider
from cortex_core.settings import Settings

Role = Literal["router", "planner", "confirmation"]

# Someone is waiting for a reply and the rules can give one, so no rate limit is sat out.
PATIENCE_SECONDS = 15


@dataclass(frozen=True)
class Roles:
    gateway: Gateway
    settings: Settings
    user_id: UUID | None = None  # Whom the calls count toward.

    async def provider(self, role: Role) -> Provider | None:
        """None when only the embedded model is there, which is too small for this work."""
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
            return None if found.is_local else replace(found, model=model)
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
        """Raises `ModelError`."""
        provider = await self.provider(role)
        if provider is None:
            raise ModelUnreachable(f"No model is set as the {role}.")
        roles = (await self.gateway.providers.catalog()).roles
        chosen = roles.get(role) or roles.get("assistant")
        messages = (Message("system", instructions), Message("user", task))
        request = ChatRequest(messages, provider.model, 0, fallback=chosen and chosen.fallback)
        where = f"in Settings or with CORTEX_{role.upper()}_MODEL"
        with metered() as spent:
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    return await self.gateway.ask_at(provider, request, answer, where)
            except TimeoutError:
                message = f"The {role} gave no answer in {PATIENCE_SECONDS} s."
                raise ModelUnreachable(message) from None
            finally:
                if spent and self.user_id:
                    await record(self.gateway.providers.db, spent, self.user_id, "assistant")
