"""The facts that an evaluation's case begins with. They go into its scratch pool."""

from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.worker.attempt.frame import Frame
from cortex_memory.models import NewMemory, Source

PATH = ":memories"


async def give_starting_memories(frame: Frame) -> None:
    """Each pool that an agent reads gets them. Doing it twice adds nothing."""
    run, trial = frame.run, frame.run.job.trial
    if trial is None or not trial.memories or PATH in run.done:
        return
    facts = [NewMemory(text=text, subject=run.job.subject) for text in trial.memories]
    read = {pool for plan in run.plans.values() for pools in plan.reads.values() for pool in pools}
    for scratch in filter(None, (run.stand_in(run.scope(pool_id)) for pool_id in sorted(read))):
        await run.memory.seed(scratch, facts, Source(kind="example", name="The case"), "person")
    run.record(Checkpoint(path=PATH, kind="facts"))
