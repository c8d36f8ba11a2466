"""What a chat's page calls. A visitor's token is all the access that this takes."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated, Literal
from urllib.parse import urlsplit
from uuid import UUID

from fastapi import APIRouter, Depends, Request

from cortex_api.access import Address, Authorization
from cortex_api.attachments import FORM, file_in
from cortex_api.http.event_stream import EventStream
from cortex_api.http.pages import Paging
from cortex_api.services import Cortex
from cortex_core.errors import Forbidden
from cortex_core.schema import Page, Schema
from cortex_core.settings import origin_of
from cortex_core.text import read_id
from cortex_engine.chats import visitors
from cortex_engine.chats.models import MAX_FILE_BYTES, MOST_FILES, Chat, VisitorMessage, VisitorTurn
from cortex_engine.chats.visits import Visit
from cortex_engine.events import ApprovalDecided, ApprovalRequested
from cortex_engine.executions.replies import Piece, follow_reply

PREFIX = "/chats/"
UPLOAD = "/attachments"

router = APIRouter(prefix=PREFIX + "{chat_id}", tags=["chat"])


class ChatInfo(Schema):
    title: str
    greeting: str
    signed_users_only: bool
    attachments: bool
    max_message_chars: int
    max_file_bytes: int = MAX_FILE_BYTES
    most_files: int = MOST_FILES


class VisitorToken(Schema):
    token: str


class VisitorFile(Schema):
    id: UUID
    name: str


class ReplyEvent(Schema):
    """After "restart" the text so far is void. "turn" comes last, and has the whole reply."""

    type: Literal["text", "restart", "waiting", "working", "turn"]
    text: str = ""
    turn: VisitorTurn | None = None


async def _chat(chat_id: str, request: Request, cortex: Cortex) -> Chat:
    chat, origin = await cortex.chats.open(chat_id), request.headers.get("Origin")
    allowed = (origin_of(cortex.public_url), *chat.config.allowed_origins)
    if origin and origin not in allowed and not _is_own(origin, request):
        raise Forbidden("This site may not show this chat.")
    return chat


def _is_own(origin: str, request: Request) -> bool:
    try:
        return urlsplit(origin).netloc == request.headers.get("Host")
    except ValueError:
        return False


OpenChat = Annotated[Chat, Depends(_chat)]


async def _visit(chat: OpenChat, given: Authorization, address: Address, cortex: Cortex) -> Visit:
    visitor = visitors.visitor_with(cortex.keys, chat, given.credentials if given else "")
    cortex.allowances.count_request(visitor.id)
    return Visit(cortex.starter, cortex.memory, visitor, address)


Visiting = Annotated[Visit, Depends(_visit)]


@router.get("")
async def describe_chat(chat: OpenChat) -> ChatInfo:
    return ChatInfo(**dict(chat.config))


@router.post("/visitors")
async def admit_visitor(chat: OpenChat, cortex: Cortex) -> VisitorToken:
    """For someone whom the site has not signed in. Whoever keeps the token is remembered."""
    return VisitorToken(token=visitors.new_token(cortex.keys, chat))


@router.get("/messages")
async def list_visitor_turns(visit: Visiting, paging: Paging) -> Page[VisitorTurn]:
    """Their latest conversation, oldest first."""
    return paging.of(await visit.turns())


@router.post("/messages")
async def send_visitor_message(message: VisitorMessage, visit: Visiting) -> VisitorTurn:
    return await visit.send(message)


@router.get(
    "/messages/{turn_id}/reply",
    response_class=EventStream,
    responses={200: {"model": ReplyEvent, "description": "Server-sent events"}},
)
async def stream_reply(turn_id: str, visit: Visiting, cortex: Cortex) -> EventStream:
    """From its first word, however late or often it is asked for."""
    turn = await visit.turn(read_id(turn_id, "message"))
    graph = (await cortex.transcripts.order(turn.id)).graph

    async def events() -> AsyncGenerator[str, None]:
        with cortex.allowances.socket(visit.visitor.id):
            async with aclosing(follow_reply(cortex.feed, turn.id, graph, True)) as reply:
                async for part in reply:
                    if event := _for_a_visitor(part):
                        yield event.model_dump_json()
        yield ReplyEvent(type="turn", turn=await visit.turn(turn.id)).model_dump_json()

    return EventStream(events())


def _for_a_visitor(part: object) -> ReplyEvent | None:
    match part:
        case Piece(restarts=True):
            return ReplyEvent(type="restart")
        case Piece(text=text):
            return ReplyEvent(type="text", text=text)
        case ApprovalRequested():
            return ReplyEvent(type="waiting")
        case ApprovalDecided():
            return ReplyEvent(type="working")
    return None


@router.post(
    UPLOAD, openapi_extra={"requestBody": {"content": {"multipart/form-data": {"schema": FORM}}}}
)
async def upload_visitor_file(request: Request, visit: Visiting) -> VisitorFile:
    if not visit.visitor.chat.config.attachments:
        raise Forbidden("This chat takes no files.")
    file_id, name = await visit.upload(*await file_in(request, MAX_FILE_BYTES))
    return VisitorFile(id=file_id, name=name)
