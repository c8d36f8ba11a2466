"""What a reply cost: by the admin's price, or else by the list that genai-prices ships."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from cortex_core.providers.chat import Reply
from cortex_core.providers.models import Price
from cortex_core.providers.provider import Provider

# Behind an unknown address only these vendors' closed models can be told by name. An open model
# may be running on one's own machine.
CLOSED = {"gpt-": "openai", "claude-": "anthropic", "gemini-": "google"}
MOST_KEPT = 10_000


class Prices:
    def __init__(self) -> None:
        self._is_listed: dict[tuple[str, str], bool] = {}

    async def cost_of(
        self, provider: Provider, reply: Reply, own: Mapping[str, Price]
    ) -> float | None:
        usage = reply.usage
        if price := own.get(reply.model):
            prompt = price.input_usd * usage.prompt_tokens
            return (prompt + price.output_usd * usage.completion_tokens) / 1e6
        if provider.is_local:
            return 0.0
        key = provider.base_url, reply.model
        if key in self._is_listed:
            return _listed(provider, reply) if self._is_listed[key] else None
        cost = await asyncio.to_thread(_listed, provider, reply)  # The first loads the list.
        if len(self._is_listed) < MOST_KEPT:
            self._is_listed[key] = cost is not None
        return cost


def _listed(provider: Provider, reply: Reply) -> float | None:
    from genai_prices import Usage, calc_price

    model, prompt = reply.model.removeprefix("models/"), reply.usage.prompt_tokens
    usage = Usage(
        input_tokens=prompt,
        cache_read_tokens=min(max(reply.cached_tokens, 0), prompt),
        output_tokens=reply.usage.completion_tokens,
    )
    if provider.priced_as is None:
        with suppress(LookupError):
            return float(calc_price(usage, model, provider_api_url=provider.base_url).total_price)
    by_name = (id_ for start, id_ in CLOSED.items() if model.startswith(start))
    for vendor in filter(None, [provider.priced_as, *(() if "oss" in model else by_name)]):
        with suppress(LookupError):
            return float(calc_price(usage, model, provider_id=vendor).total_price)
    return None
