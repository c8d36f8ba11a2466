from datetime import datetime
from uuid import UUID

from cortex_core.schema import Schema
from cortex_workspace.access import Role


class Offer(Schema):
    """What a token's holder is invited to."""

    org_id: UUID | None
    canvas_id: UUID | None
    name: str  # The org's or the canvas's.
    role: Role
    email: str | None  # None for a link that anyone may use.
    invited_by: str


class Invitation(Offer):
    id: UUID
    accepted_by: list[str]  # Their addresses.
    created_at: datetime
    expires_at: datetime | None  # Those who have accepted by then keep their access.


class Issued(Invitation):
    """The token is shown this once."""

    token: str
    link: str
    mailed: bool
