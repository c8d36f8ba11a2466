from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, Field

from cortex_core.schema import Schema, Strict
from cortex_core.settings import Origin
from cortex_core.zones import ZONES

MAX_FILE_BYTES = 5 * 2**20
MOST_FILES = 5  # With one message.


def known_zone(name: str | None) -> str | None:
    return ZONES.get((name or "").casefold())


class ChatConfig(Strict):
    enabled: bool = True
    title: str = Field(default="Chat", min_length=1, max_length=100)
    greeting: str = Field(default="", max_length=2_000)
    # The sites that may show it. Its own page always may.
    allowed_origins: list[Annotated[Origin, Field(max_length=300)]] = Field([], max_length=50)
    signed_users_only: bool = False
    attachments: bool = True
    max_message_chars: int = Field(default=4_000, ge=1, le=100_000)
    messages_a_minute: int = Field(default=10, ge=1, le=1_000)  # From one visitor.
    messages_a_day: int = Field(default=2_000, ge=1, le=10**7)  # From all of them.


class Chat(Schema):
    id: UUID
    canvas_id: UUID
    owner_id: UUID
    config: ChatConfig
    sealed_secret: str | None = Field(exclude=True, repr=False)


class VisitorMessage(Strict):
    text: str = Field(pattern=r"\S")
    attachment_ids: list[str] = Field(default=[], max_length=MOST_FILES)
    time_zone: Annotated[str | None, AfterValidator(known_zone)] = None  # The browser's.
    start_over: bool = False  # Begins a new conversation. What is remembered stays.


class VisitorCitation(Schema):
    """The passage alone: the rest of its document is not the visitor's to read."""

    document: str
    heading: str | None
    page: int | None
    text: str


class VisitorTurn(Schema):
    """All that a visitor is told of a run."""

    id: UUID
    text: str
    files: list[str]
    reply: str
    citations: list[VisitorCitation]
    # "waiting" is for a person's approval. "incomplete" has a reply, though part of the run failed.
    status: Literal["working", "waiting", "done", "incomplete", "failed"]
    at: datetime
