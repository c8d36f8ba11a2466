from datetime import datetime
from typing import Literal
from uuid import UUID

from cortex_core.schema import Schema
from cortex_engine.events import Summary

Status = Literal["queued", "running", "waiting", "completed", "failed", "cancelled"]


class Execution(Schema):
    id: UUID
    canvas_id: UUID
    status: Status
    subject: str | None
    shared_memory: bool
    output: str | None  # None until the run ends, like `summary`.
    summary: Summary | None
    created_at: datetime

    @property
    def ended(self) -> bool:
        return self.status in ("completed", "failed", "cancelled")
