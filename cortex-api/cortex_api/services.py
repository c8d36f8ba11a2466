"""The services that routes call. The command line builds them."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends
from starlette.requests import HTTPConnection

from cortex_core.db.connection import Database
from cortex_core.gateway.providers import Providers
from cortex_engine.executions.feed import Feed
from cortex_engine.executions.service import Executions
from cortex_memory.interface import MemoryService
from cortex_workspace.accounts.service import Accounts
from cortex_workspace.canvases.service import Canvases
from cortex_workspace.pools.service import Pools


@dataclass(frozen=True)
class Services:
    db: Database
    accounts: Accounts
    canvases: Canvases
    executions: Executions
    feed: Feed
    memory: MemoryService
    pools: Pools
    providers: Providers


# Dependencies are all async: FastAPI would send a plain function through a thread.
async def _services(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


Cortex = Annotated[Services, Depends(_services)]
