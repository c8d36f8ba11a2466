"""Who plans a message: the rules or a model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import orjson
from pydantic import BaseModel

from cortex_assistant.language.clauses import requests_in
from cortex_assistant.language.requests import Request, Specialist, classify
from cortex_assistant.language.statements import stated_in
from cortex_assistant.language.times import read_when
from cortex_assistant.language.vocabulary import MOST_READ_CHARS, QUESTION
from cortex_assistant.plan import Open, Plan, Routing, Unusable
from cortex_assistant.planner import by_model
from cortex_assistant.planner.by_model import ProposedPlan
from cortex_assistant.planner.by_rules import by_rules
from cortex_assistant.roles import Roles
from cortex_assistant.specialists import chat
from cortex_assistant.specialists.context import Context
from cortex_core.days import NoSuchTime
from cortex_core.errors import CortexError
from cortex_engine.conversations.models import Conversation
from cortex_tools.google.addresses import ADDRESS

EMBEDDED = "The embedded model is too small to plan."
ROUTE = (
    "Route the user's message to one specialist, in JSON, with your confidence from 0 to 1. "
    "email, scheduler, task, drive: they want their own mail, calendar, tasks or files read or "
    "changed. briefing: an overview of their day. memory: they ask to have something remembered. "
    "web: a look-up, a fact that changes, or a medical, legal or money question, which is "
    "high_stakes. chat: all else, such as statements, writing, code and translation."
)
# These need nothing from the message but its words, in whatever language.
NEED_NO_PLANNER = ("chat", "web", "briefing")
RECENT_MESSAGES = 4
# A few words, which neither ask something else nor give the user's own address.
ANSWER = re.compile(rf"(?!{QUESTION}\b(?! about)|my e-?mail)(?:\S{{1,100}}+\s*+){{1,12}}", re.I)


class Route(BaseModel):
    specialist: Specialist
    high_stakes: bool
    confidence: float


@dataclass(frozen=True)
class Coordinator:
    roles: Roles
    context: Context
    conversation: Conversation

    async def plan(self, message: str, waiting: Open | None) -> tuple[Plan, Routing]:
        requests = requests_in(message)
        if waiting and (completed := await self._completed(waiting, message, requests)):
            return completed
        plan, routing = await self._chosen(message, requests)
        acted_on = any(step.tool for step in plan.steps) and not _wants_tools(requests)
        return plan + Plan(learn=stated_in(requests, acted_on)), routing

    async def _completed(
        self, waiting: Open, message: str, requests: Sequence[Request]
    ) -> tuple[Plan, Routing] | None:
        """The message may be only the address or the time that the last reply asked for."""
        if requests[0].specialist != "chat" or not ANSWER.fullmatch(message):
            return None
        context, text = self.context, waiting.request
        if waiting.needs == "address" and (address := ADDRESS.search(message)):
            context = replace(context, address=address[0])
        elif waiting.needs == "time" and self._names_a_time(message):
            text = f"{text.rstrip('.!?')} {message}"
        else:
            return None
        request = classify(text)
        return await by_rules(context, [request]), _routing("rules", [request])

    def _names_a_time(self, message: str) -> bool:
        try:
            return not read_when(message, self.context.now).is_empty
        except NoSuchTime:
            return True

    async def _chosen(self, message: str, requests: list[Request]) -> tuple[Plan, Routing]:
        mode = self.context.kit.settings.planner_mode
        asked_for = [request for request in requests if request.specialist != "chat"]
        routing = _routing("rules", requests)
        if not self.context.tools.enabled:
            return await by_rules(self.context, requests), routing
        if mode == "hybrid" and len(asked_for) < 2:
            if asked_for or requests[0].is_plainly_chat:
                return await by_rules(self.context, requests), routing
            requests, routing = await self._routed(requests[0], message)
            if requests[0].specialist in NEED_NO_PLANNER:
                return await by_rules(self.context, requests), routing
        if await self.roles.provider("planner") is None:
            return await self._instead(requests, None, EMBEDDED)
        return await self._proposed(message, requests)

    async def _routed(self, request: Request, message: str) -> tuple[list[Request], Routing]:
        if await self.roles.provider("router") is None:
            return [request], _routing("rules", [request])
        try:
            route = await self.roles.ask("router", ROUTE, self._task(message), Route)
        except CortexError as error:
            return [request], _routing("rules", [request], None, f"The router failed: {error}")
        if not self.context.kit.settings.planner_confidence <= route.confidence <= 1:
            unsure = "The router was not confident."
            return [request], _routing("rules", [request], route.confidence, unsure)
        # Chat keeps the facts that a message states, whatever its language.
        specialist = "chat" if route.specialist == "memory" else route.specialist
        high_stakes = route.high_stakes or request.high_stakes
        request = replace(request, specialist=specialist, high_stakes=high_stakes)
        return [request], _routing("llm", [request], route.confidence)

    async def _proposed(self, message: str, requests: list[Request]) -> tuple[Plan, Routing]:
        allowed, confidence = await self.context.tools.all(), None
        told = by_model.instructions(allowed.values(), self.context.kit.settings.planner_max_steps)
        try:
            proposed = await self.roles.ask("planner", told, self._task(message), ProposedPlan)
            confidence = proposed.confidence
            plan = by_model.plan_from(self.context, proposed, allowed, requests)
            if not plan.steps and self._may_fall_back and _wants_tools(requests):
                raise Unusable("Its plan had no steps.")
        except (CortexError, Unusable) as error:
            if self._may_fall_back:
                return await self._instead(requests, confidence, str(error))
            words = [f"Nothing was done: the planner gave no plan that I could use. {error}"]
            return Plan(words=words), _routing("llm", requests, confidence, str(error))
        plan += Plan(
            high_stakes=any(request.high_stakes for request in requests),
            guarded=any(map(chat.may_mislead, requests)),
        )
        if not plan.steps:
            plan += await chat.plan(self.context, requests[0])
        return plan, _routing("llm", requests, confidence)

    @property
    def _may_fall_back(self) -> bool:
        return self.context.kit.settings.planner_mode != "llm_only"

    async def _instead(
        self, requests: list[Request], confidence: float | None, reason: str
    ) -> tuple[Plan, Routing]:
        """What only the router understood, the rules cannot take apart."""
        known = [classify(request.text) for request in requests]
        return await by_rules(self.context, known), _routing("rules", known, confidence, reason)

    def _task(self, message: str) -> str:
        recent = self.conversation.history[-RECENT_MESSAGES:]
        task = {
            "background": self.conversation.background,
            "conversation": [f"{said.role}: {said.text[:1_000]}" for said in recent],
            "message": message[: 2 * MOST_READ_CHARS],
        }
        return orjson.dumps(task).decode()


def _wants_tools(requests: Sequence[Request]) -> bool:
    return any(request.specialist != "chat" for request in requests)


def _routing(
    planner: Literal["rules", "llm"],
    requests: Sequence[Request],
    confidence: float | None = None,
    reason: str | None = None,
) -> Routing:
    specialists: list[Specialist] = list(dict.fromkeys(it.specialist for it in requests))
    return Routing(
        planner=planner, confidence=confidence, fallback_reason=reason, specialists=specialists
    )
