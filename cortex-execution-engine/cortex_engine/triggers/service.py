"""A canvas's triggers."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from uuid import UUID, uuid4

from cortex_core.address_guard import AddressGuard, Unreached, read_url
from cortex_core.db.connection import Database
from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.errors import CortexError, Forbidden, InvalidRequest, NotFound
from cortex_core.keys import Keys
from cortex_core.schema import Page
from cortex_engine.executions.starter import Starter
from cortex_engine.triggers import cron, repository, signatures
from cortex_engine.triggers.models import (
    Config,
    Schedule,
    StoredTrigger,
    TriggeredRun,
    Webhook,
)
from cortex_engine.triggers.publishing import Publisher
from cortex_workspace import audit
from cortex_workspace.accounts.models import User
from cortex_workspace.canvases.models import StoredCanvas
from cortex_workspace.canvases.service import require_manager

MOST_TRIGGERS = 20


class WebhookExists(CortexError):
    status = 409
    code = "webhook_exists"

    def __init__(self) -> None:
        super().__init__("This canvas has a webhook already. Change that one, or delete it.")


@dataclass(frozen=True)
class Triggers:
    db: Database
    starter: Starter
    keys: Keys
    guard: AddressGuard

    @property
    def publisher(self) -> Publisher:
        return Publisher(self.db, self.starter)

    async def of(self, canvas: StoredCanvas) -> list[StoredTrigger]:
        return await repository.where(self.db, "canvas_id = $1", canvas.id)

    async def open(self, canvas: StoredCanvas, trigger_id: UUID) -> StoredTrigger:
        trigger = await repository.by_id(self.db, trigger_id)
        if trigger is None or trigger.canvas_id != canvas.id:
            raise NotFound("trigger")
        return trigger

    async def create(
        self, user: User, canvas: StoredCanvas, config: Config
    ) -> tuple[StoredTrigger, str | None]:
        """With a webhook's secret. A canvas that has never been published is published now."""
        require_manager(canvas)
        if len(await self.of(canvas)) >= MOST_TRIGGERS:
            raise InvalidRequest(f"A canvas can have {MOST_TRIGGERS} triggers. Delete one.")
        columns = await self._columns(config, enabled=True)
        if await self.publisher.current(canvas) is None:
            await self.publisher.publish(user, canvas)
        trigger_id = uuid4()
        secret = signatures.new_secret() if isinstance(config, Webhook) else None
        sealed = secret and self.keys.seal(secret)
        ids = {"id": trigger_id, "canvas_id": canvas.id, "owner_id": user.id}
        if not await repository.insert(self.db, **ids, **columns, sealed_secret=sealed):
            raise WebhookExists
        await self._audit(user, canvas, f"Added a {config.kind} to")
        return await self.open(canvas, trigger_id), secret

    async def change(
        self,
        user: User,
        canvas: StoredCanvas,
        trigger: StoredTrigger,
        config: Config | None,
        enabled: bool | None,
    ) -> StoredTrigger:
        require_manager(canvas)
        if config is None and enabled is False:
            await repository.change(self.db, trigger.id, enabled=False, next_at=None)
        else:
            require_owner(user, trigger)
            if config and config.kind != trigger.config.kind:
                raise InvalidRequest(f"This trigger is a {trigger.config.kind}, and stays one.")
            on = trigger.enabled if enabled is None else enabled
            columns = await self._columns(config or trigger.config, on)
            if (
                on
                and trigger.enabled
                and _times(config or trigger.config) == _times(trigger.config)
            ):
                del columns["next_at"]  # It may be due, and would lose that time.
            await repository.change(self.db, trigger.id, **columns, problem=None)
        await self._audit(user, canvas, f"Changed a {trigger.config.kind} of")
        return await self.open(canvas, trigger.id)

    async def new_secret(self, user: User, canvas: StoredCanvas, trigger: StoredTrigger) -> str:
        require_owner(user, trigger)
        if not isinstance(trigger.config, Webhook):
            raise InvalidRequest("Only a webhook has a secret.")
        secret = signatures.new_secret()
        await repository.change(self.db, trigger.id, sealed_secret=self.keys.seal(secret))
        await self._audit(user, canvas, "Replaced the webhook's secret of")
        return secret

    async def delete(self, user: User, canvas: StoredCanvas, trigger: StoredTrigger) -> None:
        require_manager(canvas)
        await repository.delete(self.db, trigger.id)
        await self._audit(user, canvas, f"Removed a {trigger.config.kind} from")

    async def runs(
        self, user: User, trigger: StoredTrigger, limit: int, cursor: str | None
    ) -> Page[TriggeredRun]:
        rows = await repository.runs(self.db, trigger.id, user.id, read_cursor(cursor), limit + 1)
        return page_of(rows, limit, lambda run: (run.created_at, run.execution_id))

    async def _columns(self, config: Config, enabled: bool) -> dict[str, Any]:
        next_at = None
        if isinstance(config, Schedule):
            (next_at,) = cron.next_times(config, datetime.now(UTC), 1)
        elif config.callback_url:
            with suppress(Unreached):  # It may exist later. Each delivery checks it again.
                await self.guard.addresses(read_url(config.callback_url))
        stored = config.model_dump(mode="json")
        return {"config": stored, "enabled": enabled, "next_at": next_at if enabled else None}

    async def _audit(self, user: User, canvas: StoredCanvas, deed: str) -> None:
        await audit.record(self.db, canvas.org_id, user, "configured", f"{deed} “{canvas.name}”")


def require_owner(user: User, trigger: StoredTrigger) -> None:
    """Its runs use its owner's accounts, so nobody else may say where their output goes."""
    if trigger.owner_id != user.id:
        raise Forbidden(
            f"This trigger is {trigger.owner_name}'s. You can switch it off or delete it."
        )


def _times(config: Config) -> tuple[str, str | None] | None:
    return (config.cron, config.time_zone) if isinstance(config, Schedule) else None
