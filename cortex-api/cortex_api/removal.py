"""Deleting what spans several services.

The thing itself goes last, so that after a failure it is still there to delete again.
"""

from uuid import UUID

from cortex_api.guest_copies import leave_copies
from cortex_api.http.pages import MAX_LIMIT
from cortex_api.services import Services
from cortex_workspace.accounts.models import User
from cortex_workspace.attachments.org_access import held_by
from cortex_workspace.canvases.models import StoredCanvas
from cortex_workspace.orgs.models import Org


async def delete_canvas(cortex: Services, user: User, canvas: StoredCanvas) -> None:
    """Those with whom it is shared keep their runs and memories, on copies."""
    await leave_copies(cortex, canvas)
    own = await cortex.attachments.find(user, held_by(canvas.graph), canvas.org_id or user.id)
    used = await cortex.executions.delete_all(canvas.id)
    await cortex.executions.hold_writes(canvas.id)  # Other runs may have it as a sub-pipeline.
    await cortex.executions.bar_writes(None, canvas.id)
    await cortex.memory.erase_all(canvas.id)
    await cortex.canvases.delete(user, canvas)
    await cortex.executions.release_files({*own, *used})


async def delete_org(cortex: Services, user: User, org: Org) -> None:
    await _delete_canvases(cortex, user, org.id)
    await cortex.executions.hold_writes(org.id)
    await cortex.memory.erase_all(org.id)
    await cortex.orgs.delete(org)


async def delete_account(cortex: Services, user: User) -> None:
    """What the person made in an org stays the org's."""
    await cortex.accounts.check_dispensable(user)
    await cortex.orgs.leave_all(user)
    await cortex.invitations.leave(user, None)
    await cortex.executions.stop_unauthorized()
    await cortex.executions.delete_private(user.id)
    await cortex.assistant.threads.forget(user.id)
    await cortex.kit.http.forget(user.id)
    await _delete_canvases(cortex, user, user.id)
    await cortex.memory.erase_all(user.id)
    await cortex.kit.google.disconnect(user.id)
    await cortex.accounts.erase(user)


async def _delete_canvases(cortex: Services, user: User, space: UUID) -> None:
    while entries := (await cortex.canvases.list(user, space, MAX_LIMIT, None)).items:
        for entry in entries:
            await delete_canvas(cortex, user, await cortex.canvases.open(user, entry.id, "owner"))
