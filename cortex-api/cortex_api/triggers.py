from datetime import UTC, datetime
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends
from pydantic import Field

from cortex_api.access import Caller, EditableCanvas, ManagedCanvas, VisibleCanvas
from cortex_api.executions import Started
from cortex_api.http.errors import UNRUNNABLE
from cortex_api.http.pages import DEFAULT_LIMIT, Cursor, Limit, PageRequest, Paging
from cortex_api.services import Cortex, Services
from cortex_core.errors import InvalidRequest
from cortex_core.schema import Page, Schema
from cortex_core.text import read_id
from cortex_core.zones import zone_named
from cortex_engine.triggers import alerts, cron, ownership
from cortex_engine.triggers.models import Config, Failure, Schedule, StoredTrigger, TriggeredRun
from cortex_engine.triggers.service import require_owner
from cortex_workspace.accounts.models import User

router = APIRouter(tags=["triggers"])

TIMES_SHOWN = 5


class Timetable(Schema):
    in_words: str
    time_zone: str
    next_times: list[datetime]


class Trigger(Schema):
    id: UUID
    owner_id: UUID
    owner_name: str
    config: Config  # Only its owner is shown a callback's address.
    enabled: bool
    problem: str | None  # Why it last failed to start a run.
    url: str | None  # A webhook's.
    secret: str | None  # Only in the answer that makes it.
    timetable: Timetable | None


class Published(Schema):
    revision: int
    published_by: str
    published_at: datetime
    changed: bool  # The canvas or a sub-pipeline has since, in more than its layout.


class CanvasTriggers(Page[Trigger]):
    published: Published | None


class Publishing(Schema):
    revision: int | None = Field(default=None, description="A later one on the canvas gives 409")


class TriggerChange(Schema):
    config: Config | None = None
    enabled: bool | None = None


class Attention(Schema):
    approvals: int  # That wait for the caller.
    failures: list[Failure]  # Of the caller's triggers, since they last dismissed them.


async def _trigger(canvas: VisibleCanvas, trigger_id: str, cortex: Cortex) -> StoredTrigger:
    return await cortex.triggers.open(canvas, read_id(trigger_id, "trigger"))


CanvasTrigger = Annotated[StoredTrigger, Depends(_trigger)]


@router.get("/canvases/{canvas_id}/triggers")
async def list_triggers(
    canvas: VisibleCanvas, caller: Caller, cortex: Cortex, paging: Paging
) -> CanvasTriggers:
    """Someone with whom a personal canvas is shared gets none: only the drawing is shared."""
    published = None
    if canvas.org_id is None and canvas.role != "owner":
        return CanvasTriggers(items=[], published=None)
    if stored := await cortex.triggers.publisher.current(canvas):
        changed = await cortex.triggers.publisher.has_changed(canvas, stored)
        published = Published(**dict(stored), changed=changed)
    shown = [_shown(cortex, caller, trigger) for trigger in await cortex.triggers.of(canvas)]
    return CanvasTriggers(**dict(paging.of(shown)), published=published)


@router.post("/canvases/{canvas_id}/publish", responses=UNRUNNABLE)
async def publish_canvas(
    canvas: EditableCanvas, caller: Caller, cortex: Cortex, wanted: Publishing | None = None
) -> CanvasTriggers:
    """From now on its triggers run the canvas, and its sub-pipelines, as they are now."""
    await cortex.chats.check_before_publishing(caller, canvas)
    await cortex.triggers.publisher.publish(caller, canvas, wanted.revision if wanted else None)
    return await list_triggers(canvas, caller, cortex, PageRequest(limit=None, start=0))


@router.post("/canvases/{canvas_id}/triggers", responses=UNRUNNABLE)
async def create_trigger(
    canvas: EditableCanvas, config: Config, caller: Caller, cortex: Cortex
) -> Trigger:
    """Its runs are started as the caller. A canvas that was never published is published now."""
    config = await in_a_zone(cortex, caller, config) if isinstance(config, Schedule) else config
    return _shown(cortex, caller, *await cortex.triggers.create(caller, canvas, config))


@router.patch("/canvases/{canvas_id}/triggers/{trigger_id}")
async def change_trigger(
    canvas: EditableCanvas,
    trigger: CanvasTrigger,
    change: TriggerChange,
    caller: Caller,
    cortex: Cortex,
) -> Trigger:
    """For its owner. Other editors can only switch it off."""
    config = change.config
    config = await in_a_zone(cortex, caller, config) if isinstance(config, Schedule) else config
    changed = await cortex.triggers.change(caller, canvas, trigger, config, change.enabled)
    return _shown(cortex, caller, changed)


@router.post("/canvases/{canvas_id}/triggers/{trigger_id}/secret")
async def replace_secret(
    canvas: EditableCanvas, trigger: CanvasTrigger, caller: Caller, cortex: Cortex
) -> Trigger:
    """The old one stops working at once."""
    secret = await cortex.triggers.new_secret(caller, canvas, trigger)
    return _shown(cortex, caller, trigger, secret)


@router.post("/canvases/{canvas_id}/triggers/{trigger_id}/take-over")
async def take_over_trigger(
    canvas: ManagedCanvas, trigger: CanvasTrigger, caller: Caller, cortex: Cortex
) -> Trigger:
    """From now on it runs as the caller, with the same address and secret, but no callback."""
    await ownership.take_over(cortex.db, caller, canvas, trigger)
    return _shown(cortex, caller, await cortex.triggers.open(canvas, trigger.id))


@router.post("/canvases/{canvas_id}/triggers/{trigger_id}/fire")
async def fire_schedule(
    _: EditableCanvas, trigger: CanvasTrigger, caller: Caller, cortex: Cortex
) -> Started:
    """Run a schedule now, besides its usual times."""
    require_owner(caller, trigger)
    if not isinstance(trigger.config, Schedule):
        raise InvalidRequest("To try a webhook, post to its address.")
    run_id = (await cortex.launcher.fire(trigger)).execution_id
    return Started(execution_id=run_id, session_id=run_id)


@router.get("/canvases/{canvas_id}/triggers/{trigger_id}/runs")
async def list_triggered_runs(
    trigger: CanvasTrigger,
    caller: Caller,
    cortex: Cortex,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[TriggeredRun]:
    return await cortex.triggers.runs(caller, trigger, limit, cursor)


@router.delete("/canvases/{canvas_id}/triggers/{trigger_id}", status_code=204)
async def delete_trigger(
    canvas: EditableCanvas, trigger: CanvasTrigger, caller: Caller, cortex: Cortex
) -> None:
    await cortex.triggers.delete(caller, canvas, trigger)


@router.post("/schedules/preview")
async def preview_schedule(schedule: Schedule, caller: Caller, cortex: Cortex) -> Timetable:
    return _timetable(await in_a_zone(cortex, caller, schedule))


@router.get("/attention")
async def get_attention(caller: Caller, cortex: Cortex) -> Attention:
    return Attention(
        approvals=await cortex.approvals.count(caller),
        failures=await alerts.unseen_failures(cortex.db, caller.id),
    )


@router.delete("/attention/failures", status_code=204)
async def dismiss_failures(caller: Caller, cortex: Cortex) -> None:
    await alerts.mark_seen(cortex.db, caller.id)


async def in_a_zone(cortex: Services, user: User, schedule: Schedule) -> Schedule:
    named = schedule.time_zone or (await cortex.kit.profiles.time_zone(user.id)).key
    return schedule.model_copy(update={"time_zone": zone_named(named)})


def _timetable(schedule: Schedule) -> Timetable:
    now = datetime.now(UTC)
    return Timetable(
        in_words=cron.in_words(schedule, now),
        time_zone=schedule.time_zone or "UTC",
        next_times=cron.next_times(schedule, now, TIMES_SHOWN),
    )


def _shown(
    cortex: Services, user: User, trigger: StoredTrigger, secret: str | None = None
) -> Trigger:
    config, url, timetable = trigger.config, None, None
    if isinstance(config, Schedule):
        timetable = _timetable(config)
    else:
        url = f"{cortex.public_url}/api/hooks/{trigger.id}"
        if trigger.owner_id != user.id:
            config = config.model_copy(update={"callback_url": None})
    return Trigger(
        **dict(trigger) | {"config": config}, url=url, secret=secret, timetable=timetable
    )
