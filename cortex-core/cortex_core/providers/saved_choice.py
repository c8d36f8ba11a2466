"""The choice made on the settings page, with its key encrypted."""

from pydantic import SecretStr

from cortex_core.db.connection import Queries
from cortex_core.keys import Keys
from cortex_core.providers.models import ProviderChoice

CHANGED = "provider"  # The notification's topic.


async def load(db: Queries, keys: Keys) -> ProviderChoice | None:
    row = await db.fetchrow("SELECT * FROM cortex.provider")
    if row is None:
        return None
    # After a change of CORTEX_SECRET the key is unreadable, and the provider will ask for one.
    key = keys.unseal(row["sealed_key"]) if row["sealed_key"] else None
    return ProviderChoice(**row, api_key=SecretStr(key) if key else None)


async def save(db: Queries, keys: Keys, choice: ProviderChoice) -> None:
    await db.execute(
        """
        INSERT INTO cortex.provider (kind, base_url, sealed_key, model, memory_model, vision_model)
        VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT (only_row) DO UPDATE
        SET kind = $1, base_url = $2, sealed_key = $3, model = $4, memory_model = $5,
            vision_model = $6
        RETURNING pg_notify('cortex', $7)
        """,
        choice.kind,
        choice.base_url,
        keys.seal(choice.api_key.get_secret_value()) if choice.api_key else None,
        choice.model,
        choice.memory_model,
        choice.vision_model,
        CHANGED,
    )


async def delete(db: Queries) -> None:
    await db.execute("DELETE FROM cortex.provider RETURNING pg_notify('cortex', $1)", CHANGED)
