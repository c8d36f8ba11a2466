"""What a visitor does in a chat. They are told nothing of a run but its output."""

import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID, uuid4

from asyncpg import Record

from cortex_core.errors import CortexError, InvalidRequest, NotFound, TooManyRequests
from cortex_core.outages import AWAY
from cortex_engine.chats.models import VisitorMessage, VisitorTurn
from cortex_engine.chats.service import require_public
from cortex_engine.chats.visitors import Visitor
from cortex_engine.executions import mishaps
from cortex_engine.executions.models import RunRequest
from cortex_engine.executions.repository import CITED
from cortex_engine.executions.starter import NoVisionModel, Starter, store
from cortex_engine.triggers.published import published_blueprint
from cortex_memory.interface import MemoryService
from cortex_memory.models import Passage
from cortex_workspace.access import granted
from cortex_workspace.accounts import repository as accounts
from cortex_workspace.accounts.models import User
from cortex_workspace.accounts.throttle import HOUR, Limit

log = logging.getLogger(__name__)

MINUTE = timedelta(minutes=1)
VISITORS_AT_AN_ADDRESS = 6  # An office shares one, and a stranger can make any number of visitors.
UPLOADS = Limit("files from this address", 60, HOUR)
MOST_UNANSWERED = 3
MOST_SHOWN = 200
LATEST = """(
    SELECT id FROM cortex.conversations WHERE caller_id = $1 AND subject = $2
    ORDER BY updated_at DESC LIMIT 1)"""


class ChatUnavailable(CortexError):
    status = 409
    code = "chat_unavailable"

    def __init__(self) -> None:
        super().__init__("This chat cannot answer just now. Please try again later.")


@dataclass(frozen=True)
class Visit:
    starter: Starter
    memory: MemoryService
    visitor: Visitor
    address: str

    async def turns(self) -> list[VisitorTurn]:
        """Of their latest conversation, oldest first."""
        return await self._turns(f"conversation_key = {LATEST}")

    async def turn(self, execution_id: UUID) -> VisitorTurn:
        for turn in await self._turns("id = $4", execution_id):
            return turn
        raise NotFound("message")

    async def upload(self, name: str, data: bytes) -> tuple[UUID, str]:
        await UPLOADS.count(self.starter.db, f"{self.visitor.chat.id} {self.address}")
        async with self._hiding_the_cause():
            owner = await self._owner()
        file = await self.starter.attachments.add(owner, name, data, sender_id=self.visitor.id)
        return file.id, file.name

    async def send(self, message: VisitorMessage) -> VisitorTurn:
        starter, visitor, chat = self.starter, self.visitor, self.visitor.chat
        if len(message.text) > (most := chat.config.max_message_chars):
            raise InvalidRequest(f"A message can have {most:,} characters. Please shorten it.")
        await starter.attachments.require_sent_by(visitor.id, message.attachment_ids)
        name = await self._conversation(message.start_over)
        await self._count_message()
        async with self._hiding_the_cause():
            owner = await self._owner()
            found = await starter.blueprints.canvases.find(owner, chat.canvas_id)
            blueprint = await published_blueprint(
                starter, owner, granted(found, "editor", "canvas")
            )
            require_public(blueprint)
            request = RunRequest(
                input=message.text,
                subject=visitor.subject,
                conversation_id=name,
                time_zone=message.time_zone,
            )
            if message.attachment_ids:  # Besides the canvas's own files.
                usual = [str(file.id) for file in await starter.files(owner, blueprint, request)]
                request = request.model_copy(
                    update={"attachment_ids": usual + message.attachment_ids}
                )
            order = await starter.order(owner, blueprint, request, caller_id=chat.id)
            await starter.require_room(owner, blueprint, 1)
            async with starter.storing() as conn:
                await store(conn, blueprint, order)
        return await self.turn(order.id)

    async def _conversation(self, start_over: bool) -> str:
        row = await self.starter.db.fetchrow(
            f"""
            SELECT name, (
                SELECT count(*) FROM cortex.executions
                WHERE conversation_key = it.id AND ended_at IS NULL) AS unanswered
            FROM cortex.conversations it WHERE id = {LATEST}
            """,
            *(self.visitor.chat.id, self.visitor.subject),
        )
        if row is None:  # Two first messages that arrive at once belong together.
            return f"chat-{self.visitor.id.hex}"
        if start_over:
            return f"chat-{uuid4().hex}"
        if row["unanswered"] >= MOST_UNANSWERED:
            raise TooManyRequests("Please wait for the answer to your last message.", 5)
        return str(row["name"])

    async def _count_message(self) -> None:
        db, chat = self.starter.db, self.visitor.chat
        each = chat.config.messages_a_minute
        await Limit("messages", each, MINUTE).count(db, str(self.visitor.id))
        from_address = Limit("messages from this address", VISITORS_AT_AN_ADDRESS * each, MINUTE)
        await from_address.count(db, f"{chat.id} {self.address}")
        in_all = Limit("messages in this chat today", chat.config.messages_a_day, timedelta(days=1))
        await in_all.count(db, str(chat.id))

    async def _owner(self) -> User:
        if account := await accounts.by_id(self.starter.db, self.visitor.chat.owner_id):
            return account.user
        raise NotFound("account")

    @asynccontextmanager
    async def _hiding_the_cause(self) -> AsyncIterator[None]:
        """It would name the canvas's nodes, pools or budget."""
        try:
            yield
        except NoVisionModel:
            raise InvalidRequest("This chat cannot look at pictures.") from None
        except AWAY:
            raise
        except CortexError as error:
            log.warning("The chat %s cannot answer: %s", self.visitor.chat.id, error.code)
            raise ChatUnavailable from None

    async def _turns(self, condition: str, *values: object) -> list[VisitorTurn]:
        rows = await self.starter.db.fetch(
            f"""
            SELECT DISTINCT ON (turn) id, input, output, status, created_at, {mishaps.COLUMNS},
                {CITED},
                ARRAY(SELECT name FROM cortex.attachments
                    WHERE id = ANY(attachment_ids) AND sender_id = $3) AS files
            FROM cortex.executions run WHERE caller_id = $1 AND subject = $2 AND {condition}
            ORDER BY turn DESC, created_at DESC LIMIT {MOST_SHOWN}
            """,
            *(self.visitor.chat.id, self.visitor.subject, self.visitor.id, *values),
        )
        cited = [passage_id for row in rows for passage_id in row["cited"]]
        passages = {it.id: it for it in await self.memory.get_passages(cited)} if cited else {}
        return [_shown(row, passages) for row in reversed(rows)]


def _shown(row: Record, passages: Mapping[UUID, Passage]) -> VisitorTurn:
    status = {"queued": "working", "running": "working", "waiting": "waiting"}.get(row["status"])
    if status is None and row["output"]:
        status = "incomplete" if mishaps.Mishaps(**row).troubles else "done"
    said = {"text": row["input"], "reply": row["output"] or "", "at": row["created_at"]}
    said["citations"] = [dict(passages[it]) for it in dict.fromkeys(row["cited"]) if it in passages]
    return VisitorTurn.model_validate({**row, **said, "status": status or "failed"})
