"""Checking a turn of an evaluation's case, once its graph has run."""

from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import get_args
from uuid import UUID

from cortex_core.errors import CortexError
from cortex_core.outages import until_reachable
from cortex_core.providers.meter import metered, rows_of
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.executions.trials import CHECKS, Check, Finding, MemoryOp
from cortex_engine.graph.conditions import ABSENT, Untestable, as_text, field_in, holds
from cortex_engine.graph.models import Condition
from cortex_engine.worker.attempt.frame import Frame
from cortex_engine.worker.attempt.outcome import ending_of
from cortex_engine.worker.attempt.run import Run
from cortex_engine.worker.trials import judge
from cortex_memory.message_models import Learned

MOST_LEARNING_SECONDS = 3_600  # The local model learns only while no agent needs it.
LOOK_SECONDS = 5.0
PLAIN_SPACES = str.maketrans("\u00a0\u202f", "  ")  # Models put no-break ones in "5 days".


async def check_turn(frame: Frame) -> None:
    """Neither the wait for its facts nor the judge counts toward the run's timeout."""
    run, trial = frame.run, frame.run.job.trial
    if trial is None or trial.case is None or CHECKS in run.done:
        return
    turn = _Turn(run, ending_of(frame).text, await _learned(run) if trial.learns else None)
    with metered() as used:
        checks: list[Check | None] = [None] if trial.is_replay else list(trial.checks)
        findings = [await turn.finding(check) for check in checks]
    run.journal.add_usage(rows_of(used, **frame.payer))
    run.record(Checkpoint(path=CHECKS, kind="checks", findings=findings))


def _holds(check: Check, text: str) -> bool:
    condition = Condition.model_construct(**dict(check))
    spaced = condition.model_copy(update={"value": check.value.translate(PLAIN_SPACES)})
    return holds(spaced, text.translate(PLAIN_SPACES))


async def _learned(run: Run) -> Learned:
    deadline = monotonic() + MOST_LEARNING_SECONDS
    while True:
        learned = await run.memory.learned(run.job.id, LOOK_SECONDS)
        if learned.is_settled or monotonic() > deadline:
            return learned


@dataclass(frozen=True)
class _Turn:
    run: Run
    output: str
    learned: Learned | None

    @property
    def _message(self) -> str:
        return "(hidden)" if self.run.hides_input else self.run.job.input

    async def finding(self, check: Check | None) -> Finding:
        """A check that cannot be made has not passed."""
        try:
            if check is None:
                return Finding(check=None, passed=await self._answers_as_before())
            if check.op not in get_args(MemoryOp):
                return Finding(check=check, passed=await self._output_passes(check))
            found = await self._memory_that_has(check)
        except CortexError as error:
            return Finding(check=check, passed=False, note=str(error), is_unknown=True)
        passed = (found is None) == check.op.startswith("not_")
        return Finding(check=check, passed=passed, memory_id=found)

    async def _answers_as_before(self) -> bool:
        job = self.run.job
        query = "SELECT output FROM cortex.executions WHERE id = $1"
        earlier_id = job.trial.earlier_id if job.trial else None
        before = await until_reachable(partial(self.run.db.fetchval, query, earlier_id))
        if before is None:
            raise Untestable("The earlier run has been deleted.")
        if before.split() == self.output.split():
            return True
        return await judge.AGREE.ask(self.run.gateway, self._message, before, self.output)

    async def _output_passes(self, check: Check) -> bool:
        if check.op != "model":
            return _holds(check, self.output)
        value = field_in(self.output, None, check.field) if check.field else self.output
        if value is ABSENT:
            raise Untestable(f"The output has no field “{check.field}”.")
        return await judge.MEETS.ask(self.run.gateway, self._message, as_text(value), check.value)

    async def _memory_that_has(self, check: Check) -> UUID | None:
        """By its words, and failing that by its meaning."""
        texts = await (self._recalled() if check.op.endswith("recalled") else self._kept(check))
        words = check.model_copy(update={"op": "contains", "field": None})
        for memory_id, text in texts.items():
            if _holds(words, text):
                return memory_id
        for memory_id, text in texts.items() if check.op != "not_stored" else ():
            if await judge.STATES.ask(self.run.gateway, text, check.value):
                return memory_id
        return None

    async def _recalled(self) -> dict[UUID, str]:
        given = [memory for step in self.run.done.values() for memory in step.memories_given]
        wordings = (await self.run.memory.wording(given, [])).memories
        return {id_: " ".join(texts.values()) for id_, texts in wordings.items()}

    async def _kept(self, check: Check) -> dict[UUID, str]:
        assert self.learned is not None  # A turn with such a check learns.
        if self.learned.learning_pending:
            why = self.learned.error or "The memory model has not got to it."
            raise Untestable(f"Its facts have not been learned. {why}")
        kept = {fact.memory.id: fact.memory.text for fact in self.learned.facts}
        if check.op == "not_stored":
            messages = (await self.run.memory.run_memory(self.run.job.id)).messages
            kept |= {message.id: message.text for message in messages}
        return kept
