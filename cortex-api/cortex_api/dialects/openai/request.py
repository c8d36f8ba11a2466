"""From a request for a chat completion to a turn of a conversation."""

import binascii
from base64 import b64decode
from hashlib import sha256
from typing import Literal
from uuid import UUID, uuid4

import orjson
from pydantic import Field

from cortex_api.access import Opener
from cortex_core.db.connection import Connection
from cortex_core.errors import InvalidRequest
from cortex_core.schema import Schema
from cortex_engine.conversations.models import ChatMessage, Conversation, ConversationId
from cortex_engine.executions.models import Order, RunRequest
from cortex_engine.executions.starter import outsiders_subject, store
from cortex_engine.graph.models import MAX_INPUT_CHARS, MAX_PROMPT_CHARS, Subject
from cortex_engine.triggers.published import published_blueprint

MOST_MESSAGES = 5_000
MOST_IMAGES = 10


class ImageUrl(Schema):
    url: str


class ContentPart(Schema):
    type: Literal["text", "image_url"]
    text: str = ""
    image_url: ImageUrl | None = None


class OpenAiMessage(Schema):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[ContentPart] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content if part.text)
        return self.content or ""


class StreamOptions(Schema):
    include_usage: bool | None = None


class CompletionRequest(Schema):
    """Sampling options and tools are the canvas's to choose, so a client's are not read."""

    model: str  # A canvas's id.
    messages: list[OpenAiMessage] = Field(min_length=1, max_length=MOST_MESSAGES)
    user: Subject = None
    safety_identifier: Subject = None  # OpenAI's successor to `user`.
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    n: Literal[1] | None = None
    conversation_id: ConversationId = None  # Cortex's own. It then keeps the history itself.

    @property
    def subject(self) -> str | None:
        return self.user or self.safety_identifier


async def start_turn(editing: Opener, asked: CompletionRequest) -> Order:
    starter, user = editing.cortex.starter, editing.user
    blueprint = await published_blueprint(starter, user, await editing.canvas(asked.model))
    told = [it for it in asked.messages if it.role in ("system", "developer")]
    *earlier, last = [it for it in asked.messages if it not in told] or asked.messages
    if last.role != "user":
        raise InvalidRequest("The last message must be the user's.")
    background = "\n\n".join(it.text for it in told)
    if len(last.text) > MAX_INPUT_CHARS or len(background) > MAX_PROMPT_CHARS:
        raise InvalidRequest(
            f"A message can have {MAX_INPUT_CHARS:,} characters, and the system's "
            f"{MAX_PROMPT_CHARS:,}."
        )
    request = RunRequest(input=last.text, subject=outsiders_subject(asked.subject))
    if images := await _stored_images(editing, last):
        usual = [str(file.id) for file in await starter.files(user, blueprint, request)]
        request = request.model_copy(update={"attachment_ids": usual + images})
    order = await starter.order(user, blueprint, request, caller_id=editing.key_id)
    await starter.require_room(user, blueprint, 1)
    history = [
        ChatMessage(role="user" if it.role == "user" else "assistant", text=it.text)
        for it in earlier
        if it.role != "tool" and it.text.strip()
    ]
    async with starter.storing() as conn:
        name = await _continued(conn, order, asked, history)
        given = Conversation(background=background, history=[] if name else history)
        name = name or asked.conversation_id or f"openai-{uuid4().hex}"
        order = order.model_copy(update={"conversation_id": name, "conversation": given})
        await store(conn, blueprint, order)
        await conn.execute(
            """
            UPDATE cortex.conversations SET digest = $2
            WHERE id = (SELECT conversation_key FROM cortex.executions WHERE id = $1)
            """,
            order.id,
            # Files are no part of it, so a stranger's conversation with one could look the same.
            None
            if images and not asked.subject
            else _digest(asked, [*history, ChatMessage(role="user", text=last.text)]),
        )
    return order


async def _continued(
    conn: Connection, order: Order, asked: CompletionRequest, history: list[ChatMessage]
) -> str | None:
    """The name of the stored conversation that this goes on with.

    Without an id, that is one which holds just these messages. Two strangers who have said and
    been told the same may swap conversations, and neither learns anything by it.
    """
    own = "canvas_id = $1 AND coalesce(caller_id, user_id) = $2"
    owner: tuple[UUID, UUID] = order.canvas_id, order.caller_id or order.user_id
    if asked.conversation_id:
        query = f"SELECT name FROM cortex.conversations WHERE {own} AND name = $3"
        return str(await conn.fetchval(query, *owner, asked.conversation_id) or "") or None
    if not history or history[-1].role != "assistant":
        return None
    name: str | None = await conn.fetchval(
        f"""
        SELECT name FROM cortex.conversations it WHERE {own} AND digest = $3 AND $4 = (
            SELECT btrim(output, E' \\n\\r\\t') FROM cortex.executions
            WHERE conversation_key = it.id
            ORDER BY turn DESC, created_at DESC LIMIT 1)
        ORDER BY updated_at DESC LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
        """,
        *(*owner, _digest(asked, history[:-1]), history[-1].text.strip(" \n\r\t")),
    )
    return name


def _digest(asked: CompletionRequest, messages: list[ChatMessage]) -> bytes:
    said = [(it.role, it.text.strip()) for it in messages]
    # A system message may be about one person. One who is named may get another each time.
    whose = asked.subject or [
        it.text for it in asked.messages if it.role in ("system", "developer")
    ]
    return sha256(orjson.dumps([whose, said])).digest()


async def _stored_images(editing: Opener, message: OpenAiMessage) -> list[str]:
    parts = message.content if isinstance(message.content, list) else []
    urls = [part.image_url.url for part in parts if part.image_url]
    if len(urls) > MOST_IMAGES or not all(url.startswith("data:image/") for url in urls):
        raise InvalidRequest(f"Send up to {MOST_IMAGES} images, each as a data: URL.")
    ids = []
    for url in urls:
        try:
            data = b64decode(url.partition(",")[2])
        except (binascii.Error, ValueError):
            raise InvalidRequest("An image is not valid base64.") from None
        file = await editing.cortex.attachments.add(
            editing.user, "image.png", data, None, editing.key_id
        )
        ids.append(str(file.id))
    return ids
