"""HTTP to providers. Each method makes one attempt and raises `Refusal` when it fails."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp
import orjson

from cortex_core.outbound import cause_of, proxy_for, start_of
from cortex_core.providers import groq_sdk
from cortex_core.providers.call import UNREACHABLE, Call, Refusal
from cortex_core.providers.chat import OnText, Reply
from cortex_core.providers.errors import IncompleteReply
from cortex_core.providers.priority import BACKGROUND_HEADER, Priority
from cortex_core.providers.provider import Provider
from cortex_core.providers.stream import ReplyReader
from cortex_core.telemetry import metrics
from cortex_core.telemetry.traces import annotate, span

CONNECT_SECONDS = 10
LISTING_SECONDS = 15
# The longest silence before or between tokens. Self-hosted servers load models and queue.
SILENCE_SECONDS = {"groq": 60, "compatible": 300, "local": 900}
MAX_ERROR_BYTES = 64 * 1024
NOT_FOR_CHAT = re.compile(r"embed|whisper|tts|orpheus|guard|moderation|rerank|dall-e", re.I)


class ModelClient:
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session
        self._priority = Priority()

    async def complete(self, call: Call, on_text: OnText) -> Reply:
        kind = call.provider.kind
        names = {"gen_ai.provider.name": kind, "gen_ai.request.model": call.model}
        with span(f"chat {call.model}", names), metrics.timed(metrics.MODEL_CALLS, kind):
            reply = await self._in_turn(call, on_text)
            used = {"input": reply.usage.prompt_tokens, "output": reply.usage.completion_tokens}
            for side, tokens in used.items():
                metrics.MODEL_TOKENS.labels(kind, side).inc(max(tokens, 0))
                annotate({f"gen_ai.usage.{side}_tokens": tokens})
        return reply

    async def _in_turn(self, call: Call, on_text: OnText) -> Reply:
        if call.provider.kind != "local":
            return await self._complete(call, on_text)
        if call.background:
            return await self._priority.when_idle(lambda: self._complete(call, on_text))
        with self._priority.urgent():
            return await self._complete(call, on_text)

    async def _complete(self, call: Call, on_text: OnText) -> Reply:
        reader = ReplyReader(call, on_text)
        try:
            if call.provider.kind == "groq" and call.schema is not None:
                reader.take(await groq_sdk.complete(call))
            else:
                await self._read(call, reader)
            return reader.reply()
        except Refusal as refusal:
            if not reader.has_spoken or call.schema is not None or call.background:
                raise
            # The user has seen part of an answer, so another attempt cannot be spliced on.
            raise IncompleteReply(
                f"{call.provider.label} broke off in mid-answer ({refusal.message}); run again."
            ) from refusal

    async def chat_models(self, provider: Provider) -> list[str]:
        if provider.kind == "groq":
            body = await groq_sdk.list_models(provider)
        else:
            async with self._request(provider, "/models", None, LISTING_SECONDS) as response:
                body = await response.read()
        try:
            ids = [str(model["id"]) for model in orjson.loads(body)["data"] or ()]
        except (orjson.JSONDecodeError, KeyError, TypeError) as error:
            raise Refusal(200, "its answer is not a list of models") from error
        return [model for model in ids if not NOT_FOR_CHAT.search(model)]

    async def _read(self, call: Call, reader: ReplyReader) -> None:
        silence = SILENCE_SECONDS[call.provider.kind]
        async with self._request(
            call.provider, "/chat/completions", call.body(), silence, call.background
        ) as answer:
            if answer.content_type == "text/html":
                raise Refusal(200, "it answered with a web page")
            if answer.content_type == "application/json":
                reader.take(await answer.read())
                reader.feed(b"data: [DONE]\n")
            else:
                async for data in answer.content.iter_any():
                    reader.feed(data)

    @asynccontextmanager
    async def _request(
        self,
        provider: Provider,
        path: str,
        body: dict[str, Any] | None,
        silence: float,
        background: bool = False,
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        headers = {"Content-Type": "application/json"}
        if provider.kind == "local":
            headers["Connection"] = "close"  # llama.cpp drops it after a stream, unannounced.
            if background:
                headers[BACKGROUND_HEADER] = "1"
        if provider.api_key:
            headers["Authorization"] = f"Bearer {provider.api_key}"
        try:
            async with self._session.request(
                "GET" if body is None else "POST",
                provider.base_url + path,
                data=None if body is None else orjson.dumps(body),
                headers=headers,
                proxy=proxy_for(provider.base_url),
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS, sock_read=silence),
            ) as response:
                if response.status != 200:
                    error = await start_of(response, MAX_ERROR_BYTES)
                    retry_after = response.headers.get("retry-after")
                    raise Refusal.read(provider, response.status, error, retry_after)
                yield response
        except (aiohttp.ClientError, OSError, UnicodeError) as error:
            raise Refusal(UNREACHABLE, cause_of(error)) from error


@asynccontextmanager
async def open_client() -> AsyncIterator[ModelClient]:
    # The worker's own concurrency bounds the connections.
    connector = aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(
        connector=connector, cookie_jar=aiohttp.DummyCookieJar()
    ) as session:
        yield ModelClient(session)
