"""A segment: all the work a run can do before it ends or has to wait."""

import logging
from functools import partial
from typing import Literal

from cortex_core.errors import CortexError
from cortex_core.outages import until_reachable
from cortex_core.tasks import first_of
from cortex_engine.events import (
    ExecutionComplete,
    ExecutionError,
    ExecutionStarted,
    LastEvent,
    NodeNotice,
    Summary,
)
from cortex_engine.executions.checkpoints import summarize
from cortex_engine.usage.budgets import Budgets
from cortex_engine.worker.attempt.clock import OutOfTime
from cortex_engine.worker.attempt.frame import Frame
from cortex_engine.worker.attempt.journal import Fenced
from cortex_engine.worker.attempt.outcome import ending_of
from cortex_engine.worker.attempt.run import Run
from cortex_engine.worker.segments.consent_step import has_consent
from cortex_engine.worker.segments.earlier_turns import conversation_for
from cortex_engine.worker.segments.memory_watch import MemoryWatch
from cortex_engine.worker.segments.steps import run_frame
from cortex_engine.worker.trials.checks import check_turn
from cortex_engine.worker.trials.starting_memories import give_starting_memories

log = logging.getLogger(__name__)

LEARNING_WAIT_SECONDS = 20.0
# Before a pause the wait is short: a decision made meanwhile is not acted on until it is over.
PAUSE_LEARNING_SECONDS = 1.0


class Segment:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._frame = Frame(run, run.plans[run.job.canvas_id], run.job.input)
        self._memory = MemoryWatch(run)

    async def work(self) -> bool:
        """Say whether the run has ended. Raises `Fenced` if it is taken away."""
        run = self._run
        if run.job.last_seq == 0:
            run.journal.add(ExecutionStarted())
        if last := await self._last_event():
            run.journal.add(last)
        await run.journal.commit()
        return last is not None

    async def _last_event(self) -> LastEvent | None:
        run = self._run
        if (allowed := has_consent(run)) is None:
            return None
        if not allowed:
            return await self._error("cancelled", "The run was not allowed to begin.")
        try:
            await self._check_budgets()
            finished = await first_of(
                self._run_graph(),
                self._memory.watch(),
                run.decisions.watch(),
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
        except CortexError as error:  # A budget is spent, or earlier turns cannot be read.
            return await self._error("failed", str(error))
        except Exception:
            log.exception("Run %s hit a fault", run.job.id)
            return await self._error(
                "failed", "Cortex hit a fault. The server's log has the cause."
            )
        if not finished:
            await self._memory.collect(PAUSE_LEARNING_SECONDS)
            return None
        ending = ending_of(self._frame)
        # In a conversation someone waits for the reply, and the next turn for this one's end.
        wait = 0 if run.job.conversation_id else LEARNING_WAIT_SECONDS
        if ending.failure:
            return await self._error("failed", ending.failure, wait)
        return ExecutionComplete(output=ending.text, summary=await self._summary(wait))

    async def _run_graph(self) -> bool:
        self._run.conversation = await conversation_for(self._frame)
        await give_starting_memories(self._frame)
        if not await run_frame(self._frame):
            return False
        await check_turn(self._frame)
        return True

    async def _check_budgets(self) -> None:
        """Again, since a batch's rows were all accepted at once. A run that has begun goes on."""
        run, job = self._run, self._run.job
        if job.last_seq or self._frame.is_improvised or not (trigger := job.graph.trigger):
            return
        owners = [job.pools[canvas_id].owner_id for canvas_id in run.plans]
        check = partial(Budgets(run.gateway.providers).check, job.canvas_id, owners)
        for warning in await until_reachable(check):
            run.journal.add(NodeNotice(**self._frame.at(trigger), code="budget", message=warning))

    async def _error(
        self, code: Literal["timeout", "cancelled", "failed"], message: str, wait: float = 0
    ) -> ExecutionError:
        return ExecutionError(code=code, message=message, summary=await self._summary(wait))

    async def _summary(self, wait: float) -> Summary:
        learned = await self._memory.collect(wait)
        return summarize(self._run.done.values(), self._run.job.started_at, learned)
