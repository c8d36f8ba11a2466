"""Finding and deciding approvals. The worker announces a decision when it acts on it."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from cortex_core.db.connection import Database
from cortex_core.db.paging import page_of, read_cursor
from cortex_core.errors import CortexError, InvalidRequest, NotFound
from cortex_core.schema import Page
from cortex_engine.approvals import repository
from cortex_engine.approvals.models import Decision, ListedApproval
from cortex_engine.executions import queue, topics
from cortex_engine.executions import repository as executions
from cortex_workspace import audit
from cortex_workspace.access import Role, granted
from cortex_workspace.accounts.models import User


class AlreadyDecided(CortexError):
    status = 409
    code = "already_decided"

    def __init__(self, approval: ListedApproval) -> None:
        super().__init__(
            "This run has ended, so there is nothing left to decide."
            if approval.status == "withdrawn"
            else f"{approval.decided_by} has already {approval.status} this."
        )


@dataclass(frozen=True)
class Approvals:
    db: Database

    async def open(self, user: User, ids: list[UUID], need: Role) -> list[ListedApproval]:
        """All of them, or none. They are for those who can see their run."""
        found = await repository.by_ids(self.db, user.id, ids)
        if len(found) < len(set(ids)):
            raise NotFound("approval")
        return [granted(approval, need, "approval") for approval in found]

    async def pending(
        self, user: User, execution_id: UUID | None, limit: int, cursor: str | None
    ) -> Page[ListedApproval]:
        before = read_cursor(cursor)
        rows = await repository.pending(self.db, user.id, execution_id, before, limit + 1)
        return page_of(rows, limit, lambda approval: (approval.created_at, approval.id))

    async def decide(
        self, user: User, approval: ListedApproval, decision: Decision
    ) -> ListedApproval:
        arguments = _approved_arguments(approval, decision)
        status: audit.Action = "approved" if decision.decision == "approve" else "rejected"
        run_id = approval.execution_id
        async with self.db.acquire() as conn, conn.transaction():
            run = await executions.lock_unfinished(conn, run_id, topics.decisions_of(run_id))
            decided = run is not None and await repository.decide(
                conn, approval.id, status, arguments, user.label
            )
            if decided and run and run.status == "waiting":
                if approval.batch_id:
                    await queue.rejoin_batch(conn, run_id, approval.batch_id)
                else:
                    await queue.resume(conn, run_id)
            if decided:
                detail = f"“{approval.name}” on “{approval.canvas_name}”, in run {run_id}"
                await audit.record(conn, approval.org_id, user, status, detail)
        (approval,) = await self.open(user, [approval.id], "viewer")
        if not decided:
            raise AlreadyDecided(approval)
        return approval


def _approved_arguments(approval: ListedApproval, decision: Decision) -> dict[str, Any]:
    if decision.decision == "reject" or not decision.arguments:
        return approval.arguments
    text = decision.arguments.get("text")
    if decision.arguments.keys() != {"text"} or not isinstance(text, str) or not text.strip():
        raise InvalidRequest('To edit what is approved, give {"arguments": {"text": "…"}}.')
    return decision.arguments
