"""What admins have set up: providers with their keys encrypted, roles, prices and budgets."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from asyncpg import Record
from pydantic import SecretStr

from cortex_core.db.connection import Queries
from cortex_core.db.rows import insert_row
from cortex_core.keys import Keys
from cortex_core.providers.models import ModelRole, Price, ProviderChoice, RoleChoice

CHANGED = "provider"  # The notification's topic.


@dataclass(frozen=True)
class Saved:
    default: ProviderChoice | None
    named: dict[tuple[UUID | None, str], ProviderChoice]  # By org and name.
    roles: dict[ModelRole, RoleChoice]
    prices: dict[str, Price]
    budgets: dict[UUID, float]  # Dollars a month, by canvas or org.


async def load(db: Queries, keys: Keys) -> Saved:
    named = await db.fetch("SELECT * FROM cortex.providers ORDER BY lower(name)")
    roles = await db.fetch("SELECT role, choice FROM cortex.model_roles")
    prices = await db.fetch("SELECT * FROM cortex.prices ORDER BY model")
    budgets = await db.fetch("SELECT coalesce(canvas_id, org_id), monthly_usd FROM cortex.budgets")
    return Saved(
        await load_default(db, keys),
        {(row["org_id"], row["name"]): _choice(row, keys) for row in named},
        {role: RoleChoice(**choice) for role, choice in roles},
        {row["model"]: Price(**row) for row in prices},
        {holder: amount for holder, amount in budgets},  # noqa: C416
    )


async def load_default(db: Queries, keys: Keys) -> ProviderChoice | None:
    row = await db.fetchrow("SELECT * FROM cortex.provider")
    return None if row is None else _choice(row, keys)


async def set_default(db: Queries, keys: Keys, choice: ProviderChoice | None) -> None:
    await db.execute("LOCK cortex.provider IN EXCLUSIVE MODE; DELETE FROM cortex.provider")
    if choice:
        await insert_row(db, "provider", _columns(choice, keys))


async def add(
    db: Queries, keys: Keys, org_id: UUID | None, name: str, choice: ProviderChoice
) -> bool:
    """False if the name is taken."""
    columns = _columns(choice, keys) | {"org_id": org_id, "name": name}
    return await insert_row(db, "providers", columns)


async def delete(db: Queries, org_id: UUID | None, name: str) -> None:
    query = "DELETE FROM cortex.providers WHERE org_id IS NOT DISTINCT FROM $1 AND name = $2"
    await db.execute(query, org_id, name)


async def set_role(db: Queries, role: ModelRole, choice: RoleChoice) -> None:
    await db.execute("DELETE FROM cortex.model_roles WHERE role = $1", role)
    if choice != RoleChoice():
        await insert_row(db, "model_roles", {"role": role, "choice": choice.model_dump()})


async def set_price(db: Queries, model: str, price: Price | None) -> None:
    await db.execute("DELETE FROM cortex.prices WHERE model = $1", model)
    if price:
        await insert_row(db, "prices", dict(price))


async def set_budget(db: Queries, column: str, holder_id: UUID, amount: float | None) -> None:
    await db.execute(f"DELETE FROM cortex.budgets WHERE {column} = $1", holder_id)
    if amount is not None:
        await insert_row(db, "budgets", {column: holder_id, "monthly_usd": amount})


def _columns(choice: ProviderChoice, keys: Keys) -> dict[str, Any]:
    sealed = keys.seal(choice.api_key.get_secret_value()) if choice.api_key else None
    fields = set(ProviderChoice.model_fields) - {"api_key"}
    return choice.model_dump(include=fields) | {"sealed_key": sealed}


def _choice(row: Record, keys: Keys) -> ProviderChoice:
    # After a change of CORTEX_SECRET the key is unreadable, and the provider will ask for one.
    key = keys.unseal(row["sealed_key"]) if row["sealed_key"] else None
    return ProviderChoice(**row, api_key=SecretStr(key) if key else None)
