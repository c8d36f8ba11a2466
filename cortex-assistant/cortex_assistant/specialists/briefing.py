from contextlib import suppress

from cortex_assistant.context import Context
from cortex_assistant.plan import Plan, PlanStep, Reading
from cortex_assistant.times.mentions import is_about
from cortex_assistant.understanding.time_words import when_in
from cortex_core.errors import CortexError

MEMORIES_LOOKED_AT = 20


async def plan(context: Context, reading: Reading) -> Plan:
    """The receipts are the briefing. No model stands between them and the user."""
    when = await when_in(context, reading.values.get("when"), or_none=True)
    first = when.day or context.now.date()
    last = when.last_day or first
    days = {"start": first.isoformat(), "end": last.isoformat()}
    about = f"plans, deadlines and appointments on {first:%A} {first:%Y-%m-%d}"
    bearing = None
    with suppress(CortexError):  # The step will then name the failure, beside the other sources.
        found = await context.recalled(about, MEMORIES_LOOKED_AT)
        bearing = [id_ for id_, text, said_on in found if is_about(text, said_on, first, last)]
    sources = [
        ("Calendar", "calendar_list", days if when.day else {}),
        ("Mail", "gmail_list", {"unread": True, "limit": 5}),
        ("Tasks", "task_list", {"limit": 8} | ({"day": days["start"]} if when.day else {})),
        ("Memory", "memory_search", {"query": about, "limit": MEMORIES_LOOKED_AT}),
    ]
    return Plan(
        steps=[
            PlanStep(
                id=context.new_id(heading.lower()),
                title=heading,
                heading=heading,
                tool=tool,
                arguments=arguments,
                memory_ids=bearing if tool == "memory_search" else None,
            )
            for heading, tool, arguments in sources
        ]
    )
