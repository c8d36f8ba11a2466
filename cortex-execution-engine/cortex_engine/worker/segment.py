"""A segment: all the work a run can do before it ends or has to wait."""

import logging
from datetime import datetime
from typing import Literal, assert_never

from cortex_core.tasks import first_of
from cortex_engine.events import (
    AgentSkipped,
    ExecutionComplete,
    ExecutionError,
    ExecutionStarted,
    LastEvent,
    OutputReached,
    Summary,
)
from cortex_engine.executions.checkpoints import Checkpoint, summarize
from cortex_engine.graph.models import AgentNode, MemoryNode, Node, OutputNode, TriggerNode
from cortex_engine.graph.plan import FACTS, POOL_WRITTEN
from cortex_engine.worker.agent import Postponed, run_agent
from cortex_engine.worker.clock import OutOfTime
from cortex_engine.worker.facts import ConflictWatch, store_facts
from cortex_engine.worker.journal import Fenced
from cortex_engine.worker.run import Run
from cortex_engine.worker.scheduler import run_steps

log = logging.getLogger(__name__)

VERDICT_WAIT_SECONDS = 20.0


class Segment:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._conflicts = ConflictWatch(run)
        self._postponed: list[datetime] = []

    async def work(self) -> datetime | None:
        """End the run, or return when it can go on. Raises `Fenced` if it is taken away."""
        run = self._run
        if run.job.last_seq == 0:
            run.journal.add(ExecutionStarted())
        if last := await self._last_event():
            run.journal.add(last)
        await run.journal.commit()
        return None if last else min(self._postponed)

    async def _last_event(self) -> LastEvent | None:
        run = self._run
        try:
            await first_of(
                run_steps(run.plan.after, run.done, self._perform),
                self._conflicts.watch(),
                run.clock.run_out(),
                run.journal.until_fenced(),
            )
        except Fenced:
            raise
        except OutOfTime:
            return await self._error(
                "timeout",
                f"The run timed out after {run.clock.limit:g} seconds of work. "
                "Raise CORTEX_RUN_TIMEOUT to allow more.",
            )
        except Exception:
            log.exception("Run %s hit a fault", run.job.id)
            return await self._error(
                "failed", "Cortex hit a fault. The server's log has the cause."
            )
        return None if self._postponed else await self._conclusion()

    async def _perform(self, path: str) -> bool:
        if path.startswith(POOL_WRITTEN):
            return True
        run = self._run
        node = run.plan.nodes[path.removesuffix(FACTS)]
        run.clock.start(path)
        try:
            if isinstance(node, AgentNode) and path.endswith(FACTS):
                await store_facts(run, node)
                self._conflicts.facts_written()
            else:
                await self._settle(node)
        except Postponed as postponed:
            self._postponed.append(postponed.until)
            return False
        finally:
            run.clock.stop(path)
        return True

    async def _settle(self, node: Node) -> None:
        run = self._run
        senders = run.plan.senders[node.id]
        match node:
            case TriggerNode():
                # Follows from the run's row, so it needs no stored checkpoint.
                run.done[node.id] = Checkpoint(path=node.id, kind="trigger", text=run.job.input)
            case AgentNode():
                if senders and all(run.done[sender].outcome == "skipped" for sender in senders):
                    self._skip(node, "Everything before it was skipped.")
                else:
                    await run_agent(run, node)
            case OutputNode():
                if text := _joined([run.text_of(sender) for sender in senders]):
                    run.record(
                        Checkpoint(path=node.id, kind="output", text=text),
                        OutputReached(node_id=node.id, path=node.id, output=text),
                    )
                else:
                    self._skip(node, "No text reached it.")
            case MemoryNode():
                pass
            case _:
                assert_never(node)

    def _skip(self, node: AgentNode | OutputNode, reason: str) -> None:
        self._run.record(
            Checkpoint(path=node.id, kind=node.kind, outcome="skipped"),
            AgentSkipped(node_id=node.id, path=node.id, reason=reason),
        )

    async def _conclusion(self) -> LastEvent:
        run = self._run
        settled = [run.done[node_id] for node_id in run.plan.nodes if node_id in run.done]
        outputs = [done for done in settled if done.kind == "output"]
        agents = [done for done in settled if done.kind == "agent"]
        failed = [done for done in agents if done.outcome == "failed"]
        # A graph may have no output, and exist only to fill its pool.
        if failed and not any(done.outcome == "completed" for done in outputs or agents):
            first = failed[0]
            message = f"{run.plan.nodes[first.path].label} failed: {first.text}"
            return await self._error("failed", message, VERDICT_WAIT_SECONDS)
        output = _joined([done.text for done in outputs])
        return ExecutionComplete(output=output, summary=await self._summary(VERDICT_WAIT_SECONDS))

    async def _error(
        self, code: Literal["timeout", "failed"], message: str, wait: float = 0
    ) -> ExecutionError:
        return ExecutionError(code=code, message=message, summary=await self._summary(wait))

    async def _summary(self, wait: float) -> Summary:
        pending = await self._conflicts.collect(wait)
        return summarize(self._run.done.values(), self._run.job.started_at, pending)


def _joined(texts: list[str]) -> str:
    return "\n\n".join(text for text in texts if text.strip())
