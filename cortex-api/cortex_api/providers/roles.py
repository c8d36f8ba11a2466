"""Which models do the memory work, and each of the assistant's jobs."""

from typing import get_args

from fastapi import APIRouter

from cortex_api.access import Admin, Caller
from cortex_api.http.pages import Paging
from cortex_api.providers.errors import as_callers_fault
from cortex_api.services import Cortex
from cortex_core.providers.models import ModelRole, RoleChoice
from cortex_core.schema import Page

router = APIRouter(prefix="/model-roles", tags=["providers"])


class RoleModel(RoleChoice):
    role: ModelRole


@router.get("")
async def list_model_roles(_: Caller, cortex: Cortex, paging: Paging) -> Page[RoleModel]:
    chosen = (await cortex.providers.catalog()).roles
    return paging.of([RoleModel(role=it, **dict(chosen.get(it, {}))) for it in get_args(ModelRole)])


@router.put("/{role}")
async def set_model_role(
    _: Admin, role: ModelRole, choice: RoleChoice, cortex: Cortex
) -> RoleModel:
    """An empty choice goes back to the default."""
    with as_callers_fault():
        await cortex.provider_admin.set_role(role, choice)
    return RoleModel(role=role, **dict(choice))
