"""A run's approvals, kept current while a worker has the run."""

import asyncio
from uuid import UUID

from cortex_core.db.connection import Database
from cortex_core.outages import until_reachable
from cortex_engine.approval import Approval
from cortex_engine.approvals import repository
from cortex_engine.worker.attempt.scheduler import News


class Decisions:
    def __init__(self, db: Database, execution_id: UUID) -> None:
        self._db = db
        self._execution_id = execution_id
        self._stale = asyncio.Event()
        self.asked: dict[str, Approval] = {}  # By path.
        self.news = News()

    def changed(self) -> None:
        self._stale.set()

    def awaits(self, node_path: str) -> bool:
        """A call of that agent's has been put to a person, who has not decided."""
        return any(
            approval.status == "pending" and path.startswith(f"{node_path}:")
            for path, approval in self.asked.items()
        )

    async def load(self) -> None:
        stored = await until_reachable(lambda: repository.of_runs(self._db, [self._execution_id]))
        self.asked |= {approval.path: approval for approval in stored}

    async def watch(self) -> None:
        while True:
            await self._stale.wait()
            self._stale.clear()
            await self.load()
            self.news.ring()
