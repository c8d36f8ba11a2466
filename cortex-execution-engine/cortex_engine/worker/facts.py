"""Storing what a finished agent said, and reporting the conflicts that follow."""

import asyncio
from contextlib import suppress

from cortex_core.errors import CortexError
from cortex_engine.events import ConflictDetected, Event, MemoryWrite, MemoryWriteFailed
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.graph.models import AgentNode
from cortex_engine.graph.plan import facts_path
from cortex_engine.worker.run import Run, in_a_pool
from cortex_memory.models import Conflict, Exchange, Remembered

WATCH_SECONDS = 1.0


async def store_facts(run: Run, agent: AgentNode) -> None:
    """The agent's answer is checkpointed by now, so no discarded half answer gets this far."""
    path = facts_path(agent.id)
    turn = run.done[agent.id]
    scopes = run.scopes(agent, run.plan.writes)
    if turn.outcome != "completed" or not scopes or _nobody_to_file_under(run):
        run.record(Checkpoint(path=path, kind="facts", outcome="skipped"))
        return
    exchange = Exchange(
        scopes=scopes,
        subject=run.job.subject,
        writer=run.source(agent),
        key=f"{run.job.id}/{path}",
        input=run.job.input,
        output=turn.text,
        prompt=agent.config.prompt,
        recalled=turn.recalled,
        saw_pool=turn.saw_pool,
    )
    try:
        stored = await run.memory.remember(exchange)
    except CortexError as error:
        stored = Remembered(added=[], repeated=[], failures=[str(error)])
    events: list[Event] = [
        *(MemoryWrite(node_id=agent.id, path=agent.id, memory=memory) for memory in stored.added),
        *(
            MemoryWriteFailed(node_id=agent.id, path=agent.id, message=why)
            for why in stored.failures
        ),
    ]
    in_pool = [fact.id for fact in stored.added + stored.repeated if in_a_pool(fact)]
    run.record(
        Checkpoint(path=path, kind="facts", added=len(stored.added), pool_facts=in_pool), *events
    )


def _nobody_to_file_under(run: Run) -> bool:
    """On a canvas made for subjects, one person's facts must not become everybody's."""
    trigger = run.plan.graph.trigger
    return run.job.subject is None and trigger is not None and trigger.config.subject is not None


class ConflictWatch:
    """Facts are judged off the agents' path. This announces the verdicts as they arrive."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._written = asyncio.Event()
        self._pending = 0

    def facts_written(self) -> None:
        self._written.set()

    async def watch(self) -> None:
        while True:
            await self._written.wait()
            self._written.clear()
            if await self.collect(WATCH_SECONDS):
                self._written.set()
                await asyncio.sleep(WATCH_SECONDS / 10)  # In case the service answers at once.

    async def collect(self, wait: float) -> int:
        """Announce what is new, and return how many checks are still to come."""
        if any(done.added for done in self._run.done.values()):
            with suppress(CortexError):  # The checks are stored; the pool will show them later.
                verdicts = await self._run.memory.verdicts(self._run.job.id, wait)
                self._pending = verdicts.pending
                for conflict in verdicts.conflicts:
                    self._announce(conflict)
        return self._pending

    def _announce(self, conflict: Conflict) -> None:
        run = self._run
        path = f":conflict/{conflict.id}"
        sources = (conflict.b.source, conflict.a.source)
        writer = next((s.node_id for s in sources if s.execution_id == run.job.id), None) or ""
        # A verdict can outrun the write that caused it; it is announced on the next look.
        if path not in run.done and (not writer or facts_path(writer) in run.done):
            run.record(
                Checkpoint(path=path, kind="conflict"),
                ConflictDetected(node_id=writer, path=writer, conflict=conflict),
            )
