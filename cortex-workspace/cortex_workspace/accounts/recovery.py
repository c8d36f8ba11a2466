"""Links that set a new password. They work once, for an hour."""

import asyncio
from dataclasses import dataclass, field
from datetime import timedelta
from uuid import UUID

from cortex_core.db.connection import Database, Queries
from cortex_core.errors import CortexError
from cortex_core.mail import Mailer
from cortex_workspace.accounts import passwords, repository, throttle
from cortex_workspace.accounts.models import Session
from cortex_workspace.accounts.sessions import Sessions
from cortex_workspace.tokens import DeadLink, hashed, new_token

LIFETIME = timedelta(hours=1)
PAGE = "reset"


class NoMail(CortexError):
    status = 409
    code = "no_mail"

    def __init__(self) -> None:
        super().__init__(
            "This Cortex sends no mail. Ask whoever runs it for a link from `cortex reset-link`."
        )


@dataclass(frozen=True)
class Recovery:
    db: Database
    sessions: Sessions
    mailer: Mailer
    _sending: set[asyncio.Task[bool]] = field(default_factory=set)

    async def request(self, email: str, address: str) -> None:
        """The answer is the same, and as quick, whether or not there is such an account."""
        if not self.mailer.is_set_up:
            raise NoMail
        await throttle.RESETS_FROM_ADDRESS.count(self.db, address)
        await throttle.RESETS.count(self.db, email)
        account = await repository.by_email(self.db, email)
        # A password would let someone in whom their identity provider has shut out.
        if account and account.password_hash:
            link = self.mailer.link(PAGE, await issue(self.db, account.user.id))
            text = (
                f"Choose a new password for Cortex here, within the hour:\n\n{link}\n\n"
                "If you did not ask for this, do nothing: your password stays as it is.\n"
            )
            task = asyncio.create_task(self.mailer.send(email, "Your Cortex password", text))
            self._sending.add(task)
            task.add_done_callback(self._sending.discard)

    async def reset(self, token: str, password: str) -> Session:
        passwords.check_strength(password)  # First, so that a poor choice does not spend the link.
        user_id = await self.db.fetchval(
            """
            DELETE FROM cortex.password_resets WHERE token_hash = $1 AND expires_at > now()
            RETURNING user_id
            """,
            hashed(token),
        )
        if user_id is None:
            raise DeadLink
        password_hash = await passwords.hash_password(password)
        return self.sessions.begin(await self.sessions.end_all(user_id, password_hash))


async def issue(db: Queries, user_id: UUID) -> str:
    token = new_token()
    await db.execute(
        """
        WITH expired AS (DELETE FROM cortex.password_resets WHERE expires_at < now())
        INSERT INTO cortex.password_resets (token_hash, user_id, expires_at)
        VALUES ($1, $2, now() + $3)
        """,
        hashed(token),
        user_id,
        LIFETIME,
    )
    return token
