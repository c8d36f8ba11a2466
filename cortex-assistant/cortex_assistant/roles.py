"""The models that route, plan and read confirmations. Each can have a provider of its own."""

import asyncio
from dataclasses import dataclass, replace
from typing import Literal

from cortex_core.providers.chat import Answer, ChatRequest, Message
from cortex_core.providers.errors import ModelUnreachable
from cortex_core.providers.gateway import Gateway
from cortex_core.providers.models import ProviderChoice
from cortex_core.providers.provider import Provider, provider_for
from cortex_core.settings import Settings

Role = Literal["router", "planner", "confirmation"]

# Someone is waiting for a reply and the rules can give one, so no rate limit is sat out.
PATIENCE_SECONDS = 15


@dataclass(frozen=True)
class Roles:
    gateway: Gateway
    settings: Settings

    async def provider(self, role: Role) -> Provider | None:
        """None when only the embedded model is there, which is too small for this work."""
        where, model, key = (
            getattr(self.settings, f"{role}_{part}") for part in ("provider", "model", "api_key")
        )
        current = await self.gateway.providers.current()
        if where is None:
            return (
                None if current.kind == "local" else replace(current, model=model or current.model)
            )
        if where == "groq":
            key = key or self.settings.groq_api_key or (current.kind == "groq" and current.api_key)
            choice = ProviderChoice(kind="groq", api_key=key or None, model=model)
        else:
            choice = ProviderChoice(kind="compatible", base_url=where, api_key=key, model=model)
        return provider_for(choice, "environment", self.settings)

    async def ask(self, role: Role, instructions: str, task: str, answer: type[Answer]) -> Answer:
        """Raises `ModelError`."""
        provider = await self.provider(role)
        if provider is None:
            raise ModelUnreachable(f"No model is set as the {role}.")
        request = ChatRequest((Message("system", instructions), Message("user", task)), None, 0)
        where = f"with CORTEX_{role.upper()}_MODEL"
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                return await self.gateway.ask_at(provider, request, answer, where)
        except TimeoutError:
            raise ModelUnreachable(f"The {role} gave no answer in {PATIENCE_SECONDS} s.") from None
