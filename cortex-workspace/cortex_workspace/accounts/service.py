"""Accounts with passwords: signing up and in, and changing or closing one."""

from dataclasses import dataclass

from cortex_core.db.connection import Database
from cortex_workspace.access import announce_change
from cortex_workspace.accounts import passwords, repository, throttle
from cortex_workspace.accounts.admission import Admission
from cortex_workspace.accounts.errors import LastAdmin, WrongCredentials, WrongPassword
from cortex_workspace.accounts.models import Credentials, Preferences, Registration, Session, User
from cortex_workspace.accounts.repository import Account
from cortex_workspace.accounts.sessions import Sessions


@dataclass(frozen=True)
class Accounts:
    """`address` is where a request comes from."""

    db: Database
    admission: Admission
    sessions: Sessions

    async def register(self, new: Registration, address: str) -> Session:
        password = new.password.get_secret_value()
        passwords.check_strength(password)
        await throttle.SIGN_UPS.count(self.db, address)
        token = new.invitation or ""
        await self.admission.check_token(self.db, new.email, token)  # Before the costly hash.
        password_hash = await passwords.hash_password(password)
        account = await self.admission.register(new.email, new.name, password_hash, token)
        return self.sessions.begin(account)

    async def sign_in(self, credentials: Credentials, address: str) -> Session:
        password = credentials.password.get_secret_value()
        if account := await self._unlock(credentials.email, password, address):
            return self.sessions.begin(account)
        raise WrongCredentials

    async def update(self, user: User, preferences: Preferences) -> User:
        given = preferences.model_dump(exclude_none=True)
        user = user.model_copy(update=given | ({"name": None} if given.get("name") == "" else {}))
        await repository.update(self.db, user)
        return user

    async def confirm(self, user: User, password: str, address: str) -> None:
        """Have the password said again before something grave."""
        if not await self._unlock(user.email, password, address):
            raise WrongPassword

    async def change_password(self, user: User, old: str, new: str, address: str) -> Session:
        """Every other session ends."""
        passwords.check_strength(new)
        await self.confirm(user, old, address)
        password_hash = await passwords.hash_password(new)
        return self.sessions.begin(await self.sessions.end_all(user.id, password_hash))

    async def check_dispensable(self, user: User) -> None:
        others = await repository.count(self.db, most=2) > 1
        if user.is_admin and others and not await repository.has_other_admin(self.db, user.id):
            raise LastAdmin

    async def erase(self, user: User) -> None:
        await repository.erase(self.db, user.id)
        await announce_change(self.db)

    async def _unlock(self, email: str, password: str, address: str) -> Account | None:
        limits = {
            throttle.GUESSES: f"{address} {email}",
            throttle.GUESSES_FROM_ADDRESS: address,
            throttle.GUESSES_AT_ACCOUNT: email,
        }
        for limit, who in limits.items():
            await limit.count(self.db, who)
        account = await repository.by_email(self.db, email)
        if not await passwords.matches(password, account.password_hash if account else None):
            return None
        for limit, who in limits.items():
            await limit.refund(self.db, who)
        return account
