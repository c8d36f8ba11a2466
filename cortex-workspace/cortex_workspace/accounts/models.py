import re
from typing import Annotated
from uuid import UUID

from pydantic import AfterValidator, Field, SecretStr

from cortex_core.schema import Schema


def _address(email: str) -> str:
    email = email.strip().lower()
    # Deliberately loose: an intranet's `ops@localhost` is a real address to its users.
    if not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
        raise ValueError("should be an address such as name@example.com")
    return email


Email = Annotated[str, Field(max_length=254), AfterValidator(_address)]


class User(Schema):
    id: UUID
    email: str
    name: str | None
    is_admin: bool  # The first account. It chooses the model provider.
    toured: bool  # Has seen or skipped the tour.


class Preferences(Schema):
    toured: bool


class Credentials(Schema):
    email: Email
    password: SecretStr = Field(max_length=1_024)


class Registration(Credentials):
    name: str | None = Field(default=None, max_length=200)


class Session(Schema):
    token: str
    user: User


class Signup(Schema):
    open: bool
    first_account: bool
