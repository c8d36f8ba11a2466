"""The socket of an open canvas: who is there, its latest revision, and the org's runs on it."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Literal
from uuid import UUID

from fastapi import APIRouter, WebSocket

from cortex_api.access import Opener
from cortex_api.services import Cortex
from cortex_api.socket_access import serve_socket
from cortex_core.schema import Schema
from cortex_engine.executions.models import Search
from cortex_workspace.access import CHANGED, Role
from cortex_workspace.canvases.models import StoredCanvas
from cortex_workspace.canvases.presence import REFRESH_SECONDS, Person, Presence, topic_of

router = APIRouter()

RECENT_RUNS = 10


class LiveRun(Schema):
    id: UUID
    user_id: UUID
    started_by: str
    shared_memory: bool
    trial: bool


class CanvasState(Schema):
    """Sent at once, and whenever any of it changes."""

    type: Literal["CANVAS_STATE"] = "CANVAS_STATE"
    revision: int
    role: Role
    people: list[Person]
    runs: list[LiveRun]  # The org's latest, if they were unfinished or began since connecting.


@router.websocket("/ws/canvas/{canvas_id}")
async def stream_canvas(socket: WebSocket, canvas_id: str, cortex: Cortex) -> None:
    await serve_socket(socket, cortex, lambda reach: reach.canvas(canvas_id), _states)


async def _states(reach: Opener, canvas: StoredCanvas) -> AsyncGenerator[CanvasState, None]:
    cortex, news = reach.cortex, asyncio.Event()
    presence = Presence(cortex.db, canvas.id, reach.user.id)
    on_canvas = Search(canvas_id=canvas.id, standalone=True)
    sent: CanvasState | None = None
    over_before: set[UUID] = set()
    with (
        cortex.notifications.subscribe(topic_of(canvas.id), news.set),
        cortex.notifications.subscribe(CHANGED, news.set),
    ):
        async with presence.held():
            while True:
                news.clear()
                canvas = await reach.canvas(str(canvas.id))
                runs = await cortex.executions.search(reach.user.id, on_canvas, RECENT_RUNS, None)
                if sent is None:
                    over_before = {run.id for run in runs.items if run.summary}
                shown = [run for run in runs.items if run.org_id and run.id not in over_before]
                state = CanvasState(
                    revision=canvas.revision,
                    role=canvas.role,
                    people=await presence.people(),
                    runs=[LiveRun(**dict(run)) for run in shown],
                )
                if state != sent:
                    yield (sent := state)
                with suppress(TimeoutError):
                    await asyncio.wait_for(news.wait(), REFRESH_SECONDS)
