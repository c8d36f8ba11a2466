"""What the Google tools share."""

from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Annotated, ClassVar
from uuid import UUID

from pydantic import Field, StringConstraints

from cortex_core.settings import Settings
from cortex_engine.tools.tool import Args, Tool
from cortex_tools.google.account.connections import Google
from cortex_tools.google.account.grants import Grant
from cortex_tools.google.account.requests import Account, open_account
from cortex_tools.profile.store import Profiles

Limit = Annotated[int, Field(ge=1, le=50, description="How many to list at most.")]
Search = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


@dataclass(frozen=True)
class GoogleTool(Tool[Args]):
    google: Google
    profiles: Profiles
    settings: Settings
    grant: ClassVar[Grant]

    async def missing(self, user_id: UUID) -> str | None:
        return await self.google.missing(user_id, self.grant)

    def account(self, user_id: UUID) -> AbstractAsyncContextManager[Account]:
        return open_account(self.google, user_id, self.grant)
