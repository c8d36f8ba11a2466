import re
import unicodedata
from typing import Annotated
from uuid import UUID

from pydantic import AfterValidator, Field, SecretStr, StringConstraints

from cortex_core.schema import Schema


def read_address(email: str) -> str:
    email = unicodedata.normalize("NFC", email).strip().lower()
    # Deliberately loose: an intranet's `ops@localhost` is a real address to its users.
    if not re.fullmatch(r"[^@\s<>,;]+@[^@\s<>,;]+", email):
        raise ValueError("should be an address such as name@example.com")
    return email


Email = Annotated[str, Field(max_length=254), AfterValidator(read_address)]


Password = Annotated[SecretStr, Field(max_length=1_024)]


class User(Schema):
    id: UUID
    email: str
    name: str | None
    is_admin: bool  # The first account. It chooses the model provider.
    toured: bool  # Has seen or skipped the tour.
    has_password: bool
    has_sso: bool

    @property
    def label(self) -> str:
        return self.name or self.email


class Preferences(Schema):
    """What is None stays as it is."""

    name: Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)] | None = None
    toured: bool | None = None


class Credentials(Schema):
    email: Email
    password: Password


class Registration(Credentials):
    name: str | None = Field(default=None, max_length=200)
    # The token of the setup link, or of an invitation to this address, which stays unused.
    invitation: str | None = None


class Session(Schema):
    token: str
    user: User
