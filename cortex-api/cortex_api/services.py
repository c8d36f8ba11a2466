"""The services that routes call."""

from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Annotated, Self

from fastapi import Depends
from starlette.requests import HTTPConnection

from cortex_api.http.allowances import Allowances
from cortex_assistant.assistant import Assistant
from cortex_assistant.threads.scheduled import forget_threads
from cortex_core.address_guard import AddressGuard
from cortex_core.db.connection import Database
from cortex_core.db.notifications import Notifications
from cortex_core.disk import Disk
from cortex_core.keys import Keys
from cortex_core.mail import Mailer
from cortex_core.providers.admin import ProviderAdmin
from cortex_core.providers.gateway import Gateway
from cortex_core.providers.service import Providers
from cortex_core.settings import Settings
from cortex_engine.approvals.service import Approvals
from cortex_engine.batches.service import Batches
from cortex_engine.chats.service import Chats
from cortex_engine.evaluations.replays import Replays
from cortex_engine.evaluations.service import Evaluations
from cortex_engine.evaluations.sets import CaseSets
from cortex_engine.executions.comparisons import Comparisons
from cortex_engine.executions.feed import Feed
from cortex_engine.executions.ledger import ActionLog
from cortex_engine.executions.service import Executions
from cortex_engine.executions.single_nodes import SingleNodes
from cortex_engine.executions.starter import Starter
from cortex_engine.executions.transcripts import Transcripts
from cortex_engine.graph.blueprint import Blueprints
from cortex_engine.proposals.service import Proposals
from cortex_engine.subjects.erasure import Erasures
from cortex_engine.tools.registry import Registry
from cortex_engine.triggers.launcher import Launcher
from cortex_engine.triggers.service import Triggers
from cortex_engine.usage.budgets import Budgets
from cortex_memory.interface import MemoryService
from cortex_tools.kit import Kit
from cortex_tools.registry import registry_of
from cortex_workspace.accounts.admission import Admission
from cortex_workspace.accounts.api_keys import ApiKeys
from cortex_workspace.accounts.oidc import Oidc
from cortex_workspace.accounts.recovery import Recovery
from cortex_workspace.accounts.service import Accounts
from cortex_workspace.accounts.sessions import Sessions
from cortex_workspace.accounts.supabase import Supabase
from cortex_workspace.attachments.service import Attachments
from cortex_workspace.canvases.service import Canvases
from cortex_workspace.inviter import Invitations
from cortex_workspace.orgs.service import Orgs
from cortex_workspace.pools.service import Pools


@dataclass(frozen=True)
class Site:
    """How this Cortex meets the people who use it."""

    settings: Settings
    keys: Keys
    public_url: str


@dataclass(frozen=True)
class Services:
    db: Database
    notifications: Notifications
    settings: Settings
    keys: Keys
    page_url: str
    public_url: str  # The API's, for other programs. The pages may be elsewhere.
    accounts: Accounts
    actions: ActionLog
    allowances: Allowances
    api_keys: ApiKeys
    approvals: Approvals
    assistant: Assistant
    attachments: Attachments
    batches: Batches
    budgets: Budgets
    canvases: Canvases
    chats: Chats
    comparisons: Comparisons
    erasures: Erasures
    disk: Disk
    evaluations: Evaluations
    executions: Executions
    feed: Feed
    launcher: Launcher
    invitations: Invitations
    kit: Kit
    memory: MemoryService
    oidc: Oidc | None
    orgs: Orgs
    pools: Pools
    proposals: Proposals
    providers: Providers
    provider_admin: ProviderAdmin
    recovery: Recovery
    replays: Replays
    sessions: Sessions
    single_nodes: SingleNodes
    starter: Starter
    tools: Registry
    transcripts: Transcripts
    triggers: Triggers

    @classmethod
    def over(
        cls,
        db: Database,
        notifications: Notifications,
        site: Site,
        memory: MemoryService,
        gateway: Gateway,
    ) -> Self:
        """The services that hold no state of their own, on top of those that do."""
        settings, providers = site.settings, gateway.providers
        kit = Kit.over(db, settings, site.keys, memory, site.public_url)
        tools = registry_of(kit)
        mailer = Mailer(settings, site.public_url)
        domains = frozenset(settings.oidc_domains.lower().replace(",", " ").split())
        admission = Admission(db, site.keys, settings.signup == "open", domains)
        length = timedelta(hours=settings.session_hours)
        sessions = Sessions(db, site.keys, length, admission, Supabase.of(settings))
        attachments, canvases, pools = Attachments(db), Canvases(db), Pools(db)
        executions = Executions(db, memory, attachments)
        blueprints = Blueprints(canvases, pools, tools, providers)
        starter = Starter(db, blueprints, attachments, settings.user_queue)
        transcripts = Transcripts(db, memory, attachments)
        triggers = Triggers(db, starter, site.keys, AddressGuard(settings.allowed_addresses))
        evaluations = Evaluations(db, starter, executions, CaseSets(db))
        return cls(
            db=db,
            notifications=notifications,
            settings=settings,
            keys=site.keys,
            page_url=site.public_url,
            public_url=settings.public_api_url or site.public_url,
            accounts=Accounts(db, admission, sessions),
            actions=ActionLog(db, memory),
            allowances=Allowances(settings.rate_limit),
            api_keys=ApiKeys(db),
            approvals=Approvals(db, tools),
            assistant=Assistant.over(kit, tools, gateway, notifications),
            attachments=attachments,
            batches=Batches(db, starter, executions),
            budgets=Budgets(providers),
            canvases=canvases,
            chats=Chats(triggers),
            comparisons=Comparisons(db, starter, transcripts),
            erasures=Erasures(db, executions, partial(forget_threads, db)),
            disk=Disk(db, None if settings.database_url else settings.home),
            evaluations=evaluations,
            executions=executions,
            feed=Feed(db, notifications, memory),
            launcher=Launcher(db, starter, site.keys),
            invitations=Invitations(db, mailer),
            kit=kit,
            memory=memory,
            oidc=Oidc.of(settings, site.keys, site.public_url),
            orgs=Orgs(db),
            pools=pools,
            proposals=Proposals(db, memory),
            providers=providers,
            provider_admin=ProviderAdmin(providers, gateway.client),
            recovery=Recovery(db, sessions, mailer),
            replays=Replays(evaluations),
            sessions=sessions,
            single_nodes=SingleNodes(starter, memory),
            starter=starter,
            tools=tools,
            transcripts=transcripts,
            triggers=triggers,
        )


# Dependencies are all async: FastAPI would send a plain function through a thread.
async def services_of(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


Cortex = Annotated[Services, Depends(services_of)]
