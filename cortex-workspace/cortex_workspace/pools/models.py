from datetime import datetime
from typing import Literal
from uuid import UUID

from cortex_core.schema import Schema
from cortex_workspace.access import Role


class Pool(Schema):
    """A pool's name and owner. The memory service holds what is in it."""

    id: UUID
    kind: Literal["canvas", "named"]  # A canvas's own pool shares its id and its name.
    name: str
    org_id: UUID | None
    owner_id: UUID  # Whose memories they are: the org's, or else the caller's.
    role: Role  # The caller's.
    review: bool  # What agents write waits for an editor.
    created_at: datetime
