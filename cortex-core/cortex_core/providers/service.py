"""Which provider is in use, and changing it without a restart."""

import asyncio
from contextlib import suppress

from pydantic import SecretStr

from cortex_core.db.connection import CONNECTION_LOST, Database
from cortex_core.errors import InvalidRequest, SetupError
from cortex_core.keys import Keys
from cortex_core.providers import saved_choice
from cortex_core.providers.call import Call, Refusal
from cortex_core.providers.chat import ChatRequest, Message, ignore
from cortex_core.providers.client import ModelClient
from cortex_core.providers.errors import IncompleteReply, ModelNotFound, ModelUnreachable
from cortex_core.providers.local import LocalModel
from cortex_core.providers.models import ProviderCheck, ProviderChoice, ProviderStatus
from cortex_core.providers.provider import LOCAL_MEMORY, Provider, choice_in, provider_for
from cortex_core.providers.retries import explain, with_retries
from cortex_core.settings import Settings

TRIAL = ChatRequest((Message("user", "Say OK."),), max_tokens=16)
TRIAL_SECONDS = 90  # Long enough for Ollama to load a model from disk.


class Providers:
    """A saved choice outranks the environment, which outranks the embedded model."""

    def __init__(
        self, db: Database, settings: Settings, keys: Keys, client: ModelClient, local: LocalModel
    ) -> None:
        self._db = db
        self._settings = settings
        self._keys = keys
        self._client = client
        self._local = local
        self._unsaved = _unsaved_provider(settings)
        self._current: Provider | None = None
        self._last_known: Provider | None = None
        self._changes = 0
        self._first_models: dict[Provider, str] = {}
        self._preparing: asyncio.Task[None] | None = None

    async def current(self) -> Provider:
        while self._current is None:
            changes = self._changes
            try:
                saved = await saved_choice.load(self._db, self._keys)
            except CONNECTION_LOST:
                if self._last_known is None:
                    raise
                return self._last_known  # An agent must not fail because Postgres is restarting.
            if changes == self._changes:
                self._current = self._last_known = self._provider(saved) if saved else self._unsaved
        return self._current

    def changed(self) -> None:
        self._current = None
        self._changes += 1
        self._first_models.clear()

    async def default_model(self, provider: Provider) -> str:
        if provider.kind == "local":
            return self._local.status().name
        if provider.model:
            return provider.model
        if provider not in self._first_models:
            self._first_models[provider] = _first(provider, await self._models(provider))
        return self._first_models[provider]

    async def status(self, can_change: bool) -> ProviderStatus:
        provider = await self.current()
        local = self._local.status()
        shows_address = can_change and provider.kind == "compatible"
        return ProviderStatus(
            kind=provider.kind,
            source=provider.source,
            base_url=provider.base_url if shows_address else None,
            has_key=provider.api_key is not None,
            model=local.name if provider.kind == "local" else provider.model,
            memory_model=provider.memory_model,
            vision_model=provider.vision_model,
            local=local,
            needs_choice=provider.source == "default" and local.state in ("absent", "failed"),
            can_change=can_change,
        )

    async def offered_models(self) -> list[str]:
        """Those that an agent can name. The local model has no alternatives."""
        provider = await self.current()
        return [] if provider.kind == "local" else sorted(await self._models(provider))

    async def check(self, choice: ProviderChoice) -> ProviderCheck:
        provider = self._provider(await self._with_key(choice))
        if provider.kind == "local":
            name = self._local.status().name
            return ProviderCheck(models=[name], model=name, memory_model=LOCAL_MEMORY)
        models = await self._models(provider)
        model = provider.model or _first(provider, models)
        memory_model = provider.memory_model or model
        for candidate in dict.fromkeys([model, memory_model]):
            if candidate != LOCAL_MEMORY:
                await self._try(provider, candidate, models)
        return ProviderCheck(models=sorted(models), model=model, memory_model=memory_model)

    async def choose(self, choice: ProviderChoice) -> None:
        choice = await self._with_key(choice)
        checked = await self.check(choice)
        if choice.kind == "compatible":
            # The order of a server's list changes as models are added.
            choice = choice.model_copy(update={"model": checked.model})
        await saved_choice.save(self._db, self._keys, choice)
        self.changed()
        if LOCAL_MEMORY in (choice.kind, choice.memory_model):
            self._preparing = asyncio.create_task(self._prepare_local())

    async def forget(self) -> None:
        await saved_choice.delete(self._db)
        self.changed()

    def _provider(self, choice: ProviderChoice) -> Provider:
        return provider_for(choice, "saved", self._settings)

    async def _with_key(self, choice: ProviderChoice) -> ProviderChoice:
        """Fill in the key in use, but never for another address: that would hand it over."""
        current = await self.current()
        same_address = self._provider(choice).base_url == current.base_url
        if choice.api_key is None and current.api_key and same_address:
            return choice.model_copy(update={"api_key": SecretStr(current.api_key)})
        return choice

    async def _models(self, provider: Provider) -> list[str]:
        try:
            return await self._client.chat_models(provider)
        except Refusal as refusal:
            if provider.model and refusal.status in (403, 404, 405):
                return []  # Some servers complete but do not list.
            raise explain(provider, refusal) from refusal

    async def _try(self, provider: Provider, model: str, offered: list[str]) -> None:
        where = f"such as {offered[0]}" if offered else "that it serves"
        call = Call(provider, TRIAL, model, where)
        try:
            async with asyncio.timeout(TRIAL_SECONDS):
                with suppress(IncompleteReply):  # A reasoning model needs more than a few tokens.
                    await with_retries(
                        call, lambda call: self._client.complete(call, ignore), ignore
                    )
        except TimeoutError:
            raise ModelUnreachable(
                f"{provider.label} gave no answer from {model} in {TRIAL_SECONDS} seconds; "
                "try again, or choose a faster model."
            ) from None

    async def _prepare_local(self) -> None:
        with suppress(SetupError):  # The model's status carries the reason.
            await self._local.start()


def _unsaved_provider(settings: Settings) -> Provider:
    choice = choice_in(settings)
    if choice is None:
        return provider_for(ProviderChoice(kind="local"), "default", settings)
    try:
        return provider_for(choice, "environment", settings)
    except InvalidRequest as error:
        names = "CORTEX_LLM_BASE_URL or CORTEX_LLM_API_KEY" if choice.base_url else "GROQ_API_KEY"
        raise SetupError(f"Correct {names}. {error}") from None


def _first(provider: Provider, models: list[str]) -> str:
    if not models:
        where = provider.where_to_change("CORTEX_MODEL")
        raise ModelNotFound(f"{provider.label} lists no chat model; load one, or name it {where}.")
    return models[0]
