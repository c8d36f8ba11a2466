"""What a tool is."""

import re
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar
from uuid import UUID

import orjson
from pydantic import BaseModel, ConfigDict, ValidationError

from cortex_core.errors import CortexError, InvalidRequest
from cortex_core.providers.schemas import JsonSchema
from cortex_core.schema import Schema
from cortex_core.text import storable_json
from cortex_memory.message_models import Recalled
from cortex_memory.models import Memory, Source

Effect = Literal["read", "write", "outside"]
"""A "write" stays in Cortex, or is a draft. An "outside" one waits for a person's approval."""

FIXED_HOST = re.compile(r"\s*https?://[^/?#{}]+(?:[/?#]|$)", re.I)
"""An address as its author wrote it, with no variable in its host."""


class ToolError(CortexError):
    """The tool did not do its work, and nothing has changed outside Cortex."""

    status = 502
    code = "tool_failed"


class ToolBusy(ToolError):
    """A fault that tends to pass, so a read is tried again by default."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class NeedsSetup(ToolError):
    """The message says what to connect or to switch on."""

    status = 409
    code = "needs_setup"


class OutcomeUnknown(CortexError):
    """An outside write may or may not have happened, so it is never made again."""

    status = 502
    code = "outcome_unknown"


class BadArguments(InvalidRequest):
    code = "invalid_arguments"


class Arguments(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


Args = TypeVar("Args", bound=Arguments)


class Link(Schema):
    title: str
    url: str


class Receipt(Schema):
    """What a tool did. People are told this, and never a model's account of it."""

    summary: str  # One sentence of plain text.
    details: str = ""  # Markdown, in which all text from elsewhere is escaped.
    links: list[Link] = []
    data: dict[str, Any] = {}  # For programs and later nodes. Models do not see it.

    @property
    def text(self) -> str:
        """What a model or the next node gets."""
        return f"{self.summary}\n\n{self.details}".strip()


class AnswerReceipt(Receipt):
    """For a tool that only relays a service's answer. Later nodes get that in place of `data`."""

    answer: str


class MemoryReceipt(Receipt):
    """The engine stores these memories by id, so that erasing one leaves no copy."""

    found: list[Recalled] = []
    added: list[Memory] = []
    said: list[UUID] = []  # Messages that it stored. The run announces their facts.


class Shown(Schema):
    label: str
    value: str


def filled_in(values: Mapping[str, str | None]) -> list[Shown]:
    """A field for each label that has a value."""
    return [Shown(label=label, value=value) for label, value in values.items() if value]


@dataclass(frozen=True)
class Proposal(Generic[Args]):
    """An outside write as a person is asked about it."""

    question: str  # "Send this email?"
    arguments: Args  # With nothing left open, so that they mean the same on any later day.
    fields: Sequence[Shown] = ()  # Every argument that matters, as people read it.
    assumptions: Sequence[str] = ()


@dataclass(frozen=True)
class Call:
    user_id: UUID  # Who started the run. A tool uses that person's accounts.
    owner_id: UUID  # Whose canvas it is: an org's, or else that same person's.
    key: UUID  # The same when this call is made again after a crash.
    source: Source
    subject: str | None
    notes: Mapping[str, Any]  # What `note` had stored before the crash.
    note: Callable[[Mapping[str, Any]], Awaitable[None]]
    """Store progress durably. It raises if the run has been taken away, so call it last thing
    before an outside write."""
    time_zone: str | None = None  # The run's own, if it was given one.
    is_users_own: Callable[[str], bool] = lambda _: False
    """Whether a text is what the user said, and not an agent."""
    is_composed: bool = False  # A model chose where it goes.


class Tool(ABC, Generic[Args]):
    name: str
    title: str
    description: str  # For models and for people.
    arguments: type[Args]
    effect: Effect = "read"
    personal: bool = True  # It uses the starter's accounts or data, so the run is theirs alone.
    # After a crash, `perform` can be given the same key and notes without doing anything twice.
    resumable: bool = False
    reads_memory: bool = False  # A retry calls it again, since memory may have been corrected.
    uses_secrets: bool = False  # Those of the canvas's owner, so on a personal one it is personal.
    url_argument: str | None = None  # Variables inside it are percent-encoded.

    @abstractmethod
    async def perform(self, call: Call, arguments: Args) -> Receipt:
        """Raise `ToolError` only if it is certain that nothing was done."""

    async def propose(self, user_id: UUID, arguments: Args) -> Proposal[Args]:
        """Check an outside write before anyone is asked, and change nothing."""
        given = arguments.model_dump(mode="json", exclude_none=True, by_alias=True)
        fields = [Shown(label=name, value=str(value)) for name, value in given.items()]
        return Proposal(f"Run “{self.title}”?", arguments, fields)

    async def is_preapproved(
        self, owner_id: UUID, written: Mapping[str, Any], arguments: Args
    ) -> bool:
        """For a tool node. `written` are its arguments before any variable was replaced."""
        return False

    async def may_read_unasked(self, owner_id: UUID, arguments: Args) -> bool:
        """For a read that a model composed. An address can carry off whatever the model knows."""
        return True

    async def missing(self, user_id: UUID) -> str | None:
        """What this person must connect or switch on first, as a sentence."""
        return None

    def schema(self) -> JsonSchema:
        return self.arguments.model_json_schema()

    def read(self, given: Mapping[str, Any]) -> Args:
        try:
            return self.arguments.model_validate(given)
        except ValidationError as error:
            faults = (
                f"{'.'.join(map(str, fault['loc'])) or 'arguments'}: "
                + fault["msg"].removeprefix("Value error, ")
                for fault in error.errors()[:5]
            )
            raise BadArguments(f"{self.name} cannot take that. {'; '.join(faults)}.") from None


AnyTool = Tool[Any]


def read_arguments(text: str) -> dict[str, Any] | None:
    """A model's, or None unless they are a JSON object. Models write null for what is left out."""
    try:
        given = orjson.loads(text.strip() or "{}")
    except orjson.JSONDecodeError:
        return None
    if not isinstance(given, dict):
        return None
    return {name: value for name, value in storable_json(given).items() if value is not None}
