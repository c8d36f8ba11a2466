"""Trying a provider with the kinds of request that runs will send it."""

import asyncio
from base64 import b64encode
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from io import BytesIO

from pydantic import BaseModel

from cortex_core.providers.call import Call
from cortex_core.providers.chat import ChatRequest, Function, Message, Reply, ignore
from cortex_core.providers.client import ModelClient, first_model
from cortex_core.providers.errors import (
    IncompleteReply,
    MalformedReply,
    ModelError,
    ModelUnreachable,
)
from cortex_core.providers.gateway import asking, reader_of
from cortex_core.providers.models import Feature, ProviderCheck, Trial
from cortex_core.providers.provider import LOCAL_MEMORY, Provider

SECONDS = 90  # Long enough for Ollama to load a model from disk.
MAX_TOKENS = 2_000  # Reasoning counts against it.
CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
WEATHER = Function("get_weather", "Get the current weather in a city.", CITY)


class Capital(BaseModel):
    city: str


async def check(client: ModelClient, provider: Provider, every_feature: bool) -> ProviderCheck:
    """Raises `ModelError` unless its models answer. Whatever else they cannot do is reported."""
    models = await client.models(provider)
    model = provider.model or first_model(provider, models)
    memory_model = provider.memory_model or model
    trials = []
    if not provider.is_local:  # Trying that one would download it.
        where = f"such as {models[0]}" if models else "that it serves"
        tester = _Tester(client, provider, where)
        for name in dict.fromkeys(it for it in (model, memory_model) if it != LOCAL_MEMORY):
            await tester.streaming(name)
            trials.append(Trial(feature="streaming", model=name, works=True))
            if every_feature:
                trials.append(await _outcome("structured_output", name, tester.structured_output))
        if every_feature:
            trials.append(await _outcome("tool_call", model, tester.tool_call))
        if every_feature and (seeing := provider.vision_model or (provider.sees_images and model)):
            trials.append(await _outcome("image", seeing, tester.image))
    return ProviderCheck(
        models=sorted(models),
        model=model,
        memory_model=memory_model,
        context_tokens=await client.context_of(provider, model),
        trials=trials,
    )


async def _outcome(feature: Feature, model: str, run: Callable[[str], Awaitable[None]]) -> Trial:
    try:
        await run(model)
    except ModelError as error:
        return Trial(feature=feature, model=model, works=False, message=str(error))
    return Trial(feature=feature, model=model, works=True)


@dataclass(frozen=True)
class _Tester:
    client: ModelClient
    provider: Provider
    where: str

    async def streaming(self, model: str) -> None:
        with suppress(IncompleteReply):  # It answered, if only with thoughts.
            await self._send(model, _request("Say OK."))

    async def structured_output(self, model: str) -> None:
        request = asking(_request("Which city is the capital of France?"), Capital)
        await self._send(model, request, reader_of(Capital))

    async def tool_call(self, model: str) -> None:
        """With the turn after it, which is where vendors want their signatures back."""
        request = replace(
            _request("What is the weather in Oslo? Use the tool."), functions=(WEATHER,)
        )
        reply = await self._send(model, request)
        if [call.name for call in reply.calls[:1]] != [WEATHER.name]:
            raise MalformedReply(f"{model} did not call the tool that it was given.")
        called = Message("assistant", reply.text, calls=reply.calls, carried=reply.carried)
        results = (Message("tool", "Snow, -4 °C", call_id=call.id) for call in reply.calls)
        await self._send(model, replace(request, messages=(*request.messages, called, *results)))

    async def image(self, model: str) -> None:
        question = "Which colour fills this picture? Answer with one English word."
        reply = await self._send(model, _request(question, await asyncio.to_thread(_green_square)))
        if "green" not in reply.text.lower():
            raise MalformedReply(f"{model} did not see that the picture was green.")

    async def _send(
        self, model: str, request: ChatRequest, check: Callable[[Reply], object] = ignore
    ) -> Reply:
        limit = min(self.provider.usual_max_tokens or MAX_TOKENS, MAX_TOKENS)
        call = Call(replace(request, max_tokens=limit), model, self.where)
        try:
            async with asyncio.timeout(SECONDS):
                return await self.client.complete(self.provider, call, check=check)
        except TimeoutError:
            raise ModelUnreachable(
                f"{self.provider.label} gave no answer from {model} in {SECONDS} seconds; "
                "try again, or choose a faster model."
            ) from None


def _request(text: str, *images: str) -> ChatRequest:
    return ChatRequest((Message("user", text, images),), temperature=0)


def _green_square() -> str:
    from PIL import Image

    Image.new("RGB", (128, 128), (0, 170, 0)).save(png := BytesIO(), "PNG")
    return f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"
