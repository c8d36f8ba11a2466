"""Where a run writes what it may not write to a pool. The scratch pool has the run's id."""

from uuid import UUID, uuid5

from cortex_memory.scopes import Scope

OWN = "own"  # Begins the name of a scratch scope that stands for an agent's private memory.


def scratch_for(scope: Scope, execution_id: UUID) -> Scope:
    name = f"{OWN if scope.agent_id else 'pool'}-{uuid5(scope.pool_id, scope.key).hex}"
    return Scope(owner_id=scope.owner_id, pool_id=execution_id, agent_id=name)
