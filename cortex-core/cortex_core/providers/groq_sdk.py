"""Groq's own SDK, for the calls that are not token streams."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from cortex_core.providers.call import UNREACHABLE, Call, Refusal
from cortex_core.providers.provider import GROQ_PATH, Provider

if TYPE_CHECKING:
    from groq import AsyncGroq


async def list_models(provider: Provider) -> bytes:
    async with _client(provider) as client:
        return await (await client.models.with_raw_response.list()).read()


async def complete(call: Call) -> bytes:
    async with _client(call.provider) as client:
        response = await client.chat.completions.with_raw_response.create(**call.body())
        return bytes(await response.read())


@asynccontextmanager
async def _client(provider: Provider) -> AsyncIterator["AsyncGroq"]:
    if not provider.api_key:
        raise Refusal(401, "no key")
    client = await asyncio.to_thread(_build, provider)
    import groq

    try:
        async with client:
            yield client
    except groq.APIStatusError as error:
        response = error.response
        retry_after = response.headers.get("retry-after")
        raise Refusal.read(provider, response.status_code, response.content, retry_after) from None
    except groq.APIError as error:
        cause = "it timed out" if isinstance(error, groq.APITimeoutError) else "no connection"
        raise Refusal(UNREACHABLE, cause) from error


def _build(provider: Provider) -> "AsyncGroq":
    """Slow enough to keep off the event loop, and off the start of those who never use Groq."""
    from groq import AsyncGroq

    origin = provider.base_url.removesuffix(GROQ_PATH)
    return AsyncGroq(api_key=provider.api_key, base_url=origin, max_retries=0)
