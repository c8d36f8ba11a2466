from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, Field

from cortex_core.schema import Schema
from cortex_memory.message_models import MAX_CONVERSATION_ID_CHARS

ConversationId = Annotated[
    Annotated[str, Field(max_length=MAX_CONVERSATION_ID_CHARS)] | None,
    AfterValidator(lambda name: (name or "").strip() or None),
]


class ChatMessage(Schema):
    role: Literal["user", "assistant"]
    text: str


class Conversation(Schema):
    """What every agent of a turn is told first."""

    background: str
    history: list[ChatMessage]


class Summarized(Schema):
    """A stored conversation, as far as its history goes."""

    id: UUID
    summary: str
    summarized: int  # The last turn that the summary covers.
    corrections: str


class Exchange(Schema):
    """An earlier turn."""

    number: int
    said: str
    reply: str
    execution_id: UUID | None = None
