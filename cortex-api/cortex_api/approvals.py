from contextlib import suppress
from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from cortex_api.access import (
    Caller,
    EditableApproval,
    Editing,
    Viewing,
    VisibleApproval,
)
from cortex_api.http.pages import DEFAULT_LIMIT, Cursor, Limit
from cortex_api.services import Cortex
from cortex_core.schema import Page, Schema
from cortex_engine.approvals.models import Decision, ListedApproval
from cortex_engine.approvals.service import AlreadyDecided
from cortex_engine.graph.models import MAX_BATCH_ROWS

router = APIRouter(prefix="/approvals", tags=["approvals"])


class BulkDecision(Schema):
    ids: list[str] = Field(min_length=1, max_length=MAX_BATCH_ROWS)
    decision: Literal["approve", "reject"]


class BulkDecided(Schema):
    decided: list[ListedApproval]  # Without those that had been decided or withdrawn before.


@router.get("")
async def list_approvals(
    caller: Caller,
    viewing: Viewing,
    cortex: Cortex,
    execution_id: str | None = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[ListedApproval]:
    """Those that wait for the caller, newest first."""
    run = await viewing.execution(execution_id) if execution_id else None
    return await cortex.approvals.pending(caller, run.id if run else None, limit, cursor)


@router.post("/bulk")
async def decide_approvals(bulk: BulkDecision, editing: Editing, cortex: Cortex) -> BulkDecided:
    decision, decided = Decision(decision=bulk.decision), []
    for approval in await editing.approvals(bulk.ids):
        with suppress(AlreadyDecided):
            decided.append(await cortex.approvals.decide(editing.user, approval, decision))
    return BulkDecided(decided=decided)


@router.get("/{approval_id}")
async def get_approval(approval: VisibleApproval) -> ListedApproval:
    return approval


@router.post("/{approval_id}")
async def decide_approval(
    approval: EditableApproval, decision: Decision, caller: Caller, cortex: Cortex
) -> ListedApproval:
    """It takes effect once; a second decision is 409."""
    return await cortex.approvals.decide(caller, approval, decision)
