"""What callers ask of a model and what they get back, whoever serves it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeVar
from uuid import UUID

from pydantic import BaseModel, Field

from cortex_core.progress import Progress
from cortex_core.providers.schemas import JsonSchema
from cortex_core.schema import Schema

Answer = TypeVar("Answer", bound=BaseModel)
MOST_TOKENS = 10**9  # A server may claim any count.
Carried = dict[str, Any]
"""What a vendor wants back along with a tool's result, such as signed thoughts, by protocol."""


class ModelChoice(Schema):
    provider: str | None = Field(default=None, max_length=100)  # A name. None is the default one.
    model: str | None = Field(default=None, max_length=200)  # None is the provider's own choice.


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
    carried: Carried | None = None


@dataclass(frozen=True)
class ChatRequest:
    messages: tuple[Message, ...]
    model: str | None = None  # None takes the provider's default.
    temperature: float | None = None
    max_tokens: int | None = None
    schema: JsonSchema | None = None  # Asks for JSON, in one piece. The caller validates it.
    functions: tuple[Function, ...] = ()  # Not together with a schema.
    wants_odds: bool = False  # Only the local model gives them.
    grammar: str | None = None  # GBNF. Only the local model is held to it.
    provider: str | None = None
    owner_id: UUID | None = None  # An org, whose own providers can then be named.
    fallback: ModelChoice | None = None

    @property
    def text(self) -> str:
        """All that takes room in the model's context, bar images."""
        said = [m.text + "".join(call.arguments for call in m.calls) for m in self.messages]
        return "\n".join([*said, *(str(vars(function)) for function in self.functions)])

    @property
    def has_images(self) -> bool:
        return any(message.images for message in self.messages)


class Usage(Schema):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    total_tokens: int = 0
    cost_usd: float | None = None  # None where no price is known.

    def __add__(self, other: "Usage") -> "Usage":
        costs = [usage.cost_usd for usage in (self, other) if usage.total_tokens]
        return Usage(
            prompt_tokens=self.prompt_tokens + other.prompt_tokens,
            completion_tokens=self.completion_tokens + other.completion_tokens,
            total_tokens=self.total_tokens + other.total_tokens,
            cost_usd=sum(filter(None, costs)) if costs and None not in costs else None,
        )

    @classmethod
    def of(cls, prompt: int, completion: int) -> "Usage":
        prompt, completion = (min(max(count, 0), MOST_TOKENS) for count in (prompt, completion))
        total = prompt + completion
        return cls(prompt_tokens=prompt, completion_tokens=completion, total_tokens=total)


@dataclass(frozen=True)
class Reply:
    text: str
    model: str
    usage: Usage
    truncated: bool  # The model stopped at the output limit.
    calls: tuple[FunctionCall, ...] = ()
    odds: dict[str, float] = field(default_factory=dict)  # Of the likeliest first tokens.
    reasoning: str = ""
    carried: Carried | None = None
    cached_tokens: int = 0  # Of the prompt's. They cost less.
    provider: str = ""
    fell_back: str | None = None  # Why the first choice did not answer.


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
    is_local: bool = False
    settings: object = None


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
