"""Finding and deciding approvals. The worker announces a decision when it acts on it."""

from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from cortex_core.db.connection import Database
from cortex_core.db.cursors import page_of, read_cursor
from cortex_core.errors import CortexError, InvalidRequest, NotFound
from cortex_core.schema import Page
from cortex_engine.approvals import repository
from cortex_engine.approvals.models import Decision, ListedApproval
from cortex_engine.executions import queue, topics
from cortex_engine.executions import repository as executions
from cortex_engine.graph import consent
from cortex_engine.tools.registry import Registry
from cortex_workspace import audit
from cortex_workspace.access import Role, granted
from cortex_workspace.accounts.models import User

STATUSES: dict[str, Literal["approved", "rejected", "revised"]] = {
    "approve": "approved",
    "reject": "rejected",
    "revise": "revised",
}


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
    tools: Registry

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

    async def count(self, user: User) -> int:
        return await repository.count_pending(self.db, user.id)

    async def decide(
        self, user: User, approval: ListedApproval, decision: Decision
    ) -> ListedApproval:
        if approval.status != "pending":
            raise AlreadyDecided(approval)
        edited = await self._edited(user, approval, decision)
        status = STATUSES[decision.decision]
        run_id = approval.execution_id
        async with self.db.acquire() as conn, conn.transaction():
            run = await executions.lock_unfinished(conn, run_id, topics.decisions_of(run_id))
            decided = run is not None and await repository.decide(conn, edited, status, user.label)
            if decided and approval.kind == "consent" and status == "approved":
                await consent.record(conn, run_id)
            if decided and run and run.status == "waiting":
                if approval.batch_id:
                    await queue.rejoin_batch(conn, run_id, approval.batch_id)
                else:
                    await queue.resume(conn, run_id)
            if decided and status != "revised":
                detail = f"“{approval.name}” on “{approval.canvas_name}”, in run {run_id}"
                await audit.record(conn, approval.org_id, user, status, detail)
        (approval,) = await self.open(user, [approval.id], "viewer")
        if not decided:
            raise AlreadyDecided(approval)
        return approval

    async def _edited(
        self, user: User, approval: ListedApproval, decision: Decision
    ) -> ListedApproval:
        changes = decision.arguments
        if decision.decision == "revise" and not (changes and approval.tool):
            raise InvalidRequest("Only a tool's call can be revised, and that takes `arguments`.")
        if decision.decision == "reject" or not changes or approval.kind == "consent":
            return approval
        if approval.tool:
            tool = await self.tools.get(approval.tool)
            proposal = await tool.propose(user.id, tool.read(approval.arguments | changes))
            arguments = proposal.arguments.model_dump(mode="json", by_alias=True)
            return approval.model_copy(update={"arguments": arguments, "fields": proposal.fields})
        text = changes.get("text")
        if changes.keys() != {"text"} or not isinstance(text, str) or not text.strip():
            raise InvalidRequest('To edit what is approved, give {"arguments": {"text": "…"}}.')
        return approval.model_copy(update={"arguments": changes})
