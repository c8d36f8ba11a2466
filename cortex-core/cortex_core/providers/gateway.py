"""The gateway: picks the provider and model for a request, and sees the request through."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from pydantic import ValidationError

from cortex_core.db.connection import Database
from cortex_core.db.notifications import Notifications
from cortex_core.keys import Keys
from cortex_core.progress import Progress
from cortex_core.providers import saved_choice
from cortex_core.providers.call import Call, Refusal
from cortex_core.providers.chat import (
    Answer,
    ChatRequest,
    MemoryModel,
    OnText,
    OnWait,
    Reply,
    Wait,
    ignore,
)
from cortex_core.providers.client import ModelClient, open_client
from cortex_core.providers.errors import MalformedReply, ModelNotFound
from cortex_core.providers.local import LocalModel
from cortex_core.providers.provider import LOCAL_MEMORY, Provider
from cortex_core.providers.retries import with_retries
from cortex_core.providers.schemas import closed
from cortex_core.providers.service import Providers
from cortex_core.settings import Settings
from cortex_core.tasks import in_background
from cortex_core.words import WORD

PROGRESS_SECONDS = 1.0


@dataclass(frozen=True)
class Gateway:
    providers: Providers
    _client: ModelClient
    _local: LocalModel

    async def stream(self, request: ChatRequest, on_text: OnText, on_wait: OnWait) -> Reply:
        """Pass on the reply's text as it comes. Only a finished reply is returned."""
        provider = await self.providers.current()
        model, where = await self._model_for(provider, request)
        if provider.kind == "local":
            provider = await self._start_local(provider, on_wait)
        call = Call(provider, request, model, where, request.schema)
        if request.schema is not None:
            on_text = ignore  # Such a call may be made again, which would double the text.
        return await with_retries(call, lambda call: self._client.complete(call, on_text), on_wait)

    async def memory_model(self) -> MemoryModel:
        provider = await self.providers.current()
        if provider.memory_model == LOCAL_MEMORY:
            provider = Provider("local", provider.source)
        name = provider.memory_model or await self.providers.default_model(provider)
        return MemoryModel(name, provider)

    async def write(self, request: ChatRequest) -> Reply:
        call = await self._memory_call(request)
        return await with_retries(call, lambda call: self._client.complete(call, ignore), ignore)

    async def choose(self, request: ChatRequest, options: Sequence[str]) -> dict[str, float]:
        reply = await self.write(replace(request, max_tokens=1, wants_odds=True))
        said = reply.odds or dict.fromkeys(WORD.findall(reply.text)[:1], 1.0)
        odds = dict.fromkeys(options, 0.0)
        for token, chance in said.items():
            for option in options:
                if token.strip() and option.startswith(token.strip().lower()):
                    odds[option] += chance
        if not (total := sum(odds.values())):
            raise MalformedReply(f"{reply.model} did not answer the question; try another model.")
        return {option: chance / total for option, chance in odds.items()}

    async def ask(self, request: ChatRequest, answer: type[Answer]) -> Answer:
        return await self._json(await self._memory_call(request), answer)

    async def ask_at(
        self, provider: Provider, request: ChatRequest, answer: type[Answer], where: str
    ) -> Answer:
        """Ask any provider but the local one for JSON that validates as `answer`."""
        model = request.model or await self.providers.default_model(provider)
        return await self._json(Call(provider, request, model, where), answer)

    async def _memory_call(self, request: ChatRequest) -> Call:
        model = await self.memory_model()
        provider = model.provider
        if model.is_local:
            provider = await self._start_local(provider, ignore)
        else:
            request = replace(request, max_tokens=None, wants_odds=False)
        where = provider.where_to_change("CORTEX_MEMORY_MODEL")
        return Call(provider, request, model.name, where, background=True)

    async def _json(self, call: Call, answer: type[Answer]) -> Answer:
        async def send(call: Call) -> Answer:
            text = (await self._client.complete(call, ignore)).text
            try:
                # Without a schema to hold them, models wrap JSON in fences and remarks.
                return answer.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
            except ValidationError as error:
                raise Refusal(400, "invalid answer", "json_validate_failed") from error

        call = replace(call, schema=closed(answer.model_json_schema()))
        return await with_retries(call, send, ignore)

    async def _model_for(self, provider: Provider, request: ChatRequest) -> tuple[str, str]:
        """The model, and where the user would change it."""
        if request.has_images:
            if provider.vision_model is None:
                raise ModelNotFound(f"An image needs a vision model; {provider.vision_cure}.")
            return provider.vision_model, provider.where_to_change("CORTEX_VISION_MODEL")
        if request.model and provider.kind != "local":
            return request.model, "in this agent's configuration"
        model = await self.providers.default_model(provider)
        return model, provider.where_to_change("CORTEX_MODEL")

    async def _start_local(self, provider: Provider, on_wait: OnWait) -> Provider:
        if self._local.status().state == "running":
            endpoint = await self._local.start()
        else:
            try:
                async with in_background(self._report_preparation(on_wait)):
                    endpoint = await self._local.start()
            finally:
                on_wait(None)
        return replace(provider, base_url=endpoint.base_url, api_key=endpoint.api_key)

    async def _report_preparation(self, on_wait: OnWait) -> None:
        reported = None
        while True:
            status = self._local.status()
            progress = status.progress or Progress(label=f"Starting {status.name}")
            if progress != reported:
                on_wait(Wait("download", progress.label, progress=progress))
                reported = progress
            await asyncio.sleep(PROGRESS_SECONDS)


@asynccontextmanager
async def open_gateway(
    db: Database, notifications: Notifications, settings: Settings, keys: Keys, local: LocalModel
) -> AsyncIterator[Gateway]:
    async with open_client() as client:
        providers = Providers(db, settings, keys, client, local)
        with notifications.subscribe(saved_choice.CHANGED, providers.changed):
            yield Gateway(providers, client, local)
