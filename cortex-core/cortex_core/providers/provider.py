"""What a provider is. Each module in `kinds/` holds one subclass, and nothing else asks which."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Self
from urllib.parse import urlsplit
from uuid import UUID

from cortex_core.providers.call import Call, Refusal
from cortex_core.providers.chat import OnText, OnWait, Reply
from cortex_core.providers.transport import Transport
from cortex_core.settings import Settings

DEFAULT = "default"  # The name of the provider that the settings choose.
LOCAL_MEMORY = "local"
NOT_FOR_CHAT = re.compile(
    r"embed|whisper|tts|orpheus|guard|moderation|rerank|dall-e|image|audio|realtime|transcribe"
    r"|sora|\bveo|lyria|\baqa\b|babbage|davinci|turbo-instruct|\b(?:bge|e5|gte)-|minilm",
    re.I,
)
# The general models of vendors whose lists begin with old or special ones.
GENERAL = re.compile(
    r"gpt-([\d.]+)(?:o|-sol)?|claude-sonnet-(\d+(?:-\d)?)\b.*|.*gemini-([\d.]+)-flash"
)

Source = Literal["saved", "environment", "default"]


@dataclass(frozen=True)
class Provider(ABC):
    """Where models are served, with which key, and which model does what."""

    kind: ClassVar[str]
    title: ClassVar[str]
    usual_url: ClassVar[str] = ""  # Without one, an address must be given.
    url_example: ClassVar[str] = ""
    needs_key: ClassVar[bool] = True
    needs_model: ClassVar[bool] = False  # It cannot list what it serves.
    usual_models: ClassVar[dict[str, str]] = {}  # By field.
    sees_images: ClassVar[bool] = False  # Its chat models do, so no vision model is needed.
    most_images: ClassVar[int | None] = None
    usual_context: ClassVar[int] = 128_000  # What one request may hold, reply included.
    usual_max_tokens: ClassVar[int | None] = None
    memory_max_tokens: ClassVar[int | None] = None
    silence_seconds: ClassVar[float] = 300  # Before or between tokens.
    batch_concurrency: ClassVar[int] = 4
    priced_as: ClassVar[str | None] = None  # Its id in the price list.
    is_local: ClassVar[bool] = False  # Free and slow, takes one thing at a time, and gives odds.
    url_variable: ClassVar[str] = "CORTEX_LLM_BASE_URL"
    key_variable: ClassVar[str] = "CORTEX_LLM_API_KEY"

    source: Source
    name: str = DEFAULT
    org_id: UUID | None = None
    base_url: str = ""
    api_key: str | None = field(default=None, repr=False)
    model: str | None = None
    memory_model: str | None = None
    vision_model: str | None = None
    fallback_model: str | None = None  # For when a day's allowance is spent.
    context_tokens: int | None = None

    @abstractmethod
    async def complete(self, transport: Transport, call: Call, on_text: OnText) -> Reply:
        """One attempt. Raises `Refusal`."""

    async def list_models(self, transport: Transport) -> list[str]:
        return ids_in(await transport.json(f"{self.base_url}/models", self.headers, self.api_key))

    async def context_of(self, transport: Transport, model: str) -> int:
        return self.context_tokens or self.usual_context

    async def made_ready(self, transport: Transport, on_wait: OnWait) -> Self:
        return self

    @classmethod
    def address(cls, given: str | None, settings: Settings) -> str:
        """From what a person pasted, less any closing slash, to `base_url`."""
        return given or cls.usual_url

    @classmethod
    def recognises(cls, compatible_url: str) -> bool:
        """Whether a server that was given as merely compatible is of this kind."""
        return False

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.api_key}"} if self.api_key else {}

    @property
    def label(self) -> str:
        """The provider as the subject of a sentence."""
        return self.title if self.name == DEFAULT else f"The provider “{self.name}”"

    @property
    def unreachable_cure(self) -> str:
        return "check this machine's network connection"

    @property
    def vision_cure(self) -> str:
        return f"choose one {self.where_to_change('CORTEX_VISION_MODEL')}"

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc

    def where_to_change(self, variable: str) -> str:
        return "in Settings" if self.source == "saved" else f"in Settings or with {variable}"


def ids_in(listing: Any) -> list[str]:
    try:
        return [str(model["id"]) for model in listing["data"] or ()]
    except (KeyError, TypeError) as error:
        raise Refusal(200, "its answer is not a list of models") from error


def chat_models(listed: list[str]) -> list[str]:
    """The one to use by default comes first."""

    def version(model: str) -> list[int]:
        general = GENERAL.fullmatch(model)
        return [int(n) for n in re.findall(r"\d+", "".join(general.groups("")))] if general else []

    return sorted((it for it in listed if not NOT_FOR_CHAT.search(it)), key=version, reverse=True)
