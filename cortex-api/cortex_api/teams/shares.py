"""Letting others at a personal canvas, and taking up an invitation."""

from datetime import timedelta
from typing import Literal

from fastapi import APIRouter
from pydantic import Field

from cortex_api.access import Caller, Editing, OwnedCanvas, VisibleCanvas
from cortex_api.auth import Token
from cortex_api.canvases import Canvas
from cortex_api.guest_copies import leave_copies
from cortex_api.http.pages import DEFAULT_LIMIT, Cursor, Limit
from cortex_api.services import Cortex
from cortex_core.schema import Page, Schema
from cortex_core.text import read_id
from cortex_memory.scopes import Scope
from cortex_workspace.access import Role
from cortex_workspace.accounts.models import Email
from cortex_workspace.canvases.service import require_personal
from cortex_workspace.invitations.models import Invitation, Issued, Offer
from cortex_workspace.invitations.repository import Target

router = APIRouter(tags=["sharing"])

ROLE_FOR: dict[str, Role] = {"view": "viewer", "edit": "editor"}


class Permission(Schema):
    permission: Literal["view", "edit"]


class NewShare(Permission):
    email: Email | None = None  # Without one, a link that anyone with an account may use.
    expires_in_days: float | None = Field(default=None, ge=0.001, le=3_650)


class Presented(Schema):
    token: Token


class Move(Schema):
    org_id: str
    with_memories: bool  # Otherwise they are erased, since nobody could reach them any more.


@router.post("/canvases/{canvas_id}/shares")
async def share_canvas(
    canvas: OwnedCanvas, new: NewShare, caller: Caller, cortex: Cortex
) -> Issued:
    """Share the drawing. Each person has their own pool and runs on it.

    For an address that has accepted before, the new permission holds at once.
    """
    require_personal(canvas)
    lifetime = timedelta(days=new.expires_in_days) if new.expires_in_days else None
    target = Target(canvas_id=canvas.id)
    role = ROLE_FOR[new.permission]
    issued = await cortex.invitations.issue(caller, target, new.email, role, lifetime)
    if issued.accepted_by:
        await cortex.executions.stop_unauthorized()
    return issued


@router.get("/canvases/{canvas_id}/shares")
async def list_shares(
    canvas: OwnedCanvas, cortex: Cortex, limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> Page[Invitation]:
    return await cortex.invitations.to(Target(canvas_id=canvas.id), limit, cursor)


@router.patch("/canvases/{canvas_id}/shares/{share_id}", status_code=204)
async def change_share(
    canvas: OwnedCanvas, share_id: str, change: Permission, cortex: Cortex
) -> None:
    """It holds at once for everyone who has joined through that invitation."""
    invitation_id = read_id(share_id, "invitation")
    await cortex.invitations.change_share(canvas.id, invitation_id, ROLE_FOR[change.permission])
    await cortex.executions.stop_unauthorized()


@router.delete("/canvases/{canvas_id}/shares/{share_id}", status_code=204)
async def revoke_share(canvas: OwnedCanvas, share_id: str, caller: Caller, cortex: Cortex) -> None:
    target = Target(canvas_id=canvas.id)
    await cortex.invitations.revoke(caller, target, read_id(share_id, "invitation"))
    await cortex.executions.stop_unauthorized()


@router.post("/canvases/{canvas_id}/leave", status_code=204)
async def leave_canvas(canvas: VisibleCanvas, caller: Caller, cortex: Cortex) -> None:
    """Give up a canvas that was shared with the caller. For any other, nothing changes."""
    await cortex.invitations.leave(caller, canvas.id)
    await cortex.executions.stop_unauthorized()


@router.post("/canvases/{canvas_id}/move", response_model_exclude_unset=True)
async def move_canvas(canvas: OwnedCanvas, move: Move, editing: Editing, cortex: Cortex) -> Canvas:
    """Give a personal canvas to an org. Earlier runs stay their starters' alone."""
    require_personal(canvas)
    org, user = await editing.org(move.org_id), editing.user
    detail = (
        f"Moved “{canvas.name}” here, {'with' if move.with_memories else 'without'} its memories"
    )
    pool, moved = (Scope(owner_id=it, pool_id=canvas.id) for it in (user.id, org.id))
    await leave_copies(cortex, canvas)
    if move.with_memories:  # First, so that after a failure the canvas can be moved again.
        await cortex.memory.move_pool(pool, moved)
    await cortex.canvases.move(user, canvas, org.id, detail)
    await cortex.triggers.publisher.forget_history(canvas.id)
    await cortex.executions.stop_unauthorized()
    if move.with_memories:
        await cortex.memory.move_pool(pool, moved)  # Whatever a run wrote meanwhile.
        await cortex.executions.hand_over(canvas.id, user.id, org.id)
    # Nobody could reach the other pools on it again, not even to erase them.
    await cortex.memory.erase_all(canvas.id, spared_owner=org.id)
    return Canvas.of(await editing.canvas(str(canvas.id)))


@router.post("/invitations/preview")
async def preview_invitation(presented: Presented, cortex: Cortex) -> Offer:
    """What a token is for. It needs no account, and uses nothing up."""
    return await cortex.invitations.offer(presented.token)


@router.post("/invitations/accept")
async def accept_invitation(presented: Presented, caller: Caller, cortex: Cortex) -> Offer:
    offer = await cortex.invitations.accept(caller, presented.token)
    await cortex.executions.stop_unauthorized()  # It may replace a share that allowed more.
    return offer
