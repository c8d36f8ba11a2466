"""What an operator can do to an account from the machine, whether or not Cortex is serving."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from cortex_cli.embedded.postgres import embedded_postgres, running_postgres
from cortex_cli.home import open_home
from cortex_core.db.connection import Database, open_database
from cortex_core.db.migrate import migrate
from cortex_core.errors import InvalidRequest
from cortex_core.mail import Mailer
from cortex_core.settings import Settings
from cortex_workspace.accounts import recovery, repository
from cortex_workspace.accounts.models import User

USUAL_ADDRESS = "http://127.0.0.1:8001"


async def reset_link(settings: Settings, email: str) -> str:
    async with _account(settings, email) as (db, user):
        token = await recovery.issue(db, user.id)
    return Mailer(settings, settings.public_url or USUAL_ADDRESS).link(recovery.PAGE, token)


async def make_admin(settings: Settings, email: str) -> None:
    async with _account(settings, email) as (db, user):
        await repository.make_admin(db, user.id)


@asynccontextmanager
async def _account(settings: Settings, email: str) -> AsyncIterator[tuple[Database, User]]:
    async with AsyncExitStack() as stack:
        given = settings.database_url
        url = given.get_secret_value() if given else running_postgres(settings)
        if url is None:
            if not (settings.home / "postgres").exists():
                raise InvalidRequest(f"{settings.home} holds no database; set CORTEX_HOME.")
            stack.enter_context(open_home(settings))
            url = await stack.enter_async_context(embedded_postgres(settings, lambda _: None))
        await migrate(url)
        db = await stack.enter_async_context(open_database(url))
        account = await repository.by_email(db, email.strip().lower())
        if account is None:
            raise InvalidRequest(f"No account has the address {email}; check its spelling.")
        yield db, account.user
