"""The providers that nodes name: the installation's, and each org's own."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from cortex_api.access import Admin, Caller, Opener, Viewing, require_admin
from cortex_api.http.pages import Paging
from cortex_api.providers.errors import as_callers_fault
from cortex_api.services import Cortex, Services
from cortex_core.errors import NotFound
from cortex_core.providers.kinds import KINDS
from cortex_core.providers.models import (
    KindInfo,
    ListedProvider,
    ProviderCheck,
    ProviderChoice,
    ProviderName,
)
from cortex_core.schema import Page, Schema, Strict
from cortex_workspace import audit
from cortex_workspace.access import suffices
from cortex_workspace.accounts.models import User

router = APIRouter(prefix="/providers", tags=["providers"])

OrgId = Annotated[str | None, Query(description="For an org's own providers")]


class NewProvider(ProviderChoice, Strict):
    name: ProviderName
    org_id: str | None = None  # Without one it is the installation's, and everybody can use it.


class FoundOllama(Schema):
    base_url: str | None = None  # None when there is none.
    models: list[str] = []


async def _managed(cortex: Services, user: User, org_id: str | None) -> UUID | None:
    if org_id is None:
        require_admin(user)
    return await Opener(cortex, user, "admin").home(org_id)


@router.get("")
async def list_providers(
    viewing: Viewing, cortex: Cortex, paging: Paging, org_id: OrgId = None
) -> Page[ListedProvider]:
    """Those that a canvas can name, the default first."""
    org = await viewing.org(org_id) if org_id else None
    may_change = {None: viewing.user.is_admin} | (
        {org.id: suffices(org.role, "admin")} if org else {}
    )
    catalog = await cortex.providers.catalog()
    usable = (it for it in (catalog.default, *catalog.named.values()) if it.org_id in may_change)
    return paging.of([cortex.provider_admin.shown(it, may_change[it.org_id]) for it in usable])


@router.post("")
async def add_provider(new: NewProvider, caller: Caller, cortex: Cortex) -> ListedProvider:
    """See that it answers, then offer it."""
    org_id = await _managed(cortex, caller, new.org_id)
    with as_callers_fault():
        provider = await cortex.provider_admin.save(new, org_id, new.name, replaces=False)
    await audit.record(cortex.db, org_id, caller, "configured", f"The provider “{new.name}”")
    return cortex.provider_admin.shown(provider, can_change=True)


@router.post("/test")
async def try_named_provider(new: NewProvider, caller: Caller, cortex: Cortex) -> ProviderCheck:
    """List its models, and try each feature that runs use. Nothing is saved."""
    org_id = await _managed(cortex, caller, new.org_id)
    with as_callers_fault():
        return await cortex.provider_admin.check(new, org_id, new.name)


@router.get("/kinds")
async def list_provider_kinds(_: Caller, paging: Paging) -> Page[KindInfo]:
    return paging.of([KindInfo.model_validate(it, from_attributes=True) for it in KINDS.values()])


@router.get("/local-ollama")
async def find_ollama(_: Admin, cortex: Cortex) -> FoundOllama:
    found = await cortex.provider_admin.local_ollama()
    return FoundOllama(base_url=found[0], models=found[1]) if found else FoundOllama()


@router.get("/{name}/models")
async def list_models_of(
    name: str, viewing: Viewing, cortex: Cortex, paging: Paging, org_id: OrgId = None
) -> Page[str]:
    """Empty when the provider does not list any."""
    provider = (await cortex.providers.catalog()).find(name, await viewing.home(org_id))
    if provider is None:
        raise NotFound("provider")
    return paging.of(await cortex.provider_admin.offered_models(provider))


@router.put("/{name}")
async def change_provider(
    name: str, choice: ProviderChoice, caller: Caller, cortex: Cortex, org_id: OrgId = None
) -> ListedProvider:
    admin = cortex.provider_admin
    old = await admin.own(await _managed(cortex, caller, org_id), name)
    with as_callers_fault():
        provider = await admin.save(choice, old.org_id, old.name, replaces=True)
    await audit.record(cortex.db, old.org_id, caller, "configured", f"The provider “{old.name}”")
    return admin.shown(provider, can_change=True)


@router.delete("/{name}", status_code=204)
async def remove_provider(name: str, caller: Caller, cortex: Cortex, org_id: OrgId = None) -> None:
    """Canvases that name it are refused until they choose another."""
    old = await cortex.provider_admin.own(await _managed(cortex, caller, org_id), name)
    await cortex.provider_admin.remove(old)
    await audit.record(cortex.db, old.org_id, caller, "deleted", f"The provider “{old.name}”")
