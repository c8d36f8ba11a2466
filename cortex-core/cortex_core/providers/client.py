"""Seeing one call to one provider through: checked, retried, measured and priced."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from cortex_core.address_guard import AddressGuard, AddressRefused, Unreached, read_url
from cortex_core.providers import meter
from cortex_core.providers.call import Call, Refusal
from cortex_core.providers.chat import OnText, OnWait, Reply, ignore
from cortex_core.providers.errors import IncompleteReply, ModelNotFound, ModelUnreachable
from cortex_core.providers.prices import Prices
from cortex_core.providers.protocols.reply_builder import UNOPENED
from cortex_core.providers.provider import Provider, chat_models
from cortex_core.providers.retries import explain, with_retries
from cortex_core.providers.service import Providers
from cortex_core.providers.transport import Transport
from cortex_core.telemetry import metrics
from cortex_core.telemetry.traces import annotate, span

MOST_KEPT = 1_000


class ModelClient:
    def __init__(self, transport: Transport, providers: Providers) -> None:
        self.transport = transport
        self._providers = providers
        self._guard = AddressGuard(providers.settings.allowed_addresses)
        self._prices = Prices()
        self._first_models: dict[Provider, str] = {}
        self._habits: dict[tuple[Provider, str], dict[str, Any]] = {}  # Fields for later calls.

    async def complete(
        self,
        provider: Provider,
        call: Call,
        on_text: OnText = ignore,
        on_wait: OnWait = ignore,
        check: Callable[[Reply], object] = ignore,
    ) -> Reply:
        """`check` raises `Refusal` to have the model asked again."""
        await self._permit(provider)
        ready, key = await provider.made_ready(self.transport, on_wait), (provider, call.model)

        async def attempt(call: Call) -> Reply:
            reply = await self._attempt(ready, call, on_text)
            thinks_first = call.thinks_first or UNOPENED in (reply.carried or {})
            if (call.unsupported or thinks_first) and len(self._habits) < MOST_KEPT:
                self._habits[key] = {"unsupported": call.unsupported, "thinks_first": thinks_first}
            check(reply)
            return reply

        if habits := self._habits.get(key):
            call = replace(call, **habits)
        return await with_retries(ready, call, attempt, on_wait)

    async def models(self, provider: Provider) -> list[str]:
        await self._permit(provider)
        return await models_of(provider, self.transport)

    async def default_model(self, provider: Provider) -> str:
        if provider.model:
            return provider.model
        if provider not in self._first_models:
            self._first_models[provider] = first_model(provider, await self.models(provider))
        return self._first_models[provider]

    async def context_of(self, provider: Provider, model: str) -> int:
        await self._permit(provider)
        return await provider.context_of(self.transport, model)

    async def _permit(self, provider: Provider) -> None:
        """Anyone can found an org, so its providers reach only what a user's tools may."""
        if provider.org_id:
            try:
                await self._guard.permit(read_url(provider.base_url))
            except (AddressRefused, Unreached) as error:
                raise ModelUnreachable(str(error)) from None

    async def _attempt(self, provider: Provider, call: Call, on_text: OnText) -> Reply:
        kind, has_spoken = provider.kind, False
        # A call for JSON may be made again, which would double the text.
        is_shown = on_text is not ignore and call.request.schema is None

        def show(text: str) -> None:
            nonlocal has_spoken
            has_spoken = True
            on_text(text)

        names = {"gen_ai.provider.name": kind, "gen_ai.request.model": call.model}
        with span(f"chat {call.model}", names), metrics.timed(metrics.MODEL_CALLS, kind):
            try:
                reply = await provider.complete(self.transport, call, show if is_shown else ignore)
            except Refusal as refusal:
                if not has_spoken:
                    raise
                # The user has seen part of an answer, so another attempt cannot be spliced on.
                raise IncompleteReply(
                    f"{provider.label} broke off in mid-answer ({refusal.message}); run again."
                ) from refusal
            used = {"input": reply.usage.prompt_tokens, "output": reply.usage.completion_tokens}
            for side, tokens in used.items():
                metrics.MODEL_TOKENS.labels(kind, side).inc(tokens)
                annotate({f"gen_ai.usage.{side}_tokens": tokens})
        own_prices = (await self._providers.catalog()).prices
        cost = await self._prices.cost_of(provider, reply, own_prices)
        usage = reply.usage.model_copy(update={"cost_usd": cost})
        meter.count(reply := replace(reply, usage=usage, provider=provider.name))
        return reply


async def models_of(provider: Provider, transport: Transport) -> list[str]:
    """Its chat models, the likeliest default first."""
    try:
        return chat_models(await provider.list_models(transport))
    except Refusal as refusal:
        if provider.model and refusal.status in (403, 404, 405):
            return []  # Some servers complete but do not list.
        raise explain(provider, refusal) from refusal


def first_model(provider: Provider, models: list[str]) -> str:
    if not models:
        where = provider.where_to_change("CORTEX_MODEL")
        raise ModelNotFound(f"{provider.label} lists no chat model; load one, or name it {where}.")
    return models[0]
