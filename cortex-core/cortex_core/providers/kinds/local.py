"""The model that Cortex fetches and runs itself."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import Any, Self

from cortex_core.progress import Progress
from cortex_core.providers.call import Call
from cortex_core.providers.chat import OnText, OnWait, Reply, Wait
from cortex_core.providers.local import LocalModel
from cortex_core.providers.priority import BACKGROUND_HEADER
from cortex_core.providers.protocols.chat_completions import ChatCompletions
from cortex_core.providers.transport import Transport
from cortex_core.tasks import in_background

PROGRESS_SECONDS = 1.0


class Local(ChatCompletions):
    kind = "local"
    title = "The local model"
    needs_key = False
    is_local = True
    usual_context = 4_096
    usual_max_tokens = 256
    silence_seconds = 900
    batch_concurrency = 1

    async def list_models(self, transport: Transport) -> list[str]:
        return [transport.local.status().name]

    async def made_ready(self, transport: Transport, on_wait: OnWait) -> Self:
        local = transport.local
        if local.status().state == "running":
            endpoint = await local.start()
        else:
            try:
                async with in_background(_report_preparation(local, on_wait)):
                    endpoint = await local.start()
            finally:
                on_wait(None)
        return replace(self, base_url=endpoint.base_url, api_key=endpoint.api_key)

    async def complete(self, transport: Transport, call: Call, on_text: OnText) -> Reply:
        attempt = partial(super().complete, transport, call, on_text)
        if call.background:
            return await transport.priority.when_idle(attempt)
        with transport.priority.urgent():
            return await attempt()

    def options(self, call: Call) -> dict[str, Any]:
        return {"grammar": call.request.grammar}

    def headers_for(self, call: Call) -> dict[str, str]:
        # llama.cpp drops the connection after a stream, unannounced.
        headers = self.headers | {"Connection": "close"}
        return headers | {BACKGROUND_HEADER: "1"} if call.background else headers

    @property
    def unreachable_cure(self) -> str:
        return "run again to restart it"

    @property
    def vision_cure(self) -> str:
        return "the local model has none, so choose Groq or another server in Settings"


async def _report_preparation(local: LocalModel, on_wait: OnWait) -> None:
    reported = None
    while True:
        status = local.status()
        progress = status.progress or Progress(label=f"Starting {status.name}")
        if progress != reported:
            on_wait(Wait("download", progress.label, progress=progress))
            reported = progress
        await asyncio.sleep(PROGRESS_SECONDS)
