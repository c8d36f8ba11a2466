from contextlib import suppress

from fastapi import APIRouter, Response

from cortex_api.access import Admin, Caller
from cortex_api.http.errors import answer
from cortex_api.http.pages import Paging
from cortex_api.services import Cortex
from cortex_core.errors import CortexError, InvalidRequest
from cortex_core.providers.errors import ModelError
from cortex_core.providers.models import ProviderCheck, ProviderChoice, ProviderStatus
from cortex_core.schema import Page

router = APIRouter(prefix="/provider", tags=["provider"])


@router.get("")
async def get_provider(caller: Caller, cortex: Cortex) -> ProviderStatus:
    return await cortex.providers.status(can_change=caller.is_admin)


@router.get("/models")
async def list_models(_: Caller, cortex: Cortex, paging: Paging) -> Page[str]:
    """Suggestions for an agent's `model`. Empty when the provider does not list any."""
    with suppress(CortexError):  # Its message may name an address that only admins are shown.
        return paging.of(await cortex.providers.offered_models())
    return Page(items=[])


@router.post("/test", response_model=ProviderCheck)
async def try_provider(
    _: Admin, choice: ProviderChoice, cortex: Cortex
) -> ProviderCheck | Response:
    """List the provider's models and ask the chosen one for a few tokens. Nothing is saved."""
    try:
        return await cortex.providers.check(choice)
    except ModelError as error:
        return _unusable(error)


@router.put("", response_model=ProviderStatus)
async def choose_provider(
    _: Admin, choice: ProviderChoice, cortex: Cortex
) -> ProviderStatus | Response:
    """Test the provider, then use it from the next model call on."""
    try:
        await cortex.providers.choose(choice)
    except ModelError as error:
        return _unusable(error)
    return await cortex.providers.status(can_change=True)


@router.delete("")
async def forget_provider(_: Admin, cortex: Cortex) -> ProviderStatus:
    """Go back to the provider that the environment names, or to the embedded model."""
    await cortex.providers.forget()
    return await cortex.providers.status(can_change=True)


def _unusable(error: ModelError) -> Response:
    """The fault is in the caller's choice. A CDN would also hide a 502's message behind its own."""
    return answer(InvalidRequest.status, error.code, str(error))
