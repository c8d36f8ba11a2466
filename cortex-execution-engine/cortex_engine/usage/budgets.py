"""Monthly budgets, of canvases and orgs. Months are UTC's."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from cortex_core.errors import CortexError
from cortex_core.providers import repository
from cortex_core.providers.service import Providers
from cortex_core.schema import Schema

WARN_FROM = 0.8

Holder = Literal["canvas", "org"]
USAGE_COLUMN = {"canvas": "canvas_id", "org": "owner_id"}


class BudgetSpent(CortexError):
    status = 402
    code = "budget_spent"


class Budget(Schema):
    monthly_usd: float | None
    spent_usd: float  # This month, on models whose price is known.
    state: Literal["none", "within", "warning", "spent"]


@dataclass(frozen=True)
class Budgets:
    providers: Providers

    async def of(self, holder: Holder, holder_id: UUID) -> Budget:
        most = (await self.providers.catalog()).budgets.get(holder_id)
        spent = await self.providers.db.fetchval(
            f"""
            SELECT coalesce(sum(cost_usd), 0) FROM cortex.usage
            WHERE {USAGE_COLUMN[holder]} = $1 AND at >= date_trunc('month', now(), 'UTC')
            """,
            holder_id,
        )
        if most is None:
            return Budget(monthly_usd=None, spent_usd=spent, state="none")
        if spent >= most:
            return Budget(monthly_usd=most, spent_usd=spent, state="spent")
        is_near = spent >= WARN_FROM * most
        return Budget(monthly_usd=most, spent_usd=spent, state="warning" if is_near else "within")

    async def set(self, holder: Holder, holder_id: UUID, monthly_usd: float | None) -> Budget:
        async with self.providers.changing() as conn:
            await repository.set_budget(conn, f"{holder}_id", holder_id, monthly_usd)
        return await self.of(holder, holder_id)

    async def check(self, canvas_id: UUID, owner_ids: Iterable[UUID]) -> list[str]:
        """Raise `BudgetSpent`, or give a warning for each budget that is nearly spent."""
        budgeted, warnings = (await self.providers.catalog()).budgets, []
        holders: dict[UUID, Holder] = {canvas_id: "canvas", **dict.fromkeys(owner_ids, "org")}
        for holder_id in [it for it in holders if it in budgeted]:
            budget = await self.of(holder := holders[holder_id], holder_id)
            used = f"This {holder} has spent {_dollars(budget.spent_usd)} of its monthly budget"
            used += f" of {_dollars(budget.monthly_usd or 0)}"
            if budget.state == "spent":
                raise BudgetSpent(
                    f"{used}, so no new run starts until next month. Raise it on the Usage page."
                )
            if budget.state == "warning":
                warnings.append(f"{used}. New runs are refused once it is spent.")
        return warnings


def _dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"
