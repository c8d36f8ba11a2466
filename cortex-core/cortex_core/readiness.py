"""Whether a service can do its work now."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

from cortex_core.db.connection import CONNECTION_LOST, Database
from cortex_core.errors import Away

PATIENCE_SECONDS = 3.0

Result = TypeVar("Result")


class DatabaseAway(Away):
    code = "database_unavailable"

    def __init__(self) -> None:
        super().__init__("The database is unreachable just now. Try again in a moment.")


async def check_database(db: Database) -> None:
    await promptly(db.execute("SELECT 1"))


async def promptly(statement: Awaitable[Result], seconds: float = PATIENCE_SECONDS) -> Result:
    """A database that has frozen refuses nothing, so whoever reports on it must stop waiting."""
    task = asyncio.ensure_future(statement)
    try:
        # Shielded, because asyncpg's cancellation itself waits for the server.
        return await asyncio.wait_for(asyncio.shield(task), seconds)
    except CONNECTION_LOST as error:
        raise DatabaseAway from error
    finally:
        task.cancel()
