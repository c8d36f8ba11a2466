"""Nodes that run another canvas: once, until a condition holds, or for each item."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from cortex_core.errors import CortexError
from cortex_core.text import counted
from cortex_engine.events import AgentSkipped, NodeNotice, PipelineComplete, PipelineStarted
from cortex_engine.executions.checkpoints import Checkpoint
from cortex_engine.executions.inputs import Arrival
from cortex_engine.graph.conditions import items_in
from cortex_engine.graph.models import Case, LoopNode, Nesting
from cortex_engine.worker.attempt.frame import Frame, Outer
from cortex_engine.worker.attempt.outcome import Outcome, ending_of
from cortex_engine.worker.attempt.scheduler import run_steps
from cortex_engine.worker.nodes.branch import choose

MET = "yes"


class PipelineFailed(CortexError):
    code = "pipeline_failed"


class TooManyItems(CortexError):
    code = "too_many_items"


@dataclass(frozen=True)
class SubPipeline:
    """A recovered run walks the rounds again; those that had finished cost nothing."""

    frame: Frame
    node: Nesting
    arrival: Arrival
    run_frame: Callable[[Frame], Awaitable[bool]]

    async def run(self) -> bool:
        try:
            if not isinstance(self.node, LoopNode):
                ending = await self._pass(self.arrival.text)
                return self._finish(ending, "finished", "The sub-pipeline has finished.")
            if self.node.config.mode == "each":
                return await self._for_each(self.node)
            return await self._until(self.node)
        except CortexError as error:
            self.frame.fail(self.node, error)
            return True

    async def _until(self, loop: LoopNode) -> bool:
        cap, ending = loop.config.cap, Outcome()
        for number in range(1, cap + 1):
            latest = await self._pass(self.arrival.text, number, cap, last=ending)
            if latest is None or latest.failure or latest.rejection:
                return self._finish(latest, "finished", "", f"Round {number}: ")
            ending = latest
            if await self._condition_met(loop, number, ending.text):
                return self._finish(
                    ending, "condition", f"The condition was met in round {number}."
                )
        unmet = "; its condition was never met" if loop.config.until else ""
        return self._finish(ending, "cap", f"Stopped at its cap of {counted(cap, 'round')}{unmet}.")

    async def _condition_met(self, loop: LoopNode, number: int, text: str) -> bool:
        if loop.config.until is None or not text:
            return False
        run, place, key = self.frame.run, self.frame.at(loop), f"/{number}:until"
        path = place["path"] + key
        if path not in run.done:
            cases = [Case(label=MET, when=loop.config.until)]
            with run.clock.working(place["path"]):
                chosen = await choose(self.frame, loop, cases, text, key)
            run.record(Checkpoint(path=path, kind="condition", **chosen))
        return run.done[path].case == MET

    async def _for_each(self, loop: LoopNode) -> bool:
        items = items_in(self.arrival.text, loop.config.items_field, self.arrival.data)
        if len(items) > loop.config.cap:
            raise TooManyItems(
                f"It got {len(items):,} items, and its cap is {loop.config.cap:,}. Raise the cap."
            )
        turns = asyncio.Semaphore(loop.config.concurrency)
        endings: dict[int, Outcome] = {}
        stopped: list[int] = []  # The rounds that have failed for good.

        async def perform(step: str) -> bool:
            number = int(step)
            async with turns:  # A round that awaits a person gives its turn up.
                if stopped:
                    return True
                if ending := await self._pass(items[number - 1], number, len(items)):
                    endings[number] = ending
                    if ending.stops:
                        stopped.append(number)
                        self.frame.run.decisions.news.ring()  # For rounds that await a person.
            return number in endings

        rounds: dict[str, list[str]] = {str(n): [] for n in range(1, len(items) + 1)}
        if not await run_steps(rounds, (), perform, self.frame.run.decisions.news):
            return False
        if stopped:
            return self._finish(endings[stopped[0]], "finished", "", f"Item {stopped[0]}: ")
        return self._gather(loop, dict(sorted(endings.items())))

    def _gather(self, loop: LoopNode, endings: dict[int, Outcome]) -> bool:
        """One item's failure or rejection does not cost the others their results."""
        failures = [
            f"Item {n}: {ending.failure}" for n, ending in endings.items() if ending.failure
        ]
        good = [ending for ending in endings.values() if not (ending.failure or ending.rejection)]
        if endings and not good:
            rejection = next((e.rejection for e in endings.values() if e.rejection), None)
            nothing = Outcome(rejection=rejection) if rejection else Outcome(failure=failures[0])
            return self._finish(nothing, "finished", "")
        place = self.frame.at(loop)
        notices = [NodeNotice(**place, code="round_failed", message=why) for why in failures]
        text = "\n\n".join(ending.text for ending in good if ending.text)
        message = f"{len(good):,} of {len(endings):,} items finished."
        cited = tuple(passage_id for ending in good for passage_id in ending.cited)
        together = Outcome(text, any(ending.saw_pool for ending in good), cited=cited)
        return self._finish(together, "finished", message, notices=notices)

    async def _pass(
        self,
        given: str,
        number: int | None = None,
        rounds: int | None = None,
        last: Outcome | None = None,
    ) -> Outcome | None:
        """Run the canvas once, or return None if it has to wait.

        Its agents all get `given` as their input. Its trigger passes on the `last` round's text.
        """
        outer, run, place = self.frame, self.frame.run, self.frame.at(self.node)
        assert self.node.config.canvas_id is not None  # The plan has been made.
        plan = run.plans[self.node.config.canvas_id]
        prefix = f"{place['path']}/{number}/" if number else f"{place['path']}/"
        senders = outer.plan.senders[self.node.id]
        is_composed = bool(last and last.text) or any(map(outer.follows_a_model, senders))
        inner = Frame(
            run, plan, given, prefix, self.arrival.saw_pool, is_composed, Outer(outer, self.node)
        )
        trigger = plan.graph.trigger
        assert trigger is not None
        if inner.at(trigger)["path"] not in run.done:
            again = last if last and last.text else None
            inner.settle(
                trigger,
                PipelineStarted(**place, round=number, rounds=rounds),
                text=again.text if again else given,
                author="The last round" if again else None,
                saw_pool=again.saw_pool if again else self.arrival.saw_pool,
            )
        if began := inner.result(trigger.id).ended_at:
            outer.began[self.node.id] = min(began, outer.began.get(self.node.id, began))
        return ending_of(inner) if await self.run_frame(inner) else None

    def _finish(
        self,
        ending: Outcome | None,
        reason: Literal["finished", "condition", "cap"],
        message: str,
        where: str = "",
        notices: Sequence[NodeNotice] = (),
    ) -> bool:
        if ending is None:
            return False
        frame, node, place = self.frame, self.node, self.frame.at(self.node)
        if ending.failure:  # A stop inside goes on outwards, until an error edge takes it up.
            stops = ending.stops and node.id not in frame.plan.error_edges
            frame.fail(node, PipelineFailed(where + ending.failure), stops=stops)
        elif ending.rejection:
            skipped = AgentSkipped(**place, reason=ending.rejection)
            frame.settle(node, skipped, outcome="stopped", text=ending.rejection)
        else:
            complete = PipelineComplete(**place, output=ending.text, reason=reason, message=message)
            passed = {"text": ending.text, "saw_pool": ending.saw_pool, "note": message}
            frame.settle(node, *notices, complete, **passed, cited=ending.cited)
        return True
