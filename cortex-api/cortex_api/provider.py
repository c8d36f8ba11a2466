from contextlib import suppress

from fastapi import APIRouter

from cortex_api.access import Admin, Caller
from cortex_api.services import Cortex
from cortex_core.errors import CortexError
from cortex_core.gateway.models import ProviderCheck, ProviderChoice, ProviderStatus
from cortex_core.schema import Page

router = APIRouter(prefix="/provider", tags=["provider"])


@router.get("")
async def get_provider(caller: Caller, cortex: Cortex) -> ProviderStatus:
    return await cortex.providers.status(can_change=caller.is_admin)


@router.get("/models")
async def list_models(_: Caller, cortex: Cortex) -> Page[str]:
    """Suggestions for an agent's `model`. Empty when the provider does not list any."""
    with suppress(CortexError):  # Its message may name an address that only admins are shown.
        return Page(items=await cortex.providers.offered_models())
    return Page(items=[])


@router.post("/test")
async def try_provider(_: Admin, choice: ProviderChoice, cortex: Cortex) -> ProviderCheck:
    """List the provider's models and ask the chosen one for a few tokens. Nothing is saved."""
    return await cortex.providers.check(choice)


@router.put("")
async def choose_provider(_: Admin, choice: ProviderChoice, cortex: Cortex) -> ProviderStatus:
    """Test the provider, then use it from the next model call on."""
    await cortex.providers.choose(choice)
    return await cortex.providers.status(can_change=True)


@router.delete("")
async def forget_provider(_: Admin, cortex: Cortex) -> ProviderStatus:
    """Go back to the provider that the environment names, or to the embedded model."""
    await cortex.providers.forget()
    return await cortex.providers.status(can_change=True)
