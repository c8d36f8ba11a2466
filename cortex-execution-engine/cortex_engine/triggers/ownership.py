"""An org's triggers run as their owners, so they stop when one leaves. An admin takes them over."""

from datetime import UTC, datetime
from typing import Any, Literal
from urllib.parse import urlsplit
from uuid import UUID

from cortex_core.db.connection import Queries
from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.schema import Page, Schema
from cortex_engine.executions.lost_access import LOST_ACCESS, MAY_RUN
from cortex_engine.triggers import cron, repository
from cortex_engine.triggers.models import Schedule, StoredTrigger
from cortex_workspace import audit
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases.models import StoredCanvas

CALLBACK_DROPPED = "Its former owner's callback to {} was removed. Set one of your own."


class OrgTrigger(Schema):
    id: UUID
    kind: Literal["webhook", "schedule"]
    canvas_id: UUID
    canvas_name: str
    owner_id: UUID
    owner_name: str
    enabled: bool
    orphaned: bool  # Its owner can no longer edit the canvas.
    has_callback: bool
    created_at: datetime


async def in_org(db: Queries, org_id: UUID, limit: int, cursor: str | None) -> Page[OrgTrigger]:
    rows = await db.fetch(
        f"""
        SELECT trigger.id, config ->> 'kind' AS kind, canvas_id, canvas.name AS canvas_name,
            trigger.owner_id, coalesce(person.name, email) AS owner_name, enabled,
            NOT {MAY_RUN} AS orphaned, config ->> 'callback_url' IS NOT NULL AS has_callback,
            trigger.created_at
        FROM cortex.triggers trigger JOIN cortex.canvases canvas ON canvas.id = canvas_id
        JOIN cortex.users person ON person.id = trigger.owner_id
        WHERE org_id = $1
            AND ($2::timestamptz IS NULL OR (trigger.created_at, trigger.id) < ($2, $3))
        ORDER BY trigger.created_at DESC, trigger.id DESC LIMIT $4
        """,
        org_id,
        *read_cursor(cursor),
        limit + 1,
    )
    return page_of([OrgTrigger(**row) for row in rows], limit, lambda it: (it.created_at, it.id))


async def log_orphans(db: Queries, user: User, org_id: UUID) -> None:
    """Call this before they are switched off."""
    for it in await repository.where(db, f"org_id = $1 AND enabled AND NOT {MAY_RUN}", org_id):
        detail = f"Switched off {it.owner_name}'s {it.config.kind} of “{it.canvas_name}”"
        await audit.record(db, org_id, user, "configured", detail)


async def take_over(db: Queries, user: User, canvas: StoredCanvas, trigger: StoredTrigger) -> None:
    """Its address and secret stay, so its callers notice nothing. Its callback goes: that would
    send what the new owner's runs produce to where someone else has chosen."""
    if trigger.owner_id == user.id and trigger.problem != LOST_ACCESS:
        return
    config, enabled = trigger.config, trigger.enabled or trigger.problem == LOST_ACCESS
    columns: dict[str, Any] = {"owner_id": user.id, "enabled": enabled, "problem": None}
    if isinstance(config, Schedule):
        if enabled and trigger.next_at is None:
            (columns["next_at"],) = cron.next_times(config, datetime.now(UTC), 1)
    elif config.callback_url and trigger.owner_id != user.id:
        columns["config"] = config.model_dump(mode="json") | {"callback_url": None}
        columns["problem"] = CALLBACK_DROPPED.format(urlsplit(config.callback_url).hostname)
        columns |= {"problem_at": datetime.now(UTC), "problem_seen": False}
    await repository.change(db, trigger.id, **columns)
    detail = f"Took over {trigger.owner_name}'s {config.kind} of “{canvas.name}”"
    await audit.record(db, canvas.org_id, user, "configured", detail)
