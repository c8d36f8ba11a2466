from datetime import datetime
from uuid import UUID

from cortex_core.schema import Schema
from cortex_workspace.access import Role


class Org(Schema):
    id: UUID
    name: str
    role: Role  # The caller's.
    created_at: datetime


class Member(Schema):
    user_id: UUID
    email: str
    name: str | None
    role: Role
    joined_at: datetime
