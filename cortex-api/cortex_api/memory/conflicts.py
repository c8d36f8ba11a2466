from typing import Literal

from fastapi import APIRouter

from cortex_api.access import Author, OwnConflict, OwnPool, scope_of
from cortex_api.http.paging import DEFAULT_LIMIT, Cursor, Limit
from cortex_api.services import Cortex
from cortex_core.schema import Page, Schema
from cortex_memory.models import Action, Conflict, MergeDraft

router = APIRouter(prefix="/conflicts", tags=["conflicts"])


class Decision(Schema):
    action: Action
    text: str | None = None  # For a merge. Without it, the draft is taken as it is.


@router.get("")
async def list_conflicts(
    pool: OwnPool,
    cortex: Cortex,
    status: Literal["open", "resolved"] = "open",
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[Conflict]:
    """The resolved ones include updates, where the newer fact took over by itself."""
    return await cortex.memory.list_conflicts(scope_of(pool), limit, cursor, status == "resolved")


@router.get("/{conflict_id}")
async def get_conflict(conflict: OwnConflict) -> Conflict:
    return conflict


@router.post("/{conflict_id}/draft-merge")
async def draft_merge(conflict: OwnConflict, cortex: Cortex) -> MergeDraft:
    return await cortex.memory.draft_merge(conflict.id)


@router.post("/{conflict_id}/resolve")
async def resolve_conflict(
    conflict: OwnConflict, decision: Decision, author: Author, cortex: Cortex
) -> Conflict:
    return await cortex.memory.resolve(conflict.id, decision.action, decision.text, author)


@router.post("/{conflict_id}/undo")
async def undo_resolution(conflict: OwnConflict, author: Author, cortex: Cortex) -> Conflict:
    return await cortex.memory.undo_resolution(conflict.id, author)
