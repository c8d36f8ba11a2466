"""Telling a transaction pooler from Postgres itself."""

import asyncio
from contextlib import suppress
from uuid import uuid4

import asyncpg

from cortex_core.db.address import place_of
from cortex_core.db.connection import connected
from cortex_core.errors import SetupError

ECHO_SECONDS = 5.0


async def require_sessions(url: str) -> None:
    """A pooler accepts LISTEN and then delivers nothing, so the only test is to try it."""
    heard, channel = asyncio.Event(), f"cortex_{uuid4().hex}"
    async with connected(url) as listener, connected(url) as speaker:
        with suppress(TimeoutError, asyncpg.PostgresError):
            await listener.add_listener(channel, lambda *_: heard.set())
            await speaker.execute(f"NOTIFY {channel}")
            await asyncio.wait_for(heard.wait(), ECHO_SECONDS)
    if not heard.is_set():
        raise SetupError(
            f"{place_of(url)} does not pass on LISTEN, as happens behind a transaction pooler or "
            "on a read replica; set DATABASE_URL to the primary's direct address (usually port "
            "5432), or to a pooler in session mode."
        )
