"""Groq. Its own SDK makes the calls that are not token streams."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

from cortex_core.providers.call import UNREACHABLE, Call, Refusal
from cortex_core.providers.chat import OnText, Reply
from cortex_core.providers.protocols.chat_completions import ChatCompletions
from cortex_core.providers.protocols.stream import ReplyReader
from cortex_core.providers.provider import ids_in
from cortex_core.providers.transport import Transport
from cortex_core.settings import Settings

if TYPE_CHECKING:
    from groq import AsyncGroq

PATH = "/openai/v1"


class Groq(ChatCompletions):
    kind = "groq"
    title = "Groq"
    usual_url = f"https://api.groq.com{PATH}"
    # Allowances are per model, so memory work does not eat into the agents'.
    usual_models = {
        "model": "openai/gpt-oss-120b",
        "memory_model": "openai/gpt-oss-20b",
        "vision_model": "qwen/qwen3.8-27b",
    }
    most_images = 3
    usual_context = 7_500  # The free allowance for a minute.
    usual_max_tokens = 1_000  # The output that is asked for counts against that allowance.
    memory_max_tokens = 3_000  # With room for reasoning before a long list of facts.
    silence_seconds = 60
    batch_concurrency = 2
    priced_as = "groq"
    limit_name = "max_completion_tokens"
    url_variable = "GROQ_BASE_URL"
    key_variable = "GROQ_API_KEY"

    @classmethod
    def address(cls, given: str | None, settings: Settings) -> str:
        return (given or settings.groq_base_url).rstrip("/").removesuffix(PATH) + PATH

    def options(self, call: Call) -> dict[str, Any]:
        effort = "low" if "gpt-oss" in call.model else None  # Reasoning spends the allowance too.
        return {"stream_options": None, "reasoning_effort": effort}

    async def list_models(self, transport: Transport) -> list[str]:
        async with self._client() as client:
            return ids_in(await (await client.models.with_raw_response.list()).json())

    async def complete(self, transport: Transport, call: Call, on_text: OnText) -> Reply:
        if call.request.schema is None:
            return await super().complete(transport, call, on_text)
        reader = ReplyReader(call, self.api_key, on_text)
        async with self._client() as client:
            response = await client.chat.completions.with_raw_response.create(**self.body(call))
            reader.take(await response.read())
        return reader.reply()

    @asynccontextmanager
    async def _client(self) -> AsyncIterator["AsyncGroq"]:
        if not self.api_key:
            raise Refusal(401, "no key")
        client = await asyncio.to_thread(self._build)
        import groq

        try:
            async with client:
                yield client
        except groq.APIStatusError as error:
            body, retry_after = error.response.content, error.response.headers.get("retry-after")
            raise Refusal.read(self.api_key, error.status_code, body, retry_after) from None
        except groq.APIError as error:
            cause = "it timed out" if isinstance(error, groq.APITimeoutError) else "no connection"
            raise Refusal(UNREACHABLE, cause) from error
        except ValueError as error:
            raise Refusal(200, "its answer is not JSON") from error

    def _build(self) -> "AsyncGroq":
        """Slow enough to keep off the event loop, and off the start of those who never use Groq."""
        from groq import AsyncGroq, DefaultAsyncHttpxClient

        return AsyncGroq(
            api_key=self.api_key,
            base_url=self.base_url.removesuffix(PATH),
            max_retries=0,
            http_client=DefaultAsyncHttpxClient(follow_redirects=False),
        )
