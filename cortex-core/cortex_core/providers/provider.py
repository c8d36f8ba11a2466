"""A provider: where models are served, with which key, and which model does what."""

from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from cortex_core.errors import InvalidRequest
from cortex_core.providers.models import Kind, ProviderChoice
from cortex_core.settings import Settings
from cortex_core.text import is_loopback

LOCAL_MEMORY = "local"
GROQ_MODEL = "openai/gpt-oss-120b"
# Groq's allowances are per model, so memory work does not eat into the agents'.
GROQ_MEMORY_MODEL = "openai/gpt-oss-20b"
GROQ_VISION_MODEL = "qwen/qwen3.8-27b"
GROQ_PATH = "/openai/v1"

GROQ_MOST_IMAGES = 3
OLLAMA_PORT = 11434
# What one request may hold, reply included. Groq's is its free allowance for a minute. Ollama
# has the local model's by default, and drops what exceeds it without a word.
CONTEXT_TOKENS = {"groq": 7_500, "compatible": 32_000, "local": 4_096}

Source = Literal["saved", "environment", "default"]


@dataclass(frozen=True)
class Provider:
    kind: Kind
    source: Source
    base_url: str = ""  # What comes before /chat/completions.
    api_key: str | None = field(default=None, repr=False)
    model: str | None = None
    memory_model: str | None = None
    vision_model: str | None = None
    fallback_model: str | None = None
    context_tokens: int = CONTEXT_TOKENS["local"]

    @property
    def label(self) -> str:
        """The provider as the subject of a sentence."""
        if self.kind == "compatible":
            return f"The model server at {urlsplit(self.base_url).netloc}"
        return "Groq" if self.kind == "groq" else "The local model"

    @property
    def vision_cure(self) -> str:
        if self.kind == "local":
            return "the local model has none, so choose Groq or another server in Settings"
        return f"choose one {self.where_to_change('CORTEX_VISION_MODEL')}"

    def where_to_change(self, variable: str) -> str:
        return "in Settings" if self.source == "saved" else f"in Settings or with {variable}"


def choice_in(settings: Settings) -> ProviderChoice | None:
    """The provider that the environment names. A server's address outranks a Groq key."""
    if not settings.llm_base_url and not settings.groq_api_key:
        return None
    return ProviderChoice(
        kind="compatible" if settings.llm_base_url else "groq",
        base_url=settings.llm_base_url,
        api_key=settings.llm_api_key if settings.llm_base_url else settings.groq_api_key,
        model=settings.model,
        memory_model=settings.memory_model,
        vision_model=settings.vision_model,
    )


def provider_for(choice: ProviderChoice, source: Source, settings: Settings) -> Provider:
    if choice.kind == "local":
        return Provider("local", source, memory_model=LOCAL_MEMORY)
    groq = choice.kind == "groq"
    key = choice.api_key.get_secret_value().strip() if choice.api_key else ""
    if not (key.isascii() and key.isprintable()):
        raise InvalidRequest("The API key holds characters that no key has; copy it again.")
    address = _address(settings.groq_base_url if groq else choice.base_url)
    if settings.model_host and not groq:
        address = _on_host(address, settings.model_host)
    like = "local" if urlsplit(address).port == OLLAMA_PORT else choice.kind
    return Provider(
        kind=choice.kind,
        source=source,
        base_url=address.removesuffix(GROQ_PATH) + GROQ_PATH if groq else address,
        api_key=key or None,
        model=choice.model or (GROQ_MODEL if groq else None),
        memory_model=choice.memory_model or (GROQ_MEMORY_MODEL if groq else None),
        vision_model=choice.vision_model or (GROQ_VISION_MODEL if groq else None),
        fallback_model=settings.fallback_model,
        context_tokens=settings.context_tokens or CONTEXT_TOKENS[like],
    )


def _on_host(address: str, host: str) -> str:
    """In a container, `localhost` is the container, where no model server runs."""
    parts = urlsplit(address)
    if not is_loopback(parts.hostname or ""):
        return address
    return parts._replace(netloc=f"{host}:{parts.port}" if parts.port else host).geturl()


def _address(url: str | None) -> str:
    url = (url or "").strip().rstrip("/").removesuffix("/chat/completions")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    # An address is shown in errors and on the settings page, so it must hold no secret.
    if not usable or parts.username is not None or parts.query or parts.fragment:
        raise InvalidRequest(
            "Write the model server's address like http://localhost:11434/v1, "
            "and give any key separately."
        )
    return url
