"""Facts are learned and judged off the agents' path. This announces them as they arrive."""

import asyncio
from contextlib import suppress
from time import monotonic
from uuid import UUID

from cortex_core.errors import CortexError
from cortex_engine.events import ConflictDetected, Event, MemoryWrite, MemoryWriteFailed, NodeNotice
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.graph.plan import facts_path
from cortex_engine.worker.attempt.frame import Place
from cortex_engine.worker.attempt.run import Run
from cortex_memory.message_models import Learned, Remark

WATCH_SECONDS = 1.0
SECRET_MASKED = "A password, key or card number was masked before the words were stored."
STILL_RETIRED = (
    "A fact that a person had retired was stated again, and stays retired. "
    "Restore it on the memory dashboard if it is true."
)


class MemoryWatch:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._learned: Learned | None = None
        self._withdrawn: set[UUID] = set()

    async def watch(self) -> None:
        changed = self._run.memory_changed
        while True:
            await changed.wait()
            changed.clear()
            if not await self._look(WATCH_SECONDS):
                changed.set()
                await asyncio.sleep(WATCH_SECONDS / 10)  # In case the service answers at once.

    async def collect(self, wait: float) -> Learned | None:
        """Announce what arrives within `wait` seconds. The rest is queued, and comes later."""
        deadline = monotonic() + wait
        while not await self._look(min(WATCH_SECONDS, max(deadline - monotonic(), 0))):
            if monotonic() >= deadline:
                break
        return self._learned

    async def _look(self, wait: float) -> bool:
        """Say whether there is nothing more to wait for."""
        run = self._run
        if any(done.said or done.added or done.rejected for done in run.done.values()):
            with suppress(CortexError):
                await self._withdraw_rejected()
                self._learned = await run.memory.learned(run.job.id, wait)
                self._announce(self._learned)
                return self._learned.is_settled
        return True

    async def _withdraw_rejected(self) -> None:
        done = self._run.done
        steps = [done.get(facts_path(path)) for step in done.values() for path in step.rejected]
        answers = {id_ for step in steps if step for id_ in step.answers} - self._withdrawn
        if answers:
            await self._run.memory.withdraw_answers(self._run.job.id, list(answers))
            self._withdrawn |= answers

    def _announce(self, learned: Learned) -> None:
        """A result can outrun the checkpoint of its writer. It is announced on the next look."""
        run = self._run
        speakers = _places(run, "said")
        written = _places(run, "added")
        for fact in learned.facts:
            place = speakers.get(fact.message_id)
            if place and fact.is_new and fact.memory.id not in written:
                path = f"{place['path']}:fact/{fact.memory.id}"
                done = Checkpoint(path=path, kind="facts", added=[fact.memory.id])
                run.record(done, MemoryWrite(**place, memory=fact.memory))
                written[fact.memory.id] = place
        for remark in learned.remarks:
            if place := speakers.get(remark.message_id):
                self._once(f":{remark.kind}/{remark.message_id}", _remarked(place, remark))
        for conflict in learned.conflicts:
            place = written.get(conflict.b.id) or written.get(conflict.a.id)
            if place and conflict.a.pool_id != run.scratch_id:  # Nobody could settle it there.
                detected = ConflictDetected(**place, conflict=conflict)
                self._once(f":conflict/{conflict.id}", detected)
        if learned.error and (place := next(iter((speakers | written).values()), None)):
            message = f"The words are stored, and their facts will follow. {learned.error}"
            self._once(":learning_error", MemoryWriteFailed(**place, message=message))

    def _once(self, path: str, event: Event) -> None:
        if path not in self._run.done:
            is_conflict = isinstance(event, ConflictDetected)
            done = Checkpoint(path=path, kind="conflict" if is_conflict else "facts")
            self._run.record(done, event)


def _places(run: Run, field: str) -> dict[UUID, Place]:
    """The first node to have each id in that field of a checkpoint."""
    found: dict[UUID, Place] = {}
    for done in run.done.values():
        for id_ in getattr(done, field):
            path = done.path.partition(":")[0]
            found.setdefault(id_, Place(node_id=path.rpartition("/")[2], path=path))
    return found


def _remarked(place: Place, remark: Remark) -> Event:
    if remark.kind == "secret_masked":
        return NodeNotice(**place, code="secret_masked", message=SECRET_MASKED)
    return MemoryWriteFailed(**place, message=STILL_RETIRED)
