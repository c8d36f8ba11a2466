"""Whether a service can do its work now."""

import asyncio

from cortex_core.db.connection import CONNECTION_LOST, Database
from cortex_core.errors import Away

PATIENCE_SECONDS = 5.0


class DatabaseAway(Away):
    code = "database_unavailable"

    def __init__(self) -> None:
        super().__init__("The database is unreachable just now. Try again in a moment.")


async def check_database(db: Database) -> None:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await db.execute("SELECT 1")
    except CONNECTION_LOST as error:
        raise DatabaseAway from error
