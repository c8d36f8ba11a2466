"""When a shared canvas is deleted or moved, the other people keep what is theirs on it."""

from cortex_api.services import Services
from cortex_memory.scopes import Scope
from cortex_workspace.canvases import guests
from cortex_workspace.canvases.models import StoredCanvas


async def leave_copies(cortex: Services, canvas: StoredCanvas) -> None:
    """Whoever has runs or memories on it gets a copy that holds them. Repeating it is harmless."""
    for guest_id in await guests.of(cortex.db, canvas):
        pool = Scope(owner_id=guest_id, pool_id=canvas.id)
        if await cortex.executions.has_runs(guest_id, canvas.id) or await _is_used(cortex, pool):
            copy_id = await guests.copy_for(cortex.db, guest_id, canvas)
            await cortex.executions.rehome(guest_id, canvas.id, copy_id)
            await cortex.memory.move_pool(pool, Scope(owner_id=guest_id, pool_id=copy_id))


async def _is_used(cortex: Services, pool: Scope) -> bool:
    page = await cortex.memory.export_records(pool, None)
    while page.next_cursor and not page.items:  # Messages follow the facts, on pages of their own.
        page = await cortex.memory.export_records(pool, page.next_cursor)
    return bool(page.items)
