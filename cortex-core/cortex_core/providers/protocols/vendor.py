"""Vendors with protocols of their own, which Pydantic AI speaks. It loads on first use."""

import asyncio
from abc import abstractmethod
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar

from cortex_core.providers.call import Call, Refusal
from cortex_core.providers.chat import OnText, Reply
from cortex_core.providers.provider import Provider
from cortex_core.providers.transport import CONNECT_SECONDS, Transport

if TYPE_CHECKING:
    from httpx2 import AsyncClient
    from pydantic_ai.models import Model

BRIDGE = "cortex_core.providers.protocols.pydantic_ai_bridge"
MOST_KEPT = 1_000


@dataclass(frozen=True)
class Vendor(Provider):
    sees_images = True
    model_settings: ClassVar[dict[str, Any]] = {}

    @abstractmethod
    def library_model(self, name: str, http: "AsyncClient") -> "Model":
        """Import the vendor's modules in here, and turn its own retries off."""

    async def complete(self, transport: Transport, call: Call, on_text: OnText) -> Reply:
        if not self.api_key:  # The libraries would take one from the environment.
            raise Refusal(401, "no key")
        kept = transport.kept
        if (model := kept.get((self, call.model))) is None:
            if Vendor not in kept:
                kept[Vendor] = http = await asyncio.to_thread(self._http_client)
                transport.closing.push_async_callback(http.aclose)
            model = await asyncio.to_thread(self.library_model, call.model, kept[Vendor])
            if len(kept) < MOST_KEPT:
                kept[self, call.model] = model
        reply: Reply = await import_module(BRIDGE).complete(
            model, call, self.model_settings, self.api_key, on_text
        )
        return reply

    def _http_client(self) -> "AsyncClient":
        import httpx2

        import_module(BRIDGE)
        timeout = httpx2.Timeout(self.silence_seconds, connect=CONNECT_SECONDS)
        return httpx2.AsyncClient(timeout=timeout, limits=httpx2.Limits(max_connections=None))
