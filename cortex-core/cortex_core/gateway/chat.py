"""What callers ask of a model and what they get back, whoever serves it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

from pydantic import BaseModel

from cortex_core.gateway.schemas import JsonSchema
from cortex_core.progress import Progress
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


class MemoryModels(Protocol):
    """The part of the gateway that extracts and judges facts."""

    async def memory_model(self) -> str | None:
        """The model for memory work, or None when the local extractor and judge should do it."""

    async def ask(self, request: ChatRequest, answer: type[Answer]) -> Answer:
        """Ask the memory model for JSON that validates as `answer`, or raise `ModelError`.

        Give `answer` no defaults: strict schemas require every property.
        """
