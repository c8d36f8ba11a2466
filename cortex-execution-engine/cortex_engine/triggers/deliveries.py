"""Once a triggered run has ended, its output goes to the callback or to a thread."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

import orjson

from cortex_core.address_guard import AddressGuard, read_url
from cortex_core.db.connection import Database
from cortex_core.errors import CortexError
from cortex_core.keys import Keys
from cortex_engine.executions import repository as executions
from cortex_engine.executions.mishaps import MISHAP_FIELDS
from cortex_engine.executions.models import Execution
from cortex_engine.triggers import repository, signatures
from cortex_engine.triggers.alerts import UNDELIVERED, Alerts
from cortex_engine.triggers.models import Schedule, StoredTrigger

RETRY_SECONDS = (1, 10, 60, 300, 1_800, 7_200, 21_600)
CALLBACK_SECONDS = 15
# A claim only moves `due_at`, so what a dead worker had claimed comes due again.
LEASE = timedelta(seconds=60)
AT_ONCE = 50
AT_ONCE_FOR_ONE = 5  # A trigger whose callback hangs must not take every place.
GONE = 410

PostThread = Callable[[Execution], Awaitable[None]]


class Undelivered(CortexError):
    def __init__(self, message: str, final: bool = False) -> None:
        super().__init__(message)
        self.final = final


@dataclass(frozen=True)
class Deliveries:
    db: Database
    keys: Keys
    guard: AddressGuard
    alerts: Alerts
    post_thread: PostThread

    async def begin_due(self, tasks: set[asyncio.Task[None]]) -> None:
        """Each in a task of its own, so that a slow callback holds up no other."""
        rows = await self.db.fetch(
            """
            UPDATE cortex.trigger_runs SET due_at = now() + $1, attempts = attempts + 1
            WHERE execution_id = ANY(ARRAY(
                SELECT execution_id FROM cortex.trigger_runs
                WHERE due_at <= now() AND execution_id IN (
                    SELECT execution_id FROM (
                        SELECT execution_id,
                            row_number() OVER (PARTITION BY trigger_id ORDER BY due_at) AS place,
                            cardinality(array_positions($3::text[], trigger_id::text)) AS under_way
                        FROM cortex.trigger_runs JOIN cortex.executions run ON run.id = execution_id
                        WHERE due_at <= now() AND ended_at IS NOT NULL) ready
                    WHERE place + under_way <= $4)
                ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED))
            RETURNING execution_id, trigger_id, attempts
            """,
            LEASE,
            AT_ONCE - len(tasks),
            [task.get_name() for task in tasks],
            AT_ONCE_FOR_ONE,
        )
        tasks |= {
            asyncio.create_task(self._attempt(*row), name=str(row["trigger_id"])) for row in rows
        }

    async def _attempt(self, execution_id: UUID, trigger_id: UUID, attempts: int) -> None:
        trigger = await repository.in_good_standing(self.db, trigger_id)
        run = trigger and await executions.by_id(self.db, trigger.owner_id, execution_id)
        if not (trigger and run):
            await self._record(execution_id, None)
            return
        went_wrong = run.status == "failed" or (run.status == "completed" and run.failures)
        why = (run.error or "\n".join(run.troubles)) if went_wrong and attempts == 1 else None
        try:
            delivered = await self._deliver(trigger, run)
        except CortexError as error:
            if attempts <= len(RETRY_SECONDS) and not getattr(error, "final", False):
                delay = timedelta(seconds=RETRY_SECONDS[attempts - 1])
                await self._record(execution_id, "retrying", str(error), delay)
            else:
                await self._record(execution_id, "failed", str(error))
                why = why or f"{UNDELIVERED}{error}"
        else:
            await self._record(execution_id, "delivered" if delivered else None)
        if why is not None:  # Last, since a mail server may take longer than the lease.
            await self.alerts.run_failed(trigger, run.id, why)

    async def _deliver(self, trigger: StoredTrigger, run: Execution) -> bool:
        config = trigger.config
        if isinstance(config, Schedule):
            if config.to_thread:
                await self.post_thread(run)
            return config.to_thread
        if config.callback_url is None:
            return False
        secret = self.keys.unseal(trigger.sealed_secret or "")
        if secret is None:
            raise Undelivered("CORTEX_SECRET has changed. Give the webhook a new secret.")
        told = {"canvas_id", "status", "subject", "output", "error", "summary"}
        told |= MISHAP_FIELDS
        body = orjson.dumps(
            {"execution_id": str(run.id), **run.model_dump(mode="json", include=told)}
        )
        headers = signatures.signed_headers(secret, str(run.id), body)
        headers["Content-Type"] = "application/json"
        url = read_url(config.callback_url)
        answer = await self.guard.request("POST", url, headers, body, CALLBACK_SECONDS, 0)
        # A redirect too: the output goes only where it was sent.
        if not 200 <= answer.status < 300:
            raise Undelivered(f"{url.host} answered {answer.status}.", answer.status == GONE)
        return True

    async def _record(
        self,
        execution_id: UUID,
        delivery: str | None,
        error: str | None = None,
        delay: timedelta | None = None,
    ) -> None:
        await self.db.execute(
            """
            UPDATE cortex.trigger_runs
            SET delivery = $2, delivery_error = $3, due_at = now() + $4::interval
            WHERE execution_id = $1
            """,
            execution_id,
            delivery,
            error,
            delay,
        )
