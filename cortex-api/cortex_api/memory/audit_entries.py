"""Recording changes to an org's memories. Entries name ids, never what a memory says."""

from collections.abc import Sequence

from cortex_api.access import Opener
from cortex_core.text import listed
from cortex_memory.models import Edit, Memory
from cortex_workspace import audit

CORRECTABLE = {"text": "wording", "category": "category", "subject": "subject"}
STATUS_ACTIONS: dict[str, audit.Action] = {"retired": "retired", "active": "restored"}


async def record(
    reach: Opener, memories: Sequence[Memory], action: audit.Action, what: str
) -> None:
    """`what` has a `{}` for the ids of those that are in one pool."""
    for scope in {memory.scope for memory in memories}:
        pool = await reach.pool_of(scope, "memory")
        ids = listed([str(memory.id) for memory in memories if memory.scope == scope], most=3)
        detail = f"{what.format(ids)} in “{pool.name}”"
        await audit.record(reach.cortex.db, pool.org_id, reach.user, action, detail)


async def record_edits(
    reach: Opener, edit: Edit, before: Sequence[Memory], after: Sequence[Memory]
) -> None:
    """By what did change, which need not be all that was asked for."""
    now = {memory.id: memory for memory in after}
    pairs = [(old, now[old.id]) for old in before if old.id in now]
    for field, words in CORRECTABLE.items():
        changed = [old for old, new in pairs if getattr(old, field) != getattr(new, field)]
        await record(reach, changed, "corrected", f"The {words} of {{}}")
    for status, action in STATUS_ACTIONS.items():
        changed = [old for old, new in pairs if old.status != new.status == status]
        await record(reach, changed, action, "The memories {}")
    if edit.still_true:
        await record(reach, after, "confirmed", "The memories {}")
