"""What callers ask of a model and what they get back, whoever serves it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeVar

from pydantic import BaseModel

from cortex_core.progress import Progress
from cortex_core.providers.provider import Provider
from cortex_core.providers.schemas import JsonSchema
from cortex_core.schema import Schema

Answer = TypeVar("Answer", bound=BaseModel)


@dataclass(frozen=True)
class Function:
    name: str
    description: str
    parameters: JsonSchema


class FunctionCall(Schema):
    id: str
    name: str
    arguments: str  # JSON, if the model got it right.


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    text: str
    images: tuple[str, ...] = ()  # data: URLs
    calls: tuple[FunctionCall, ...] = ()
    call_id: str | None = None  # The call that a "tool" message answers.


@dataclass(frozen=True)
class ChatRequest:
    messages: tuple[Message, ...]
    model: str | None = None  # None takes the provider's default.
    temperature: float | None = None
    max_tokens: int | None = None
    schema: JsonSchema | None = None  # Asks for JSON, in one piece. The caller validates it.
    functions: tuple[Function, ...] = ()  # Not together with a schema.
    wants_odds: bool = False  # Only the local model gives them.

    @property
    def has_images(self) -> bool:
        return any(message.images for message in self.messages)


class Usage(Schema):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    total_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: count + getattr(other, name) for name, count in self})


@dataclass(frozen=True)
class Reply:
    text: str
    model: str
    usage: Usage
    truncated: bool  # The model stopped at the output limit.
    calls: tuple[FunctionCall, ...] = ()
    odds: dict[str, float] = field(default_factory=dict)  # Of the likeliest first tokens.


@dataclass(frozen=True)
class Wait:
    """Time that is not work: it is shown to the user and does not count toward a timeout."""

    reason: Literal["rate_limit", "download"]
    message: str
    seconds: float | None = None
    progress: Progress | None = None


OnText = Callable[[str], None]
OnWait = Callable[[Wait | None], None]
"""Called when a wait begins or changes, and with None when it is over."""


def ignore(_: object) -> None:
    """An `OnText` or `OnWait` for callers with nobody to show it to."""


@dataclass(frozen=True)
class MemoryModel:
    """No longer equal once a setting has changed that could cure a failure."""

    name: str
    provider: Provider

    @property
    def is_local(self) -> bool:
        return self.provider.kind == "local"


class MemoryModels(Protocol):
    """The part of the gateway that extracts and judges facts. It sits out no long rate limit,
    and on the local model it gives way to agents. Failures are `CortexError`s."""

    async def memory_model(self) -> MemoryModel: ...

    async def write(self, request: ChatRequest) -> Reply:
        """Ask the memory model for text. `max_tokens` binds only the local model, since others
        may spend tokens on reasoning."""

    async def choose(self, request: ChatRequest, options: Sequence[str]) -> dict[str, float]:
        """Ask for one lower-case word, and give each option's probability. Options begin with
        different letters. A provider's answer counts as certain."""

    async def ask(self, request: ChatRequest, answer: type[Answer]) -> Answer:
        """Ask for JSON that validates as `answer`.

        Give `answer` no defaults: strict schemas require every property.
        """
