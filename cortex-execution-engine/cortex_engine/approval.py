"""A question that a run puts to a person. Events carry it, and `approvals/` has it decided."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import computed_field

from cortex_core.schema import Schema
from cortex_engine.tools.tool import Shown

CONSENT = ":consent"


class Approval(Schema):
    id: UUID
    execution_id: UUID
    node_id: str
    path: str
    name: str  # The node's.
    message: str
    tool: str | None = None
    arguments: dict[str, Any]  # For an approval node, `{"text": …}`.
    fields: list[Shown] = []  # A tool's arguments as people read them.
    assumptions: list[str] = []
    # Withdrawn when its run ended before anyone decided. A revised one is followed by a new one.
    status: Literal["pending", "approved", "rejected", "revised", "withdrawn"] = "pending"
    edited: bool = False
    decided_by: str | None = None
    decided_at: datetime | None = None
    created_at: datetime

    @computed_field  # type: ignore[prop-decorator]
    @property
    def kind(self) -> Literal["text", "tool", "consent"]:
        return "tool" if self.tool else "consent" if self.path == CONSENT else "text"
