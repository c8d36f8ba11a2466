from uuid import UUID

from fastapi import APIRouter

from cortex_api.access import Caller, EditableCanvas, VisibleCanvas
from cortex_api.http.errors import UNRUNNABLE
from cortex_api.services import Cortex, Services
from cortex_core.schema import Schema
from cortex_engine.chats.models import Chat, ChatConfig

router = APIRouter(prefix="/canvases/{canvas_id}/chat", tags=["chat"])


class ChatSettings(Schema):
    config: ChatConfig
    id: UUID | None = None  # None, like the addresses, until it has been set up.
    url: str | None = None
    snippet: str | None = None  # For a site's HTML.
    has_secret: bool = False


class ChatSecret(Schema):
    secret: str  # Shown this once.


@router.get("")
async def get_chat(canvas: VisibleCanvas, cortex: Cortex) -> ChatSettings:
    chat = await cortex.chats.of(canvas)
    return _shown(cortex, chat) if chat else ChatSettings(config=ChatConfig(enabled=False))


@router.put("", responses=UNRUNNABLE)
async def save_chat(
    canvas: EditableCanvas, config: ChatConfig, caller: Caller, cortex: Cortex
) -> ChatSettings:
    """Visitors run the published revision, as the caller."""
    return _shown(cortex, await cortex.chats.save(caller, canvas, config))


@router.post("/secret")
async def new_chat_secret(canvas: EditableCanvas, caller: Caller, cortex: Cortex) -> ChatSecret:
    """For a site to sign its users' ids with. Tokens signed with an earlier one stop working."""
    return ChatSecret(secret=await cortex.chats.new_secret(caller, canvas))


@router.delete("", status_code=204)
async def delete_chat(canvas: EditableCanvas, caller: Caller, cortex: Cortex) -> None:
    await cortex.chats.delete(caller, canvas)


def _shown(cortex: Services, chat: Chat) -> ChatSettings:
    widget = f"{cortex.public_url}/widget.js"
    return ChatSettings(
        config=chat.config,
        id=chat.id,
        url=f"{cortex.public_url}/chat/{chat.id}",
        snippet=f'<script src="{widget}" data-chat="{chat.id}" async></script>',
        has_secret=chat.sealed_secret is not None,
    )
