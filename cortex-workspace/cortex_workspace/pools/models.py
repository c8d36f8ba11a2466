from datetime import datetime
from typing import Literal
from uuid import UUID

from cortex_core.schema import Schema


class Pool(Schema):
    """A pool's name and owner. The memory service holds what is in it."""

    id: UUID
    kind: Literal["canvas", "named"]  # A canvas's own pool shares its id and its name.
    name: str
    owner_id: UUID
    created_at: datetime
