from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import computed_field

from cortex_core.schema import Schema
from cortex_engine.executions.mishaps import Mishaps
from cortex_engine.tools.tool import Shown
from cortex_workspace.access import Role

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


class ListedApproval(Approval, Mishaps):
    """With what has failed in its run, since the text to approve may be the poorer for it."""

    canvas_id: UUID
    canvas_name: str
    org_id: UUID | None  # Set when its run is the org's.
    role: Role  # The caller's, on its canvas.
    subject: str | None
    batch_id: UUID | None
    thread_id: str | None  # Set when the assistant asks. Its canvas cannot be opened.


class Decision(Schema):
    decision: Literal["approve", "reject", "revise"]  # To revise a tool's call is to be asked anew.
    arguments: dict[str, Any] | None = None  # These take the place of those with the same names.
