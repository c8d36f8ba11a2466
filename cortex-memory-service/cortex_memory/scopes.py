"""Scopes: the walls between pools. The server builds them from ids; no request supplies one."""

from typing import Self
from uuid import UUID

from pydantic import Field

from cortex_core.schema import Schema


class Scope(Schema):
    owner_id: UUID
    pool_id: UUID  # A canvas's own pool has the canvas's id.
    # Set for one agent's private memory. The pattern keeps out `*`, Mem0's "every tenant".
    agent_id: str | None = Field(default=None, pattern=r"^[A-Za-z0-9_-]{1,64}$")

    @classmethod
    def of_key(cls, key: str) -> Self:
        return cls.model_validate(dict(zip(cls.model_fields, key.split("::"), strict=False)))

    @property
    def key(self) -> str:
        """The scope as Mem0's `user_id`."""
        pool = f"{self.owner_id}::{self.pool_id}"
        return pool if self.agent_id is None else f"{pool}::{self.agent_id}"
