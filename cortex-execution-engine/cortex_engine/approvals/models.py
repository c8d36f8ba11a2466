from typing import Any, Literal
from uuid import UUID

from cortex_core.schema import Schema
from cortex_engine.approval import Approval
from cortex_engine.executions.mishaps import Mishaps
from cortex_workspace.access import Role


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
