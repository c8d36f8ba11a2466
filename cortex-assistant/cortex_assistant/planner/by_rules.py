"""Planning by rule: each request goes to its specialist."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from cortex_assistant.language.requests import Request, Specialist
from cortex_assistant.language.vocabulary import MOST_READ_CHARS
from cortex_assistant.plan import Plan
from cortex_assistant.specialists import briefing, chat, drive, email, memory, scheduler, task, web
from cortex_assistant.specialists.context import Context
from cortex_core.days import NoSuchTime
from cortex_engine.tools.registry import SWITCHED_OFF
from cortex_engine.tools.tool import ToolError

SPECIALISTS: dict[Specialist, Callable[[Context, Request], Awaitable[Plan]]] = {
    "chat": chat.plan,
    "memory": memory.plan,
    "task": task.plan,
    "scheduler": scheduler.plan,
    "email": email.plan,
    "drive": drive.plan,
    "web": web.plan,
    "briefing": briefing.plan,
}
MOST_REQUESTS = 10
TAKEN_APART = ("task", "scheduler", "drive", "briefing")


async def by_rules(context: Context, requests: Sequence[Request]) -> Plan:
    if len(requests) > MOST_REQUESTS:
        return Plan(words=[f"Nothing was done. Ask for {MOST_REQUESTS} things at a time at most."])
    # Beside a request, a mere statement needs no answer of its own.
    wanted = [it for it in requests if it.specialist != "chat" or it.asks or it.composing]
    plan = Plan()
    for request in wanted or requests[:1]:
        plan += await _planned(context, request)
    return plan


async def _planned(context: Context, request: Request) -> Plan:
    if not context.tools.enabled and request.specialist not in ("chat", "web"):
        if request.specialist == "memory" or request.composing:
            return await chat.plan(context, replace(request, specialist="chat"))
        return Plan(words=[f"Nothing was done. {SWITCHED_OFF}"])
    if len(request.text) > MOST_READ_CHARS and request.specialist in TAKEN_APART:
        return Plan(
            words=[f"Nothing was done. Ask for that in under {MOST_READ_CHARS:,} characters."]
        )
    try:
        return await SPECIALISTS[request.specialist](context, request)
    except (NoSuchTime, ToolError) as error:
        return Plan(words=[f"Nothing was done. {error}"])
