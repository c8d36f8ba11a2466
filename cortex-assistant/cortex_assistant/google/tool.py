"""What the Google tools share."""

from contextlib import AbstractAsyncContextManager
from typing import Annotated
from uuid import UUID

from pydantic import Field, StringConstraints

from cortex_assistant.google.account import Account, open_account
from cortex_assistant.google.grants import Grant
from cortex_assistant.kit import KitTool
from cortex_engine.tools.tool import Args

Limit = Annotated[int, Field(ge=1, le=50, description="How many to list at most.")]
Search = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


class GoogleTool(KitTool[Args]):
    grant: Grant

    async def missing(self, user_id: UUID) -> str | None:
        return await self.kit.google.missing(user_id, self.grant)

    def account(self, user_id: UUID) -> AbstractAsyncContextManager[Account]:
        return open_account(self.kit.google, user_id, self.grant)
