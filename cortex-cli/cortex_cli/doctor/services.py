"""Checks of the servers that the settings name. Nothing is downloaded and no token is spent."""

from collections.abc import AsyncIterator
from urllib.parse import urlsplit

import aiohttp

from cortex_cli.doctor.findings import Finding
from cortex_cli.embedded.chat_model import EmbeddedModel
from cortex_core.errors import CortexError
from cortex_core.providers.choices import choice_in, provider_for
from cortex_core.providers.client import models_of
from cortex_core.providers.kinds import KINDS
from cortex_core.providers.models import ProviderChoice
from cortex_core.providers.provider import LOCAL_MEMORY, Provider
from cortex_core.providers.transport import open_transport
from cortex_core.settings import Settings

PATIENCE = aiohttp.ClientTimeout(total=10)


async def check_services(
    settings: Settings, saved: ProviderChoice | None
) -> AsyncIterator[Finding]:
    for url in settings.memory_url:
        yield await _health("Memory", url, "start `cortex memory`, or correct CORTEX_MEMORY_URL")
    choice = saved or choice_in(settings)
    if choice and not KINDS[choice.kind].is_local:
        try:
            provider = provider_for(choice, "saved" if saved else "environment", settings)
            yield await _models(provider, settings)
        except CortexError as error:
            yield Finding("FAIL", "Model", str(error))
        if choice.memory_model != LOCAL_MEMORY:
            return
    if settings.local_model_url:
        cure = "start `cortex model`, or correct CORTEX_LOCAL_MODEL_URL"
        yield await _health("Model", settings.local_model_url, cure)
    else:
        local = EmbeddedModel(settings, lambda _: None).status()
        state = "will be downloaded on first use" if local.state == "absent" else "is installed"
        yield Finding("ok", "Model", f"The local model, {local.name}, {state}.")


async def _health(topic: str, url: str, cure: str) -> Finding:
    place = urlsplit(url).netloc.rpartition("@")[2]
    try:
        async with aiohttp.request("GET", f"{url}/api/health", timeout=PATIENCE) as answer:
            answer.raise_for_status()
    except (aiohttp.ClientError, TimeoutError):
        return Finding("FAIL", topic, f"The service at {place} is not ready; {cure}.")
    return Finding("ok", topic, f"The service at {place} is ready.")


async def _models(provider: Provider, settings: Settings) -> Finding:
    async with open_transport(EmbeddedModel(settings, lambda _: None)) as transport:
        offered = await models_of(provider, transport)
    if provider.model and not offered:
        return Finding("ok", "Model", f"{provider.label} answers, but lists no models.")
    wanted = {"CORTEX_MODEL": provider.model, "CORTEX_MEMORY_MODEL": provider.memory_model}
    for variable, model in wanted.items():
        if model not in (None, LOCAL_MEMORY, *offered):
            cure = f"choose another {provider.where_to_change(variable)}"
            return Finding("FAIL", "Model", f"{provider.label} does not list {model}; {cure}.")
    return Finding("ok", "Model", f"{provider.label} answers, and lists {len(offered)} models.")
