"""The services that routes call."""

from dataclasses import dataclass
from typing import Annotated, Self

from fastapi import Depends
from starlette.requests import HTTPConnection

from cortex_core.db.connection import Database
from cortex_core.db.notifications import Notifications
from cortex_core.gateway.providers import Providers
from cortex_engine.approvals.service import Approvals
from cortex_engine.batches.service import Batches
from cortex_engine.executions.comparisons import Comparisons
from cortex_engine.executions.feed import Feed
from cortex_engine.executions.service import Executions
from cortex_engine.executions.starting import Starter
from cortex_engine.executions.transcripts import Transcripts
from cortex_engine.graph.blueprint import Blueprints
from cortex_memory.interface import MemoryService
from cortex_workspace.accounts.service import Accounts
from cortex_workspace.attachments.service import Attachments
from cortex_workspace.canvases.service import Canvases
from cortex_workspace.pools.service import Pools


@dataclass(frozen=True)
class Services:
    db: Database
    accounts: Accounts
    approvals: Approvals
    attachments: Attachments
    batches: Batches
    canvases: Canvases
    comparisons: Comparisons
    executions: Executions
    feed: Feed
    memory: MemoryService
    pools: Pools
    providers: Providers
    starter: Starter
    transcripts: Transcripts

    @classmethod
    def over(
        cls,
        db: Database,
        notifications: Notifications,
        accounts: Accounts,
        memory: MemoryService,
        providers: Providers,
    ) -> Self:
        """The services that hold no state of their own, on top of those that do."""
        attachments, canvases, pools = Attachments(db), Canvases(db), Pools(db)
        executions = Executions(db, memory, attachments)
        starter = Starter(db, Blueprints(canvases, pools), attachments, providers)
        transcripts = Transcripts(db, memory, attachments)
        return cls(
            db=db,
            accounts=accounts,
            approvals=Approvals(db),
            attachments=attachments,
            batches=Batches(db, starter, executions),
            canvases=canvases,
            comparisons=Comparisons(db, starter, transcripts),
            executions=executions,
            feed=Feed(db, notifications, memory),
            memory=memory,
            pools=pools,
            providers=providers,
            starter=starter,
            transcripts=transcripts,
        )


# Dependencies are all async: FastAPI would send a plain function through a thread.
async def _services(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


Cortex = Annotated[Services, Depends(_services)]
