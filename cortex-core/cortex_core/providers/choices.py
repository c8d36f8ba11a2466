"""From what the settings page or the environment says to a provider."""

from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from cortex_core.errors import InvalidRequest, SetupError
from cortex_core.providers.kinds import KINDS
from cortex_core.providers.kinds.compatible import Compatible
from cortex_core.providers.models import ProviderChoice
from cortex_core.providers.provider import DEFAULT, LOCAL_MEMORY, Provider, Source
from cortex_core.settings import Settings
from cortex_core.text import is_loopback

LOCAL = ProviderChoice(kind="local")


def choice_in(settings: Settings) -> ProviderChoice | None:
    """The provider that the environment names. A server's address outranks a Groq key."""
    if not (settings.llm_kind or settings.llm_base_url or settings.groq_api_key):
        return None
    kind = settings.llm_kind or ("compatible" if settings.llm_base_url else "groq")
    if kind not in KINDS:
        raise SetupError(f"Correct CORTEX_LLM_KIND: it should be one of {', '.join(KINDS)}.")
    return ProviderChoice(
        kind=kind,
        base_url=settings.llm_base_url,
        api_key=settings.groq_api_key if kind == "groq" else settings.llm_api_key,
        model=settings.model,
        memory_model=settings.memory_model,
        vision_model=settings.vision_model,
    )


def unsaved_provider(settings: Settings) -> Provider:
    choice = choice_in(settings)
    if choice is None:
        return provider_for(LOCAL, "default", settings)
    try:
        return provider_for(choice, "environment", settings)
    except InvalidRequest as error:
        kind = KINDS[choice.kind]
        raise SetupError(f"Correct {kind.url_variable} or {kind.key_variable}. {error}") from None


def provider_for(
    choice: ProviderChoice,
    source: Source,
    settings: Settings,
    name: str = DEFAULT,
    org_id: UUID | None = None,
) -> Provider:
    kind = KINDS[choice.kind]
    if kind.is_local:
        return kind(source, name, org_id, memory_model=LOCAL_MEMORY)
    key = choice.api_key.get_secret_value().strip() if choice.api_key else ""
    if not (key.isascii() and key.isprintable()):
        raise InvalidRequest("The API key holds characters that no key has; copy it again.")
    if kind.needs_model and not choice.model:
        raise InvalidRequest(f"{kind.title} lists no models, so name your deployment as the model.")
    given = (choice.base_url or "").rstrip("/").removesuffix("/chat/completions")
    address = _checked(kind.address(given or None, settings), kind.url_example or kind.usual_url)
    if kind is Compatible:
        kind = next((other for other in KINDS.values() if other.recognises(address)), kind)
        address = kind.address(address, settings)
    if settings.model_host and org_id is None:
        address = on_host(address, settings.model_host)
    named = {"model", "memory_model", "vision_model", "context_tokens"}
    fields: dict[str, Any] = dict(kind.usual_models)
    if name == DEFAULT:
        fields |= {"fallback_model": settings.fallback_model}
        fields |= {"context_tokens": settings.context_tokens}
    fields |= choice.model_dump(include=named, exclude_none=True)
    return kind(source, name, org_id, address, key or None, **fields)


def on_host(address: str, host: str) -> str:
    """In a container, `localhost` is the container, where no model server runs."""
    parts = urlsplit(address)
    if not is_loopback(parts.hostname or ""):
        return address
    return parts._replace(netloc=f"{host}:{parts.port}" if parts.port else host).geturl()


def _checked(url: str, example: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    # An address is shown in errors and on the settings page, so it must hold no secret.
    if not usable or parts.username is not None or parts.query or parts.fragment:
        raise InvalidRequest(
            f"Write the model server's address like {example}, and give any key separately."
        )
    return url
