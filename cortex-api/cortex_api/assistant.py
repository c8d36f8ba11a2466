from contextlib import suppress
from typing import Annotated, Literal
from uuid import UUID

from fastapi import APIRouter, Depends, Path
from pydantic import Field

from cortex_api.access import Author, Caller
from cortex_api.canvases import Canvas, Name
from cortex_api.http.pages import DEFAULT_LIMIT, Cursor, Limit, Paging
from cortex_api.services import Cortex
from cortex_assistant.threads.models import NewMessage, StoredThread, Thread, Turn
from cortex_assistant.threads.service import LAST_TURN
from cortex_core.errors import InvalidRequest
from cortex_core.schema import Page, Schema
from cortex_engine.approvals.models import ListedApproval
from cortex_tools.profile.store import Confidence, Key, ProfileEntry, Value

router = APIRouter(prefix="/v1/agent", tags=["assistant"])

ThreadId = Annotated[str, Path(min_length=1, max_length=200, description="The caller chooses it")]
TurnId = Annotated[int, Path(ge=0, le=LAST_TURN)]


async def _own_thread(thread_id: ThreadId, caller: Caller, cortex: Cortex) -> StoredThread:
    return await cortex.assistant.threads.open(caller, thread_id)


OwnThread = Annotated[StoredThread, Depends(_own_thread)]


class Overview(Schema):
    pool_id: UUID
    time_zone: str


class BrowserZone(Schema):
    time_zone: str | None = Field(None, max_length=100)


class OwnZone(Schema):
    time_zone: str


class ChatReply(Schema):
    reply: str
    execution_id: UUID | None
    approvals: list[ListedApproval]  # Those that wait for a decision.
    turn: Turn


class Titling(Schema):
    title: Name


class ProfileValue(Schema):
    value: Value
    confidence: Confidence = 1
    source: Literal["user", "browser"] = "user"  # A browser's time zone goes on following it.


@router.get("")
async def get_assistant(caller: Caller, cortex: Cortex) -> Overview:
    pool, zone = (
        await cortex.kit.assistant_pools.of(caller.id),
        await cortex.kit.profiles.time_zone(caller.id),
    )
    return Overview(pool_id=pool.pool_id, time_zone=zone.key)


@router.post("/time-zone")
async def agree_time_zone(browser: BrowserZone, caller: Caller, cortex: Cortex) -> OwnZone:
    """The zone to show times in: the one set in the profile, or else from now on the browser's."""
    if browser.time_zone:
        with suppress(InvalidRequest):  # A browser may know a newer zone than the server does.
            await cortex.kit.profiles.follow_browser(caller.id, browser.time_zone)
    return OwnZone(time_zone=(await cortex.kit.profiles.time_zone(caller.id)).key)


@router.post("/threads/{thread_id}/chat")
async def chat(
    thread_id: ThreadId, message: NewMessage, caller: Caller, cortex: Cortex
) -> ChatReply:
    """Answers once the turn's run has ended, or waits for a decision."""
    turn = await cortex.assistant.send(caller, thread_id, message, wait=True)
    pending = [approval for approval in turn.approvals if approval.status == "pending"]
    return ChatReply(
        reply=turn.reply or "", execution_id=turn.execution_id, approvals=pending, turn=turn
    )


@router.post("/threads/{thread_id}/turns")
async def begin_turn(
    thread_id: ThreadId, message: NewMessage, caller: Caller, cortex: Cortex
) -> Turn:
    """As `chat`, but answers at once. Follow the run on its socket, then read the turns again."""
    return await cortex.assistant.send(caller, thread_id, message, wait=False)


@router.get("/threads")
async def list_threads(
    caller: Caller, cortex: Cortex, limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> Page[Thread]:
    return await cortex.assistant.threads.page(caller, limit, cursor)


@router.get("/threads/{thread_id}")
async def get_thread(thread: OwnThread) -> Thread:
    return thread.shown()


@router.patch("/threads/{thread_id}")
async def rename_thread(thread: OwnThread, new: Titling, cortex: Cortex) -> Thread:
    return await cortex.assistant.threads.rename(thread, new.title)


@router.delete("/threads/{thread_id}", status_code=204)
async def delete_thread(thread: OwnThread, cortex: Cortex) -> None:
    """Its runs and their entries in the action log go too. What was remembered stays."""
    await cortex.assistant.threads.delete(thread)


@router.get("/threads/{thread_id}/turns")
async def list_turns(
    thread: OwnThread, cortex: Cortex, limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> Page[Turn]:
    """Newest first."""
    return await cortex.assistant.threads.turns(thread, limit, cursor)


@router.post("/threads/{thread_id}/turns/{turn_id}/canvas", response_model_exclude_unset=True)
async def keep_turn(thread: OwnThread, turn_id: TurnId, caller: Caller, cortex: Cortex) -> Canvas:
    """Make a canvas of the turn's plan."""
    return Canvas.of(await cortex.assistant.threads.keep(caller, thread, turn_id))


@router.post("/threads/{thread_id}/turns/{turn_id}/undo")
async def undo_turn(thread: OwnThread, turn_id: TurnId, author: Author, cortex: Cortex) -> Turn:
    """Take back what the turn did to tasks, the profile and facts. The new turn says what.

    If any of it has changed since, nothing is undone, and a 409 says why.
    """
    return await cortex.assistant.threads.undo(thread, turn_id, cortex.kit.undoer, author)


@router.get("/profile")
async def list_profile(caller: Caller, cortex: Cortex, paging: Paging) -> Page[ProfileEntry]:
    return paging.of(await cortex.kit.profiles.entries(caller.id))


@router.put("/profile/{key}")
async def put_profile(
    key: Key, given: ProfileValue, caller: Caller, cortex: Cortex
) -> ProfileEntry:
    """The key `time_zone` sets the time zone, which otherwise follows the browser."""
    return await cortex.kit.profiles.put(
        caller.id, key, given.value, given.confidence, given.source
    )


@router.delete("/profile/{key}", status_code=204)
async def delete_profile(key: Key, caller: Caller, cortex: Cortex) -> None:
    await cortex.kit.profiles.delete(caller.id, key)
