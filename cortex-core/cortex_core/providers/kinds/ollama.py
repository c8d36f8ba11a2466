"""Ollama. It drops the oldest messages of a prompt that is too long, and says nothing."""

from contextlib import suppress
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from cortex_core.providers.call import Call, Refusal
from cortex_core.providers.chat import OnText, Reply
from cortex_core.providers.kinds.compatible import Compatible
from cortex_core.providers.transport import Transport
from cortex_core.settings import Settings
from cortex_core.text import estimated_tokens

PORT = 11434
CONTEXT_KEPT_SECONDS = 60


class Ollama(Compatible):
    kind = "ollama"
    title = "Ollama"
    usual_url = f"http://localhost:{PORT}/v1"
    usual_context = 4_096

    @classmethod
    def address(cls, given: str | None, settings: Settings) -> str:
        return (given or cls.usual_url).removesuffix("/v1").removesuffix("/api") + "/v1"

    @classmethod
    def recognises(cls, compatible_url: str) -> bool:
        return urlsplit(compatible_url).port == PORT

    def options(self, call: Call) -> dict[str, Any]:
        """It thinks by default, which for a narrow question only takes time and context."""
        return {"reasoning_effort": "none"} if call.background or call.request.schema else {}

    async def complete(self, transport: Transport, call: Call, on_text: OnText) -> Reply:
        context = await self.context_of(transport, call.model)
        tokens = estimated_tokens(call.request.text)
        if tokens > context:
            raise Refusal(
                400,
                f"the prompt has about {tokens:,} tokens, and the context length is {context:,}; "
                "raise OLLAMA_CONTEXT_LENGTH",
            )
        return await super().complete(transport, call, on_text)

    async def context_of(self, transport: Transport, model: str) -> int:
        """It depends on the machine's memory, so only a loaded model can tell."""
        until, context = transport.kept.get((self, model), (0, None))
        if monotonic() > until:
            with suppress(Refusal, KeyError, TypeError):
                if (context := await self._loaded_context(transport, model)) is None:
                    await self._ask(transport, "generate", {"model": model, "stream": False})
                    context = await self._loaded_context(transport, model)
                transport.kept[self, model] = monotonic() + CONTEXT_KEPT_SECONDS, context
        if context is None:
            return await super().context_of(transport, model)
        return int(min(context, self.context_tokens or context))

    async def _loaded_context(self, transport: Transport, model: str) -> int | None:
        loaded = (await self._ask(transport, "ps", None))["models"]
        wanted = (it for it in loaded if it["name"] in (model, f"{model}:latest"))
        return next((int(it["context_length"]) for it in wanted), None)

    async def _ask(self, transport: Transport, route: str, body: Any) -> Any:
        url = f"{self.base_url.removesuffix('/v1')}/api/{route}"
        return await transport.json(url, self.headers, self.api_key, body, self.silence_seconds)
