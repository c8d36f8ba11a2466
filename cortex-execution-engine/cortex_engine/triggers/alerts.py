"""Nobody watches a triggered run, so its owner is told when it fails or waits for them."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from cortex_core.db.connection import Database, Queries
from cortex_core.mail import Mailer
from cortex_engine.executions import mishaps
from cortex_engine.executions.lost_access import MAY_RUN
from cortex_engine.triggers import repository
from cortex_engine.triggers.models import Failure, StoredTrigger

QUIET = timedelta(minutes=15)  # A broken webhook may fail a thousand times an hour.
MOST_FAILURES = 100
UNDELIVERED = "Its output was not delivered. "
FAILED = f"""(status = 'failed' OR delivery = 'failed'
    OR status = 'completed' AND EXISTS (SELECT FROM {mishaps.FAILED}))"""
FIRST_FAILURE = f"""
    SELECT concat(body ->> 'name', ' failed: ', body ->> 'text') FROM {mishaps.FAILED}
    ORDER BY place LIMIT 1
"""


async def unseen_failures(db: Queries, user_id: UUID) -> list[Failure]:
    """Newest first."""
    rows = await db.fetch(
        f"""
        SELECT trigger.id AS trigger_id, canvas_id, name AS canvas_name, failure.*
        FROM cortex.triggers trigger JOIN cortex.canvases canvas ON canvas.id = canvas_id, LATERAL (
            SELECT NULL::uuid AS execution_id, problem AS message, problem_at AS at
            WHERE problem IS NOT NULL AND NOT problem_seen
            UNION ALL
            SELECT run.id, coalesce(error, $3 || delivery_error, ({FIRST_FAILURE})), ended_at
            FROM cortex.trigger_runs JOIN cortex.executions run ON run.id = execution_id
            WHERE trigger_id = trigger.id AND NOT seen AND {FAILED}
        ) failure
        WHERE trigger.owner_id = $1 AND {MAY_RUN} ORDER BY at DESC LIMIT $2
        """,
        user_id,
        MOST_FAILURES,
        UNDELIVERED,
    )
    return [Failure(**row) for row in rows]


async def mark_seen(db: Queries, user_id: UUID) -> None:
    await db.execute(
        f"""
        WITH own AS (
            UPDATE cortex.triggers SET problem_seen = true WHERE owner_id = $1 RETURNING id)
        UPDATE cortex.trigger_runs SET seen = true FROM own, cortex.executions run
        WHERE trigger_id = own.id AND run.id = execution_id AND NOT seen AND {FAILED}
        """,
        user_id,
    )


@dataclass(frozen=True)
class Alerts:
    db: Database
    mailer: Mailer

    async def run_failed(self, trigger: StoredTrigger, execution_id: UUID, why: str) -> None:
        await self._mail(trigger, "failed", why, f"transcripts/{execution_id}")

    async def send_due(self) -> None:
        if not self.mailer.is_set_up:
            return
        asking = await self.db.fetch(
            """
            UPDATE cortex.trigger_runs fired SET asked_at = approval.created_at
            FROM cortex.approvals approval, cortex.executions run
            WHERE due_at IS NOT NULL AND approval.execution_id = fired.execution_id
                AND run.id = fired.execution_id AND run.ended_at IS NULL
                AND approval.status = 'pending'
                AND approval.created_at > coalesce(asked_at, '-infinity')
            RETURNING trigger_id, approval.name
            """
        )
        for trigger_id, name in asking:
            if trigger := await repository.by_id(self.db, trigger_id):
                why = f"“{name}” waits for your decision."
                await self._mail(trigger, "needs your approval", why, "approvals")
        broken = await self.db.fetch(
            """
            UPDATE cortex.triggers SET problem_mailed = true
            WHERE problem IS NOT NULL AND NOT problem_mailed RETURNING id, problem
            """
        )
        for trigger_id, problem in broken:
            if trigger := await repository.by_id(self.db, trigger_id):
                await self._mail(
                    trigger, "could not start", problem, f"canvases/{trigger.canvas_id}"
                )

    async def _mail(self, trigger: StoredTrigger, occasion: str, why: str, page: str) -> None:
        if not self.mailer.is_set_up:
            return
        address = await self.db.fetchval(
            """
            UPDATE cortex.triggers trigger
            SET mailed = mailed || jsonb_build_object($2::text, now())
            FROM cortex.users person WHERE trigger.id = $1 AND person.id = owner_id
                AND coalesce((mailed ->> $2)::timestamptz, '-infinity') < now() - $3::interval
            RETURNING email
            """,
            trigger.id,
            occasion,
            QUIET,
        )
        if address:
            text = (
                f"{why}\n\n{self.mailer.public_url}/{page}\n\nThis {trigger.config.kind} sends no "
                f"more such mail for {QUIET.seconds // 60} minutes. Cortex shows every one.\n"
            )
            await self.mailer.send(address, f"“{trigger.canvas_name}” {occasion}", text)
