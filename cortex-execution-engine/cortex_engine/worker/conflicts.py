"""Facts are judged off the agents' path. This announces the verdicts as they arrive."""

import asyncio
from contextlib import suppress
from uuid import UUID

from cortex_core.errors import CortexError
from cortex_engine.events import ConflictDetected
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.worker.run import Run
from cortex_memory.models import Conflict

WATCH_SECONDS = 1.0


class ConflictWatch:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._pending = 0

    async def watch(self) -> None:
        written = self._run.facts_written
        while True:
            await written.wait()
            written.clear()
            if await self.collect(WATCH_SECONDS):
                written.set()
                await asyncio.sleep(WATCH_SECONDS / 10)  # In case the service answers at once.

    async def collect(self, wait: float) -> int:
        """Announce what is new, and return how many checks are still to come."""
        run = self._run
        if not run.is_trial and any(done.added for done in run.done.values()):
            with suppress(CortexError):  # The checks are stored; the pool will show them later.
                verdicts = await run.memory.verdicts(run.job.id, wait)
                self._pending = verdicts.pending
                writers = {id_: done.path for done in run.done.values() for id_ in done.added}
                for conflict in verdicts.conflicts:
                    self._announce(conflict, writers)
        return self._pending

    def _announce(self, conflict: Conflict, writers: dict[UUID, str]) -> None:
        path = f":conflict/{conflict.id}"
        # A verdict can outrun the write that caused it; it is announced on the next look.
        facts = writers.get(conflict.b.id) or writers.get(conflict.a.id)
        in_scratch = conflict.a.pool_id == self._run.job.id  # Nobody could settle it there.
        if facts and path not in self._run.done and not in_scratch:
            agent = facts.partition(":")[0]
            self._run.record(
                Checkpoint(path=path, kind="conflict"),
                ConflictDetected(node_id=agent.rpartition("/")[2], path=agent, conflict=conflict),
            )
