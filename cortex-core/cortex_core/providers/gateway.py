"""The gateway: picks the provider and model for a request, and its fallback if that one fails."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from pydantic import ValidationError

from cortex_core.db.connection import Database
from cortex_core.db.notifications import Notifications
from cortex_core.keys import Keys
from cortex_core.providers import repository
from cortex_core.providers.call import Call, Refusal
from cortex_core.providers.chat import (
    Answer,
    ChatRequest,
    MemoryModel,
    OnText,
    OnWait,
    Reply,
    ignore,
)
from cortex_core.providers.choices import LOCAL, provider_for
from cortex_core.providers.client import ModelClient
from cortex_core.providers.errors import (
    AllowanceSpent,
    IncompleteReply,
    MalformedReply,
    ModelError,
    ModelNotFound,
    ModelRefused,
)
from cortex_core.providers.local import LocalModel
from cortex_core.providers.models import RoleChoice
from cortex_core.providers.provider import LOCAL_MEMORY, Provider
from cortex_core.providers.schemas import closed
from cortex_core.providers.service import Providers
from cortex_core.providers.transport import open_transport
from cortex_core.settings import Settings
from cortex_core.words import WORD


@dataclass(frozen=True)
class Gateway:
    providers: Providers
    client: ModelClient

    async def stream(self, request: ChatRequest, on_text: OnText, on_wait: OnWait) -> Reply:
        """Pass on the reply's text as it comes. Only a finished reply is returned."""
        provider = await self.provider_of(request)
        return await self._complete(provider, request, "in this node's settings", on_text, on_wait)

    async def provider_of(self, request: ChatRequest) -> Provider:
        return (await self.providers.catalog()).get(request.provider, request.owner_id)

    async def context_of(self, request: ChatRequest) -> int:
        provider = await self.provider_of(request)
        model = request.model or await self.client.default_model(provider)
        return await self.client.context_of(provider, model)

    async def memory_model(self) -> MemoryModel:
        provider, choice = await self._memory_choice()
        name = choice.model or await self.client.default_model(provider)
        return MemoryModel(name, provider.is_local, (provider, choice))

    async def write(self, request: ChatRequest) -> Reply:
        return await self._for_memory(request, ignore)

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
        read = reader_of(answer)
        return read(await self._for_memory(asking(request, answer), read))

    async def ask_at(
        self, provider: Provider, request: ChatRequest, answer: type[Answer], where: str
    ) -> Answer:
        """Ask this provider for JSON that validates as `answer`."""
        read = reader_of(answer)
        return read(await self._complete(provider, asking(request, answer), where, check=read))

    async def write_at(self, provider: Provider, request: ChatRequest, where: str) -> Reply:
        """Ask this provider for text, for someone who is waiting."""
        return await self._complete(provider, request, where)

    async def _memory_choice(self) -> tuple[Provider, RoleChoice]:
        catalog = await self.providers.catalog()
        choice = catalog.roles.get("memory", RoleChoice())
        provider = catalog.get(choice.provider)
        model = choice.model or provider.memory_model
        if model == LOCAL_MEMORY:
            provider, model = provider_for(LOCAL, provider.source, self.providers.settings), None
        return provider, choice.model_copy(update={"model": model})

    async def _for_memory(self, request: ChatRequest, check: Callable[[Reply], object]) -> Reply:
        provider, choice = await self._memory_choice()
        request = replace(request, model=choice.model, fallback=choice.fallback)
        where = provider.where_to_change("CORTEX_MEMORY_MODEL")
        return await self._complete(provider, request, where, check=check, background=True)

    async def _complete(
        self,
        provider: Provider,
        request: ChatRequest,
        where: str,
        on_text: OnText = ignore,
        on_wait: OnWait = ignore,
        check: Callable[[Reply], object] = ignore,
        background: bool = False,
    ) -> Reply:
        try:
            call = await self._call(provider, request, where, background)
            return await self.client.complete(provider, call, on_text, on_wait, check)
        except (IncompleteReply, ModelRefused):
            raise  # Part of an answer may have been shown, and a refusal is an answer.
        except ModelError as error:
            if (fallback := request.fallback) is None:
                raise
            request = replace(request, **dict(fallback), fallback=None)
            other = await self.provider_of(request)
            try:
                reply = await self._complete(
                    other, request, where, on_text, on_wait, check, background
                )
            except AllowanceSpent:
                raise
            except ModelError as second:
                second.args = (f"{error} The fallback failed too. {second}",)
                raise
            return replace(reply, fell_back=str(error))

    async def _call(
        self, provider: Provider, request: ChatRequest, where: str, background: bool
    ) -> Call:
        model = None if provider.is_local else request.model
        if request.has_images and provider.vision_model:
            model, where = provider.vision_model, provider.where_to_change("CORTEX_VISION_MODEL")
        elif request.has_images and not provider.sees_images:
            raise ModelNotFound(f"An image needs a vision model; {provider.vision_cure}.")
        elif model is None:
            model = await self.client.default_model(provider)
            where = where if background else provider.where_to_change("CORTEX_MODEL")
        if background and not provider.is_local:
            request = replace(request, max_tokens=provider.memory_max_tokens, wants_odds=False)
        elif request.max_tokens is None and provider.usual_max_tokens:
            request = replace(request, max_tokens=provider.usual_max_tokens)
        return Call(request, model, where, background=background)


def asking(request: ChatRequest, answer: type[Answer]) -> ChatRequest:
    return replace(request, schema=closed(answer.model_json_schema()))


def reader_of(answer: type[Answer]) -> Callable[[Reply], Answer]:
    def read(reply: Reply) -> Answer:
        text = reply.text
        try:
            # Without a schema to hold them, models wrap JSON in fences and remarks.
            return answer.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
        except ValidationError as error:
            raise Refusal(400, "invalid answer", "json_validate_failed") from error

    return read


@asynccontextmanager
async def open_gateway(
    db: Database, notifications: Notifications, settings: Settings, keys: Keys, local: LocalModel
) -> AsyncIterator[Gateway]:
    async with open_transport(local) as transport:
        providers = Providers(db, settings, keys)
        with notifications.subscribe(repository.CHANGED, providers.changed):
            yield Gateway(providers, ModelClient(transport, providers))
