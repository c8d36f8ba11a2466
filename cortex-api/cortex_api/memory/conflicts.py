from typing import Literal

from fastapi import APIRouter

from cortex_api.access import (
    Author,
    EditableConflict,
    Editing,
    VisibleConflict,
    VisiblePool,
    scope_of,
)
from cortex_api.http.pages import DEFAULT_LIMIT, Cursor, Limit
from cortex_api.memory import audit_entries
from cortex_api.services import Cortex
from cortex_core.schema import Page, Schema
from cortex_memory.models import Action, Conflict, MergeDraft

router = APIRouter(prefix="/conflicts", tags=["conflicts"])


class Decision(Schema):
    action: Action
    text: str | None = None  # For a merge. Without it, the draft is taken as it is.


@router.get("")
async def list_conflicts(
    pool: VisiblePool,
    cortex: Cortex,
    status: Literal["open", "resolved"] = "open",
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[Conflict]:
    """The resolved ones include updates, where the newer fact took over by itself."""
    return await cortex.memory.list_conflicts(scope_of(pool), limit, cursor, status == "resolved")


@router.get("/{conflict_id}")
async def get_conflict(conflict: VisibleConflict) -> Conflict:
    return conflict


@router.post("/{conflict_id}/draft-merge")
async def draft_merge(conflict: EditableConflict, cortex: Cortex) -> MergeDraft:
    return await cortex.memory.draft_merge(conflict.id)


@router.post("/{conflict_id}/resolve")
async def resolve_conflict(
    conflict: EditableConflict, decision: Decision, editing: Editing, author: Author, cortex: Cortex
) -> Conflict:
    resolved = await cortex.memory.resolve(conflict.id, decision.action, decision.text, author)
    what = f"With {decision.action}, the conflict between {{}}"
    await audit_entries.record(editing, [conflict.a, conflict.b], "resolved", what)
    return resolved


@router.post("/{conflict_id}/undo")
async def undo_resolution(
    conflict: EditableConflict, editing: Editing, author: Author, cortex: Cortex
) -> Conflict:
    reopened = await cortex.memory.undo_resolution(conflict.id, author)
    await audit_entries.record(
        editing, [conflict.a, conflict.b], "undid", "The decision between {}"
    )
    return reopened
