"""The default provider, which serves whatever names no other."""

from fastapi import APIRouter

from cortex_api.access import Admin, Caller
from cortex_api.http.pages import Paging
from cortex_api.providers.errors import as_callers_fault
from cortex_api.services import Cortex
from cortex_core.providers.models import ProviderCheck, ProviderChoice, ProviderStatus
from cortex_core.providers.provider import DEFAULT
from cortex_core.schema import Page

router = APIRouter(prefix="/provider", tags=["providers"])


@router.get("")
async def get_provider(caller: Caller, cortex: Cortex) -> ProviderStatus:
    return await cortex.provider_admin.status(can_change=caller.is_admin)


@router.get("/models")
async def list_models(_: Caller, cortex: Cortex, paging: Paging) -> Page[str]:
    """Suggestions for an agent's `model`. Empty when the provider does not list any."""
    return paging.of(await cortex.provider_admin.offered_models(await cortex.providers.default()))


@router.post("/test")
async def try_provider(_: Admin, choice: ProviderChoice, cortex: Cortex) -> ProviderCheck:
    """List the provider's models, and try each feature that runs use. Nothing is saved."""
    with as_callers_fault():
        return await cortex.provider_admin.check(choice, None, DEFAULT)


@router.put("")
async def choose_provider(_: Admin, choice: ProviderChoice, cortex: Cortex) -> ProviderStatus:
    """See that the provider answers, then use it from the next model call on."""
    with as_callers_fault():
        await cortex.provider_admin.choose_default(choice)
    return await cortex.provider_admin.status(can_change=True)


@router.delete("")
async def forget_provider(_: Admin, cortex: Cortex) -> ProviderStatus:
    """Go back to the provider that the environment names, or to the embedded model."""
    await cortex.provider_admin.choose_default(None)
    return await cortex.provider_admin.status(can_change=True)
