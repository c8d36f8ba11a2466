"""Each request that was read goes to its specialist."""

from collections.abc import Awaitable, Callable, Sequence

from cortex_assistant.context import Context
from cortex_assistant.plan import Plan, Reading, Specialist, Unsure, Unusable
from cortex_assistant.planner.certainty import require_certainty
from cortex_assistant.specialists import briefing, chat, drive, email, memory, scheduler, task, web
from cortex_assistant.understanding.answers import DROPPED
from cortex_core.days import NoSuchTime
from cortex_core.errors import CortexError
from cortex_engine.tools.registry import SWITCHED_OFF

SPECIALISTS: dict[Specialist, Callable[[Context, Reading], Awaitable[Plan]]] = {
    "chat": chat.plan,
    "memory": memory.plan,
    "task": task.plan,
    "scheduler": scheduler.plan,
    "email": email.plan,
    "drive": drive.plan,
    "web": web.plan,
    "briefing": briefing.plan,
}


async def by_specialists(context: Context, readings: Sequence[Reading]) -> Plan:
    plan = Plan()
    for reading in readings:
        part = await _planned(context, reading, may_ask=plan.open is None)
        if reading.specialist == "chat" and any(step.tool is None for step in plan.steps):
            part = Plan(learn=part.learn)  # One answer is to the whole message.
        plan += part
    return plan


async def _planned(context: Context, reading: Reading, may_ask: bool) -> Plan:
    if reading.action == DROPPED:
        return Plan(words=["Nothing was done."])
    if not context.tools.enabled and reading.specialist not in ("chat", "web"):
        return Plan(words=[f"Nothing was done. {SWITCHED_OFF}"])
    try:
        plan = await SPECIALISTS[reading.specialist](context, reading)
        await require_certainty(context, reading, plan)
    except Unsure as unsure:
        if may_ask:
            return Plan(words=[f"Nothing is done yet. {unsure}"], open=unsure.about(reading))
        return Plan(words=[f"I also left out “{reading.text}”. Please ask for it again."])
    except (NoSuchTime, Unusable, CortexError) as error:
        return Plan(words=[f"Nothing was done. {error}"])
    return plan
