from fastapi import APIRouter

from cortex_api.access import Caller, Viewing
from cortex_api.http.pages import DEFAULT_LIMIT, Cursor, Limit, Paging
from cortex_api.services import Cortex
from cortex_core.providers.schemas import JsonSchema
from cortex_core.schema import Page, Schema
from cortex_engine.executions.ledger import Action
from cortex_engine.tools.tool import Effect

router = APIRouter(tags=["tools"])


class ToolInfo(Schema):
    name: str
    title: str
    description: str
    effect: Effect
    personal: bool
    parameters: JsonSchema
    missing: str | None  # What the caller must connect or switch on first.


@router.get("/tools")
async def list_tools(caller: Caller, cortex: Cortex, paging: Paging) -> Page[ToolInfo]:
    """It is empty when tools are switched off."""
    return paging.of(
        [
            ToolInfo(
                name=tool.name,
                title=tool.title,
                description=tool.description,
                effect=tool.effect,
                personal=tool.personal,
                parameters=tool.schema(),
                missing=await tool.missing(caller.id),
            )
            for tool in (await cortex.tools.all()).values()
        ]
    )


@router.get("/actions")
async def list_actions(
    viewing: Viewing,
    cortex: Cortex,
    execution_id: str | None = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[Action]:
    """Every tool call made in the caller's name, or in one run. Newest first."""
    run = await viewing.execution(execution_id) if execution_id else None
    return await cortex.actions.page(viewing.user.id, run.id if run else None, limit, cursor)
