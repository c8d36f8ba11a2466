"""What was said, and recall over that and the facts."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from fastapi import APIRouter, Query
from pydantic import Field

from cortex_api.access import Author, EditableMessage, Editing, Viewing, VisiblePool, scope_of
from cortex_api.http.pages import DEFAULT_LIMIT, MAX_LIMIT, Cursor, Limit, Moment
from cortex_api.services import Cortex
from cortex_core.schema import Page, Schema, Strict
from cortex_engine.graph.models import NodeId, Subject
from cortex_memory.message_models import (
    Message,
    MessageListing,
    NewMessage,
    NewMessages,
    Role,
    Said,
    Stored,
)
from cortex_memory.models import Basis, Memory, Passage, Reason, Recall
from cortex_workspace import audit

router = APIRouter(prefix="/memory", tags=["memory"])

MAX_MESSAGES = 2_000
MAX_QUERY_CHARS = 40_000
TOKENS_AN_ITEM = 1_200  # Room for any one, so that by default only `limit` cuts the list.


class Transcript(Strict):
    pool_id: str
    messages: list[NewMessage] = Field(min_length=1, max_length=MAX_MESSAGES)
    subject: Subject = None
    conversation_id: str | None = None  # Without one, the call is a conversation of its own.
    time_zone: str | None = Field(default=None, max_length=100)  # By default the caller's.
    learn: bool = True


class Question(Strict):
    pool_id: str
    query: str = Field(min_length=1, max_length=MAX_QUERY_CHARS)
    subject: Subject = None
    limit: int = Field(default=10, ge=1, le=MAX_LIMIT)
    tokens: int | None = Field(default=None, ge=1, le=1_000_000)  # As an agent's `recall_tokens`.
    as_of: Moment | None = None
    background: bool = False  # As for an agent: spare places go to lasting facts about the subject.


class RecalledItem(Schema):
    kind: Literal["fact", "message", "passage"]
    id: UUID
    text: str
    at: datetime
    speaker: str | None
    subject: str | None
    role: Role | None = None  # A message's.
    basis: Basis | None = None  # A fact's.
    disputed: bool = False
    document: str | None = None  # A passage's, like the next two.
    heading: str | None = None
    page: int | None = None
    score: float
    why: list[Reason]


class Recalled(Schema):
    items: list[RecalledItem]


@router.post("/messages")
async def store_messages(
    transcript: Transcript, editing: Editing, author: Author, cortex: Cortex
) -> Stored:
    """They can be recalled on return. Their facts follow, unless `learn` is false."""
    pool = await editing.pool(transcript.pool_id)
    zone = transcript.time_zone or (await cortex.kit.profiles.time_zone(editing.user.id)).key
    given = dict(transcript) | {"time_zone": zone}
    return await cortex.memory.store_messages(
        NewMessages(**given, scopes=[scope_of(pool)], source=author)
    )


@router.get("/messages")
async def list_messages(
    pool: VisiblePool,
    cortex: Cortex,
    subject: Subject = None,
    conversation_id: str | None = None,
    as_of: Annotated[Moment | None, Query(description="Only what had been said by then")] = None,
    private: Annotated[NodeId | None, Query(description="This agent's private memory")] = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[Message]:
    listing = MessageListing(
        scope=scope_of(pool, private),
        subject=subject,
        conversation_id=conversation_id,
        until=as_of,
        limit=limit,
        cursor=cursor,
    )
    return await cortex.memory.list_messages(listing)


@router.delete("/messages/{message_id}", status_code=204)
async def erase_message(message: EditableMessage, editing: Editing, cortex: Cortex) -> None:
    """Remove it for good, with the facts that rest on it alone."""
    pool = await editing.pool_of(message.scope, "message")
    await cortex.memory.erase_message(message.id)
    detail = f"The message {message.id} in “{pool.name}”"
    await audit.record(cortex.db, pool.org_id, editing.user, "erased", detail)


@router.post("/recall")
async def recall(question: Question, viewing: Viewing, author: Author, cortex: Cortex) -> Recalled:
    """Best first, by the ranking that agents get."""
    found = await cortex.memory.recall(
        Recall(
            **question.model_dump(include={"query", "subject", "limit", "as_of", "background"}),
            scopes=[scope_of(await viewing.pool(question.pool_id))],
            token_budget=question.tokens or TOKENS_AN_ITEM * question.limit,
            reader=author,
        )
    )
    return Recalled(items=[recalled_item(item) for item in found])


def recalled_item(item: Memory | Said | Passage) -> RecalledItem:
    if isinstance(item, Passage):
        return RecalledItem(**dict(item), speaker=None)
    if isinstance(item, Said):
        return RecalledItem(**dict(item) | {"id": item.message_id})
    return RecalledItem(**dict(item), at=item.created_at, speaker=item.said_by)
