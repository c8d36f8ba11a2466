"""Who plans a message: narrow questions, a provider's planner, or the fallback rules."""

from dataclasses import dataclass

import orjson

from cortex_assistant.context import Context
from cortex_assistant.plan import Plan, Reading, Routing, Unusable
from cortex_assistant.planner import by_model
from cortex_assistant.planner.by_model import ProposedPlan
from cortex_assistant.planner.by_specialists import by_specialists
from cortex_assistant.roles import Roles
from cortex_assistant.specialists import chat
from cortex_assistant.understanding.fallback import command_in
from cortex_assistant.understanding.quotes import Said
from cortex_assistant.understanding.reader import requests_in, topic_of
from cortex_core.errors import CortexError

NOT_READ = "No model could read this message for requests, so nothing was done or looked up."
MOST_TASKS_SHOWN = 30


@dataclass
class Coordinator:
    roles: Roles
    context: Context
    _refusal: str | None = None  # Why the planner's plan was not used.

    async def plan(self, answer: Reading | None = None) -> tuple[Plan, Routing]:
        """`answer` is an earlier request that this message has completed."""
        if answer:
            return await self._by_specialists([answer])
        said, mode = Said.of(self.context.message), self.context.kit.settings.planner_mode
        can_plan = self.context.tools.enabled and await self.roles.can_plan()
        try:
            if can_plan and mode != "hybrid" and (planned := await self._by_planner(said)):
                return planned
            topic = await topic_of(self.context, said)
            is_compound = can_plan and mode == "hybrid" and topic.choice == "multiple"
            if is_compound and (planned := await self._by_planner(said)):
                return planned
            readings = await requests_in(self.context, said, topic)
        except (CortexError, Unusable) as error:
            return await self._without_a_model(said, str(error))
        return await self._by_specialists(readings)

    async def _by_specialists(self, readings: list[Reading]) -> tuple[Plan, Routing]:
        odds = [it.confidence for it in readings if it.confidence is not None]
        routing = Routing(
            planner="llm",
            confidence=min(odds, default=None),
            fallback_reason=self._refusal,
            specialists=list(dict.fromkeys(it.specialist for it in readings)),
        )
        return await by_specialists(self.context, readings), routing

    async def _by_planner(self, said: Said) -> tuple[Plan, Routing] | None:
        """None if the message needs no tool, or if the plan is refused and the mode allows it."""
        context, settings = self.context, self.context.kit.settings
        allowed = await context.tools.all()
        told = by_model.instructions(allowed.values(), settings.planner_max_steps)
        try:
            proposed = await self.roles.ask("planner", told, await self._task(said), ProposedPlan)
            plan = by_model.plan_from(context, proposed, allowed, said.stated)
        except (CortexError, Unusable) as error:
            if settings.planner_mode == "llm_only":
                raise
            self._refusal = str(error)
            return None
        routing = Routing(planner="llm", confidence=proposed.confidence)
        return (plan + Plan(guarded=True), routing) if plan.steps else None

    async def _without_a_model(self, said: Said, reason: str) -> tuple[Plan, Routing]:
        context = self.context
        if context.kit.settings.planner_mode == "llm_only":
            words = [f"Nothing was done: the model gave no plan that I could use. {reason}"]
            return Plan(words=words), Routing(planner="llm", fallback_reason=reason)
        if reading := command_in(said, context.now):
            plan, specialist = await by_specialists(context, [reading]), reading.specialist
        else:  # The chat model may be another one. If not, its step says how to cure it.
            plan, specialist = Plan(words=[NOT_READ]) + chat.answer(context), "chat"
        return plan, Routing(planner="rules", fallback_reason=reason, specialists=[specialist])

    async def _task(self, said: Said) -> str:
        """Only the user's own words: the assistant's replies hold mail and pages."""
        context = self.context
        tasks = [task.title for task in await context.tasks() if task.status != "done"]
        task = {
            "now": f"{context.now:%A %Y-%m-%d %H:%M} in {context.now.tzinfo}",
            "open_tasks": tasks[:MOST_TASKS_SHOWN],
            "conversation": [Said.of(message).own for message in context.latest.messages],
            "message": said.own,
        }
        return orjson.dumps(task).decode()
