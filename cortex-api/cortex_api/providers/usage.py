"""What models have cost, their prices, and budgets."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from cortex_api.access import (
    Admin,
    Caller,
    ManagedCanvas,
    ManagedOrg,
    Space,
    Viewing,
    VisibleCanvas,
    VisibleOrg,
    require_admin,
)
from cortex_api.http.pages import MAX_LIMIT, Cursor, Limit, Moment, Paging
from cortex_api.services import Cortex
from cortex_core.errors import InvalidRequest
from cortex_core.providers import repository
from cortex_core.providers.models import Price
from cortex_core.schema import Page, Strict
from cortex_core.zones import zone_named
from cortex_engine.usage.budgets import Budget
from cortex_engine.usage.report import GroupBy, UsageQuery, UsageReport, report
from cortex_workspace import audit

router = APIRouter(tags=["usage"])


class BudgetChange(Strict):
    monthly_usd: float | None = Field(ge=0, le=10**9)  # None removes the budget.

    def __str__(self) -> str:
        return "none" if self.monthly_usd is None else f"${self.monthly_usd:,.2f}"


@router.get("/usage")
async def get_usage(
    viewing: Viewing,
    space: Space,
    cortex: Cortex,
    group_by: GroupBy = "day",
    canvas_id: str | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
    time_zone: str = "UTC",
    everyone: Annotated[bool, Query(description="The admin's view of the installation")] = False,
    limit: Limit = MAX_LIMIT,
    cursor: Cursor = None,
) -> UsageReport:
    """Yours and your orgs', memory work included."""
    if everyone:
        require_admin(viewing.user)
        if group_by not in ("day", "model"):
            raise InvalidRequest(
                "Other people's canvases and subjects are private. Group by day or model."
            )
    asked = UsageQuery(
        group_by=group_by,
        space=space,
        everyone=everyone,
        canvas_id=(await viewing.canvas(canvas_id)).id if canvas_id else None,
        since=since,
        until=until,
        time_zone=zone_named(time_zone),
    )
    return await report(cortex.db, viewing.user.id, asked, limit, cursor)


@router.get("/prices")
async def list_prices(_: Caller, cortex: Cortex, paging: Paging) -> Page[Price]:
    """The admin's own, which outrank the price list."""
    return paging.of(list((await cortex.providers.catalog()).prices.values()))


@router.put("/prices")
async def set_price(_: Admin, price: Price, cortex: Cortex) -> Price:
    """It holds for calls from now on."""
    async with cortex.providers.changing() as conn:
        await repository.set_price(conn, price.model, price)
    return price


@router.delete("/prices", status_code=204)
async def remove_price(_: Admin, model: str, cortex: Cortex) -> None:
    async with cortex.providers.changing() as conn:
        await repository.set_price(conn, model, None)


@router.get("/canvases/{canvas_id}/budget")
async def get_canvas_budget(canvas: VisibleCanvas, cortex: Cortex) -> Budget:
    return await cortex.budgets.of("canvas", canvas.id)


@router.put("/canvases/{canvas_id}/budget")
async def set_canvas_budget(
    canvas: ManagedCanvas, change: BudgetChange, caller: Caller, cortex: Cortex
) -> Budget:
    budget = await cortex.budgets.set("canvas", canvas.id, change.monthly_usd)
    detail = f"The monthly budget of “{canvas.name}”: {change}"
    await audit.record(cortex.db, canvas.org_id, caller, "configured", detail)
    return budget


@router.get("/orgs/{org_id}/budget")
async def get_org_budget(org: VisibleOrg, cortex: Cortex) -> Budget:
    return await cortex.budgets.of("org", org.id)


@router.put("/orgs/{org_id}/budget")
async def set_org_budget(
    org: ManagedOrg, change: BudgetChange, caller: Caller, cortex: Cortex
) -> Budget:
    budget = await cortex.budgets.set("org", org.id, change.monthly_usd)
    await audit.record(cortex.db, org.id, caller, "configured", f"The monthly budget: {change}")
    return budget
