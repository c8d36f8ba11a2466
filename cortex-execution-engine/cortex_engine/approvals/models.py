from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from cortex_core.schema import Schema
from cortex_workspace.access import Role


class Approval(Schema):
    id: UUID
    execution_id: UUID
    node_id: str
    path: str
    name: str  # The node's.
    message: str
    tool: str | None = None
    arguments: dict[str, Any]  # For an approval node, `{"text": …}`.
    # Withdrawn when its run ended before anyone decided.
    status: Literal["pending", "approved", "rejected", "withdrawn"] = "pending"
    edited: bool = False
    decided_by: str | None = None
    decided_at: datetime | None = None
    created_at: datetime


class ListedApproval(Approval):
    canvas_id: UUID
    canvas_name: str
    org_id: UUID | None  # Set when its run is the org's.
    role: Role  # The caller's, on its canvas.
    subject: str | None
    batch_id: UUID | None


class Decision(Schema):
    decision: Literal["approve", "reject"]
    arguments: dict[str, Any] | None = None  # Approves these in place of those asked for.
