"""Starting a trigger's run: the published drawing, as the trigger's owner."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

import asyncpg

from cortex_core.db.connection import Database
from cortex_core.errors import Away, CortexError, TooManyRequests
from cortex_core.keys import Keys
from cortex_core.outages import AWAY
from cortex_engine.executions.lost_access import LOST_ACCESS, switch_off_orphans
from cortex_engine.executions.models import RunRequest
from cortex_engine.executions.starter import Starter, store
from cortex_engine.executions.turns import OtherSubject
from cortex_engine.triggers import cron, repository, signatures
from cortex_engine.triggers.models import Schedule, StoredTrigger, Webhook
from cortex_engine.triggers.payloads import read_delivery
from cortex_engine.triggers.published import published_blueprint
from cortex_workspace.access import suffices
from cortex_workspace.accounts import repository as accounts

log = logging.getLogger(__name__)

FAULT = "Cortex hit a fault, and tries again each minute. The server's log has the cause."


class WrongSecret(CortexError):
    """Also for a webhook that does not exist, so that ids reveal nothing."""

    status = 401
    code = "wrong_secret"

    def __init__(self) -> None:
        super().__init__("Send this webhook's secret as a bearer token, or sign the body with it.")


class SwitchedOff(CortexError):
    status = 409
    code = "trigger_off"


class CannotRun(CortexError):
    """The cause is for the trigger's owner, and not for whoever calls the webhook."""

    status = 409
    code = "cannot_run"

    def __init__(self) -> None:
        super().__init__("The published pipeline cannot run. Its triggers in Cortex show why.")


@dataclass(frozen=True)
class Fired:
    execution_id: UUID
    repeated: bool  # An earlier delivery had started the run.


@dataclass(frozen=True)
class Launcher:
    db: Database
    starter: Starter
    keys: Keys

    async def webhook(
        self, trigger_id: UUID | None, headers: Mapping[str, str], body: bytes
    ) -> StoredTrigger:
        trigger = await repository.by_id(self.db, trigger_id) if trigger_id else None
        secret = self.keys.unseal(trigger.sealed_secret or "") if trigger else None
        if not (trigger and secret and signatures.is_genuine(secret, headers, body)):
            raise WrongSecret
        if not trigger.enabled:
            raise SwitchedOff("This webhook is switched off.")
        return trigger

    async def deliver(
        self,
        trigger: StoredTrigger,
        headers: Mapping[str, str],
        body: bytes,
        conversation_id: str | None,
    ) -> Fired:
        assert isinstance(trigger.config, Webhook)
        delivery = read_delivery(trigger.config, headers, body, conversation_id)
        return await self._start(trigger, delivery.request, delivery.key, delivery.key_seconds)

    async def fire(self, trigger: StoredTrigger, key: str | None = None) -> Fired:
        assert isinstance(trigger.config, Schedule)
        request = RunRequest(input=trigger.config.input, subject=trigger.config.subject)
        return await self._start(trigger, request, key, None)

    async def fire_due(self) -> None:
        """Any number of workers may do this at once. However many times were missed, one fires."""
        for trigger_id in await repository.due(self.db, datetime.now(UTC)):
            try:
                await self._fire_if_due(trigger_id)
            except AWAY:
                raise
            except Exception:  # It stays due, and holds up no other.
                log.exception("The schedule %s hit a fault", trigger_id)
                await repository.note_problem(self.db, trigger_id, FAULT)

    async def _fire_if_due(self, trigger_id: UUID) -> None:
        """It is read only now, since it may have been changed while others fired."""
        trigger = await repository.by_id(self.db, trigger_id)
        if not (trigger and trigger.next_at and trigger.next_at <= datetime.now(UTC)):
            return
        assert isinstance(trigger.config, Schedule)
        try:
            await self.fire(trigger, f"at:{trigger.next_at:%Y-%m-%dT%H:%M:%S.%f}")
        except TooManyRequests as error:
            await repository.note_problem(self.db, trigger.id, str(error))
        except (CannotRun, SwitchedOff):
            pass  # The trigger says why.
        (next_at,) = cron.next_times(trigger.config, datetime.now(UTC), 1)
        await repository.advance(self.db, trigger, next_at)

    async def _start(
        self, trigger: StoredTrigger, request: RunRequest, key: str | None, seconds: int | None
    ) -> Fired:
        while True:
            if key and (
                earlier := await repository.run_with_key(self.db, trigger.id, key, seconds)
            ):
                return Fired(earlier, repeated=True)
            try:
                return Fired(await self._stored(trigger, request, key), repeated=False)
            except asyncpg.UniqueViolationError:
                continue  # Its twin has just committed.
            except (Away, TooManyRequests, SwitchedOff, OtherSubject):
                raise
            except CortexError as error:
                await repository.note_problem(self.db, trigger.id, str(error))
                raise CannotRun from error

    async def _stored(self, trigger: StoredTrigger, request: RunRequest, key: str | None) -> UUID:
        starter, account = self.starter, await accounts.by_id(self.db, trigger.owner_id)
        canvas = account and await starter.blueprints.canvases.find(account.user, trigger.canvas_id)
        if not (account and canvas and suffices(canvas.role, "editor")):
            await switch_off_orphans(self.db)
            raise SwitchedOff(LOST_ACCESS)
        user = account.user
        blueprint = await published_blueprint(starter, user, canvas)
        order = await starter.order(user, blueprint, request, caller_id=trigger.id)
        await starter.require_room(user, blueprint, 1)
        async with starter.storing() as conn:
            await store(conn, blueprint, order)
            await repository.add_run(conn, trigger.id, order.id, key)
        if trigger.problem:
            await repository.change(self.db, trigger.id, problem=None)
        return order.id
