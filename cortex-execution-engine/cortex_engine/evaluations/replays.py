"""After a correction: running again, as trials, the past runs that read the fact as it was."""

from dataclasses import dataclass
from itertools import groupby
from uuid import UUID

from cortex_core.errors import CortexError, NotFound
from cortex_core.schema import Schema
from cortex_engine.evaluations.cases import MAX_NAME_CHARS
from cortex_engine.evaluations.results import Evaluation
from cortex_engine.evaluations.service import Evaluations
from cortex_engine.executions import repository
from cortex_engine.executions.models import Execution, Order
from cortex_engine.executions.starter import again_as_trial
from cortex_engine.executions.trials import Trial
from cortex_engine.graph.blueprint import Blueprint
from cortex_engine.graph.consent import ConsentNeeded
from cortex_engine.graph.problems import InvalidGraph
from cortex_memory.models import Memory
from cortex_workspace.access import suffices
from cortex_workspace.accounts.models import User

MOST_RUNS = 200


class NothingToReplay(CortexError):
    status = 409
    code = "nothing_to_replay"


class Replay(Schema):
    evaluations: list[Evaluation]  # One for each canvas.
    left_out: list[str]  # Which runs were not replayed, and why.


@dataclass(frozen=True)
class Replays:
    evaluations: Evaluations

    async def readers(self, user: User, fact: Memory) -> list[Execution]:
        """The runs that were given it wrongly, newest first. One more than can be replayed."""
        executions = self.evaluations.executions
        earlier = (await executions.memory.lineage(fact.id, None)).predecessors
        found: dict[UUID, Execution] = {}
        for memory in (fact, *earlier):
            cursor, enough = None, len(found) + MOST_RUNS
            while len(found) <= enough:
                lineage = await executions.memory.lineage(memory.id, cursor)
                is_gone = memory is not fact or fact.status != "active"
                ids = {
                    it.execution_id for it in lineage.reads if is_gone or it.version < fact.version
                }
                found |= {
                    it.id: it for it in await executions.visible(user.id, ids) if _is_real(it)
                }
                if not (cursor := lineage.reads_cursor):
                    break
        return sorted(found.values(), key=lambda run: run.created_at, reverse=True)[: MOST_RUNS + 1]

    async def start(self, user: User, fact: Memory) -> Replay:
        """Each on the drawing that it had, so that only memory differs."""
        runs, left_out = await self.readers(user, fact), []
        if len(runs) > MOST_RUNS:
            left_out.append(f"Only the latest {MOST_RUNS} runs are replayed.")
        by_canvas = sorted(runs[:MOST_RUNS], key=lambda run: run.canvas_id)
        ready = []
        for _, own in groupby(by_canvas, key=lambda run: run.canvas_id):
            turns: list[tuple[Blueprint, Order]] = []
            for run in own:
                try:
                    turns.append(await self._again(user, run, len(turns) + 1))
                except (InvalidGraph, NotFound, ConsentNeeded) as error:
                    left_out.append(f"Runs of “{run.canvas_name}” cannot be replayed. {error}")
            ready += [turns] if turns else []
        if not ready:
            nobody = "No run that you can repeat has read this fact before it was corrected."
            raise NothingToReplay(left_out[0] if left_out else nobody)
        started = [
            await self.evaluations.store(user, "Replay", turns, memory_id=fact.id)
            for turns in ready
        ]
        return Replay(evaluations=started, left_out=list(dict.fromkeys(left_out)))

    async def _again(self, user: User, run: Execution, number: int) -> tuple[Blueprint, Order]:
        starter = self.evaluations.starter
        canvas = await starter.blueprints.canvases.open(user, run.canvas_id, "editor")
        if (earlier := await repository.order_of(starter.db, run.id)) is None:
            raise NotFound("run")
        blueprint = await starter.blueprints.draw(user, canvas, earlier.graph, earlier.pipelines)
        if blueprint.consent:
            raise ConsentNeeded(blueprint.consent)
        trial = Trial(case=number, learns=False, is_replay=True)
        order = again_as_trial(user, blueprint, earlier, trial)
        label = " ".join(run.input_preview.split())[:MAX_NAME_CHARS]
        return blueprint, order.model_copy(update={"scratch_id": order.id, "label": label})


def _is_real(run: Execution) -> bool:
    """And one that this person could start."""
    is_repeatable = not run.thread_id and suffices(run.role, "editor")
    return run.status == "completed" and not run.rejection and not run.trial and is_repeatable
