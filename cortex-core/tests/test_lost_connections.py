"""Whatever a dying connection raises must be known as that, or a run fails where it should wait."""

import asyncio
from contextlib import suppress

import pytest

from cortex_core.db.connection import CONNECTION_LOST, connected, open_database
from cortex_core.outages import until_reachable

TERMINATE = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid()
"""


async def test_every_error_of_a_terminated_connection_counts_as_lost(empty_database_url):
    async def keep_asking(db):
        while not terminating.done():
            with suppress(*CONNECTION_LOST):
                await db.fetch("SELECT $1::int", 1)
            await asyncio.sleep(0.002)  # An idle connection fails differently from a busy one.

    async def terminate(conn):
        for _ in range(20):
            await asyncio.sleep(0.05)
            await conn.execute(TERMINATE)

    async with open_database(empty_database_url) as db, connected(empty_database_url) as conn:
        terminating = asyncio.create_task(terminate(conn))
        await asyncio.gather(terminating, *(keep_asking(db) for _ in range(10)))

        assert await until_reachable(lambda: db.fetchval("SELECT 1")) == 1


async def test_a_database_that_admits_nobody_counts_as_away(postgres_url, empty_database_url):
    async with open_database(empty_database_url) as db, connected(postgres_url) as admin:
        name = await db.fetchval("SELECT current_database()")
        await admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        await db.expire_connections()

        with pytest.raises(CONNECTION_LOST, match="accepting"):
            await db.fetchval("SELECT 1")
