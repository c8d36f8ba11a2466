"""A Cortex of the command line's own, which needs no account.

It has a home inside CORTEX_HOME, so it runs beside `cortex serve` and never takes the place of that
one's first account. Its memories last from one command to the next.
"""

import asyncio
import fcntl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import typer

from cortex_cli.assembly import all_in_one, api_app
from cortex_cli.home import COMMAND_LINE
from cortex_cli.port import address_of, listen
from cortex_cli.server import answer_until
from cortex_cli.terminal import TerminalProgress
from cortex_core.settings import Settings
from cortex_sdk import AsyncCortex
from cortex_workspace.accounts import repository as accounts

ADDRESS = "command-line@localhost"
LOOK_SECONDS = 0.2
DRAIN_SECONDS = 1


@asynccontextmanager
async def local_cortex(settings: Settings) -> AsyncIterator[AsyncCortex]:
    own = {
        "home": settings.home / COMMAND_LINE,
        "database_url": None,
        "session_hours": 365 * 24,
        "signup": "invite",
    }
    async with _turn(settings.home):
        with listen("127.0.0.1", 0) as listener, TerminalProgress() as progress:
            address, settings = address_of(listener), settings.model_copy(update=own)
            async with all_in_one(settings, progress, address) as services:
                async with services.db.acquire() as conn:
                    await accounts.insert(conn, ADDRESS, "The command line", None, is_admin=True)
                    account = await accounts.by_email(conn, ADDRESS)
                assert account is not None
                stopping = asyncio.Event()
                app = api_app(services, settings)
                serving = asyncio.create_task(answer_until(stopping, app, listener, DRAIN_SECONDS))
                try:
                    async with AsyncCortex(
                        address, services.sessions.begin(account).token
                    ) as cortex:
                        yield cortex
                finally:
                    stopping.set()
                    await serving


@asynccontextmanager
async def _turn(home: Path) -> AsyncIterator[None]:
    """Commands that are started together run one after another."""
    with _lock_file(home).open("a") as file:
        told = False
        while True:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if not told:
                    typer.echo("Waiting for another cortex command to end.", err=True)
                told = True
                await asyncio.sleep(LOOK_SECONDS)
        yield


def _lock_file(home: Path) -> Path:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home / f"{COMMAND_LINE}.lock"
