"""What an operator can do from the machine, whether or not Cortex is serving."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from cortex_cli.embedded.postgres import embedded_postgres, running_postgres
from cortex_cli.home import locked
from cortex_cli.port import USUAL_ADDRESS
from cortex_core.db.connection import Database, open_database
from cortex_core.db.migrate import migrate
from cortex_core.errors import InvalidRequest
from cortex_core.mail import Mailer
from cortex_core.settings import Settings
from cortex_workspace.accounts import recovery, repository
from cortex_workspace.accounts.models import User


async def reset_link(settings: Settings, email: str) -> str:
    async with _account(settings, email) as (db, user):
        token = await recovery.issue(db, user.id)
    return Mailer(settings, settings.public_url or USUAL_ADDRESS).link(recovery.PAGE, token)


async def make_admin(settings: Settings, email: str) -> None:
    async with _account(settings, email) as (db, user):
        await repository.make_admin(db, user.id)


@asynccontextmanager
async def existing_database(settings: Settings) -> AsyncIterator[str]:
    """Yields its URL. An embedded one that is not running runs until the block ends."""
    given = settings.database_url
    if url := given.get_secret_value() if given else running_postgres(settings):
        yield url
        return
    if not os.access(settings.home / "postgres", os.R_OK):
        raise InvalidRequest(
            f"{settings.home} holds no database that this user can read; "
            "set CORTEX_HOME or DATABASE_URL."
        )
    with locked(settings.home):
        async with embedded_postgres(settings, lambda _: None) as url:
            yield url


@asynccontextmanager
async def _account(settings: Settings, email: str) -> AsyncIterator[tuple[Database, User]]:
    async with AsyncExitStack() as stack:
        url = await stack.enter_async_context(existing_database(settings))
        await migrate(url)
        db = await stack.enter_async_context(open_database(url))
        account = await repository.by_email(db, email.strip().lower())
        if account is None:
            raise InvalidRequest(f"No account has the address {email}; check its spelling.")
        yield db, account.user
