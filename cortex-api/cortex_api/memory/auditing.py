"""Recording changes to an org's memories. Entries name ids, never what a memory says."""

from collections.abc import Sequence

from cortex_api.access import Reach
from cortex_core.text import listed
from cortex_memory.models import Memory
from cortex_workspace import audit


async def record(reach: Reach, memories: Sequence[Memory], action: audit.Action, what: str) -> None:
    """`what` has a `{}` for the ids of those that are in one pool."""
    for scope in {memory.scope for memory in memories}:
        pool = await reach.pool_of(scope, "memory")
        ids = listed([str(memory.id) for memory in memories if memory.scope == scope], most=3)
        detail = f"{what.format(ids)} in “{pool.name}”"
        await audit.record(reach.cortex.db, pool.org_id, reach.user, action, detail)
