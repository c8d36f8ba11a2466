"""Signing up, signing in, and telling who holds a token."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from uuid import UUID

import jwt

from cortex_core.db.connection import Database, Queries
from cortex_core.keys import Keys
from cortex_workspace.accounts import passwords, repository
from cortex_workspace.accounts.errors import (
    EmailTaken,
    ShortPassword,
    SignedOut,
    SignupClosed,
    WrongCredentials,
)
from cortex_workspace.accounts.models import (
    Credentials,
    Preferences,
    Registration,
    Session,
    Signup,
    User,
)


@dataclass(frozen=True)
class Bearer:
    user: User
    expires_at: datetime


@dataclass(frozen=True)
class Accounts:
    db: Database
    keys: Keys
    session_length: timedelta
    open_signup: bool

    async def signup(self, conn: Queries | None = None) -> Signup:
        first = not await repository.any_user(conn or self.db)
        return Signup(open=first or self.open_signup, first_account=first)

    async def register(self, registration: Registration) -> Session:
        password = registration.password.get_secret_value()
        if len(password) < passwords.MIN_LENGTH:
            raise ShortPassword(passwords.MIN_LENGTH)
        password_hash = await passwords.hash_password(password)
        async with self.db.acquire() as conn, conn.transaction():
            await repository.lock_signup(conn)  # Only one account can be the first.
            signup = await self.signup(conn)
            if not signup.open:
                raise SignupClosed
            user = await repository.insert(conn, registration, password_hash, signup.first_account)
        if user is None:
            raise EmailTaken
        return self._session(user)

    async def sign_in(self, credentials: Credentials) -> Session:
        user, stored = await repository.with_password_hash(self.db, credentials.email)
        if not await passwords.matches(credentials.password.get_secret_value(), stored) or not user:
            raise WrongCredentials
        return self._session(user)

    async def authenticate(self, token: str) -> Bearer:
        try:
            claims = jwt.decode(
                token, self.keys.signing, algorithms=["HS256"], options={"require": ["exp", "sub"]}
            )
            user_id = UUID(claims["sub"])
        except (jwt.InvalidTokenError, ValueError):
            raise SignedOut from None
        user = await repository.by_id(self.db, user_id)
        if user is None:
            raise SignedOut
        return Bearer(user, datetime.fromtimestamp(claims["exp"], UTC))

    async def update(self, user: User, preferences: Preferences) -> User:
        await repository.set_toured(self.db, user.id, preferences.toured)
        return user.model_copy(update=dict(preferences))

    def _session(self, user: User) -> Session:
        now = datetime.now(UTC)
        claims = {"sub": str(user.id), "iat": now, "exp": now + self.session_length}
        return Session(token=jwt.encode(claims, self.keys.signing, "HS256"), user=user)
